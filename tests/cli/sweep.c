#include "tests/support/models.h"
#include "tests/support/program.h"

/* Writes sweep.json: the tiny run, short, with this "sweep". */
static void write_sweep(const char *sweep)
{
    g_autoptr(cJSON) json = OK(iq_json_load(test_tiny_run("spans"), ERROR));
    iq_json_set(iq_json_get(json, "train"), "epochs", cJSON_CreateNumber(4));
    cJSON_AddItemToObject(json, "sweep", cJSON_Parse(test_json(sweep)));
    OK(iq_json_save(json, ".", "sweep.json", ERROR));
}

TEST(a_sweep_records_a_failed_cell_and_skips_finished_ones)
{
    write_sweep(
        "{'grid': {'model': ['tiny', 'lost/tiny-base'], 'train.seed': [1, 2]}, 'overrides': "
        "[{'when': {'model': 'tiny', 'train.seed': [2]}, 'set': {'spans.width': 8}, 'gpus': 2}]}");
    const char *plan = RUN("inquit sweep sweep.json --dry-run");
    CHECK_CONTAINS(
        plan, "| tiny_seed-2 | waiting | 2 | 1.0 |\n| tiny-base_seed-1 | waiting | 1 | unknown |");
    CHECK(!iq_file_exists(".", "run"));
    REFUSED(1, "2 of 4 cells failed",
            "inquit sweep sweep.json --device cpu --jobs 2 --set cache=cache");
    CHECK(test_count(test_read("run/sweep.json"), "\"finished\"") == 2);
    CHECK(test_count(test_read("run/sweep.json"), "model \\\"lost/tiny-base\\\": ") == 2);
    CHECK(test_number(test_read("run/tiny_seed-1/config.json"), "spans.width") == 64);
    CHECK(test_number(test_read("run/tiny_seed-2/config.json"), "spans.width") == 8);

    const char *finished = RUN("ls -i run/tiny_*/scores.json");
    RUN("mkdir lost; cp -r tiny lost/tiny-base; inquit sweep sweep.json --device cpu");
    CHECK_TEXT(RUN("ls -i run/tiny_*/scores.json"), finished);
    CHECK_CONTAINS(RUN("inquit report run"), "| tiny | base | spans | 64 | 2 | ");
    REFUSED(1, "4 of 4 cells failed", "inquit sweep sweep.json --device cpu --set train.epochs=5");
    CHECK_CONTAINS(test_read("run/sweep.json"), "it ran with \\\"train.epochs\\\" 4, not 5");
}

TEST(a_stopped_sweep_saves_its_cells_and_a_second_one_is_refused)
{
    write_sweep("{'grid': {'train.seed': [1, 2]}}");
    REFUSED(1, "stopped; the same command",
            "inquit sweep sweep.json --device cpu --set train.epochs=100000 --set "
            "train.checkpoint_minutes=0 & "
            "until [ -e run/seed-1/checkpoint/state.safetensors ]; do kill -0 $! || exit 9; sleep "
            "0.02; done; "
            "inquit sweep sweep.json 2> second; kill $!; wait $!");
    CHECK_CONTAINS(test_read("second"), "in use by another run");
    CHECK_CONTAINS(test_read("run/seed-1.log"), "stopped after step");
    CHECK_CONTAINS(RUN("inquit sweep sweep.json --dry-run"), "| seed-1 | begun | 1 |");
    CHECK(!iq_file_exists("run", "seed-2"));
}
