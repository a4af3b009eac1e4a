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
