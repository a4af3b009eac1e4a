#include "data/corpus.h"
#include "data/formats/record.h"
#include "tests/corpora/corpora.h"

typedef struct {
    double shared, total;
} Agreement;

static GHashTable *places(const IqDocument *document, bool sentences)
{
    GHashTable *set = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < iq_len(sentences ? document->sentences : document->tokens); i++) {
        IqRange place = iq_document_characters(
            document, sentences ? iq_range_at(document->sentences, i) : (IqRange){i, i + 1});
        g_hash_table_add(set, g_strdup_printf("%d-%d", sentences ? 0 : place.begin, place.end));
    }
    return set;
}

static void compare(Agreement *agreement, const IqDocument *gold, const IqDocument *ours,
                    bool sentences)
{
    g_autoptr(GHashTable) expected = places(gold, sentences), found = places(ours, sentences);
    g_autofree void **keys = g_hash_table_get_keys_as_array(found, NULL);
    for (void **key = keys; *key; key++)
        agreement->shared += 2 * g_hash_table_contains(expected, *key);
    agreement->total += g_hash_table_size(expected) + g_hash_table_size(found);
}

TEST(words_and_sentence_ends_agree_with_the_dev_split)
{
    need_corpora();
    g_autoptr(GPtrArray) corpus = OK(iq_corpus_load(GERMAN "/dev", ERROR));
    g_autoptr(IqSegmenter) segmenter = iq_segmenter_new();
    Agreement words = {0}, ends = {0};
    for (int d = 0; d < iq_len(corpus); d++) {
        const IqDocument *gold = corpus->pdata[d];
        g_autoptr(IqDocument) ours = OK(iq_document_from_text(gold->text, "raw", segmenter, ERROR));
        compare(&words, gold, ours, false);
        compare(&ends, gold, ours, true);
    }
    CHECK_BETWEEN(words.shared / words.total, 0.995, 1);
    CHECK_BETWEEN(ends.shared / ends.total, 0.97, 1);
}

static bool has_quote(const IqDocument *document, const cJSON *expected)
{
    for (int g = 0; g < iq_len(document->groups); g++) {
        const IqGroup *group = document->groups->pdata[g];
        if (g_str_equal(test_keep(iq_part_text(document, iq_group_quote(group))),
                        iq_json_string(expected, "quote", "")) &&
            g_str_equal(test_keep(iq_part_text(document, iq_group_find(group, "speaker"))),
                        iq_json_string(expected, "speaker", "")))
            return true;
    }
    return false;
}

/* Checks each text's sentences, and counts the texts that get all their quotes and speakers. */
static int count_right(const char *cases)
{
    RUN("inquit predict '" TEST_CORPORA "/cases/%s' > out.jsonl", cases);
    g_autoptr(GPtrArray) corpus = OK(iq_corpus_load("out.jsonl", ERROR));
    int right = 0;
    for (int d = 0; d < iq_len(corpus); d++) {
        const IqDocument *document = corpus->pdata[d];
        const cJSON *quotes = iq_json_get(document->extra, "quotes"), *quote;
        CHECK_NEAR(document->sentences->len, iq_json_number(document->extra, "input_sentences", -1),
                   0);
        bool all = quotes->child != NULL;
        cJSON_ArrayForEach (quote, quotes)
            all = all && has_quote(document, quote);
        right += all;
    }
    return right;
}

TEST(ordinary_and_hard_texts_get_their_sentences_quotes_and_speakers)
{
    need_corpora();
    CHECK_BETWEEN(count_right("text.jsonl"), 10, 12);
    CHECK_BETWEEN(count_right("text-hard.jsonl"), 11, 17);
}
