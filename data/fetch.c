#include "data/fetch.h"

#include "base/archive.h"
#include "base/file.h"
#include "base/http.h"

#include <glib/gstdio.h>

const IqCorpusSource iq_corpus_sources[] = {
    {
        .name = "german-news",
        .repository = "uhh-lt/german-news-quotation-attribution-2024",
        .commit = "74e7bd6d1b57b662865f570c4d1de26ff15d2689",
        .files = "(?:data/)?((?:train|dev|test)/[^/]+\\.json|LICENSE)",
        .credit = "Fynn Petersen-Frey and Chris Biemann, CC BY-NC-SA 4.0",
    },
    {
        .name = "latin-seneca",
        .repository = "agu-oli/latin_reported_speech_detection",
        .commit = "7ffc062e3fce7533a3b9fe1d6671b0d78ea35e7c",
        .files = "(?:data/)?((?:train|val|test)\\.jsonl|LICENSE)",
        .credit = "Agustin Dei, MIT licence",
    },
    {
        .name = "aads",
        .repository = "deezer/aads_french",
        .commit = "f667cda",
        .files = "(data/aggregated_corpus\\.json|LICENSE)",
        .credit = "Noé Durandard et al., MIT licence",
    },
    {
        .name = "fr-litbank",
        .repository = "lattice-8094/fr-litbank",
        .commit = "4b197890473b89726243585dd53f5641d8afb1f1",
        .files = "brat/citations/([^/]+\\.(?:ann|txt))",
        .credit = "Lattice, CC BY-SA",
    },
    {
        .name = "fr-litbank-coref",
        .repository = "lattice-8094/fr-litbank",
        .commit = "4b197890473b89726243585dd53f5641d8afb1f1",
        .files = "(brat/coref/[^/]+\\.ann)",
        .credit = "Lattice, CC BY-SA",
    },
    {
        .name = "gum",
        .repository = "amir-zeldes/gum",
        .commit = "72ce5ac",
        .files = "(dep/GUM_(?!reddit_)[^/]+\\.conllu|splits\\.md|LICENSE\\.txt)",
        .credit = "Amir Zeldes et al., CC BY 4.0; see LICENSE.txt for the texts",
    },
    {
        .name = "litbank",
        .repository = "dbamman/litbank",
        .commit = "3e50db0ffc033d7ccbb94f4d88f6b99210328ed8",
        .files = "((?:quotations|coref)/tsv/[^/]+|README\\.md)",
        .credit = "David Bamman et al., CC BY 4.0",
    },
    {
        .name = "openboek",
        .repository = "andreasvc/openboek",
        .commit = "23f7969",
        .files = "((?:quotes|tokenized|coref|features)/[^/]+|README\\.md)",
        .credit = "Andreas van Cranenburgh et al., CC BY 4.0",
    },
    {
        .name = "parliament",
        .repository = "umanlp/SpkAtt-2023",
        .commit = "19be811b3dfaa89c501770c4df708120a4e30bc9",
        .files = "data/((?:train|dev)/task1/[^/]+\\.json)",
        .credit = "GermEval 2023, task 1, CC BY-SA 4.0",
    },
    {
        .name = "pdnc",
        .repository = "Priya22/project-dialogism-novel-corpus",
        .commit = "6fda0a78bda5e9da0854f7befb5dab268abefb7e",
        .files = "(data/[^/]+/[^/]+\\.(?:csv|txt)|ReadMe\\.md)",
        .credit = "Krishnapriya Vishnubhotla et al., who state no licence",
    },
    {
        .name = "polnear",
        .repository = "networkdynamics/PolNeAR",
        .commit = "c3eee83",
        .files = "(data/(?:train|dev|test)/(?:text|attributions)/[^/]+|README\\.md)",
        .credit = "Edward Newell et al., who state no licence",
    },
    {
        .name = "redewiedergabe",
        .repository = "redewiedergabe/corpus",
        .commit = "45abfcf5f9c2a3d9a903f5c68f8f5b36bbce5563",
        .files = "data/main/tsv/([^/]+\\.tsv)",
        .credit = "Annelen Brunner et al., CC BY-NC-SA 4.0",
    },
    {
        .name = "stories",
        .repository = "redewiedergabe/corpus",
        .commit = "45abfcf5f9c2a3d9a903f5c68f8f5b36bbce5563",
        .files = "(data/additional/single_annotated/full_fict/tsv/[^/]+)",
        .credit = "Annelen Brunner et al., CC BY-NC-SA 4.0",
    },
    {
        .name = "winer",
        .repository = "YoannDupont/WiNER-fr",
        .commit = "0fe35f0",
        .files = "(20\\d\\d/\\d\\d/[^/]+\\.(?:ann|txt)|license\\.txt)",
        .credit = "Yoann Dupont, CC BY 4.0",
    },
    {0},
};

const IqCorpusSource *iq_corpus_source_find(const char *name, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const IqCorpusSource *source = iq_corpus_sources; source->name; source++) {
        if (g_ascii_strcasecmp(source->name, name) == 0)
            return source;
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", source->name);
    }
    iq_fail(error, IQ_ERROR_USAGE, "unknown corpus \"%s\"; choose from %s", name, known->str);
    return NULL;
}

typedef struct {
    GRegex *wanted;
    const char *folder;
    int count;
} Unpacking;

static bool unpack_file(const char *name, GBytes *content, void *context, GError **error)
{
    Unpacking *unpacking = context;
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(unpacking->wanted, name, 0, &match))
        return true;
    g_autofree char *kept = g_match_info_fetch(match, 1);
    g_autofree char *path = g_build_filename(unpacking->folder, kept, NULL);
    unpacking->count++;
    return iq_write_file(path, g_bytes_get_data(content, NULL), g_bytes_get_size(content), error);
}

static bool download_and_unpack(const IqCorpusSource *source, const char *url, Unpacking *unpacking,
                                GError **error)
{
    const gint64 max_file_size = (gint64)1 << 30;
    g_autofree char *path = g_build_filename(unpacking->folder, "archive", NULL);
    if (!iq_http_download(url, NULL, path, source->name, error))
        return false;
    g_autoptr(GBytes) archive = iq_map_file(path, error);
    g_unlink(path);
    if (!archive || !iq_archive_read(archive, max_file_size, unpack_file, unpacking, error))
        return iq_fail_at(error, "%s: ", url);
    return unpacking->count > 0 || iq_fail_input(error, "%s holds no file of the corpus", url);
}

int iq_corpus_fetch(const IqCorpusSource *source, const char *mirror, const char *folder,
                    GError **error)
{
    g_auto(IqNewFolder) target = {0};
    if (!iq_new_folder_open(&target, folder, error))
        return -1;
    g_autofree char *url =
        g_strdup_printf("%s/%s/tar.gz/%s", mirror ? mirror : "https://codeload.github.com",
                        source->repository, source->commit);
    g_autofree char *pattern = g_strdup_printf("^[^/]+/%s$", source->files);
    g_autoptr(GRegex) wanted = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    Unpacking unpacking = {wanted, target.temporary, 0};
    bool ok =
        download_and_unpack(source, url, &unpacking, error) && iq_new_folder_commit(&target, error);
    return ok ? unpacking.count : -1;
}
