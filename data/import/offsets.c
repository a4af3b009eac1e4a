/* Finds out what a tool's offsets count. Those written in JavaScript or Java count an emoji twice.
 */
#include "base/text_file.h"
#include "data/import/standoff.h"

enum {
    LAST_SINGLE_UNIT = 0xFFFF, /* in UTF-16 */
    NO_CHARACTER = -1
};

/* One way to count through a text. */
typedef struct {
    gunichar *characters;
    GArray *character_at; /* for each offset up to the end; NO_CHARACTER inside one */
} Ruler;

static Ruler ruler_new(const char *text, bool utf16)
{
    glong length = 0;
    Ruler ruler = {g_utf8_to_ucs4_fast(text, -1, &length), iq_ints_new()};
    for (int c = 0; c <= length; c++) {
        iq_ints_push(ruler.character_at, c);
        if (utf16 && ruler.characters[c] > LAST_SINGLE_UNIT)
            iq_ints_push(ruler.character_at, NO_CHARACTER);
    }
    return ruler;
}

static void ruler_clear(Ruler *ruler)
{
    g_free(ruler->characters);
    g_array_unref(ruler->character_at);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ruler, ruler_clear)

static IqRange measure(const Ruler *ruler, IqRange offsets)
{
    const int *at = iq_ints(ruler->character_at);
    return offsets.end < iq_len(ruler->character_at) ? (IqRange){at[offsets.begin], at[offsets.end]}
                                                     : (IqRange){NO_CHARACTER, NO_CHARACTER};
}

/* Tools write a space between fragments, and for line breaks what they please. */
static bool is_blank(gunichar c)
{
    return c && (g_unichar_isspace(c) || g_unichar_iscntrl(c));
}

static const char *skip_blanks(const char *text)
{
    while (is_blank(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    return text;
}

static bool fits(const StandoffItem *item, const Ruler *ruler)
{
    const char *stated = item->kind == STANDOFF_SPAN ? item->text : NULL;
    for (int f = 0; f < iq_len(item->fragments); f++) {
        IqRange fragment = measure(ruler, iq_range_at(item->fragments, f));
        if (fragment.begin == NO_CHARACTER || fragment.end == NO_CHARACTER)
            return false;
        for (int c = fragment.begin; stated && c < fragment.end; c++) {
            if (is_blank(ruler->characters[c]))
                continue;
            stated = skip_blanks(stated);
            if (ruler->characters[c] != g_utf8_get_char(stated))
                return false;
            stated = g_utf8_next_char(stated);
        }
    }
    return !stated || !*skip_blanks(stated);
}

static int count_fitting(const GPtrArray *items, const Ruler *ruler)
{
    int count = 0;
    while (count < iq_len(items) && fits(items->pdata[count], ruler))
        count++;
    return count;
}

static void convert(const GPtrArray *items, const Ruler *ruler)
{
    for (int i = 0; i < iq_len(items); i++) {
        GArray *fragments = ((StandoffItem *)items->pdata[i])->fragments;
        for (int f = 0; f < iq_len(fragments); f++)
            g_array_index(fragments, IqRange, f) = measure(ruler, iq_range_at(fragments, f));
    }
}

/* Whether an emoji moves some span, and no span that it moves tells by its text how far. */
static bool unit_is_in_doubt(const Standoff *standoff)
{
    g_auto(Ruler) utf16 = ruler_new(standoff->text, true);
    bool moved = false;
    for (int i = 0; i < iq_len(standoff->items); i++) {
        const StandoffItem *item = standoff->items->pdata[i];
        for (int f = 0; f < iq_len(item->fragments); f++) {
            IqRange fragment = iq_range_at(item->fragments, f);
            if (measure(&utf16, fragment).end == fragment.end)
                continue;
            if (item->text)
                return false;
            moved = true;
        }
    }
    return moved;
}

/* `*fitting` rises to the number of items before the first that does not fit. */
static bool try_text(IqImport *import, Standoff *standoff, const char *text, bool utf16,
                     int *fitting)
{
    g_auto(Ruler) ruler = ruler_new(text, utf16);
    int count = count_fitting(standoff->items, &ruler);
    *fitting = MAX(*fitting, count);
    if (count < iq_len(standoff->items))
        return false;
    char *copy = g_strdup(text);
    g_free(standoff->text);
    standoff->text = copy;
    if (unit_is_in_doubt(standoff))
        iq_import_doubt(import, standoff->document->origin,
                        "texts hold emoji, and their offsets were taken to count %s",
                        utf16 ? "UTF-16 units" : "code points");
    convert(standoff->items, &ruler);
    return true;
}

bool standoff_fit_offsets(IqImport *import, Standoff *standoff, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(standoff->text, "\r\n", -1);
    g_autofree char *unix_text = g_strjoinv("\n", lines);
    const char *const forms[] = {standoff->text, iq_skip_byte_order_mark(standoff->text), unix_text,
                                 iq_skip_byte_order_mark(unix_text)};
    int fitting = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (try_text(import, standoff, forms[i], standoff->counts_utf16, &fitting) ||
            try_text(import, standoff, forms[i], !standoff->counts_utf16, &fitting))
            return true;
    const StandoffItem *span = standoff->items->pdata[fitting];
    return span->text
               ? iq_fail_input(
                     error, "%s: the offsets do not point at \"%s\"; has the text changed since?",
                     span->origin, span->text)
               : iq_fail_input(error, "%s: the offsets of a %s span lie outside the text",
                               span->origin, span->label);
}
