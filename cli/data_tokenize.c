#include "cli/command.h"
#include "cli/console.h"
#include "cli/destination.h"
#include "cli/inputs.h"
#include "cli/parses.h"
#include "data/formats/document_json.h"

static bool write_parse(IqParse *parse, void *stream, G_GNUC_UNUSED GError **error)
{
    iq_document_write_line(parse->document, NULL, stream);
    return true;
}

static bool write_parses(char *const *inputs, const InputOptions *options, IqJournal *journal,
                         GError **error)
{
    ParseCounts counts;
    bool ok = for_each_parse(inputs, &(ParseOptions){.encoding = (char *)options->encoding},
                             write_parse, journal->stream, &counts, error);
    return finish_parses(journal, ok, counts, error);
}

static bool write_documents(char *const *inputs, const InputOptions *options, IqJournal *journal,
                            GError **error)
{
    g_autoptr(IqReader) reader = iq_reader_new((const char *const *)inputs, *options, error);
    IqCounts counts = {0};
    for (; reader; counts.inputs++) {
        g_autoptr(GError) failure = NULL;
        g_autoptr(IqDocument) document = NULL;
        if (iq_reader_next(reader, &document, &failure) && !document)
            break;
        if (document && iq_document_require_text(document, &failure))
            iq_document_write_line(document, NULL, journal->stream);
        else
            console_error(failure->message);
        counts.failed += failure != NULL;
    }
    return iq_journal_finish(journal, reader != NULL, counts, error) &&
           iq_counts_report(counts, iq_reader_skipped(reader), error);
}

bool command_data_tokenize(char ***arguments, GError **error)
{
    g_auto(InputOptions) options = {0};
    g_autofree char *output = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write here, not to standard output",
         "OUT"},
        INPUT_ENTRIES(&options),
        {NULL},
    };
    if (!parse_options(
            arguments, "INPUT…",
            "Prints documents as JSON Lines, with the words and sentences that a model would get.",
            entries, NULL, error))
        return false;
    char **inputs = *arguments + 1;
    if (!*inputs)
        return fail_usage(error, "name at least one input");
    g_auto(IqJournal) journal = {0};
    if (!destination_check(output, false, inputs, error) ||
        !iq_journal_open(&journal, output, false, "", false, error))
        return false;
    return (iq_is_conll_file(*inputs) ? write_parses : write_documents)(inputs, &options, &journal,
                                                                        error);
}
