#include "data/audit.h"
#include "tests/support/documents.h"

TEST(a_sound_corpus_earns_no_warning)
{
    g_autoptr(GPtrArray) train = iq_corpus_new();
    for (int d = 0; d < 10; d++)
        g_ptr_array_add(train, test_document("a", "a b c", "Direct quote=0-2 cue=2-3"));
    g_autoptr(GPtrArray) dev = test_corpus_of(test_document("b", "d e", "Direct quote=0-1"));
    iq_audit((GPtrArray *[]){train, dev, NULL}, 3, (IqAuditOptions){3});
    CHECK_TEXT(test_warnings(), "");
}

TEST(each_fault_earns_its_warning)
{
    test_write("brat/a.txt", "Regierungschef sagt ja");
    test_write("brat/a.ann",
               "T1\tDirect 20 22\tja\nT2\tPerson 10 14\tchef\nE1\tDirect:T1 Speaker:T2\n");
    g_autoptr(GPtrArray) train = OK(iq_corpus_load("brat", ERROR));
    g_autoptr(GPtrArray) dev =
        test_corpus_of(test_document("copy", "Regierungs chef sagt ja", "Reported quote=0-1"));
    iq_audit((GPtrArray *[]){train, dev}, 2, (IqAuditOptions){2});
    CHECK_CONTAINS(test_warnings(),
                   "1 offsets miss the edges of tokens; the first is in brat/a.ann");
    CHECK_CONTAINS(test_warnings(), "the role \"speaker\" is rare");
    CHECK_CONTAINS(test_warnings(), "the type \"Reported\" is not in the training split");
    CHECK_CONTAINS(test_warnings(), "1 groups are longer than a window of 2 tokens");
    CHECK_CONTAINS(test_warnings(), "1 documents are shared between splits");
}
