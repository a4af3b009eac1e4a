#include "data/subword/tokenizer.h"
#include "tests/support/models.h"

static const char *split(const IqTokenizer *tokenizer, const char *word)
{
    g_autoptr(GArray) ids = iq_ints_new();
    iq_tokenizer_encode(tokenizer, word, ids);
    GString *text = g_string_new(NULL);
    for (int i = 0; i < iq_len(ids); i++)
        g_string_append_printf(text, "%s%s", i ? " " : "",
                               (const char *)tokenizer->pieces->pdata[iq_ints(ids)[i]]);
    return test_keep(g_string_free(text, FALSE));
}

static const char *tiny_bpe(const char *merges)
{
    test_write("bpe/vocab.json",
               test_json("{'<s>': 0, '<pad>': 1, '</s>': 2, '<unk>': 3, 'Ġ': 4, 'a': 5, 'b': 6, "
                         "'ab': 7, 'Ġab': 8, 'ba': 9, 'Ã': 10, '¤': 11}"));
    test_write("bpe/merges.txt", merges);
    return "bpe";
}

/* Keeps what `word` needs. */
static IqTokenizer *trimmed(const char *folder, const char *word)
{
    g_autoptr(IqTokenizer) whole = OK(iq_tokenizer_load(folder, ERROR));
    g_autoptr(GArray) ids = iq_ints_new();
    g_autofree bool *keep = g_new0(bool, whole->pieces->len);
    iq_tokenizer_encode(whole, word, ids);
    for (int i = 0; i < iq_len(ids); i++)
        keep[iq_ints(ids)[i]] = true;
    iq_tokenizer_complete(whole, keep);
    const char *copy = test_keep(g_strconcat(folder, "-trimmed", NULL));
    OK(iq_tokenizer_save(whole, keep, copy, ERROR));
    return OK(iq_tokenizer_load(copy, ERROR));
}

TEST(wordpiece_takes_the_longest_piece_and_cuts_at_punctuation)
{
    g_autoptr(IqTokenizer) tokenizer = OK(iq_tokenizer_load(test_tiny_bert("bert"), ERROR));
    CHECK_TEXT(split(tokenizer, "sagten.x\u00ADy"), "sagte ##n . x ##y");
    CHECK_TEXT(split(tokenizer, "aé"), "[UNK]");
    CHECK_TEXT(split(tokenizer, test_keep(g_strnfill(101, 'x'))), "[UNK]");
}

TEST(bpe_merges_in_the_order_of_its_file)
{
    g_autoptr(IqTokenizer) tokenizer =
        OK(iq_tokenizer_load(tiny_bpe("#version: 0.2\r\nb a\r\na b\r\nĠ ab\r\n"), ERROR));
    CHECK_TEXT(split(tokenizer, "abä"), "Ġab Ã ¤");
    CHECK_TEXT(split(tokenizer, "aba"), "Ġ a ba");
    CHECK(strlen(split(tokenizer, test_keep(g_strnfill(1000, 'a')))) == strlen("Ġ") + 2000);
    FAILS(iq_tokenizer_load(tiny_bpe("a b\na c\n"), ERROR), "merges.txt:2:");
}

TEST(a_trimmed_vocabulary_keeps_its_words_and_spells_the_others)
{
    g_autoptr(IqTokenizer) unigram = trimmed(test_tiny_t5("t5"), "sagte");
    CHECK_TEXT(split(unigram, "sagte"), "▁sagte");
    CHECK_TEXT(split(unigram, "Der"), "▁ D e r");
    g_autoptr(IqTokenizer) wordpiece = trimmed(test_tiny_bert("bert"), "sagte");
    CHECK_TEXT(split(wordpiece, "sagte"), "sagte");
    CHECK_TEXT(split(wordpiece, "Der"), "D ##e ##r");
    g_autoptr(IqTokenizer) bpe = trimmed(tiny_bpe("b a\na b\nĠ ab\n"), "ab");
    CHECK_TEXT(split(bpe, "ab"), "Ġab");
    CHECK_TEXT(split(bpe, "ba"), "Ġ b a");
}

TEST(a_missing_or_damaged_tokenizer_is_named)
{
    FAILS(iq_tokenizer_load(".", ERROR), "no tokenizer");
    test_write("spiece.model", "\x0A\x7F");
    FAILS(iq_tokenizer_load(".", ERROR), "spiece.model: not a SentencePiece model");
}
