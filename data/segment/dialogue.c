#include "data/segment/dialogue.h"

#include "data/marks.h"

static bool ends_clause(const IqDocument *document, int token)
{
    const char *word = iq_document_token(document, token)->spelling;
    return *word && strstr(".!?…:»”\"", g_utf8_prev_char(word + strlen(word)));
}

/* In wrapped text, any dash may happen to start a line. */
static bool is_leading_dash(const IqDocument *document, const IqLanguage *language, int token)
{
    const char *word = iq_document_token(document, token)->spelling;
    return !g_ascii_isalnum(*word) && iq_token_starts_line(document, token) &&
           iq_language_lists(language, IQ_LIST_DIALOGUE_DASHES, word) &&
           (iq_token_starts_paragraph(document, token) || ends_clause(document, token - 1));
}

/* What ends like no sentence is an item of a list, or the author's name under a quotation. */
bool iq_dash_opens_speech(const IqDocument *document, const IqLanguage *language, int token)
{
    if (!is_leading_dash(document, language, token))
        return false;
    int end = token + 1;
    while (end < iq_len(document->tokens) && !iq_token_starts_paragraph(document, end) &&
           !is_leading_dash(document, language, end))
        end++;
    return ends_clause(document, end - 1);
}
