#include "cli/command.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "data/formats/document_json.h"
#include "data/parse/conll.h"

static bool print_conll(char *const *inputs, const char *encoding, GError **error)
{
    g_autoptr(GPtrArray) parses =
        iq_conll_load((const char *const *)inputs, (IqConllOptions){.encoding = encoding}, error);
    for (int p = 0; parses && p < iq_len(parses); p++)
        iq_document_write_line(((const IqParse *)parses->pdata[p])->document, NULL, stdout);
    return parses != NULL;
}

static bool print_documents(IqReader *reader, GError **error)
{
    long inputs = 0, failed = 0;
    for (;; inputs++) {
        g_autoptr(GError) failure = NULL;
        g_autoptr(IqDocument) document = NULL;
        if (iq_reader_next(reader, &document, &failure) && !document)
            return check_failures(inputs, failed, error);
        if (document && iq_document_require_text(document, &failure))
            iq_document_write_line(document, NULL, stdout);
        else
            console_error(failure->message);
        failed += failure != NULL;
    }
}

bool command_data_tokenize(char ***arguments, GError **error)
{
    g_auto(InputOptions) options = {0};
    if (!parse_options(
            arguments, "INPUT…",
            "Prints documents as JSON Lines, with the words and sentences that a model would get.",
            (GOptionEntry[]){INPUT_ENTRIES(&options), {NULL}}, NULL, error))
        return false;
    char **inputs = *arguments + 1;
    if (!*inputs)
        return fail_usage(error, "name at least one input");
    if (iq_is_conll_file(*inputs))
        return print_conll(inputs, options.encoding, error);
    g_autoptr(IqReader) reader = inputs_open(&options, inputs, error);
    return reader && print_documents(reader, error);
}
