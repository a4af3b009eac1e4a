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
    for (*counts = (ParseCounts){0}; conll; counts->inputs++) {
        g_autoptr(GError) failure = NULL;
        g_autoptr(IqParse) parse = NULL;
        if (iq_conll_next(conll, &parse, &failure) && !parse)
            return true;
        if (parse && !use(parse, context, error))
            return false;
        if (failure)
            console_error(failure->message);
        counts->failed += failure != NULL;
    }
    return false;
}

bool finish_parses(IqJournal *journal, bool ok, ParseCounts counts, GError **error)
{
    if (!ok || counts.failed == counts.inputs)
        iq_journal_abandon(journal);
    else
        ok = iq_journal_commit(journal, counts.failed == 0, error);
    return ok && check_failures(counts.inputs, counts.failed, error);
}
