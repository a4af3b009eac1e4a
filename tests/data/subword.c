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

static const char unigram_file[] =
    "{'added_tokens': [{'id': 1, 'content': '</s>', 'special': true}, {'id': 8, 'content': '<x>'}],"
    " 'normalizer': null, 'pre_tokenizer': {'type': 'Metaspace', 'prepend_scheme': 'always'},"
    " 'post_processor': {'type': 'TemplateProcessing', 'special_tokens': {'</s>': {'ids': [1]}},"
    "  'single': [{'Sequence': {'type_id': 0}}, {'SpecialToken': {'id': '</s>'}}]},"
    " 'model': {'type': 'Unigram', 'unk_id': 2, 'byte_fallback': false, 'vocab': [['<pad>', 0],"
    "  ['</s>', 0], ['<unk>', 0], ['▁', -1], ['a', -2], ['b', -2], ['ab', -3], ['▁ba', -9]]}}";

static const char bpe_file[] =
    "{'added_tokens': [{'id': 5, 'content': '[UNK]', 'special': true},"
    "  {'id': 6, 'content': '[PAD]', 'special': true}, {'id': 7, 'content': 'é', 'lstrip': false}],"
    " 'normalizer': {'type': 'NFC'},"
    " 'pre_tokenizer': {'type': 'ByteLevel', 'add_prefix_space': false, 'use_regex': true},"
    " 'post_processor': {'type': 'BertProcessing', 'cls': ['[UNK]', 5], 'sep': ['[PAD]', 6]},"
    " 'model': {'type': 'BPE', 'end_of_word_suffix': '', 'merges': [['a', 'b'], 'b a'],"
    "  'vocab': {'Ġ': 0, 'a': 1, 'b': 2, 'ba': 3, 'ab': 4}}}";

static const char *json_with(const char *file, const char *old, const char *new)
{
    g_autoptr(GString) text = g_string_new(file);
    REQUIRE(!old || g_string_replace(text, old, new, 1) == 1);
    test_write("json/tokenizer.json", test_json(text->str));
    return "json";
}

TEST(a_unigram_model_takes_the_best_pieces_and_no_markup)
{
    g_autoptr(IqTokenizer) read = OK(iq_tokenizer_load(json_with(unigram_file, NULL, NULL), ERROR));
    CHECK(read->begin == -1 && read->end == 1 && read->first_added == 8);
    CHECK(iq_tokenizer_add(read, "<y>") == 9);
    OK(iq_tokenizer_save(read, NULL, "saved", ERROR));
    g_autoptr(IqTokenizer) tokenizer = OK(iq_tokenizer_load("saved", ERROR));
    CHECK(tokenizer->first_added == 8 && iq_tokenizer_find(tokenizer, "<y>") == 9);
    CHECK_TEXT(split(tokenizer, "baab a"), "▁ b a ab ▁ a");
    CHECK_TEXT(split(tokenizer, "a</s><x><y>b"), "▁ a <unk> b");
}

TEST(added_tokens_are_cut_out_and_follow_a_trimmed_vocabulary)
{
    g_autoptr(IqTokenizer) tokenizer = trimmed(json_with(bpe_file, NULL, NULL), "ab");
    CHECK(tokenizer->begin == 4 && tokenizer->end == 5);
    CHECK_TEXT(split(tokenizer, "abe\u0301ba"), "Ġ ab é b a");
}

TEST(what_a_tokenizer_file_asks_for_and_we_lack_is_refused_by_name)
{
    const char *const cases[][4] = {
        {bpe_file, "NFC", "NFKD",
         "tokenizer.json: inquit does not implement the normalizer \"NFKD"},
        {bpe_file, "'NFC'", "'Replace', 'pattern': {'String': 'x'}", "\"pattern\": {\"String\""},
        {bpe_file, "'NFC'", "'Precompiled', 'precompiled_charsmap': '/wAAAA=='", "is damaged"},
        {bpe_file, "ByteLevel", "Digits", "the pre-tokenizer \"Digits\""},
        {bpe_file, "'use_regex': true", "'use_regex': false", "\"use_regex\": false"},
        {bpe_file, "suffix': ''", "suffix': '</w>'", "\"end_of_word_suffix\": \"</w>\""},
        {bpe_file, "'BPE'", "'WordLevel'", "the model \"WordLevel\""},
        {bpe_file, "'BPE'", "'WordPiece'", "the pre-tokenizer \"ByteLevel\""},
        {bpe_file, "'b a'", "'b b'", "merge 2 must"},
        {bpe_file, "'lstrip': false", "'lstrip': true",
         "\"é\": inquit does not implement \"lstrip"},
        {bpe_file, "'id': 7", "'id': 9", "and the id 7"},
        {bpe_file, "6]", "8]", "an id that no piece has"},
        {unigram_file, "always", "first", "\"prepend_scheme\": \"first\""},
        {unigram_file, "fallback': false", "fallback': true", "\"byte_fallback\": true"},
        {unigram_file, "'unk_id': 2", "'unk_id': 8", "\"unk_id\" must"},
        {unigram_file, "[1]", "[1, 1]", "only a \"post_processor\""}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        FAILS(iq_tokenizer_load(json_with(cases[i][0], cases[i][1], cases[i][2]), ERROR),
              cases[i][3]);
    test_write("json/tokenizer_config.json", test_json("{'do_lower_case': false}"));
    FAILS(iq_tokenizer_load(json_with(bpe_file, "NFC", "BertNormalizer"), ERROR),
          "contradicts \"do_lower_case\"");
}

TEST(a_familiar_file_name_is_not_enough)
{
    const char *folder = tiny_bpe("");
    test_write("bpe/vocab.json", test_json("{'<s>': 0, 'Ġ': 1, 'nie</w>': 2}"));
    FAILS(iq_tokenizer_load(folder, ERROR), "BPE with the suffix \"</w>\"");
    test_write("bpe/tokenizer_config.json", test_json("{'tokenizer_class': 'HerbertTokenizer'}"));
    FAILS(iq_tokenizer_load(folder, ERROR), "the tokenizer class \"HerbertTokenizer\"");

    folder = test_tiny_bert(json_with(bpe_file, "NFC", "Lowercase"));
    iq_tokenizer_free(OK(iq_tokenizer_load(folder, ERROR)));
    test_write("json/tokenizer_config.json", test_json("{'tokenizer_class': 'TokenizersBackend'}"));
    FAILS(iq_tokenizer_load(folder, ERROR), "\"Lowercase\"");
}
