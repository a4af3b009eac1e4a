#include "data/augment.h"
#include "tests/support/documents.h"

/* The first variant that some seed gives, with a sentence that `lender` holds. */
static IqDocument *vary(const char *words, const char *groups, IqAugmentation kind)
{
    g_autoptr(GPtrArray) lender =
        test_corpus_of(test_document("b", "„ Ja “ , rief er .", "Direct quote=0-3 speaker=5-6"));
    g_autoptr(IqDocument) document = test_document("a", words, groups);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    IqDocument *variant = NULL;
    for (int i = 0; !variant && i < 20; i++)
        variant = iq_augment(document, kind, lender, random);
    REQUIRE(variant);
    return variant;
}

TEST(a_nested_quotation_joins_the_one_around_it)
{
    g_autoptr(IqDocument) variant =
        vary("Sie : „ a . b “", "Direct quote=2-7 speaker=0-1", IQ_NESTED);
    CHECK_TEXT(variant->text, "Sie : „ a . ‚ Ja ‘ , rief er . b “");
    CHECK_TEXT(test_spell_groups(variant->groups),
               "Direct quote=2-14 speaker=0-1; Direct quote=5-8 speaker=10-11");
    CHECK(variant->sentences->len == 3);
}

TEST(stripped_marks_leave_their_quote_its_words)
{
    g_autoptr(IqDocument) variant =
        vary("Sie : » a b « .", "Direct quote=2-6 speaker=0-1", IQ_STRIPPED);
    CHECK_TEXT(variant->text, "Sie : a b .");
    CHECK_TEXT(test_spell_groups(variant->groups), "Direct quote=2-4 speaker=0-1");
}

TEST(variants_keep_the_words_of_every_speaker)
{
    g_autoptr(GPtrArray) corpus = OK(iq_corpus_load(EXAMPLES("train"), ERROR));
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GHashTable) speakers = g_hash_table_new(g_str_hash, g_str_equal);
    int originals = iq_len(corpus), adjacent = 0;
    g_ptr_array_extend_and_steal(corpus, iq_corpus_variants(corpus, 1, 3));
    CHECK_BETWEEN(iq_len(corpus), 1.3 * originals, 2 * originals);
    for (int d = 0; d < iq_len(corpus); d++) {
        const IqDocument *document = corpus->pdata[d];
        CHECK(iq_ranges_size(document->sentences) == iq_len(document->tokens));
        for (int g = 0; g < iq_len(document->groups); g++) {
            const char *speaker =
                test_keep(iq_part_text(document, iq_group_speaker(document->groups->pdata[g])));
            CHECK(!g_hash_table_add(speakers, (void *)speaker) || d < originals);
        }
        g_autoptr(IqDocument) variant = iq_augment(document, IQ_ADJACENT, corpus, random);
        CHECK(!variant || variant->groups->len > document->groups->len);
        adjacent += variant != NULL;
    }
    CHECK(adjacent > 0);
}
