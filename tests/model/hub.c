#include "model/hub.h"
#include "tests/support/program.h"
#include "tests/support/server.h"

#define REPOSITORY "www/org/tiny/resolve/"
#define CACHE "cache/models--org--tiny/"

static const char weights[] = "the bytes of a weight file";

static Server *start_hub(void)
{
    test_write(REPOSITORY "main/config.json", "{}");
    test_write(REPOSITORY TEST_COMMIT "/config.json", "{}");
    test_write(REPOSITORY TEST_COMMIT "/pytorch_model.bin.index.json",
               test_json("{'weight_map': {'a': 'one.bin'}}"));
    test_write(REPOSITORY TEST_COMMIT "/one.bin", weights);
    Server *server = test_server_start();
    g_setenv("HF_ENDPOINT", server->url, TRUE);
    g_setenv("HF_HUB_CACHE", "cache", TRUE);
    g_unsetenv("HF_HUB_OFFLINE");
    return server;
}

TEST(a_hub_model_lands_in_the_standard_cache_and_is_then_found_offline)
{
    g_autoptr(Server) server = start_hub();
    g_setenv("HF_TOKEN", "secret", TRUE);
    g_autoptr(IqModelFiles) files = OK(iq_model_files_find("org/tiny", true, ERROR));
    g_unsetenv("HF_TOKEN");
    CHECK_TEXT(files->pinned, "org/tiny@" TEST_COMMIT);
    CHECK_TEXT(test_read(CACHE "refs/main"), TEST_COMMIT);
    CHECK_TEXT(test_read(CACHE "snapshots/" TEST_COMMIT "/one.bin"), weights);
    CHECK_CONTAINS(server->requests->str, "Authorization: Bearer secret");

    g_string_truncate(server->requests, 0);
    iq_model_files_free(OK(iq_model_files_find(files->pinned, true, ERROR)));
    g_setenv("HF_HUB_OFFLINE", "1", TRUE);
    iq_model_files_free(OK(iq_model_files_find("org/tiny", true, ERROR)));
    FAILS(iq_model_files_find("org/other", true, ERROR), "HF_HUB_OFFLINE");
    CHECK_TEXT(server->requests->str, "");
}

TEST(an_interrupted_download_continues)
{
    g_autoptr(Server) server = start_hub();
    g_autofree char *tag = g_compute_checksum_for_string(G_CHECKSUM_SHA256, weights, -1);
    test_write(test_keep(g_strconcat(CACHE "blobs/", tag, ".incomplete", NULL)), "the bytes");
    iq_model_files_free(OK(iq_model_files_find("org/tiny", true, ERROR)));
    CHECK_CONTAINS(server->requests->str, "Range: bytes=9-");
    CHECK_TEXT(test_read(CACHE "snapshots/" TEST_COMMIT "/one.bin"), weights);
}

TEST(a_damaged_download_is_not_kept)
{
    g_autoptr(Server) server = start_hub();
    server->damage = true;
    FAILS(iq_model_files_find("org/tiny", true, ERROR), "checksum is wrong");
    server->damage = false;
    iq_model_files_free(OK(iq_model_files_find("org/tiny", true, ERROR)));
}

TEST(a_missing_model_is_named)
{
    g_autoptr(Server) server = start_hub();
    FAILS(iq_model_files_find("org/absent", true, ERROR),
          "model \"org/absent\": there is no such folder, and the Hub has no such model");
    FAILS(iq_model_files_find("../absent", true, ERROR), "there is no such folder");
    CHECK(test_count(server->requests->str, "HEAD ") == 1);
}
