#include "statements/time/time.h"
#include "tests/support/documents.h"
#include "tests/support/parses.h"

/* As in "3. März=2015-03-03". */
static const char *spell_times(const IqParse *parse, GDate today, bool all_past)
{
    g_autoptr(IqTimeWords) words = iq_time_words_new();
    g_autoptr(GArray) times = iq_times_find(parse, words, &today, all_past);
    GString *text = g_string_new(NULL);
    for (int t = 0; t < iq_len(times); t++) {
        const IqTime *time = &g_array_index(times, IqTime, t);
        g_string_append_printf(text, "%s%s=%s", t ? "; " : "",
                               test_keep(iq_document_substring(parse->document, time->tokens)),
                               time->value);
    }
    return test_keep(g_string_free(text, FALSE));
}

static const char *past_times(const char *words, GDate today)
{
    g_autoptr(IqParse) parse = test_flat_parse(words);
    return spell_times(parse, today, true);
}

static GDate day(int year, int month, int of_month)
{
    GDate date = {0};
    g_date_set_dmy(&date, of_month, month, year);
    return date;
}

TEST(expressions_get_their_timeml_values)
{
    static const char *const cases[][2] = {
        {"am 3. März", "3. März=2015-03-03"},
        {"am 24. Dezember", "24. Dezember=2014-12-24"},
        {"am 1.2.2009", "1.2.2009=2009-02-01"},
        {"im Jänner 1998", "Jänner 1998=1998-01"},
        {"vorgestern", "vorgestern=2015-03-03"},
        {"gestern Abend", "gestern Abend=2015-03-04TEV"},
        {"am Montagabend", "Montagabend=2015-03-02TEV"},
        {"am Donnerstag", "Donnerstag=2015-03-05"},
        {"am vergangenen Donnerstag", "vergangenen Donnerstag=2015-02-26"},
        {"letzte Woche", "letzte Woche=2015-W09"},
        {"am Wochenende", "Wochenende=2015-W09-WE"},
        {"vor drei Jahren", "vor drei Jahren=2012"},
        {"im Sommer 2003", "Sommer 2003=2003-SU"},
        {"in den 80er Jahren", "80er Jahren=198"},
        {"am 1. März und einen Tag zuvor", "1. März=2015-03-01; einen Tag zuvor=2015-02-28"},
        {"am Montag um 9.30 Uhr", "Montag=2015-03-02; 9.30 Uhr=2015-03-02T09:30"},
        {"jeden Montag kommen 2000 Menschen/NN", ""},
        {"August/NE Bebel/NE", ""},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++)
        CHECK_TEXT(past_times(cases[c][0], day(2015, 3, 5)), cases[c][1]);
}

TEST(without_a_date_nothing_is_guessed)
{
    CHECK_TEXT(past_times("gestern und am 3. Mai und 1990", (GDate){0}),
               "gestern=XXXX-XX-XX; 3. Mai=XXXX-05-03; 1990=1990");
}

TEST(the_tense_tells_which_weekday_is_meant)
{
    g_autoptr(IqParse) parse = test_parsed_case("particle");
    CHECK_TEXT(spell_times(parse, day(2015, 3, 5), false), "Montag=2015-03-02; Freitag=2015-03-06");
}

TEST(a_past_weekday_lies_in_the_last_seven_days)
{
    static const char *const weekdays[] = {"Montag",  "Dienstag", "Mittwoch", "Donnerstag",
                                           "Freitag", "Samstag",  "Sonntag"};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 100; round++) {
        GDate said = day(1999, 12, 1);
        g_date_add_days(&said, g_rand_int_range(random, 0, 9000));
        GDate today = said;
        g_date_add_days(&today, g_rand_int_range(random, 0, 7));
        char value[sizeof "=YYYY-MM-DD"];
        g_date_strftime(value, sizeof value, "=%Y-%m-%d", &said);
        CHECK_CONTAINS(past_times(weekdays[g_date_get_weekday(&said) - G_DATE_MONDAY], today),
                       value);
    }
}

static bool is_dated(const char *name, const char *fields, const char *field)
{
    g_autoptr(IqDocument) document = test_document(name, "a", "");
    cJSON_Delete(document->extra);
    document->extra = cJSON_Parse(test_json(fields));
    GDate found = iq_article_date(document, field), expected = day(2015, 3, 4);
    REQUIRE(!g_date_valid(&found) || g_date_compare(&found, &expected) == 0);
    return g_date_valid(&found);
}

TEST(an_article_is_dated_by_a_field_or_its_name)
{
    CHECK(is_dated("a", "{'date': '2015-03-04T10:00:00Z'}", NULL));
    CHECK(is_dated("a", "{'Datum': '4.3.2015'}", NULL));
    CHECK(is_dated("a", "{'published': 'Mittwoch, 4. März 2015'}", NULL));
    CHECK(is_dated("a", "{'date': '2001-01-01', 'Tag': 20150304}", "tag"));
    CHECK(is_dated("news/2015-03-04-hafen.txt", "{'date': ''}", NULL));
    CHECK(!is_dated("a", "{}", NULL));
    CHECK_TEXT(test_warnings(), "");
    CHECK(!is_dated("a", "{'date': '03/04/2015'}", NULL));
    CHECK_CONTAINS(test_warnings(), "a: \"03/04/2015\" could give the day or the month first");
    CHECK(!is_dated("a", "{'date': '4. März 10 Uhr'}", NULL));
    CHECK_CONTAINS(test_warnings(), "a: \"4. März 10 Uhr\" is no date");
    CHECK(!is_dated("1425463200", "{}", NULL) && !is_dated("v4.3.15", "{}", NULL));
    CHECK(!is_dated("a", "{}", "tag"));
    CHECK_CONTAINS(test_warnings(), "there is no field \"tag\"");
}

/* Takes `value`. */
static const char *read_date(cJSON *value)
{
    g_autoptr(IqDocument) document = test_document("a", "a", "");
    cJSON_AddItemToObject(document->extra, "date", value);
    GDate date = iq_article_date(document, NULL);
    return g_date_valid(&date)
               ? test_keep(g_strdup_printf("%d-%d-%d", date.year, date.month, date.day))
               : "none";
}

TEST(dates_are_read_as_archives_feeds_and_programs_write_them)
{
    static const char *const texts[] = {"Mittwoch, 25. März 2015 10.11.12",
                                        "25. Mrz. 2015",
                                        "25.03.15",
                                        "2015.03.25",
                                        "25/03/2015",
                                        "3/25/2015",
                                        "March 25, 2015 Wednesday",
                                        "25th of March 2015",
                                        "25-Mar-15",
                                        "25\u00A0Mar\u00A02015",
                                        "Wed, 25 Mar 2015 23:15:00 -0500",
                                        "Wed, 25 Mar 15 10:15 GMT",
                                        "Wed Mar 25 10:15:00 +0000 2015",
                                        "20150325T101500Z",
                                        "201503251015"};
    static const char *const numbers[] = {"20150325",      "20150325101500", "1427278500",
                                          "1427278500.25", "1427278500000",  "1427278500000000123"};
    for (size_t t = 0; t < G_N_ELEMENTS(texts); t++)
        CHECK_TEXT(read_date(cJSON_CreateString(texts[t])), "2015-3-25");
    for (size_t n = 0; n < G_N_ELEMENTS(numbers); n++) {
        CHECK_TEXT(read_date(cJSON_CreateString(numbers[n])), "2015-3-25");
        CHECK_TEXT(read_date(iq_json_number_new(numbers[n])), "2015-3-25");
        CHECK_TEXT(read_date(cJSON_Parse(numbers[n])), "2015-3-25");
    }
    CHECK_TEXT(read_date(cJSON_CreateString("03/03/1999")), "1999-3-3");
    CHECK_TEXT(test_warnings(), "");
    CHECK_TEXT(read_date(cJSON_CreateNumber(2015)), "none");
    CHECK_TEXT(read_date(cJSON_CreateString("31.02.2015")), "none");
}
