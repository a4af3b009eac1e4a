#include "tests/support/test.h"
#include "train/grid.h"

static bool load(IqConfig *config, const char *members, const char *assignment)
{
    g_autofree char *text =
        g_strdup_printf("{'model': 'm', 'output': 'o', 'data': {'train': 't'}%s}", members);
    return iq_config_load(config, test_write("c.json", test_json(text)),
                          (const char *[]){assignment, NULL}, ERROR);
}

TEST(a_wrong_key_or_value_is_named)
{
    IqConfig config;
    FAILS(load(&config, ", 'train': {'epoch': 3}", NULL),
          "c.json: unknown key \"train.epoch\"; did you mean \"train.epochs\"?");
    FAILS(load(&config, ", 'beams': 3", NULL), "did you mean \"decode.beams\"?");
    FAILS(load(&config, ", 'model': 'n'", NULL), "given twice");
    FAILS(load(&config, "", "train.epochs=1.5"), "a whole number from 1");
    FAILS(load(&config, "", "train.epochs=null"), "a whole number from 1");
    FAILS(load(&config, "", "method=other"), "one of partial, copy");
    FAILS(load(&config, "", "model=null"), "\"model\" is required");
}

TEST(the_method_gives_defaults_below_the_file_and_the_command_line)
{
    IqConfig config;
    OK(load(&config, ", 'train': {'epochs': 3}", "method=Spans"));
    CHECK(config.train.epochs == 3 && config.train.batch_size == 2 && config.train.seed == 42);
    OK(load(&config, ", 'train': {'epochs': 3}", "train.epochs=4"));
    CHECK(config.train.epochs == 4 && config.train.batch_size == 8);
}

TEST(every_committed_configuration_loads)
{
    g_autoptr(GPtrArray) names = OK(iq_list_folder(TEST_SOURCE_FOLDER "/configs", ERROR));
    CHECK(names->len > 0);
    for (int i = 0; i < iq_len(names); i++) {
        g_autofree char *path =
            g_build_filename(TEST_SOURCE_FOLDER "/configs", names->pdata[i], NULL);
        if (g_str_has_suffix(path, "-sweep.json"))
            g_array_unref(OK(iq_grid_load(path, NULL, &(const char *){NULL}, ERROR)));
        else
            OK(iq_config_load(&(IqConfig){0}, path, NULL, ERROR));
    }
}

TEST(the_manual_lists_the_keys_as_they_are)
{
    CHECK_CONTAINS(test_read(TEST_SOURCE_FOLDER "/docs/configuration.md"),
                   test_keep(iq_config_describe()));
}
