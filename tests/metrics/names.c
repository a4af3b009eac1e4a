#include "metrics/names/overlap.h"
#include "metrics/names/referents.h"
#include "metrics/resample.h"
#include "metrics/table.h"
#include "tests/support/documents.h"

static const char words[] =
    "Anna Müller a b Bernd Müller c d Müller e f Frau Müller g h UNO i j k l";

static IqDocument *spoken(const char *groups, const char *speakers)
{
    IqDocument *document = test_document("a", words, groups);
    test_name_speakers(document, speakers);
    return document;
}

static IqDocument *with_mullers(IqDocument *document)
{
    test_add_entity(document, "Anna Müller", IQ_PERSON, IQ_FEMALE, "0-2,12-13");
    test_add_entity(document, "Bernd Müller", IQ_PERSON, IQ_MALE, "4-6,8-9");
    return document;
}

/* Takes both. */
static IqScores *score(IqDocument *gold, IqDocument *predicted)
{
    g_autoptr(GPtrArray) truth = test_corpus_of(gold), guess = test_corpus_of(predicted);
    return OK(iq_score(truth, guess, ERROR));
}

static const char *share(const GArray *tallies)
{
    IqTally sum = iq_tallies_sum(tallies);
    return test_keep(g_strdup_printf("%g of %g", sum.found, sum.gold));
}

static const char *referent(const char *name, const char *mentions)
{
    g_autoptr(IqDocument) gold = with_mullers(spoken("", "")), predicted = spoken("", "");
    test_add_entity(predicted, name, IQ_PERSON, IQ_NO_GENDER, mentions);
    g_autoptr(IqReferents) referents = iq_referents_new(gold, predicted);
    const char *found = iq_referent(referents, name);
    return test_keep(g_strdup(found ? found : "nobody"));
}

TEST(a_spelling_must_fit_one_gold_entity_best)
{
    CHECK_TEXT(referent("ANNA MÜLLERS", ""), "Anna Müller");
    CHECK_TEXT(referent("B. Müller", ""), "Bernd Müller");
    CHECK_TEXT(referent("Frau Müller", ""), "Anna Müller");
    CHECK_TEXT(referent("Müller", ""), "nobody");
    CHECK_TEXT(referent("Gerd Müller", ""), "nobody");
    CHECK_TEXT(referent("…", ""), "nobody");
}

TEST(mentions_tell_namesakes_apart)
{
    CHECK_TEXT(referent("Müller", "8-9"), "Bernd Müller");
    CHECK_TEXT(referent("Müller", "11-13,15-16"), "Anna Müller");
    CHECK_TEXT(referent("Gerd Müller", "8-9"), "nobody");
}

TEST(a_merged_pair_is_right_for_one_of_them_at_most)
{
    CHECK_TEXT(referent("Anna Müller", "0-2,4-6,8-9,12-13"), "nobody");
    CHECK_TEXT(referent("Anna Müller", "0-2,4-6,8-9"), "nobody");
    CHECK_TEXT(referent("Anna Müller", "0-2,8-9,12-13"), "Anna Müller");
}

TEST(each_figure_of_names_has_its_own_cases)
{
    g_autoptr(IqScores) scores = score(
        spoken("A quote=0-2; A quote=2-4; B quote=4-6; B quote=6-8; B quote=8-10; B quote=10-12",
               "Anna Müller/person/female;Bernd Müller/person/male;Anna Müller/person/female;"
               "UNO/organisation/;/person/;-"),
        spoken("A quote=0-2; A quote=2-4; B quote=6-8; B quote=8-10; B quote=10-12; B quote=14-16",
               "Anna/person/female;Anna/person/female;UNO/person/;UNO/organisation/male;X;Y"));
    const IqNameScores *names = &scores->names;
    CHECK(names->in_gold && names->in_prediction);
    CHECK_TEXT(share(names->figures[IQ_NAMES_PERSONS]), "1 of 3");
    CHECK_TEXT(share(names->figures[IQ_NAMES_SPEAKERS]), "2 of 4");
    CHECK_TEXT(share(g_tree_lookup(names->by_type[IQ_NAMES_PERSONS], "B")), "0 of 1");
    CHECK_TEXT(share(names->figures[IQ_NAMES_WRONG]), "2 of 4");
    CHECK_TEXT(share(names->figures[IQ_NAMES_KIND]), "2 of 4");
    CHECK_TEXT(share(names->figures[IQ_NAMES_GENDER_RIGHT]), "1 of 2");
    CHECK_TEXT(share(names->figures[IQ_NAMES_GENDER_GIVEN]), "2 of 3");
    CHECK(names->unmatched == 1 && names->unfounded_genders == 1 &&
          iq_names_figure(names, IQ_NAMES_RIGHT) == 0.5);
    CHECK_CONTAINS(test_keep(iq_scores_breakdown(scores)),
                   "|      1 |      3 |  33.3 |   6.1 to  79.2 | Wilson    |");
    g_autoptr(cJSON) json = iq_scores_to_json(scores);
    CHECK_CONTAINS(test_keep(iq_json_line(iq_json_get(json, "names"))),
                   test_json("'wrong':{'value':0.5,'count':2,'of':4,'low':0.150"));
}

TEST(names_do_not_depend_on_how_quotations_are_cut)
{
    g_autoptr(IqScores) scores =
        score(spoken("A quote=0-6; A quote=8-10; A quote=10-12", "Anna;Bernd;Bernd"),
              spoken("B quote=0-2; B quote=3-7; B quote=8-13", "Anna;Anna;Bernd"));
    CHECK(iq_names_figure(&scores->names, IQ_NAMES_RIGHT) == 1);
}

TEST(mentions_count_only_for_the_kinds_that_gold_marks)
{
    IqDocument *predicted = spoken("", "");
    test_add_entity(predicted, "Müller", IQ_PERSON, IQ_NO_GENDER, "0-2,11-13");
    test_add_entity(predicted, "UNO", IQ_ORGANISATION, IQ_NO_GENDER, "8-9,15-16");
    g_autoptr(IqScores) scores = score(with_mullers(spoken("", "")), predicted);
    IqTally mentions = iq_tallies_sum(scores->names.figures[IQ_NAMES_MENTIONS]);
    CHECK(mentions.correct == 2 && mentions.predicted == 3 && mentions.gold == 4);
}

TEST(names_are_shown_only_where_gold_has_them)
{
    g_autoptr(IqScores) scores = score(spoken("A quote=0-2", "-"), spoken("A quote=0-2", "Anna"));
    g_autoptr(cJSON) json = iq_scores_to_json(scores);
    CHECK(!scores->names.in_gold && scores->names.in_prediction && !iq_json_get(json, "names"));
}

TEST(few_documents_or_equal_ones_get_wilsons_interval)
{
    g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(IqTally));
    for (int d = 0; d < 10; d++)
        g_array_append_vals(tallies, &(IqTally){0, 1, 0, 1}, 1);
    IqEstimate none = iq_estimate(tallies);
    CHECK(none.is_wilson && none.interval.low == 0);
    CHECK_NEAR(none.interval.high, 3.841459 / 13.841459, 1e-6);
    g_array_index(tallies, IqTally, 0) = (IqTally){1, 1, 1, 1};
    CHECK(!iq_estimate(tallies).is_wilson && iq_estimate(g_array_set_size(tallies, 9)).is_wilson);
}

TEST(the_sweep_finds_what_comparing_all_pairs_finds)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(IqDocument) document = test_random_document(random, 300, 160, 12);
    g_autoptr(GPtrArray) sets = g_ptr_array_new(), others = g_ptr_array_new();
    for (int g = 0; g < iq_len(document->groups); g++)
        g_ptr_array_add(g % 2 ? sets : others, iq_group_quote(document->groups->pdata[g]));
    g_autofree int *best = iq_best_overlaps(sets, others);
    for (int s = 0; s < iq_len(sets); s++) {
        int expected = -1;
        for (int o = 0; o < iq_len(others); o++)
            if (iq_ranges_similarity(sets->pdata[s], others->pdata[o]) >
                iq_ranges_similarity(sets->pdata[s], expected < 0 ? NULL : others->pdata[expected]))
                expected = o;
        CHECK(best[s] == expected);
    }
}
