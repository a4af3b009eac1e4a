#include "data/marks.h"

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

static bool is_mark(gunichar c)
{
    return c && g_utf8_strchr("\"„“”‟«»＂", -1, c);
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

static gunichar character_after(const IqDocument *document, int token, const char *at)
{
    at = g_utf8_next_char(at);
    if (!*at && !iq_token_follows_space(document, token + 1))
        at = iq_document_token(document, token + 1)->spelling;
    return *at ? g_utf8_get_char(at) : ' ';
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

GPtrArray *iq_words_with_marks(const IqDocument *document, const char *pair)
{
    GPtrArray *words = g_ptr_array_new_full(document->tokens->len, g_free);
    bool inside = false;
    for (int t = 0; t < iq_len(document->tokens); t++) {
        GString *word = g_string_new(NULL);
        inside &= iq_token_follows_breaks(document, t) < 2;
        for (const char *at = iq_document_token(document, t)->spelling; *at;
             at = g_utf8_next_char(at)) {
            gunichar c = g_utf8_get_char(at);
            if (pair && is_mark(c)) {
                inside = opens(character_before(document, t, at), c,
                               character_after(document, t, at), inside);
                c = g_utf8_get_char(inside ? pair : g_utf8_next_char(pair));
            }
            g_string_append_unichar(word, c);
        }
        g_ptr_array_add(words, g_string_free(word, FALSE));
    }
    return words;
}
