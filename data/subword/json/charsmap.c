/* The table is the size of a trie in bytes, the trie, and the replacements, each ending with NUL.
 * The trie is a double array in the layout of darts-clone, and its leaves point to replacements. */
#include "data/subword/json/charsmap.h"

enum {
    UNIT_SIZE = sizeof(guint32),
    LONGEST_CLUSTER = 5, /* bytes; a longer one is replaced character by character */
    LOOKAHEAD = 24,      /* characters; GLib checks all that it is given, at each match */
    ZERO_WIDTH_JOINER = 0x200D,
};

struct IqCharsmap {
    guint32 *words; /* the whole table */
    const guint32 *units;
    size_t unit_count;
    const char *replacements;
    size_t replacements_size;
    GRegex *clusters;
};

void iq_charsmap_free(IqCharsmap *map)
{
    if (!map)
        return;
    g_clear_pointer(&map->clusters, g_regex_unref);
    g_free(map->words);
    g_free(map);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqCharsmap, iq_charsmap_free)

static bool are_texts(const char *texts, size_t size)
{
    if (size > 0 && texts[size - 1] != '\0')
        return false;
    for (const char *text = texts; text < texts + size; text += strlen(text) + 1)
        if (!g_utf8_validate(text, -1, NULL))
            return false;
    return true;
}

static bool find_parts(IqCharsmap *map, size_t size)
{
    if (size < UNIT_SIZE || GUINT32_FROM_LE(map->words[0]) > size - UNIT_SIZE)
        return false;
    map->units = map->words + 1;
    map->unit_count = GUINT32_FROM_LE(map->words[0]) / UNIT_SIZE;
    map->replacements = (const char *)(map->units + map->unit_count);
    map->replacements_size = size - UNIT_SIZE * (map->unit_count + 1);
    return are_texts(map->replacements, map->replacements_size);
}

IqCharsmap *iq_charsmap_new(const char *base64, GError **error)
{
    gsize size = 0;
    g_autoptr(IqCharsmap) map = g_new0(IqCharsmap, 1);
    map->words = (void *)g_base64_decode(base64, &size);
    if (!find_parts(map, size)) {
        iq_fail_input(error, "\"precompiled_charsmap\" is damaged");
        return NULL;
    }
    map->clusters = g_regex_new("\\X", 0, 0, NULL);
    return g_steal_pointer(&map);
}

/* Past the end lies a unit that matches no byte. */
static guint32 unit_at(const IqCharsmap *map, size_t place)
{
    return place < map->unit_count ? GUINT32_FROM_LE(map->units[place]) : 0;
}

static guint32 label_of(guint32 unit)
{
    return unit & 0x800000FF;
}

static bool has_leaf(guint32 unit)
{
    return unit & 0x100;
}

static size_t offset_of(guint32 unit)
{
    return (size_t)(unit >> 10) << (unit & 0x200 ? 8 : 0);
}

static const char *replacement_at(const IqCharsmap *map, guint32 leaf)
{
    size_t start = leaf & 0x7FFFFFFF;
    bool starts_character =
        start < map->replacements_size && (map->replacements[start] & 0xC0) != 0x80;
    return starts_character ? map->replacements + start : NULL;
}

/* For the shortest key that the text starts with; NULL if there is none. */
static const char *find_replacement(const IqCharsmap *map, const char *text, const char *end)
{
    for (size_t place = offset_of(unit_at(map, 0)); text < end; text++) {
        place ^= (guchar)*text;
        guint32 unit = unit_at(map, place);
        if (label_of(unit) != (guchar)*text)
            break;
        place ^= offset_of(unit);
        if (has_leaf(unit))
            return replacement_at(map, unit_at(map, place));
    }
    return NULL;
}

static void append_cluster(const IqCharsmap *map, const char *text, const char *end,
                           GString *result)
{
    const char *whole = end - text <= LONGEST_CLUSTER ? find_replacement(map, text, end) : NULL;
    if (whole) {
        g_string_append(result, whole);
        return;
    }
    for (const char *next; text < end; text = next) {
        next = g_utf8_next_char(text);
        const char *replacement = find_replacement(map, text, next);
        g_string_append_len(result, replacement ? replacement : text,
                            replacement ? -1 : next - text);
    }
}

/* Before version 10.43, PCRE2 takes neighbouring pictographs such as "™©" for one cluster. */
static const char *cut_at_symbol(const char *text, const char *match_end)
{
    const char *next = g_utf8_next_char(text);
    for (; next < match_end; text = next, next = g_utf8_next_char(next))
        if (g_unichar_type(g_utf8_get_char(next)) == G_UNICODE_OTHER_SYMBOL &&
            g_utf8_get_char(text) != ZERO_WIDTH_JOINER)
            break;
    return next;
}

/* A very long cluster comes in parts, each of them too long to be replaced whole. */
static const char *cluster_end(const IqCharsmap *map, const char *text)
{
    if (*text != '\r' && (guchar)(text[0] | text[1]) < 0x80)
        return text + 1;
    const char *limit = text;
    for (int i = 0; i < LOOKAHEAD && *limit; i++)
        limit = g_utf8_next_char(limit);
    g_autoptr(GMatchInfo) match = NULL;
    int size = 0;
    g_regex_match_full(map->clusters, text, limit - text, 0, 0, &match, NULL);
    g_match_info_fetch_pos(match, 0, NULL, &size);
    const char *end = cut_at_symbol(text, text + size);
    return end == limit && *end ? g_utf8_offset_to_pointer(text, LOOKAHEAD / 2) : end;
}

char *iq_charsmap_apply(const IqCharsmap *map, const char *text)
{
    GString *result = g_string_new(NULL);
    for (const char *end; *text; text = end) {
        end = cluster_end(map, text);
        append_cluster(map, text, end, result);
    }
    return g_string_free(result, FALSE);
}
