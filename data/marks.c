#include "data/marks.h"

static bool is_mark(gunichar c)
{
    return c && g_utf8_strchr("\"„“”‟«»＂", -1, c);
}

/* The same mark opens in one convention and closes in another, so its neighbours decide. Where they
 * do not, as in « French », marks take turns. */
static bool opens(const char *text, const char *mark, bool inside)
{
    gunichar before = mark == text ? ' ' : g_utf8_get_char(g_utf8_prev_char(mark));
    gunichar after = g_utf8_get_char(g_utf8_next_char(mark));
    bool free_before = g_unichar_isspace(before) || before == '(' || before == '[';
    bool free_after =
        !after || g_unichar_isspace(after) || (after < 0x80 && strchr(",;:!?)]", (int)after));
    if (free_before != free_after)
        return free_before;
    if (!free_before && g_unichar_isalnum(before) != g_unichar_isalnum(after))
        return g_unichar_isalnum(after);
    return !inside || g_utf8_get_char(mark) == U'„';
}

GPtrArray *iq_words_with_marks(const IqDocument *document, const char *pair)
{
    GPtrArray *words = g_ptr_array_new_full(document->tokens->len, g_free);
    bool inside = false;
    for (int t = 0; t < iq_len(document->tokens); t++) {
        IqRange bytes = iq_document_token(document, t)->bytes;
        GString *word = g_string_sized_new(iq_range_size(bytes));
        for (const char *at = document->text + bytes.begin; at < document->text + bytes.end;
             at = g_utf8_next_char(at)) {
            gunichar c = g_utf8_get_char(at);
            if (pair && is_mark(c)) {
                inside = opens(document->text, at, inside);
                c = g_utf8_get_char(inside ? pair : g_utf8_next_char(pair));
            }
            g_string_append_unichar(word, c);
        }
        g_ptr_array_add(words, g_string_free(word, FALSE));
    }
    return words;
}
