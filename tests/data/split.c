#include "data/split.h"
#include "tests/support/documents.h"

/* The split of each document, as digits. Each two documents are a section. */
static const char *deal(IqSplitOptions options, int documents)
{
    g_autoptr(GPtrArray) corpus = iq_corpus_new();
    for (int d = 0, section = 0; d < documents; section += d++ % 2) {
        const char *name = test_keep(g_strdup_printf("%d", d));
        IqDocument *document = test_document(name, name, "");
        cJSON_AddNumberToObject(document->extra, "section", section);
        g_ptr_array_add(corpus, document);
    }
    g_autoptr(GPtrArray) train = g_ptr_array_new(), dev = g_ptr_array_new(),
                         test = g_ptr_array_new();
    if (!iq_corpus_split(corpus, options, (GPtrArray *[]){train, dev, test}, ERROR))
        return NULL;
    CHECK(iq_len(train) + iq_len(dev) + iq_len(test) == documents);
    char *digits = g_strnfill(documents, '0');
    for (int d = 0; d < documents; d++)
        digits[d] = (char)('0' + g_ptr_array_find(dev, corpus->pdata[d], NULL) +
                           2 * g_ptr_array_find(test, corpus->pdata[d], NULL));
    return test_keep(digits);
}

TEST(sections_stay_whole_and_follow_the_shares)
{
    const char *digits = OK(deal((IqSplitOptions){{70, 20, 10}, "section", 42}, 40));
    int counts[IQ_SPLITS] = {0};
    for (int d = 0; d < 40; d += 2) {
        CHECK(digits[d] == digits[d + 1]);
        counts[digits[d] - '0']++;
    }
    CHECK(counts[IQ_TRAIN] == 14 && counts[IQ_DEV] == 4 && counts[IQ_TEST] == 2);
    CHECK_TEXT(deal((IqSplitOptions){{7, 2, 1}, "section", 42}, 40), digits);
    CHECK(g_strcmp0(deal((IqSplitOptions){{7, 2, 1}, "section", 43}, 40), digits) != 0);
}

TEST(no_wanted_split_is_empty)
{
    const char *digits = OK(deal((IqSplitOptions){{98, 1, 1}}, 3));
    CHECK(strchr(digits, '0') && strchr(digits, '1') && strchr(digits, '2'));
    CHECK(!strchr(OK(deal((IqSplitOptions){{1, 1, 0}}, 9)), '2'));
    FAILS(deal((IqSplitOptions){{7, 2, 1}}, 2), "2 sections cannot fill 3 splits");
    FAILS(deal((IqSplitOptions){{7, 2, 1}, "book"}, 9), "no key \"book\"");
}

TEST(versions_and_copies_of_a_text_share_a_split)
{
    static const char *const documents[][3] = {{"a", "eins"}, {"b", "zwei", "x"}, {"c", "drei"},
                                               {"d", "eins"}, {"e", "vier", "x"}, {"f", "vier"}};
    g_autoptr(GPtrArray) corpus = iq_corpus_new();
    for (size_t d = 0; d < G_N_ELEMENTS(documents); d++) {
        IqDocument *document = test_document(documents[d][0], documents[d][1], "");
        if (documents[d][2])
            cJSON_AddStringToObject(document->extra, IQ_VERSION_KEY, documents[d][2]);
        g_ptr_array_add(corpus, document);
    }
    for (guint32 seed = 0; seed < 10; seed++) {
        g_autoptr(GPtrArray) train = g_ptr_array_new(), dev = g_ptr_array_new(),
                             test = g_ptr_array_new();
        GPtrArray *const splits[IQ_SPLITS] = {train, dev, test};
        OK(iq_corpus_split(corpus, (IqSplitOptions){{1, 1, 1}, NULL, seed}, splits, ERROR));
        for (IqSplit split = IQ_TRAIN; split < IQ_SPLITS; split++) {
            GString *names = g_string_new(NULL);
            for (int d = 0; d < iq_len(splits[split]); d++)
                g_string_append(names, ((IqDocument *)splits[split]->pdata[d])->name);
            CHECK(g_strv_contains((const char *[]){"ad", "bef", "c", NULL},
                                  test_keep(g_string_free(names, FALSE))));
        }
    }
}
