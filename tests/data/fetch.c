#include "data/fetch.h"
#include "tests/support/program.h"
#include "tests/support/server.h"

static const char *archive_path(const IqCorpusSource *source)
{
    const char *path =
        test_keep(g_strdup_printf("www/%s/tar.gz/%s", source->repository, source->commit));
    OK(iq_make_parent(path, ERROR));
    return path;
}

TEST(fetch_unpacks_the_splits_of_the_pinned_commit)
{
    const IqCorpusSource *source = OK(iq_corpus_source_find("German-News", ERROR));
    test_write("repo/data/train/Größe.pretty.json", "train");
    test_write("repo/data/dev/b.json", "dev");
    test_write("repo/LICENSE", "licence");
    test_write("repo/scripts/other.json", "no part of the corpus");
    RUN("tar czf %s repo", archive_path(source));
    g_autoptr(Server) server = test_server_start();
    CHECK(iq_corpus_fetch(source, server->url, "out", ERROR) == 3);
    CHECK_TEXT(RUN("find out -type f | LC_ALL=C sort"),
               "out/LICENSE\nout/dev/b.json\nout/train/Größe.pretty.json\n");
    FAILS(iq_corpus_fetch(source, server->url, "out", ERROR) >= 0, "already exists");
}

/* The paths are those of the repositories. */
TEST(each_recipe_gets_its_files_where_it_looks_for_them)
{
    static const struct {
        const char *name, *prefix, *kept, *left;
    } cases[] = {
        {"aads", "", "data/aggregated_corpus.json", "prediction/configs/a.json"},
        {"fr-litbank", "brat/citations/", "Pauline.ann", "brat/citations/à relire/export.ann"},
        {"gum", "", "dep/GUM_news_korea.conllu", "dep/GUM_reddit_card.conllu"},
        {"litbank", "", "quotations/tsv/158_emma_brat.ann", "entities/tsv/158_emma_brat.tsv"},
        {"openboek", "", "quotes/Nescio_Titaantjes.xml", "original/Nescio_Titaantjes.txt"},
        {"parliament", "data/", "dev/task1/a.json", "data/dev/task1_alternative_format/a.json"},
        {"pdnc", "", "data/HardTimes/quotation_info.csv", "load_data.ipynb"},
        {"polnear", "", "data/dev/text/a.txt", "data/annotator-training/text/a.txt"},
        {"redewiedergabe", "data/main/tsv/", "metadata.tsv", "data/main/tsv/README.txt"},
    };
    g_autoptr(Server) server = test_server_start();
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        const IqCorpusSource *source = OK(iq_corpus_source_find(cases[c].name, ERROR));
        test_write(test_keep(g_strconcat("repo/", cases[c].prefix, cases[c].kept, NULL)), "kept");
        test_write(test_keep(g_strconcat("repo/", cases[c].left, NULL)), "left");
        RUN("tar czf %s repo && rm -r repo", archive_path(source));
        CHECK(iq_corpus_fetch(source, server->url, source->name, ERROR) == 1);
        CHECK(iq_file_exists(source->name, cases[c].kept));
    }
}

TEST(a_failed_fetch_leaves_no_folder)
{
    const IqCorpusSource *source = OK(iq_corpus_source_find("german-news", ERROR));
    g_autoptr(Server) server = test_server_start();
    FAILS(iq_corpus_fetch(source, server->url, "to/out", ERROR) >= 0, "404");
    test_write(archive_path(source), "no archive");
    FAILS(iq_corpus_fetch(source, server->url, "to/out", ERROR) >= 0, server->url);
    CHECK_TEXT(RUN("ls -A to"), "");
    FAILS(iq_corpus_source_find("other", ERROR), "choose from german-news");
}
