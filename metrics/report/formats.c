#include "base/escape.h"
#include "metrics/report/report.h"

#include <math.h>

typedef struct {
    char *(*escape)(const char *text);
    const char *row_begin, *row_end, *between;
    const char *cell_begin[2], *cell_end; /* for text, and for a number */
    const char *bold_begin, *bold_end;
} Markup;

/* Papers set these signs in mathematics. */
static char *latex_escape(const char *text)
{
    g_autofree char *escaped = iq_latex_escape(text);
    GString *set = g_string_new(escaped);
    g_string_replace(set, " ± ", "\\,$\\pm$\\,", 0);
    g_string_replace(set, " †", " $^\\dagger$", 0);
    g_string_replace(set, "×", "$\\times$", 0);
    g_string_replace(set, "–", "--", 0);
    return g_string_free(set, FALSE);
}

static const Markup markdown = {iq_markdown_escape, "| ", " |\n", " | ", {"", ""}, "", "**", "**"};
static const Markup latex = {latex_escape, "", " \\\\\n", " & ", {"", ""}, "", "\\textbf{", "}"};
static const Markup html = {
    iq_markup_escape, "<tr>", "</tr>\n", "", {"<td>", "<td class=\"number\">"},
    "</td>",          "<b>",  "</b>"};

static void append_between(GString *text, const Markup *markup, const char *before,
                           const char *content, const char *after)
{
    g_autofree char *escaped = markup->escape(content);
    g_string_append_printf(text, "%s%s%s", before, escaped, after);
}

static void append_body(GString *text, const Markup *markup, const IqTable *table)
{
    for (int row = 0; row < iq_table_rows(table); row++) {
        for (int c = 0; c < iq_len(table->columns); c++) {
            const IqCell *cell = iq_table_cell(table, row, c);
            g_string_append(text, c == 0 ? markup->row_begin : markup->between);
            g_string_append(text, markup->cell_begin[iq_table_column(table, c).is_number]);
            append_between(text, markup, cell->is_best ? markup->bold_begin : "", cell->text,
                           cell->is_best ? markup->bold_end : "");
            g_string_append(text, markup->cell_end);
        }
        g_string_append(text, markup->row_end);
    }
}

/* The number of columns from `first` on that share its heading. */
static int group_width(const IqTable *table, int first)
{
    int end = first;
    while (end < iq_len(table->columns) &&
           g_str_equal(iq_table_column(table, end).group, iq_table_column(table, first).group))
        end++;
    return end - first;
}

static void append_markdown(GString *text, const IqTable *table)
{
    g_string_append_printf(text, "%s### %s\n\n|", text->len > 0 ? "\n" : "", table->title);
    for (int first = 0; first < iq_len(table->columns); first += group_width(table, first))
        for (int c = first; c < first + group_width(table, first); c++) {
            IqColumn column = iq_table_column(table, c);
            if (c == first && *column.group)
                append_between(text, &markdown, " ", column.group, "");
            append_between(text, &markdown, " ", column.name, " |");
        }
    g_string_append(text, "\n|");
    for (int c = 0; c < iq_len(table->columns); c++)
        g_string_append(text, iq_table_column(table, c).is_number ? "--:|" : "---|");
    append_body(g_string_append_c(text, '\n'), &markdown, table);
    append_between(text, &markdown, "\n", table->note, "\n");
}

static void append_latex(GString *text, const IqTable *table)
{
    g_string_append(text, "\n\\begin{table*}\n\\centering\\small\n\\sbox0{\\begin{tabular}{");
    for (int c = 0; c < iq_len(table->columns); c++)
        g_string_append_c(text, iq_table_column(table, c).is_number ? 'r' : 'l');
    g_string_append(text, "}\n\\toprule\n");
    g_autoptr(GString) rules = g_string_new(NULL);
    for (int c = 0; c < iq_len(table->columns); c += group_width(table, c)) {
        const char *group = iq_table_column(table, c).group;
        g_string_append_printf(text, "%s\\multicolumn{%d}{c}", c ? " & " : "",
                               group_width(table, c));
        append_between(text, &latex, "{", group, "}");
        if (*group)
            g_string_append_printf(rules, "\\cmidrule(lr){%d-%d}", c + 1,
                                   c + group_width(table, c));
    }
    g_string_append_printf(text, " \\\\\n%s\n", rules->str);
    for (int c = 0; c < iq_len(table->columns); c++)
        append_between(text, &latex, c ? " & " : "", iq_table_column(table, c).name, "");
    append_body(g_string_append(text, " \\\\\n\\midrule\n"), &latex, table);
    g_string_append_printf(text,
                           "\\bottomrule\n\\end{tabular}}\n"
                           "\\resizebox{\\ifdim\\wd0>\\linewidth\\linewidth\\else\\wd0\\fi}{!}{"
                           "\\usebox0}\n\\caption{%s. ",
                           table->title);
    append_between(text, &latex, "", table->note, "}\n");
    g_string_append_printf(text, "\\label{tab:%s}\n\\end{table*}\n", table->id);
}

static void append_html(GString *text, const IqTable *table)
{
    g_string_append_printf(text, "<h2>%s</h2>\n<table id=\"%s\">\n<thead><tr>", table->title,
                           table->id);
    for (int c = 0; c < iq_len(table->columns); c += group_width(table, c)) {
        g_string_append_printf(text, "<th colspan=\"%d\" class=\"group\">", group_width(table, c));
        append_between(text, &html, "", iq_table_column(table, c).group, "</th>");
    }
    g_string_append(text, "</tr>\n<tr>");
    for (int c = 0; c < iq_len(table->columns); c++)
        append_between(text, &html,
                       iq_table_column(table, c).is_number ? "<th class=\"number\">" : "<th>",
                       iq_table_column(table, c).name, "</th>");
    append_body(g_string_append(text, "</tr></thead>\n"), &html, table);
    append_between(text, &html, "</table>\n<p>", table->note, "</p>\n");
}

static void append_tables(GString *text, const GPtrArray *tables,
                          void (*append)(GString *, const IqTable *))
{
    for (int t = 0; t < iq_len(tables); t++)
        append(text, tables->pdata[t]);
}

static void write_markdown(IqReport report, GString *text)
{
    append_tables(text, report.tables, append_markdown);
}

static void write_latex(IqReport report, GString *text)
{
    g_string_append(
        text, "% Compiles alone, or through \\input in a paper that loads booktabs and graphicx.\n"
              "\\ifdefined\\section\\def\\inquitend{}\\else\\def\\inquitend{\\end{document}}\n"
              "\\documentclass{article}\\usepackage[margin=15mm]{geometry}\\usepackage{booktabs,"
              "graphicx}\n"
              "\\begin{document}\\fi\n");
    append_tables(text, report.tables, append_latex);
    g_string_append(text, "\\inquitend\n");
}

static void write_html(IqReport report, GString *text)
{
    g_string_append(
        text, "<!doctype html>\n<html lang=\"en\">\n<meta "
              "charset=\"utf-8\">\n<title>Results</title>\n<style>\n"
              "body { font: 14px/1.4 system-ui, sans-serif; color: #1d232a; margin: 2rem; }\n"
              "table { border-collapse: collapse; border-block: 2px solid; white-space: nowrap; }\n"
              "thead, .group:not(:empty) { border-bottom: 1px solid; }\n"
              "th, td { padding: 0.15rem 0.5rem; text-align: left; }\n"
              ".group { text-align: center; }\n"
              ".number { text-align: right; font-variant-numeric: tabular-nums; }\n"
              "p { color: #5a6570; max-width: 60rem; }\n</style>\n<h1>Results</h1>\n");
    append_tables(text, report.tables, append_html);
    g_string_append(text, "<h2>Figures</h2>\n");
    for (const IqFigure *figure = iq_report_figures; figure->name; figure++) {
        g_autofree char *svg = figure->draw(report.systems);
        g_string_append(text, svg ? svg : "");
    }
    g_string_append(text, "</html>\n");
}

static void append_field(GString *text, const char *field, char end)
{
    g_autofree char *printable = iq_printable(field, "");
    g_autofree char *escaped = iq_csv_escape(printable, false);
    g_string_append_printf(text, "%s%c", escaped, end);
}

static void append_pair(GString *text, double first, double second)
{
    g_string_append_printf(text, isnan(first) ? "," : "%.3f,", first);
    g_string_append_printf(text, isnan(second) ? "," : "%.3f,", second);
}

static void append_record(GString *text, const IqSystem *system, int split)
{
    const IqRunRecord *run = iq_is_published(system) ? &(IqRunRecord){0} : system->runs->pdata[0];
    const char *names[] = {iq_reported_splits[split],
                           system->family,
                           system->size,
                           system->method,
                           system->variant,
                           iq_is_published(system) ? "published" : "run",
                           system->hardware};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        append_field(text, names[i], ',');
    g_string_append_printf(text, "%u,", system->runs->len);
    for (int f = 0; f < IQ_FIGURES; f++)
        append_pair(text, system->figures[split][f].mean, system->figures[split][f].deviation);
    append_pair(text, system->interval[split].low, system->interval[split].high);
    append_pair(text, system->training.mean, system->predicting.mean);
    g_autofree char *settings = run->settings ? iq_json_line(run->settings) : g_strdup("");
    append_field(text, iq_run_checksum(run, split), ',');
    append_field(text, iq_json_string(run->scores, "version", ""), ',');
    append_field(text, settings, '\n');
}

/* One table for programs: a record for each system and split. */
static void write_csv(IqReport report, GString *text)
{
    const GPtrArray *systems = report.systems;
    g_string_append(text, "split,model,size,method,variant,source,hardware,runs,");
    for (int f = 0; f < 2 * IQ_FIGURES; f++)
        g_string_append_printf(text, "%s_%s%s,", iq_metric_names[f / 6], iq_figure_names[f / 2 % 3],
                               f % 2 ? "_deviation" : "");
    g_string_append(
        text,
        "joint_f1_low,joint_f1_high,train_seconds,predict_seconds,checksum,version,settings\n");
    for (int split = 0; split < IQ_REPORTED_SPLITS; split++)
        for (int i = 0; i < iq_len(systems); i++)
            if (!isnan(((const IqSystem *)systems->pdata[i])->figures[split][0].mean))
                append_record(text, systems->pdata[i], split);
}

const IqReportFormat iq_report_formats[] = {{"md", ".md", write_markdown},
                                            {"latex", ".tex", write_latex},
                                            {"csv", ".csv", write_csv},
                                            {"html", ".html", write_html},
                                            {NULL}};
