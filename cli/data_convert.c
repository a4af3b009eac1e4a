#include "cli/command.h"
#include "cli/corpus_options.h"
#include "cli/describer.h"
#include "cli/destination.h"
#include "data/excerpts.h"
#include "data/parse/pairing.h"
#include "data/writer.h"

static GPtrArray *import_all(char *const *inputs, IqImportOptions options, GError **error)
{
    g_autoptr(GPtrArray) corpus = iq_corpus_new();
    if (!iq_import(corpus, (const char *const *)inputs, options, error))
        return NULL;
    for (int d = 0; d < iq_len(corpus); d++)
        if (!iq_document_require_text(corpus->pdata[d], error))
            return NULL;
    bool ok = corpus->len > 0 ? iq_corpus_check(corpus, error)
                              : iq_fail_input(error, "the input holds no documents");
    return ok ? g_steal_pointer(&corpus) : NULL;
}

static bool describe_all(const GPtrArray *corpus, const char *path, IqDescriber *describer,
                         GError **error)
{
    g_autoptr(IqPairing) pairing = iq_describer_load(describer, error)
                                       ? iq_pairing_open(path, (IqConllOptions){0}, error)
                                       : NULL;
    for (int d = 0; pairing && d < iq_len(corpus); d++) {
        g_autoptr(IqParse) parse = iq_pairing_take(pairing, corpus->pdata[d], error);
        if (!parse)
            return false;
        iq_describer_apply(describer, corpus->pdata[d], parse);
    }
    return pairing != NULL;
}

static GPtrArray *cut_all(GPtrArray *corpus, int tokens)
{
    if (tokens == 0)
        return g_ptr_array_ref(corpus);
    GPtrArray *excerpts = iq_corpus_new();
    for (int d = 0; d < iq_len(corpus); d++)
        iq_document_cut(corpus->pdata[d], tokens, excerpts);
    return excerpts;
}

static bool have_details(const GPtrArray *corpus)
{
    for (int d = 0; d < iq_len(corpus); d++) {
        const GPtrArray *groups = ((const IqDocument *)corpus->pdata[d])->groups;
        if (groups->len > 0 && ((const IqGroup *)groups->pdata[0])->details[IQ_STYLE])
            return true;
    }
    return false;
}

static bool write_all(const GPtrArray *corpus, const IqOutputFormat *format,
                      Destination *destination, GError **error)
{
    g_autoptr(IqScheme) scheme = iq_scheme_derive(corpus);
    g_autoptr(IqWriter) writer =
        iq_writer_new(format, scheme, destination->stream, destination->folder.temporary);
    writer->with_details = have_details(corpus);
    long groups = 0;
    for (int d = 0; d < iq_len(corpus); d++) {
        if (!iq_writer_add(writer, corpus->pdata[d], error))
            return false;
        groups += ((const IqDocument *)corpus->pdata[d])->groups->len;
    }
    if (!iq_writer_finish(writer, error) || !destination_commit(destination, error))
        return false;
    g_message("wrote %u documents with %ld groups", corpus->len, groups);
    return true;
}

bool command_data_convert(char ***arguments, GError **error)
{
    g_autofree char *output = NULL, *from = NULL, *format_name = NULL, *parses = NULL;
    g_auto(CorpusOptions) input = {0};
    g_auto(IqDescriber) describer = {0};
    int tokens = 0;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write here, not to standard output",
         "OUT"},
        {"from", 0, 0, G_OPTION_ARG_STRING, &from, IQ_IMPORTER_NAMES " (default: by the files)",
         "F"},
        {"format", 0, 0, G_OPTION_ARG_STRING, &format_name,
         IQ_OUTPUT_FORMATS " (default: by OUT's extension, else jsonl)", "F"},
        CORPUS_ENTRIES(&input),
        {"excerpts", 0, 0, G_OPTION_ARG_INT, &tokens,
         "Cut documents into excerpts of about N tokens, between groups", "N"},
        PARSES_ENTRY(&parses),
        DESCRIBER_ENTRIES(&describer),
        {NULL},
    };
    if (!parse_options(arguments, "INPUT…", "Converts an annotated corpus, and says what it drops.",
                       entries, NULL, error))
        return false;
    char **inputs = *arguments + 1;
    const IqImporter *importer = from ? iq_importer_find(from) : NULL;
    if (!*inputs)
        return fail_usage(error, "name at least one input");
    if (from && !importer)
        return fail_usage(error, "--from is " IQ_IMPORTER_NAMES ", not \"%s\"", from);
    if (!describer_check(&describer, parses, error))
        return false;
    if (tokens < 0)
        return fail_usage(error, "--excerpts must be positive");
    IqImportOptions options;
    if (!corpus_options_load(&input, &options, error))
        return false;
    options.importer = importer;
    const IqOutputFormat *format = iq_output_format_choose(format_name, output, error);
    g_auto(Destination) destination = {0};
    if (!format || !destination_check(output, format->is_folder, (char *[]){parses, NULL}, error) ||
        !destination_open(&destination, output, format->is_folder, inputs, error))
        return false;
    g_autoptr(GPtrArray) corpus = import_all(inputs, options, error);
    if (corpus && parses && !describe_all(corpus, parses, &describer, error))
        return false;
    g_autoptr(GPtrArray) excerpts = corpus ? cut_all(corpus, tokens) : NULL;
    return excerpts && write_all(excerpts, format, &destination, error);
}
