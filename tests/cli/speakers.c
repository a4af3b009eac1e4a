#include "data/formats/document_json.h"
#include "tests/support/documents.h"
#include "tests/support/program.h"

#define HEADER "name,variants,kind,gender,quotations,words,documents"

static const char *line_of(const IqDocument *document)
{
    char *line = NULL;
    FILE *stream = open_memstream(&line, &(size_t){0});
    iq_document_write_line(document, NULL, stream);
    fclose(stream);
    return test_keep(line);
}

/* A line in which each of the `names`, with commas between them, says two words. */
static const char *prediction(const char *fields, const char *names)
{
    g_auto(GStrv) list = g_strsplit(names, ",", -1);
    g_autoptr(GString) words = g_string_new("Also");
    for (char **name = list; *name; name++)
        g_string_append(words, " ja , gut");
    g_autoptr(IqDocument) document = test_document("d", words->str, "");
    for (int n = 0; list[n]; n++) {
        IqGroup *group = iq_group_new("Direct", NULL);
        iq_group_add(group, IQ_QUOTE, (IqRange){3 * n + 1, 3 * n + 4});
        iq_group_take_detail(group, IQ_SPEAKER_NAME, g_strdup(list[n]));
        iq_group_take_detail(group, IQ_SPEAKER_KIND, g_strdup("person"));
        g_ptr_array_add(document->groups, group);
    }
    cJSON_Delete(document->extra);
    document->extra = cJSON_Parse(test_json(fields));
    return line_of(document);
}

static void prepare(void)
{
    test_write("in.jsonl",
               test_keep(g_strconcat(
                   prediction("{'date':'4.3.2025','meta':{'name':'B'}}", "Ute Roth,Roth,,=Ott"),
                   prediction("{'date':'2025-04-01','meta':{'name':'A'}}", "Ute Roths"),
                   prediction("{'date':'bald'}", "=Ott"), NULL)));
}

TEST(speakers_are_counted_across_documents)
{
    prepare();
    Outcome outcome = test_shell("inquit speakers in.jsonl");
    CHECK_TEXT(outcome.out, HEADER "\r\nUte Roth,Ute Roth | Roth | Ute Roths,person,,3,6,2\r\n"
                                   "'=Ott,'=Ott,person,,2,4,2\r\n");
    CHECK_CONTAINS(outcome.err, "6 quotations, not counting 0 nested in them: 5 by 2 named "
                                "speakers, 1 without a name (16.7%)");
    CHECK_TEXT(RUN("mkdir all; gzip < in.jsonl > all/a.jsonl.gz; inquit speakers all"),
               outcome.out);
    CHECK_TEXT(RUN("inquit speakers - < in.jsonl"), outcome.out);
}

TEST(speakers_get_no_nested_quotation_and_the_mentions_of_their_name)
{
    g_autoptr(IqDocument) document = test_document("d", "Ute Roth : Ott sagt ja , so Roth",
                                                   "Direct quote=3-6; Indirect quote=5-6");
    iq_group_take_detail(document->groups->pdata[0], IQ_SPEAKER_NAME, g_strdup("Ute Roth"));
    iq_group_take_detail(document->groups->pdata[1], IQ_SPEAKER_NAME, g_strdup("Ott"));
    document->entities = iq_entities_new();
    IqEntity *entity = iq_entities_add(document->entities, "Ute Roth", IQ_PERSON, IQ_FEMALE);
    g_array_append_vals(entity->mentions, ((IqRange[]){{0, 2}, {8, 9}}), 2);
    test_write("in.jsonl", line_of(document));
    Outcome outcome = test_shell("inquit speakers in.jsonl");
    CHECK_TEXT(outcome.out, HEADER "\r\nUte Roth,Ute Roth | Roth,person,female,1,3,1\r\n");
    CHECK_CONTAINS(outcome.err, "not counting 1 nested");
}

TEST(speakers_are_split_by_fields_and_dates)
{
    prepare();
    Outcome outcome =
        test_shell("inquit speakers in.jsonl --by month --by meta.name | cut -d, -f1,5-");
    CHECK_TEXT(outcome.out, "name,quotations,words,documents,month,meta.name\r\n'=Ott,1,2,1,,\r\n"
                            "Ute Roth,2,4,1,2025-03,B\r\n'=Ott,1,2,1,2025-03,B\r\n"
                            "Ute Roth,1,2,1,2025-04,A\r\n");
    CHECK_CONTAINS(outcome.err, "in.jsonl:3: \"bald\" is no date");
    CHECK_CONTAINS(outcome.err, "1 of 3 documents have no \"meta.name\"");
    CHECK_CONTAINS(RUN("inquit speakers in.jsonl --by year"), ",3,6,2,2025\r\n");
    REFUSED(1, "the first has date, meta,", "inquit speakers in.jsonl --by outlet");
    REFUSED(1, "--date-field", "inquit speakers in.jsonl --by year --date-field day");
}

TEST(speakers_tables_are_read_back_as_corrections)
{
    prepare();
    const char *table = RUN("inquit speakers in.jsonl");
    for (const char *const *options =
             (const char *[]){"-o t.csv", "--format excel -o t.csv", "-o t.xlsx", NULL};
         *options; options++) {
        const char *path = strrchr(*options, ' ') + 1;
        RUN("inquit speakers in.jsonl %1$s && inquit speakers in.jsonl --by month %1$s", *options);
        CHECK_TEXT(RUN("inquit speakers in.jsonl --people %s", path), table);
        REFUSED(2, "part of the input", "inquit speakers in.jsonl --people %1$s -o %1$s", path);
    }
    test_write("p.csv", "name;variants;gender\nUte R\xF6th;Ute Roth | '=Ott;female\n");
    REFUSED(1, "--encoding", "inquit speakers in.jsonl --people p.csv");
    Outcome outcome = test_shell("inquit speakers in.jsonl --people p.csv --encoding cp1252");
    CHECK_CONTAINS(outcome.out, ",person,female,5,10,3\r\n");
    CHECK_CONTAINS(outcome.err, "p.csv:2: no document calls a speaker \"Ute Röth\"");
}

TEST(speakers_refuses_what_would_give_a_misleading_table)
{
    prepare();
    REFUSED(1, "nobody has looked for names", "inquit speakers " EXAMPLES("dev"));
    REFUSED(1, "is csv, but speakers are counted in", "inquit speakers %s",
            test_write("quotes.csv", "file,quote\n"));
    REFUSED(1, "no documents", "inquit speakers - < /dev/null");
    CHECK_CONTAINS(test_shell("yes a,b | inquit speakers -").err,
                   "does not open with a prediction");
    CHECK_CONTAINS(test_shell("inquit speakers in.jsonl " EXAMPLES("dev")).err,
                   "count as without a name");
    REFUSED(2, "csv, excel, xlsx or html", "inquit speakers in.jsonl -o t.jsonl");
    REFUSED(2, "no output of inquit", "inquit speakers in.jsonl -o quotes.csv");
    const char *table = RUN("inquit speakers in.jsonl -o t.csv; cat t.csv");
    Outcome outcome = test_shell("sed '2s/^/x/' in.jsonl | inquit speakers - -o t.csv");
    CHECK(outcome.status == 1);
    CHECK_CONTAINS(outcome.err, "1 of 3 documents failed, so the earlier table is unchanged");
    CHECK_TEXT(test_read("t.csv"), table);
}

static const char *random_name(GRand *random)
{
    static const char *const first[] = {"", "", "Ute ", "U. ", "Ute Eva ", "Udo ", "UDO "};
    static const char *const last[] = {"Roth",     "Roths", "Ott", "von Ott",
                                       "Ott-Roth", "Lang",  "Udo"};
    int given = g_rand_int_range(random, 0, G_N_ELEMENTS(first));
    int family = g_rand_int_range(random, 0, G_N_ELEMENTS(last));
    return test_keep(g_strconcat(first[given], last[family], NULL));
}

static void write_lines(const char *path, const GPtrArray *lines)
{
    g_autoptr(FILE) file = fopen(path, "w");
    for (int l = 0; l < iq_len(lines); l++)
        fputs(lines->pdata[l], file);
}

#define SUMS_BY_NAME                                                                               \
    "| awk -F, 'NR > 1 { q[$1] += $5; w[$1] += $6; d[$1] += $7 } "                                 \
    "END { for (n in q) print n, q[n], w[n], d[n] }' | sort"

TEST(speakers_add_up_in_any_order_of_documents)
{
    for (int seed = 0; seed < 12; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GPtrArray) lines = g_ptr_array_new();
        for (int d = 0; d < 3 + 2 * seed; d++) {
            const char *one = random_name(random), *other = random_name(random);
            g_autofree char *names = g_strjoin(",", one, "", other, one, NULL);
            g_autofree char *fields = g_strdup_printf("{'f':%d}", g_rand_int_range(random, 0, 3));
            g_ptr_array_add(lines, (void *)prediction(fields, names));
        }
        write_lines("a.jsonl", lines);
        iq_shuffle(lines, random);
        write_lines("b.jsonl", lines);
        const char *table = RUN("inquit speakers a.jsonl --by f | tee t.csv");
        CHECK_TEXT(RUN("inquit speakers b.jsonl --by f"), table);
        CHECK_TEXT(RUN("inquit speakers b.jsonl --by f --people t.csv"), table);
        CHECK_TEXT(RUN("cat t.csv " SUMS_BY_NAME), RUN("inquit speakers a.jsonl " SUMS_BY_NAME));
        CHECK_TEXT(RUN("awk -F, '{ q += $5; w += $6 } END { print q, w }' t.csv"),
                   test_keep(g_strdup_printf("%u %u\n", 3 * lines->len, 6 * lines->len)));
    }
}

/* The lines of the manual's first block of this kind. */
static const char *tutorial_block(const char *kind)
{
    return RUN(
        "awk '/^```/ && open { exit } open; $0 == \"```%s\" { open = 1 }' " TEST_SOURCE_FOLDER
        "/docs/speakers.md",
        kind);
}

TEST(speakers_tutorial_gives_what_the_manual_shows)
{
    RUN("ln -s " TEST_SOURCE_FOLDER "/examples .");
    RUN("set -e\n%s", tutorial_block("sh"));
    CHECK_CONTAINS(test_read("speakers.html"), "\"by\":[\"outlet\"]");
    CHECK_TEXT(RUN("inquit speakers quotes.jsonl | tr -d '\\r'"), tutorial_block("csv"));
}
