#include "cli/command.h"
#include "data/fetch.h"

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

bool command_data(char ***arguments, GError **error)
{
    static const Subcommand subcommands[] = {
        {"fetch", fetch, "Download a published corpus"},
        {NULL},
    };
    return dispatch(subcommands, "Works on corpora.", arguments, error);
}
