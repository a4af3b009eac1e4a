/* From mentions to entities, and what the text says of their gender. */
#include "data/names/gather.h"

#include "data/names/gender.h"
#include "tests/support/documents.h"

/* "p:", "o:" or "g:" before a word begins the name of a person, an organisation or a place, and "+"
 * continues it. */
static IqDocument *marked(const char *language, const char *text, GArray *mentions)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    g_autoptr(GString) plain = g_string_new(NULL);
    for (int t = 0; words[t]; t++) {
        const char *word = words[t];
        if (word[1] == ':') {
            IqKind kind = *word == 'p' ? IQ_PERSON : *word == 'o' ? IQ_ORGANISATION : IQ_OTHER_KIND;
            g_array_append_vals(mentions, &(IqMention){{t, t + 1}, kind}, 1);
            word += 2;
        } else if (*word == '+') {
            iq_mention_at(mentions, iq_len(mentions) - 1)->tokens.end++;
            word++;
        }
        g_string_append_printf(plain, "%s%s", t > 0 ? " " : "", word);
    }
    IqDocument *document = test_document("a", plain->str, "");
    document->language = g_intern_string(language);
    return document;
}

/* The name that each mention gets. */
static const char *gathered(const char *language, const char *text)
{
    g_autoptr(GArray) mentions = iq_mentions_new();
    g_autoptr(IqDocument) document = marked(language, text, mentions);
    g_autoptr(GPtrArray) entities = iq_entities_gather(document, mentions);
    GString *names = g_string_new(NULL);
    for (int m = 0; m < iq_len(mentions); m++) {
        const IqEntity *entity = entities->pdata[iq_mention_at(mentions, m)->entity];
        g_string_append_printf(names, "%s%s", m > 0 ? ", " : "", entity->name);
    }
    return test_keep(g_string_free(names, FALSE));
}

TEST(variants_get_the_fullest_name)
{
    CHECK_TEXT(gathered("de", "p:Roth kam . Frau p:Roth und p:Anna +Roth , p:Roths Amt"),
               "Anna Roth, Anna Roth, Anna Roth, Anna Roth");
    CHECK_TEXT(gathered("de", "p:Anna +Roths Amt . p:Roth"), "Anna Roth, Anna Roth");
    CHECK_TEXT(
        gathered("de", "der o:Deutsche +Gewerkschaftsbund und o:Bund +der +Steuerzahler , o:BdS"),
        "Deutsche Gewerkschaftsbund, Bund der Steuerzahler, Bund der Steuerzahler");
    CHECK_TEXT(gathered("de", "g:Frankfurt +Oder , g:Frankfurt , o:Eintracht +Frankfurt"),
               "Frankfurt Oder, Frankfurt, Eintracht Frankfurt");
}

TEST(an_abbreviation_in_brackets_joins_its_name_and_a_party_does_not)
{
    CHECK_TEXT(
        gathered("de", "o:MVB : o:Magdeburger +Verkehrsbetriebe ( o:MVB )"),
        "Magdeburger Verkehrsbetriebe, Magdeburger Verkehrsbetriebe, Magdeburger Verkehrsbetriebe");
    CHECK_TEXT(gathered("de", "o:Innenministerium ( o:CSU )"), "Innenministerium, CSU");
}

TEST(a_shared_surname_goes_to_the_last_bearer_unless_one_dominates)
{
    CHECK_TEXT(gathered("de", "p:Anna +Roth , p:Roth , p:Jens +Roth , p:Roth"),
               "Anna Roth, Anna Roth, Jens Roth, Jens Roth");
    CHECK_TEXT(gathered("de", "p:Anna +Roth , p:Anna , p:Anna , p:Jens +Roth , p:Roth"),
               "Anna Roth, Anna Roth, Anna Roth, Jens Roth, Anna Roth");
}

TEST(titles_keep_a_family_apart)
{
    CHECK_TEXT(gathered("en", "Mr. p:Bennet and Mrs. p:Bennet , Mr. p:Bennet"),
               "Mr. Bennet, Mrs. Bennet, Mr. Bennet");
    CHECK_TEXT(
        gathered("en",
                 "Mrs. p:Vane , her son p:Tom +Vane , her daughter p:Ada +Vane , Miss p:Vane"),
        "Mrs. Vane, Tom Vane, Ada Vane, Ada Vane");
    CHECK_TEXT(gathered("en", "Mr. p:Holt , p:Felix +Holt"), "Felix Holt, Felix Holt");
    CHECK_TEXT(gathered("en", "Mrs. p:Holt"), "Holt");
}

TEST(any_mentions_give_entities_with_distinct_names_that_hold_each_once)
{
    const char *const words[] = {"p:Anna", "p:Roth", "o:Roth", "g:Roth", "p:A.", "p:-",
                                 "o:AR",   "+Roth",  "+Roths", "+Anna",  "Frau", "Herr"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        g_autoptr(GString) text = g_string_new("p:Anna");
        for (int t = 0, last = 0; t < 20; t++) {
            int next = g_rand_int_range(random, 0, G_N_ELEMENTS(words));
            if (*words[next] != '+' || strpbrk(words[last], ":+"))
                g_string_append_printf(text, " %s", words[last = next]);
        }
        g_autoptr(GArray) mentions = iq_mentions_new();
        g_autoptr(IqDocument) document = marked("de", text->str, mentions);
        g_autoptr(GPtrArray) entities = iq_entities_gather(document, mentions);
        g_autoptr(GHashTable) by_name = iq_entities_by_name(entities);
        CHECK(g_hash_table_size(by_name) == entities->len);
        guint held = 0;
        for (int e = 0; e < iq_len(entities); e++)
            held += ((const IqEntity *)entities->pdata[e])->mentions->len;
        CHECK(held == mentions->len);
    }
}

static const char *gender_at_name(const char *language, const char *text)
{
    g_autoptr(GArray) mentions = iq_mentions_new();
    g_autoptr(IqDocument) document = marked(language, text, mentions);
    return iq_gender_names[iq_name_gender(document, iq_mention_at(mentions, 0)->tokens)];
}

TEST(a_role_at_a_name_tells_the_gender_and_a_first_name_does_not)
{
    CHECK_TEXT(gender_at_name("de", "sagte p:Anna +Roth"), "");
    CHECK_TEXT(gender_at_name("de", "sagte Innenministerin p:Roth"), "female");
    CHECK_TEXT(gender_at_name("de", "sagte SPD-Chef p:Anna +Roth"), "male");
    CHECK_TEXT(gender_at_name("de", "die grüne Abgeordnete p:Roth"), "female");
    CHECK_TEXT(gender_at_name("de", "p:Roth , stellvertretende Sprecherin der Bahn"), "female");
    CHECK_TEXT(gender_at_name("de", "sagte p:Roth , die Ministerin habe gelogen"), "");
    CHECK_TEXT(gender_at_name("de", "sagte p:Roth , Ministerin Lenz habe gelogen"), "");
    CHECK_TEXT(gender_at_name("de", "sagte in Berlin p:Roth"), "");
    CHECK_TEXT(gender_at_name("de", "sagte er p:Roth"), "");
    CHECK_TEXT(gender_at_name("en", "spokeswoman p:Roth"), "female");
    CHECK_TEXT(gender_at_name("en", "German p:Roth"), "");
    CHECK_TEXT(gender_at_name("fr", "la ministre p:Roth"), "female");
    CHECK_TEXT(gender_at_name("nl", "Frau p:Roth"), "");
}

static const char *gender_of_phrase(const char *language, const char *text, bool is_singular)
{
    g_autoptr(GArray) mentions = iq_mentions_new();
    g_autoptr(IqDocument) document = marked(language, text, mentions);
    IqRange all = {0, iq_len(document->tokens)};
    return iq_gender_names[iq_phrase_gender(document, all, is_singular)];
}

TEST(a_phrase_has_the_gender_of_its_head_unless_that_may_be_plural)
{
    CHECK_TEXT(gender_of_phrase("de", "eine Sprecherin des Ministers", false), "female");
    CHECK_TEXT(gender_of_phrase("de", "ein Sprecher der Ministerin", false), "male");
    CHECK_TEXT(gender_of_phrase("de", "ein Vertrauter der Ministerin", false), "");
    CHECK_TEXT(gender_of_phrase("de", "die Forscher", false), "");
    CHECK_TEXT(gender_of_phrase("de", "Angaben der Forscher", false), "");
    CHECK_TEXT(gender_of_phrase("de", "der 54-Jährige", false), "male");
    CHECK_TEXT(gender_of_phrase("de", "sie", false), "");
    CHECK_TEXT(gender_of_phrase("de", "Sie", true), "female");
    CHECK_TEXT(gender_of_phrase("en", "the king 's wife", false), "female");
    CHECK_TEXT(gender_of_phrase("en", "she", false), "female");
}
