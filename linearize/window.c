#include "linearize/window.h"

/* A document's pieces, before they are cut. */
typedef struct {
    const IqLinearizer *linearizer;
    int count;            /* of tokens */
    GArray *pieces;       /* without markers */
    int *first_piece;     /* by token, and one more */
    bool *opens_sentence; /* by token; also true one past the end */
} Text;

static void text_clear(Text *text)
{
    g_array_unref(text->pieces);
    g_free(text->first_piece);
    g_free(text->opens_sentence);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Text, text_clear)

/* The authors' spelling of treebank tokens; their checkpoints expect it. */
static const char *respell(const char *word)
{
    static const char *const pairs[][2] = {
        {"-LRB-", "("}, {"-RRB-", ")"}, {"-LSB-", "["}, {"-RSB-", "]"}, {"/.", "."},
        {"/?", "?"},    {"''", "\""},   {"``", "\""},   {"`", "'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (g_str_equal(word, pairs[i][0]))
            return pairs[i][1];
    return word;
}

static bool follows_without_space(const char *word)
{
    static const char *const words[] = {".", ",", "?",  "!",  ";",   ":",   ")",   "]",
                                        "}", "-", "'s", "'m", "'ve", "n't", "'ll", NULL};
    return g_strv_contains(words, word);
}

/* Every word gets from one to `most` pieces, so that none is lost and each fits a window. */
static void encode_word(const IqLinearizer *linearizer, const char *word, int most, GArray *pieces)
{
    const IqTokenizer *tokenizer = linearizer->tokenizer;
    int first = iq_len(pieces);
    iq_tokenizer_encode(tokenizer, word, pieces);
    if (iq_len(pieces) == first)
        iq_ints_push(pieces, tokenizer->unknown);
    if (iq_len(pieces) > first + 1 && follows_without_space(word))
        g_array_remove_index(pieces, first);
    g_array_set_size(pieces, MIN(iq_len(pieces), first + most));
    for (int i = first; i < iq_len(pieces); i++)
        if (iq_ints(pieces)[i] == linearizer->separator)
            iq_ints(pieces)[i] = tokenizer->unknown;
}

static Text encode_text(const IqLinearizer *linearizer, const IqDocument *document, int size)
{
    int count = iq_len(document->tokens);
    Text text = {linearizer, count, iq_ints_new(), g_new0(int, count + 1), g_new0(bool, count + 1)};
    for (int t = 0; t < count; t++) {
        encode_word(linearizer, respell(iq_document_token(document, t)->spelling), size / 4,
                    text.pieces);
        text.first_piece[t + 1] = iq_len(text.pieces);
    }
    for (int s = 0; s < iq_len(document->sentences); s++)
        text.opens_sentence[iq_range_at(document->sentences, s).begin] = true;
    text.opens_sentence[count] = true;
    return text;
}

/* Where to stop after `begin` to stay within `budget` pieces. A sentence end is preferred, unless
 * it would waste more than half of the budget. */
static int reach(const Text *text, int begin, int budget)
{
    int markers = text->linearizer->mode == IQ_PARTIAL ? 2 : 0;
    int used = 0, end = begin, sentence_end = -1;
    while (end < text->count) {
        used += text->first_piece[end + 1] - text->first_piece[end];
        used += end == begin || text->opens_sentence[end] ? markers : 0;
        if (used > budget)
            return sentence_end >= 0 ? sentence_end : end;
        end++;
        if (text->opens_sentence[end] && 2 * used > budget)
            sentence_end = end;
    }
    return end;
}

static void push(IqWindow *window, int piece, int word)
{
    if (piece < 0)
        return;
    iq_ints_push(window->pieces, piece);
    iq_ints_push(window->words, word);
}

static IqWindow *window_new(const Text *text, IqRange tokens)
{
    const IqLinearizer *linearizer = text->linearizer;
    IqWindow *window = g_new(IqWindow, 1);
    *window = (IqWindow){tokens, iq_ints_new(), iq_ints_new()};
    for (int t = tokens.begin; t < tokens.end; t++) {
        if (t == tokens.begin || text->opens_sentence[t])
            push(window, linearizer->sentence_open, -1);
        for (int p = text->first_piece[t]; p < text->first_piece[t + 1]; p++)
            push(window, iq_ints(text->pieces)[p], t);
        if (t + 1 == tokens.end || text->opens_sentence[t + 1])
            push(window, linearizer->sentence_close, -1);
    }
    push(window, linearizer->tokenizer->end, -1);
    return window;
}

static void window_free(void *data)
{
    IqWindow *window = data;
    g_array_unref(window->pieces);
    g_array_unref(window->words);
    g_free(window);
}

GPtrArray *iq_windows_cut(const IqLinearizer *linearizer, const IqDocument *document, int size)
{
    g_assert(size >= IQ_MIN_WINDOW);
    g_auto(Text) text = encode_text(linearizer, document, size);
    GPtrArray *windows = g_ptr_array_new_with_free_func(window_free);
    for (IqRange tokens = {0, 0}; tokens.end < text.count;) {
        int end = reach(&text, tokens.begin, size - 1);
        if (end > tokens.end) {
            tokens.end = end;
            g_ptr_array_add(windows, window_new(&text, tokens));
        }
        tokens.begin = reach(&text, tokens.begin, (size - 1) / 2);
    }
    return windows;
}
