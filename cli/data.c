#include "cli/command.h"
#include "cli/corpus_options.h"
#include "data/fetch.h"
#include "data/split.h"

#include <math.h>

static bool fetch(char ***arguments, GError **error)
{
    g_autofree char *output = NULL, *mirror = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The new folder (default: corpora/NAME)",
         "FOLDER"},
        {"mirror", 0, 0, G_OPTION_ARG_STRING, &mirror, "Download from here instead of GitHub",
         "URL"},
        {NULL},
    };
    g_autoptr(GString) summary =
        g_string_new("Downloads a corpus at a pinned commit. NAME is one of:");
    for (const IqCorpusSource *source = iq_corpus_sources; source->name; source++)
        g_string_append_printf(summary, "\n  %s", source->name);
    if (!parse_options(arguments, "NAME", summary->str, entries, NULL, error))
        return false;
    if (g_strv_length(*arguments) != 2)
        return fail_usage(error, "name one corpus");
    const IqCorpusSource *source = iq_corpus_source_find((*arguments)[1], error);
    if (!source)
        return false;
    if (!output)
        output = g_build_filename("corpora", source->name, NULL);
    int files = iq_corpus_fetch(source, mirror, output, error);
    if (files >= 0)
        g_message("%d files are in %s. %s", files, output, source->credit);
    return files >= 0;
}

static bool parse_shares(const char *text, double *shares, GError **error)
{
    g_auto(GStrv) parts = g_strsplit_set(text, ",/:;", -1);
    bool ok = g_strv_length(parts) == IQ_SPLITS;
    for (int i = 0; ok && i < IQ_SPLITS; i++) {
        char *end;
        shares[i] = g_ascii_strtod(g_strstrip(parts[i]), &end);
        ok = end != parts[i] && !*end && isfinite(shares[i]) && shares[i] >= 0;
    }
    return (ok && shares[IQ_TRAIN] > 0) ||
           fail_usage(error, "--shares takes three numbers, as in 70,20,10, not \"%s\"", text);
}

static bool write_splits(const GPtrArray *corpus, IqSplitOptions options, const char *output,
                         GError **error)
{
    for (int d = 0; d < iq_len(corpus); d++)
        if (!iq_document_require_text(corpus->pdata[d], error))
            return false;
    g_autoptr(IqScheme) scheme = iq_scheme_derive(corpus);
    g_autoptr(GPtrArray) train = g_ptr_array_new(), dev = g_ptr_array_new(),
                         test = g_ptr_array_new();
    GPtrArray *const splits[IQ_SPLITS] = {train, dev, test};
    g_auto(IqNewFolder) folder = {0};
    if (!iq_corpus_split(corpus, options, splits, error) ||
        !iq_new_folder_open(&folder, output, error))
        return false;
    for (int i = 0; i < IQ_SPLITS; i++) {
        g_autofree char *path = g_strdup_printf("%s/%s.jsonl", folder.temporary, iq_split_names[i]);
        if (splits[i]->len > 0 && !iq_corpus_save(splits[i], scheme, path, error))
            return false;
    }
    if (!iq_new_folder_commit(&folder, error))
        return false;
    g_message("%s holds %u, %u and %u documents for train, dev and test", output, train->len,
              dev->len, test->len);
    return true;
}

static bool split(char ***arguments, GError **error)
{
    g_autofree char *output = NULL, *shares = NULL, *key = NULL;
    g_auto(CorpusOptions) input = {0};
    int seed = 42;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The new folder", "FOLDER"},
        {"shares", 0, 0, G_OPTION_ARG_STRING, &shares, "Of the sections (default: 70,20,10)",
         "TRAIN,DEV,TEST"},
        {"by", 0, 0, G_OPTION_ARG_STRING, &key,
         "Documents that agree in this key are one section (default: each is its own)", "KEY"},
        {"seed", 0, 0, G_OPTION_ARG_INT, &seed, "Seeds the choice (default: 42)", "N"},
        CORPUS_ENTRIES(&input),
        {NULL},
    };
    if (!parse_options(
            arguments, "INPUT… -o FOLDER",
            "Deals a corpus into train.jsonl, dev.jsonl and test.jsonl, by whole sections.",
            entries, NULL, error))
        return false;
    if (!output || !(*arguments)[1])
        return fail_usage(error, "name at least one input, and a new folder with -o");
    IqSplitOptions options = {.section_key = key, .seed = seed};
    IqImportOptions reading;
    if (!parse_shares(shares ? shares : "70,20,10", options.shares, error) ||
        !corpus_options_load(&input, &reading, error))
        return false;
    g_autoptr(GPtrArray) corpus =
        iq_corpus_read((const char *const *)*arguments + 1, reading, error);
    return corpus && write_splits(corpus, options, output, error);
}

bool command_data(char ***arguments, GError **error)
{
    static const Subcommand subcommands[] = {
        {"fetch", fetch, "Download a published corpus"},
        {"convert", command_data_convert,
         "Read brat, doccano, Label Studio and others, and write any format"},
        {"check", command_data_check, "Count what a corpus holds, and warn of its faults"},
        {"tokenize", command_data_tokenize, "Cut texts into words and sentences"},
        {"split", split, "Deal a corpus into train, dev and test"},
        {NULL},
    };
    return dispatch(subcommands, "Works on corpora.", arguments, error);
}
