#include "metrics/report/report.h"

#include "cli/command.h"
#include "cli/destination.h"

static const IqReportFormat *choose_format(const char *name, const char *output, GError **error)
{
    for (const IqReportFormat *format = iq_report_formats; format->name; format++)
        if (name ? g_ascii_strcasecmp(name, format->name) == 0
                 : output && iq_has_extension(output, format->extension))
            return format;
    if (!name)
        return iq_report_formats;
    fail_usage(error, "--format is md, latex, csv or html, not \"%s\"", name);
    return NULL;
}

static bool write_figures(const GPtrArray *systems, const char *folder, GError **error)
{
    for (const IqFigure *figure = iq_report_figures; figure->name; figure++) {
        g_autofree char *svg = figure->draw(systems),
                        *name = g_strconcat(figure->name, ".svg", NULL);
        if (svg && !iq_write_text(folder, name, svg, error))
            return false;
    }
    return true;
}

/* An empty list, like a missing one, asks for the usual. */
static char **split_list(const char *list)
{
    return list && *list ? g_strsplit(list, ",", -1) : NULL;
}

static bool write_report(const GPtrArray *systems, IqLayout layout, const IqReportFormat *format,
                         FILE *stream, GError **error)
{
    g_autoptr(GPtrArray) tables = iq_report_tables(systems, layout, error);
    if (!tables)
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    format->write((IqReport){systems, tables}, text);
    fputs(text->str, stream);
    return true;
}

bool command_report(char ***arguments, GError **error)
{
    g_autofree char *format_name = NULL, *output = NULL, *figures = NULL;
    g_autofree char *table_list = NULL, *column_list = NULL;
    gboolean published = FALSE;
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_STRING, &format_name,
         "md, latex, csv or html (default: by OUT's extension, else md)", "F"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write here, not to standard output",
         "OUT"},
        {"tables", 0, 0, G_OPTION_ARG_STRING, &table_list,
         "Some of selected,time,dev,test (default: all)", "LIST"},
        {"columns", 0, 0, G_OPTION_ARG_STRING, &column_list,
         "Those of the tables of scores, as in model,settings,joint.f1,exact.cue", "LIST"},
        {"figures", 0, 0, G_OPTION_ARG_FILENAME, &figures,
         "Draw the figures into this folder, as SVG", "FOLDER"},
        {"published", 0, 0, G_OPTION_ARG_NONE, &published,
         "Add the paper's results; for runs on the German news corpus only"},
        {NULL},
    };
    if (!parse_options(arguments, "RUN…",
                       "Prints the paper's tables. A RUN is the folder of a run or of a sweep.",
                       entries, NULL, error))
        return false;
    if (!(*arguments)[1])
        return fail_usage(error, "name at least one run");
    const IqReportFormat *format = choose_format(format_name, output, error);
    if (!format)
        return false;
    if ((table_list || column_list) && g_str_equal(format->name, "csv"))
        return fail_usage(error, "csv is one fixed table; leave out --tables and --columns");
    g_auto(GStrv) tables = split_list(table_list), columns = split_list(column_list);
    IqLayout layout = {(const char *const *)tables, (const char *const *)columns};
    g_autoptr(GPtrArray) runs = iq_run_records_load((const char *const *)*arguments + 1, error);
    g_autoptr(GPtrArray) systems = runs ? iq_systems_new(runs, published, error) : NULL;
    g_auto(Destination) destination = {0};
    return systems && destination_open(&destination, output, false, (char *[]){NULL}, error) &&
           write_report(systems, layout, format, destination.stream, error) &&
           (!figures || write_figures(systems, figures, error)) &&
           destination_commit(&destination, error);
}
