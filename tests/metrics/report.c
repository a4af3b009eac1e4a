#include "metrics/report/report.h"

#include "tests/support/program.h"

#define GERMAN_DEV "7ad8d18fa9ff"

/* A run whose every figure on dev is `score`, from two documents. */
static void write_run(const char *folder, const char *config, double score, const char *checksum)
{
    g_autofree char *figures =
        g_strdup_printf("{'precision': %g, 'recall': %g, 'f1': %g}", score, score, score);
    g_autofree char *scores =
        g_strdup_printf("{'format': 1, 'version': '9.9', 'train_seconds': 60, 'device': 'cpu', "
                        "'dev': {'quote': %s, 'roles': %s, 'joint': %s, "
                        "'type': %s, 'exact': {'a_b': %s}, 'later': 1, 'seconds': 2, 'checksum': "
                        "'%s', 'joint_by_document': [[%g, 1, "
                        "%g, 1], [%g, 1, %g, 1]]}, 'unknown': {'joint': 1}}",
                        figures, figures, figures, figures, figures, checksum, score - 0.1,
                        score - 0.1, score + 0.1, score + 0.1);
    OK(iq_write_text(folder, "scores.json", test_json(scores), ERROR));
    OK(iq_write_text(folder, "config.json", test_json(config), ERROR));
    OK(iq_write_text(
        folder, "log.jsonl",
        test_json("{'epoch': 0.5, 'loss': 4}\n{'epoch': 1, 'loss': 2}\n{'epoch': 2, 'loss': 1}\n"
                  "{'epoch': 2, 'dev': {'joint': {'f1': 0.5}}}\n"),
        ERROR));
}

static void write_sweep(void)
{
    write_run("sweep/a",
              "{'model': 'org/t5-base@1', 'method': 'copy', 'train': {'seed': 1, 'epochs': 2}}",
              0.5, GERMAN_DEV);
    write_run("sweep/b",
              "{'model': 'org/t5-base@1', 'method': 'copy', 'train': {'seed': 2, 'epochs': 2}}",
              0.6, GERMAN_DEV);
    write_run("sweep/c",
              "{'model': 'org/t5-base@1', 'method': 'copy', 'train': {'seed': 1, 'epochs': null}}",
              0.7, GERMAN_DEV);
    write_run("sweep/d", "{'model': '=<b>|_%&\\\\input{x}', 'method': 'spans'}", 0.3, GERMAN_DEV);
    test_write("sweep/e/config.json", "{}");
}

static const char *report(const char *name, bool published)
{
    g_autoptr(GPtrArray) runs =
        OK(iq_run_records_load((const char *[]){"sweep", "sweep/a/", NULL}, ERROR));
    g_autoptr(GPtrArray) systems = OK(iq_systems_new(runs, published, ERROR));
    g_autoptr(GPtrArray) tables = OK(iq_report_tables(systems, (IqLayout){0}, ERROR));
    GString *text = g_string_new(NULL);
    for (const IqReportFormat *format = iq_report_formats; format->name; format++)
        if (g_str_equal(format->name, name))
            format->write((IqReport){systems, tables}, text);
    return test_keep(g_string_free(text, FALSE));
}

TEST(seeds_share_a_row_and_the_best_is_bold)
{
    write_sweep();
    const char *text = report("md", false);
    CHECK(test_count(text, "| t5 | base | copy | 2 | 2 | 55.0 ± 7.1 |") == 1);
    CHECK(test_count(text, "| t5 | base | copy | default | 1 | **70.0** |") == 2);
    CHECK(test_count(text, "| Method | train.epochs | Runs |") == 3 && !strstr(text, "null"));
    CHECK_CONTAINS(text, "| 55.0 ± 7.1 | 45.0–65.0 |\n");
    CHECK(test_count(text, "inquit 9.9; dev checksum " GERMAN_DEV ";") == 3 &&
          !strstr(text, "test set"));
    CHECK_CONTAINS(test_warnings(), "sweep/e has not finished");
}

TEST(published_rows_are_marked_and_give_the_papers_table_3)
{
    write_sweep();
    const char *text = report("md", true);
    CHECK(test_count(text, "\n| dev | ") == 5 + 2 && test_count(text, "\n| test | ") == 5);
    CHECK_CONTAINS(text, "| test | mt5 † | xl | partial |  |  | 88.2 | 80.0 | 83.9 | **83.2** | "
                         "**76.2** | **79.5** | 84.6 | **77.3** | **80.8** |");
    CHECK_CONTAINS(text, "| mt5 † | base | partial |  |  | A100 | 77.8 | 78.4 |  | 780.0 |");
}

TEST(the_user_chooses_tables_and_columns)
{
    write_sweep();
    CHECK_CONTAINS(
        RUN("inquit report sweep --tables dev --columns settings,joint.f1,exact"),
        "set\n\n| train.epochs | Joint F1 | Exact a\\_b P | R | F1 |\n|---|--:|--:|--:|--:|\n"
        "|  | 30.0 | 30.0 | 30.0 | 30.0 |\n| 2 | 55.0 ± 7.1 | 55.0 ± 7.1 |");
    const char *one = RUN("inquit report sweep/c --tables time,dev");
    CHECK(g_str_has_prefix(one, "### Run time") && test_count(one, "###") == 2);
    CHECK(!strstr(one, "±") && !strstr(one, "**") && !strstr(one, "bold"));
    REFUSED(2, "medium, exact.a_b, settings.train.epochs. A score",
            "inquit report sweep --columns exact.a");
    REFUSED(2, "not \"all\"", "inquit report sweep --tables all");
    REFUSED(1, "\"test\" empty", "inquit report sweep --tables test");
    REFUSED(2, "one fixed table", "inquit report sweep --columns joint --format csv");
}

TEST(a_models_name_stays_text_in_every_format)
{
    write_sweep();
    CHECK_CONTAINS(report("md", false), "| =\\<b\\>\\|\\_%\\&\\\\input{x} |");
    CHECK_CONTAINS(report("csv", false),
                   "\ndev,'=<b>|_%&\\input{x},,spans,,run,1 × cpu,1,30.000,,");
    CHECK_CONTAINS(
        report("latex", false),
        "=\\textless{}b\\textgreater{}\\textbar{}\\_\\%\\&\\textbackslash{}input\\{x\\} &");
    const char *page = report("html", false);
    CHECK(!strstr(page, "=<b>") && test_count(page, "=&lt;b&gt;|_%&amp;") == 3 + 5);
}

TEST(the_latex_compiles_alone_and_inside_a_paper)
{
    g_autofree char *compiler = g_find_program_in_path("pdflatex");
    if (!compiler) {
        test_skip("there is no pdflatex");
        return;
    }
    write_sweep();
    test_write("tables.tex", report("latex", true));
    test_write("paper.tex",
               "\\documentclass[twocolumn]{article}\\usepackage{booktabs,graphicx}\\begin{document}"
               "\\input{tables}\\typeout{goes on}\\end{document}");
    CHECK_CONTAINS(RUN("pdflatex -halt-on-error tables"), "Output written");
    CHECK_CONTAINS(RUN("pdflatex -halt-on-error paper"), "goes on");
}

TEST(runs_that_cannot_be_compared_are_refused)
{
    write_sweep();
    write_run("other", "{}", 0.5, "xyz");
    FAILS(iq_run_records_load((const char *[]){"sweep", "other", NULL}, ERROR),
          "different dev splits");
    REFUSED(1, "other was not scored on the German news corpus's dev split",
            "inquit report other --published");
    FAILS(iq_run_records_load((const char *[]){"sweep/e", NULL}, ERROR), "holds no finished run");
    test_write("other/scores.json", "{\"format\": 2}");
    FAILS(iq_run_records_load((const char *[]){"other", NULL}, ERROR), "format");
}
