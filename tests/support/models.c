#include "tests/support/models.h"

#include "data/corpus.h"

static const char letters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789äöüß.,|<>/„“";

/* The pieces that start a word, and those that go on with one, each behind its prefix. */
static GPtrArray *list_pieces(const char *starting, const char *continuing)
{
    GPtrArray *pieces = g_ptr_array_new_with_free_func(g_free);
    for (const char *c = letters; *c; c = g_utf8_next_char(c)) {
        int size = (int)(g_utf8_next_char(c) - c);
        g_ptr_array_add(pieces, g_strdup_printf("%s%.*s", starting, size, c));
        g_ptr_array_add(pieces, g_strdup_printf("%s%.*s", continuing, size, c));
    }
    g_autoptr(GPtrArray) corpus = OK(iq_corpus_load(EXAMPLES("train"), ERROR));
    for (int d = 0; d < iq_len(corpus); d++) {
        const IqDocument *document = corpus->pdata[d];
        for (int t = 0; t < iq_len(document->tokens); t++) {
            g_autofree char *piece =
                g_strconcat(starting, iq_document_token(document, t)->text, NULL);
            if (!g_ptr_array_find_with_equal_func(pieces, piece, g_str_equal, NULL))
                g_ptr_array_add(pieces, g_steal_pointer(&piece));
        }
    }
    return pieces;
}

/* One entry of SentencePiece's protocol buffer: the text, a score and a type. */
static void append_piece(GString *file, const char *piece, int type)
{
    const float score = -1;
    int size = (int)strlen(piece);
    g_string_append_printf(file, "\x0A%c\x0A%c%s\x15", size + 9, size, piece);
    g_string_append_len(file, (const char *)&score, sizeof score);
    g_string_append_printf(file, "\x18%c", type);
}

const char *test_tiny_t5(const char *folder)
{
    enum {
        NORMAL = 1,
        UNKNOWN,
        CONTROL
    };
    g_autoptr(GPtrArray) pieces = list_pieces("▁", "");
    g_autoptr(GString) file = g_string_new(NULL);
    append_piece(file, "<pad>", CONTROL);
    append_piece(file, "</s>", CONTROL);
    append_piece(file, "<unk>", UNKNOWN);
    append_piece(file, "▁", NORMAL);
    for (int i = 0; i < iq_len(pieces); i++)
        append_piece(file, pieces->pdata[i], NORMAL);
    g_autofree char *path = g_build_filename(folder, "spiece.model", NULL);
    g_autofree char *config = g_strdup_printf(
        "{'model_type': 'mt5', 'vocab_size': %u, 'd_model': 64, 'd_ff': 128, 'd_kv': 16, "
        "'num_heads': 4, "
        "'num_layers': 2, 'feed_forward_proj': 'gated-gelu', 'tie_word_embeddings': false}",
        pieces->len + 4);
    OK(iq_write_file(path, file->str, file->len, ERROR));
    OK(iq_write_text(folder, "config.json", test_json(config), ERROR));
    OK(iq_write_text(folder, "tokenizer_config.json", test_json("{'extra_ids': 0}"), ERROR));
    return folder;
}

const char *test_tiny_bert(const char *folder)
{
    g_autoptr(GPtrArray) pieces = list_pieces("", "##");
    g_autoptr(GString) file = g_string_new("[PAD]\n[UNK]\n[CLS]\n[SEP]\n");
    for (int i = 0; i < iq_len(pieces); i++)
        g_string_append_printf(file, "%s\n", (const char *)pieces->pdata[i]);
    g_autofree char *config = g_strdup_printf(
        "{'model_type': 'bert', 'vocab_size': %u, 'hidden_size': 64, 'intermediate_size': 64, "
        "'num_attention_heads': 2, 'num_hidden_layers': 2, 'max_position_embeddings': 64}",
        pieces->len + 4);
    OK(iq_write_text(folder, "vocab.txt", file->str, ERROR));
    OK(iq_write_text(folder, "config.json", test_json(config), ERROR));
    OK(iq_write_text(folder, "tokenizer_config.json", test_json("{'do_lower_case': false}"),
                     ERROR));
    return folder;
}

const char *test_tiny_run(const char *method)
{
    bool is_t5 = g_str_equal(method, "partial") || g_str_equal(method, "copy");
    g_autofree char *config = g_strdup_printf(
        "{'model': '%s', 'method': '%s', 'pretrained': false, 'output': 'run', 'spans': {'width': "
        "64}, "
        "'data': {'train': '%s', 'dev': '%s'}, 'train': {'epochs': %d, 'batch_size': 4, 'dropout': "
        "0, "
        "'learning_rate': 5e-3, 'encoder_learning_rate': 2e-3, 'evaluate_every': 1000}}",
        is_t5 ? test_tiny_t5("tiny") : test_tiny_bert("tiny"), method, EXAMPLES("train"),
        EXAMPLES("train"), is_t5 ? 100 : 50);
    return test_write("config.json", test_json(config));
}
