#include "api/speakers.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/destination.h"

typedef struct {
    char *output, *format, *people, *encoding, *date_field;
    GStrv by;
} Options;

static void options_clear(Options *options)
{
    g_free(options->output);
    g_free(options->format);
    g_free(options->people);
    g_free(options->encoding);
    g_free(options->date_field);
    g_strfreev(options->by);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool parse(char ***arguments, Options *options, GError **error)
{
    const GOptionEntry entries[] = {
        {"by", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->by,
         "Split the rows by a field of the documents, or by month or year; may be repeated",
         "FIELD"},
        {"date-field", 0, 0, G_OPTION_ARG_STRING, &options->date_field,
         "The field that gives month and year (default: date)", "NAME"},
        {"people", 0, 0, G_OPTION_ARG_FILENAME, &options->people,
         "Your corrections, in the layout of this command's table", "FILE"},
        {"encoding", 0, 0, G_OPTION_ARG_STRING, &options->encoding,
         "The encoding of that file (default: UTF-8)", "E"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
         "Write here, not to standard output", "OUT"},
        {"format", 0, 0, G_OPTION_ARG_STRING, &options->format,
         IQ_SPEAKER_FORMATS " (default: by OUT's extension, else csv)", "F"},
        {NULL},
    };
    if (!parse_options(arguments, "PREDICTIONS…",
                       "Counts who is quoted. PREDICTIONS are the JSON Lines of `inquit predict`: "
                       "a file, a folder or -.",
                       entries, NULL, error))
        return false;
    if (!(*arguments)[1])
        return fail_usage(error, "name at least one file of predictions");
    if (options->encoding && !options->people)
        return fail_usage(error, "--encoding needs --people");
    if (options->date_field && !options->by)
        return fail_usage(error, "--date-field needs --by month or --by year");
    if (g_strcmp0(options->people, "-") == 0 &&
        g_strv_contains((const char *const *)*arguments, "-"))
        return fail_usage(error, "standard input cannot hold both the predictions and the people");
    options->by = options->by ? options->by : g_new0(char *, 1);
    return true;
}

/* A table that lacks some documents replaces no earlier one. */
static bool deliver(const IqSpeakerTable *table, const IqOutputFormat *format,
                    Destination *destination, const char *path, GError **error)
{
    IqCounts counts = table->counts;
    bool is_kept = counts.failed > 0 && path && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    console_clear();
    if (!is_kept && !(iq_speaker_table_write(table, format, destination->stream, error) &&
                      destination_commit(destination, error)))
        return false;
    return counts.failed == 0 ||
           iq_fail_input(error, "%ld of %ld documents failed, %s", counts.failed, counts.inputs,
                         is_kept ? "so the earlier table is unchanged"
                                 : "and the table lacks them");
}

bool command_speakers(char ***arguments, GError **error)
{
    g_auto(Options) options = {0};
    if (!parse(arguments, &options, error))
        return false;
    char **inputs = *arguments + 1;
    const IqOutputFormat *format = iq_speaker_format_choose(options.format, options.output, error);
    g_auto(Destination) destination = {0};
    if (!format || !destination_open(&destination, options.output, false, inputs, error))
        return false;
    g_autoptr(IqCorrections) people = NULL;
    if (options.people && !(people = iq_corrections_load(options.people, options.encoding, error)))
        return false;
    g_auto(IqSpeakerTable) table = {options.by, options.date_field, people, console_error};
    return iq_speaker_table_count(&table, (const char *const *)inputs, error) &&
           deliver(&table, format, &destination, options.output, error);
}
