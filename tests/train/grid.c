#include "train/grid.h"

#include "tests/support/test.h"

static GArray *load(const char *sweep, GError **error)
{
    const char *folder = NULL;
    g_autofree char *text = g_strdup_printf(
        "{'model': 'm', 'output': 'out', 'data': {'train': 't'}, 'sweep': %s}", sweep);
    return iq_grid_load(test_write("sweep.json", test_json(text)), NULL, &folder, error);
}

TEST(the_papers_grid_has_24_cells_and_treats_xl_apart)
{
    const char *folder = NULL;
    g_autoptr(GArray) cells =
        OK(iq_grid_load(TEST_SOURCE_FOLDER "/configs/paper-sweep.json", NULL, &folder, ERROR));
    REQUIRE(cells->len == 24);
    for (int i = 0; i < 24; i++) {
        const IqGridCell *cell = &g_array_index(cells, IqGridCell, i);
        bool is_xl = i / 2 % 3 == 2;
        CHECK(cell->gpus == (is_xl ? 2 : 1) &&
              cell->config.train.learning_rate == (is_xl ? 5e-5 : 5e-4));
    }
    CHECK_TEXT(g_array_index(cells, IqGridCell, 23).config.output,
               "runs/paper-sweep/mt5-xl_partial");
}

TEST(cells_get_names_of_their_own_inside_the_folder)
{
    g_autoptr(GArray) cells = OK(load("{'grid': {'model': ['a/x', 'b/x', '..', 'a b@c']}}", ERROR));
    const IqGridCell *cell = (const IqGridCell *)(void *)cells->data;
    CHECK(cell[0].name != cell[1].name && g_str_has_prefix(cell[0].name, "x-"));
    CHECK_TEXT(cell[2].config.output, "out/-.");
    CHECK_TEXT(cell[3].name, "a-b");
    g_autoptr(GArray) reordered =
        OK(load("{'grid': {'train.seed': [1], 'method': ['copy'], 'model': ['m']}}", ERROR));
    CHECK_TEXT(g_array_index(reordered, IqGridCell, 0).name, "m_copy_seed-1");
}

TEST(a_slip_in_a_grid_is_named_before_anything_runs)
{
    FAILS(load("null", ERROR), "\"sweep\" must be an object");
    FAILS(load("{'grids': {}}", ERROR), "has no key \"grids\"");
    FAILS(load("{'grid': {'train': {'seed': [1]}}}", ERROR), "write keys with dots");
    FAILS(load("{'grid': {'train.sed': [1]}}", ERROR), "train.seed");
    FAILS(load("{'grid': {'train.seed': [1, -1]}}", ERROR), "cell seed--1");
    FAILS(load("{'grid': {'train.seed': [1, 1]}}", ERROR), "a value twice");
    FAILS(load("{'grid': {'output': ['a', 'b']}}", ERROR), "cannot vary");
    FAILS(load("{'grid': {'model': ['a']}, 'overrides': [{'when': {'model': 'b'}}]}", ERROR),
          "has no value \"b\"");
    FAILS(load("{'grid': {'model': ['a']}, 'overrides': [{'gpus': 0}]}", ERROR),
          "\"gpus\" must be");
}
