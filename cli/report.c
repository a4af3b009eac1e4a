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

bool command_report(char ***arguments, GError **error)
{
    g_autofree char *format_name = NULL, *output = NULL, *figures = NULL;
    gboolean published = FALSE;
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_STRING, &format_name,
         "md, latex, csv or html (default: by OUT's extension, else md)", "F"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write here, not to standard output",
         "OUT"},
        {"figures", 0, 0, G_OPTION_ARG_FILENAME, &figures,
         "Draw the figures into this folder, as SVG", "FOLDER"},
        {"published", 0, 0, G_OPTION_ARG_NONE, &published,
         "Add the paper's results on the German news corpus"},
        {NULL},
    };
    if (!parse_options(arguments, "RUN…",
                       "Prints the paper's tables. A RUN is the folder of a run or of a sweep.",
                       entries, NULL, error))
        return false;
    if (!(*arguments)[1])
        return fail_usage(error, "name at least one run");
    const IqReportFormat *format = choose_format(format_name, output, error);
    g_autoptr(GPtrArray) runs =
        format ? iq_run_records_load((const char *const *)*arguments + 1, error) : NULL;
    g_auto(Destination) destination = {0};
    if (!runs || !destination_open(&destination, output, false, (char *[]){NULL}, error))
        return false;
    g_autoptr(GPtrArray) systems = iq_systems_new(runs, published);
    g_autoptr(GString) text = g_string_new(NULL);
    format->write(systems, text);
    fputs(text->str, destination.stream);
    return (!figures || write_figures(systems, figures, error)) &&
           destination_commit(&destination, error);
}
