#include "data/import/import.h"
#include "tests/support/documents.h"

/* The groups of the first document in the folder in/, or NULL. */
static const char *import(const char *labels, GError **error)
{
    g_autoptr(cJSON) map = labels ? cJSON_Parse(test_json(labels)) : NULL;
    g_autoptr(GPtrArray) corpus = iq_corpus_new();
    return iq_import(corpus, (const char *[]){"in", NULL}, (IqImportOptions){.labels = map}, error)
               ? test_spell_groups(((IqDocument *)corpus->pdata[0])->groups)
               : NULL;
}

static void write_brat(const char *lines)
{
    test_write("in/a.txt", "Gut\nso, sagt Öl, ja.");
    test_write("in/a.ann",
               test_keep(g_strconcat(
                   "T1\tRede 0 6;17 19\tGut so ja\nT2\tVerb 8 12\tsagt\nT3\tPerson 13 15\tÖl\n",
                   lines, NULL)));
}

TEST(a_brat_event_is_a_group)
{
    write_brat("E1\tAttribution:T2 Content:T1 Cue:T2 Source:T3\nA1\tType E1 Direct\n");
    CHECK_TEXT(OK(import(NULL, ERROR)), "Direct quote=0-2,6-7 cue=3-4 source=4-5");
    CHECK_TEXT(OK(import("{'Source': 'speaker', 'Cue': null}", ERROR)),
               "Direct quote=0-2,6-7 speaker=4-5");
    CHECK_CONTAINS(
        test_warnings(),
        "dropped 1 spans labelled Cue, as the label map asks; the first is at in/a.ann:4");
}

TEST(brat_relations_tie_roles_to_a_quote)
{
    write_brat("R1\tVon Arg1:T1 Arg2:T3\n");
    CHECK_TEXT(OK(import("{'Rede': 'quote:Direct', 'Von': 'speaker'}", ERROR)),
               "Direct quote=0-2,6-7 speaker=4-5");
    CHECK_CONTAINS(test_warnings(), "dropped 1 Verb spans that belong to no quote");
}

TEST(a_brat_text_may_gain_crlf_but_no_words)
{
    write_brat("");
    test_write("in/a.txt", "\uFEFFGut\r\nso, sagt Öl, ja.");
    CHECK_TEXT(OK(import("{'Rede': 'quote'}", ERROR)), "Rede quote=0-2,6-7");
    test_write("in/a.txt", "Sehr gut so, sagt Öl, ja.");
    FAILS(import(NULL, ERROR), "in/a.ann:1: the offsets do not point at \"Gut so ja\"");
    write_brat("T4\tRede 5\tx\n");
    FAILS(import(NULL, ERROR), "in/a.ann:4: expected offsets");
}

TEST(spkatt_events_need_a_message)
{
    const char *form = "{'Sentences': [{'SentenceId': 0, 'Tokens': ['Ich', 'sage']}, "
                       "{'SentenceId': 1, 'Tokens': ['ja']}], "
                       "'Annotations': [{'Cue': ['0:1'], 'Source': ['0:0'], 'Message': ['1:0'], "
                       "'Medium': []}, {'Cue': ['0:1']}]}";
    test_write("in/a.json", test_json(form));
    CHECK_CONTAINS(OK(import(NULL, ERROR)), "quote=2-3 cue=1-2 source=0-1");
    CHECK_CONTAINS(test_warnings(), "dropped 1 events without a Message");
    test_write(
        "in/a.json",
        test_json(
            "{'Sentences': [{'SentenceId': 0, 'Tokens': []}], 'Annotations': [{'Cue': ['0:0']}]}"));
    FAILS(import(NULL, ERROR), "in/a.json: Annotations[0]: Cue names a token that does not exist");
}

TEST(redewiedergabe_ids_link_nested_quotes_with_their_roles)
{
    test_write("in/a.tsv",
               "tok \tsentstart\tstwr\tframe\tspeaker\tintexpr\r\n"
               "Er\tyes\t-\tframe.1\tspeaker.1_2\t-\r"
               "sagt\tno\t-\tframe.1\t-\tintexpr.1\r\n"
               "so\tno\tdirect.speech.1\t-\t-\t-\r\n"
               "sei's\tno\tdirect.speech.1|indirect freeIndirect.thought.2\t-\t-\t-\r\n");
    CHECK_TEXT(OK(import(NULL, ERROR)), "Direct quote=2-4 cue=1-2 frame=0-2 speaker=0-1; "
                                        "IndirectFreeIndirect quote=3-4 speaker=0-1");
}
