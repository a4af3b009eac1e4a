#include "data/marks.h"

#include "data/segment/dialogue.h"

bool iq_token_follows_space(const IqDocument *document, int token)
{
    if (token == 0 || token == iq_len(document->tokens))
        return true;
    const char *end = document->text + iq_document_token(document, token)->bytes.begin;
    for (const char *c = document->text + iq_document_token(document, token - 1)->bytes.end;
         c < end; c = g_utf8_next_char(c))
        if (!iq_is_invisible(g_utf8_get_char(c)))
            return true;
    return false;
}

int iq_token_follows_breaks(const IqDocument *document, int token)
{
    int breaks = 0;
    const char *end = document->text + iq_document_token(document, token)->bytes.begin;
    for (const char *at =
             token > 0 ? document->text + iq_document_token(document, token - 1)->bytes.end : end;
         at < end; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        breaks += (c == '\n' || (c == '\r' && at[1] != '\n') || c == 0x85 || c == 0x2028) +
                  2 * (c == 0x2029 || c == '\f');
    }
    return breaks;
}

static const char double_marks[] = "\"„“”‟«»＂", single_marks[] = "'‚‘’‹›";

/* It closes what ,, or `` has opened. Elsewhere it is mostly a wiki's markup for italics. */
static const char two_apostrophes[] = "''";

typedef enum {
    KEPT, /* an apostrophe, or a single mark in a text that quotes with double ones */
    OPENING,
    CLOSING
} Use;

typedef struct {
    gunichar before, c, after; /* a neighbour is ' ' for any white space */
    const char *begin, *end;   /* in the token's spelling */
    int token, paragraph;
    int partner; /* of a single mark that opens: the index of the one that closes; else 0 */
    Use use;
    bool is_quoted; /* whether it stands within double marks */
} Mark;

static bool is_one_of(gunichar c, const char *set)
{
    return c && g_utf8_strchr(set, -1, c);
}

static bool is_mark(gunichar c)
{
    return !g_unichar_isalnum(c) && (is_one_of(c, double_marks) || is_one_of(c, single_marks));
}

/* The character before `at` in the spelling of a token, or a space. */
static gunichar character_before(const IqDocument *document, int token, const char *at)
{
    if (at == iq_document_token(document, token)->spelling) {
        const char *previous = iq_token_follows_space(document, token)
                                   ? ""
                                   : iq_document_token(document, token - 1)->spelling;
        if (!*previous)
            return ' ';
        at = previous + strlen(previous);
    }
    return g_utf8_get_char(g_utf8_prev_char(at));
}

/* The character at `at`, which may be the end of the token's spelling. */
static gunichar character_from(const IqDocument *document, int token, const char *at)
{
    if (!*at && !iq_token_follows_space(document, token + 1))
        at = iq_document_token(document, token + 1)->spelling;
    return *at ? g_utf8_get_char(at) : ' ';
}

static bool is_single(const Mark *mark)
{
    return is_one_of(mark->c, single_marks) && mark->end == g_utf8_next_char(mark->begin);
}

static GArray *find_marks(const IqDocument *document)
{
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(Mark));
    for (int t = 0, paragraph = 0; t < iq_len(document->tokens); t++) {
        paragraph += iq_token_follows_breaks(document, t) > 1;
        const char *spelling = iq_document_token(document, t)->spelling;
        bool is_doubled = g_str_equal(spelling, two_apostrophes);
        for (const char *at = spelling, *end; *at; at = end) {
            end = is_doubled ? at + strlen(at) : g_utf8_next_char(at);
            if (!is_mark(g_utf8_get_char(at)))
                continue;
            Mark mark = {character_before(document, t, at),
                         g_utf8_get_char(at),
                         character_from(document, t, end),
                         at,
                         end,
                         t,
                         paragraph};
            g_array_append_val(marks, mark);
        }
    }
    return marks;
}

/* The same mark opens in one convention and closes in another, so its neighbours decide. Where they
 * do not, as in « French », marks take turns. */
static bool opens(gunichar before, gunichar mark, gunichar after, bool inside)
{
    bool free_before = before == ' ' || before == '(' || before == '[';
    bool free_after = after < 0x80 && strchr(" ,;:!?)]", (int)after);
    if (before == ' ' && after == '.')
        return !inside;
    if (free_before != free_after)
        return free_before;
    if (!free_before && g_unichar_isalnum(before) != g_unichar_isalnum(after))
        return g_unichar_isalnum(after);
    return !inside || mark == U'„';
}

static bool is_typewritten(const IqDocument *document, const Mark *mark)
{
    return g_strv_contains((const char *[]){",,", "‚‚", "``", NULL},
                           iq_document_token(document, mark->token)->text);
}

/* A closing mark that starts a paragraph takes a quotation up again. */
static Use use_double_mark(const IqDocument *document, const Mark *mark, bool inside)
{
    const IqLanguage *language = iq_language_rules(document->language);
    if (iq_language_lists_character(language, IQ_LIST_OPENING_MARKS, mark->c))
        return OPENING;
    if (iq_language_lists_character(language, IQ_LIST_CLOSING_MARKS, mark->c))
        return iq_token_starts_paragraph(document, mark->token) ? OPENING : CLOSING;
    return opens(mark->before, mark->c, mark->after, inside) ? OPENING : CLOSING;
}

static void settle_double_marks(const IqDocument *document, Mark *marks, int count)
{
    const Mark *open = NULL;
    for (Mark *mark = marks; count-- > 0; mark++) {
        if (open && open->paragraph != mark->paragraph)
            open = NULL;
        mark->is_quoted = open != NULL;
        if (is_one_of(mark->c, double_marks))
            mark->use = use_double_mark(document, mark, open != NULL);
        else if (!is_single(mark) && open && is_typewritten(document, open))
            mark->use = CLOSING;
        if (mark->use != KEPT)
            open = mark->use == OPENING ? mark : NULL;
    }
}

/* As in "so 'ne Sache" and "the '90s". */
static bool elides(const IqDocument *document, const Mark *mark)
{
    const char *word =
        *mark->end ? mark->end : iq_document_token(document, mark->token + 1)->spelling;
    return mark->c == U'’' ||
           iq_language_lists(iq_language_rules(document->language), IQ_LIST_CLIPPED_WORDS, word) ||
           (mark->c == '\'' && g_ascii_isdigit(*word));
}

static bool may_open(const IqDocument *document, const Mark *mark)
{
    bool is_curled = mark->c == U'‘';
    return is_single(mark) && is_one_of(mark->before, is_curled ? " ([:—" : " ([:") &&
           (g_unichar_isalnum(mark->after) || is_one_of(mark->after, is_curled ? "…[’“" : "…[")) &&
           !elides(document, mark);
}

static bool may_close(const Mark *mark)
{
    return is_single(mark) && mark->before != ' ' && !g_unichar_isalnum(mark->after);
}

/* An apostrophe ends words too, as in "Hans' Boot", so a mark beside punctuation is preferred. 0 if
 * nothing closes before the next opening mark or paragraph. */
static int find_partner(const IqDocument *document, const Mark *marks, int count, int opening)
{
    int first = 0;
    for (int m = opening + 1; m < count && marks[m].paragraph == marks[opening].paragraph &&
                              !may_open(document, &marks[m]);
         m++) {
        if (!may_close(&marks[m]))
            continue;
        if (g_unichar_ispunct(marks[m].before) || g_unichar_ispunct(marks[m].after))
            return m;
        first = first ? first : m;
    }
    return first;
}

/* Gives partners to single marks. False if some double mark lies outside all these pairs. */
static bool pair_single_marks(const IqDocument *document, Mark *marks, int count)
{
    bool holds_all = true;
    for (int m = 0; m < count; m = MAX(m, marks[m].partner) + 1) {
        holds_all &= marks[m].use == KEPT;
        if (!marks[m].is_quoted && may_open(document, &marks[m]))
            marks[m].partner = find_partner(document, marks, count, m);
    }
    return holds_all;
}

/* No apostrophe looks like these. A speech of several paragraphs closes only in the last. */
static bool is_plainly_quotation(const IqDocument *document, const Mark *marks, int m)
{
    if (marks[m].c != U'‘' || marks[m].is_quoted)
        return false;
    return marks[m].partner > 0
               ? marks[marks[m].partner].c == U'’'
               : iq_token_starts_line(document, marks[m].token) && may_open(document, &marks[m]);
}

static GArray *settle_marks(const IqDocument *document)
{
    GArray *found = find_marks(document);
    Mark *marks = (Mark *)(void *)found->data;
    settle_double_marks(document, marks, iq_len(found));
    bool quotes_with_single = pair_single_marks(document, marks, iq_len(found));
    for (int m = 0; m < iq_len(found); m++) {
        if (!(quotes_with_single && marks[m].partner > 0) &&
            !is_plainly_quotation(document, marks, m))
            continue;
        marks[m].use = OPENING;
        if (marks[m].partner > 0)
            marks[marks[m].partner].use = CLOSING;
    }
    return found;
}

/* `marks` are those of the token. */
static char *respell(const char *spelling, const Mark *marks, int count, const char *pair)
{
    if (count == 0 || !pair)
        return g_strdup(spelling);
    GString *word = g_string_new(NULL);
    for (const Mark *mark = marks; mark < marks + count; mark++) {
        if (mark->use == KEPT)
            continue;
        g_string_append_len(word, spelling, mark->begin - spelling);
        g_string_append_unichar(
            word, g_utf8_get_char(mark->use == OPENING ? pair : g_utf8_next_char(pair)));
        spelling = mark->end;
    }
    return g_string_free(g_string_append(word, spelling), FALSE);
}

GPtrArray *iq_words_with_marks(const IqDocument *document, const char *pair)
{
    GPtrArray *words = g_ptr_array_new_full(document->tokens->len, g_free);
    g_autoptr(GArray) found = settle_marks(document);
    const IqLanguage *language = iq_language_rules(document->language);
    for (int t = 0, first = 0, end = 0; t < iq_len(document->tokens); t++, first = end) {
        while (end < iq_len(found) && g_array_index(found, Mark, end).token == t)
            end++;
        const Mark *marks = end > first ? &g_array_index(found, Mark, first) : NULL;
        g_ptr_array_add(words, pair && iq_dash_opens_speech(document, language, t)
                                   ? g_utf8_substring(pair, 0, 1)
                                   : respell(iq_document_token(document, t)->spelling, marks,
                                             end - first, pair));
    }
    return words;
}
