#include "data/doubts.h"

#include "data/spelling.h"

enum {
    MOST_WARNINGS = 5,
    /* One or two are a broken emoji; a wrong encoding costs a letter every few words. */
    LEAST_REPLACED = 3,
    TOKENS_FOR_ONE_REPLACED = 200,
};

G_GNUC_PRINTF(3, 4)
static void warn(int *raised, const IqDocument *document, const char *format, ...)
{
    if (*raised >= MOST_WARNINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *doubt = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_warning("%s: %s%s", document->origin, doubt,
              ++*raised == MOST_WARNINGS ? " (no further ones are shown)" : "");
}

static int count_replaced(const char *text)
{
    int count = 0;
    for (; (text = strstr(text, "\uFFFD")); text++)
        count++;
    return count;
}

static int count_letters_outside_tokens(const IqDocument *document)
{
    int letters = 0;
    const char *c = document->text;
    for (int t = 0; t <= iq_len(document->tokens); t++) {
        IqRange bytes = t < iq_len(document->tokens) ? iq_document_token(document, t)->bytes
                                                     : (IqRange){G_MAXINT};
        while (*c && c - document->text < bytes.begin)
            letters += g_unichar_isalnum(iq_read_character(&c));
        c = document->text + bytes.end;
    }
    return letters;
}

void iq_doubts_raise(IqDoubts *doubts, const IqDocument *document)
{
    if (!document->text)
        return;
    int tokens = iq_len(document->tokens), replaced = count_replaced(document->text);
    int left_out = count_letters_outside_tokens(document);
    if (tokens == 0)
        warn(&doubts->empty, document, "the text is empty");
    if (replaced >= LEAST_REPLACED && replaced >= tokens / TOKENS_FOR_ONE_REPLACED)
        warn(&doubts->replaced, document,
             "%d characters are U+FFFD, the trace of a wrong encoding; export the text again",
             replaced);
    if (left_out > 0)
        warn(&doubts->left_out, document,
             "the given tokens leave out %d letters of the text, which are not analysed", left_out);
}
