#include "cli/parses.h"

#include "cli/command.h"
#include "cli/console.h"

void parse_options_clear(ParseOptions *options)
{
    g_free(options->columns);
    g_free(options->encoding);
}

bool for_each_parse(char *const *inputs, const ParseOptions *options, ParseUser *use, void *context,
                    ParseCounts *counts, GError **error)
{
    g_autoptr(IqConll) conll =
        iq_conll_open((const char *const *)inputs, conll_options(options), error);
    for (*counts = (ParseCounts){.inputs = inputs}; conll; counts->documents.inputs++) {
        g_autoptr(GError) failure = NULL;
        g_autoptr(IqParse) parse = NULL;
        if (iq_conll_next(conll, &parse, &failure) && !parse)
            return true;
        if (parse && !use(parse, context, error))
            return false;
        if (failure)
            console_error(failure->message);
        counts->documents.failed += failure != NULL;
    }
    return false;
}

bool finish_parses(IqJournal *journal, bool ok, ParseCounts counts, GError **error)
{
    g_auto(IqSkipped) skipped = {0};
    for (char *const *input = counts.inputs; ok && *input; input++) {
        G_GNUC_UNUSED g_autoptr(GPtrArray) read =
            iq_list_and_skip(&skipped, *input, iq_is_conll_file, NULL);
    }
    return iq_journal_finish(journal, ok, counts.documents, error) &&
           iq_counts_report(counts.documents, &skipped, error);
}
