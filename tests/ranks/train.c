#include "tests/ranks/support.h"

static double score_of(const char *run, const char *key)
{
    return test_number(RUN("cat %s/scores.json", run), key);
}

TEST(two_and_three_ranks_learn_as_one_does)
{
    const char *const settings[][2] = {
        {"partial", "--set train.batch_pieces=300 --set train.gradient_checkpointing=true"},
        {"spans", "--set encoder.frozen_layers=1"}};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        test_tiny_run(settings[i][0]);
        const char *table = RUN(TRAIN "--set train.epochs=3 %s --set output=1", settings[i][1]);
        for (const char *const *ranks = (const char *[]){"2", "3", NULL}; *ranks; ranks++) {
            CHECK_TEXT(RUN(TRAIN "--set train.epochs=3 %s --set output=%s --gpus %s",
                           settings[i][1], *ranks, *ranks),
                       table);
            check_same_losses("1", *ranks, 9 + 1);
            CHECK_NEAR(score_of(*ranks, "optimizer_mib") * score_of(*ranks, "ranks") /
                           score_of("1", "optimizer_mib"),
                       1, 0.01);
        }
        CHECK(score_of("3", "ranks") == 3);
        RUN("rm -r 1 2 3 tiny");
    }
}

/* Starts a command, and goes on once it has saved a checkpoint. */
#define UNTIL_CHECKPOINT                                                                           \
    "& until [ -e run/checkpoint/state.safetensors ]; do kill -0 $! || exit 9; sleep 0.01; done; "
#define ENDLESS "--set train.epochs=100000 --set train.checkpoint_minutes=0 "

TEST(a_stopped_run_resumes_with_another_number_of_ranks)
{
    test_tiny_run("spans");
    const char *keys =
        "--set train.epochs=12 --set train.learning_rate=1e-3 --set train.checkpoint_minutes=0";
    RUN(TRAIN "%s --set output=whole --set train.checkpoint_minutes=10", keys);
    REFUSED(1, "stopped after step", TRAIN "%s --gpus 3 " UNTIL_CHECKPOINT "kill $!; wait $!",
            keys);
    RUN(TRAIN "%s --gpus 2 --resume", keys);
    check_same_losses("whole", "run", 36 + 1);
}

TEST(a_run_that_is_killed_again_and_again_ends_as_an_unbroken_one)
{
    test_tiny_run("spans");
    const char *keys =
        "--set train.epochs=20 --set train.dropout=0.2 --set train.checkpoint_minutes=0 --set "
        "train.evaluate_every=4 --set train.patience=0";
    RUN(TRAIN "%s --set output=whole --set train.checkpoint_minutes=10", keys);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int torn = 0;
    for (int kill = 0; kill < 10; kill++) {
        /* Each waits for a save to begin. Every other one strikes at once. */
        torn += test_count(
            RUN("rm -f run/checkpoint/.inquit-*; " TRAIN "%s --resume & "
                "until set -- run/checkpoint/.inquit-*; [ -e $1 ]; do kill -0 $! || exit 9; done; "
                "[ %d = 0 ] || sleep 0.0%02d; kill -9 $!; wait; ls -A run/checkpoint",
                keys, kill % 2, g_rand_int_range(random, 0, 100)),
            ".inquit-");
    }
    CHECK(torn > 0);
    RUN("touch run/checkpoint/.inquit-torn00; " TRAIN "%s --resume", keys);
    CHECK(test_same_files("run/model/model.safetensors", "whole/model/model.safetensors"));
    check_same_losses("whole", "run", 60 + 5);
    CHECK_TEXT(RUN("find run -name '.inquit-*'"), "");
}

TEST(a_full_disk_leaves_the_last_checkpoint_whole_and_a_damaged_one_is_refused)
{
    test_tiny_run("spans");
    REFUSED(1, "stopped after step", TRAIN ENDLESS UNTIL_CHECKPOINT "kill $!; wait $!");
    RUN("cp run/checkpoint/state.safetensors before");
    REFUSED(1, "state.safetensors: File too large",
            "trap '' XFSZ; ulimit -f 200; " TRAIN ENDLESS "--gpus 2 --resume");
    CHECK(test_same_files("before", "run/checkpoint/state.safetensors"));
    CHECK_TEXT(RUN("ls -A run/checkpoint"), "state.safetensors\n");
    RUN("cd run/checkpoint; truncate -s -1000 state.safetensors; truncate -s +1000 "
        "state.safetensors");
    REFUSED(1, "state.safetensors: the file is damaged", TRAIN ENDLESS "--gpus 2 --resume");
}

TEST(a_busy_folder_is_refused_and_nothing_listens_beyond_loopback)
{
    test_tiny_run("spans");
    /* The local address of each TCP socket of the ranks that is in the state LISTEN. */
    const char *addresses =
        RUN(TRAIN ENDLESS "--gpus 2 " UNTIL_CHECKPOINT TRAIN ENDLESS "--gpus 2 --resume 2> second; "
                          "for rank in $(cat /proc/$!/task/$!/children); do readlink "
                          "/proc/$rank/fd/*; done | tr -d 'socket:[]' > inodes; "
                          "cat /proc/net/tcp* | awk 'NR == FNR { own[$1] } $4 == \"0A\" && $10 in "
                          "own { print $2 }' inodes -; kill -9 $!");
    CHECK(test_count(addresses, "\n") >= 3);
    CHECK(test_count(addresses, "0100007F:") == test_count(addresses, "\n"));
    CHECK_TEXT(test_read("second"), "inquit: error: run is in use by another run\n");
}

TEST(when_a_rank_dies_the_others_stop_with_a_message)
{
    test_tiny_run("spans");
    Outcome outcome =
        test_shell(TRAIN ENDLESS "--gpus 3 " UNTIL_CHECKPOINT
                                 "set -- $(cat /proc/$!/task/$!/children); kill -9 $2; wait $!");
    CHECK(outcome.status == 1);
    CHECK_CONTAINS(outcome.err, "rank 1 has ended: Killed");
}

TEST(when_a_rank_is_frozen_the_others_stop_with_a_message)
{
    test_tiny_run("spans");
    Outcome outcome =
        test_shell(TRAIN ENDLESS "--gpus 2 " UNTIL_CHECKPOINT
                                 "set -- $(cat /proc/$!/task/$!/children); kill -STOP $2; wait $!");
    CHECK(outcome.status == 1);
    CHECK_CONTAINS(outcome.err, "rank 1 no longer answers");
}

TEST(ranks_predict_what_one_process_does)
{
    for (const char *const *method = (const char *[]){"spans", "tagger", NULL}; *method; method++) {
        RUN("inquit train %s --set train.epochs=20", test_tiny_run(*method));
        const char *command =
            "inquit predict -m run/model --device cpu --batch-pieces 1 " EXAMPLES("dev");
        const char *alone = RUN("%s", command);
        CHECK_CONTAINS(alone, "\"confidence\"");
        CHECK_TEXT(RUN("%s --gpus 4", command), alone);
        RUN("%s --gpus 2 -o out.jsonl", command);
        CHECK_TEXT(test_read("out.jsonl"), alone);
        REFUSED(2, "not a pipe", "echo a | inquit predict -m run/model --device cpu --gpus 2 -");
        RUN("rm -r run out.jsonl");
    }
}

TEST(gpus_that_are_not_there_are_refused)
{
    REFUSED(1, "there is no device cuda", "CUDA_VISIBLE_DEVICES= inquit train %s --gpus 2",
            test_tiny_run("partial"));
}

TEST(on_a_gpu_one_rank_learns_as_a_plain_process_does)
{
    if (test_skip_without_gpu())
        return;
    test_tiny_run("partial");
    const char *keys = "--set train.epochs=2 --set train.precision=fp32 --device cuda";
    RUN(TRAIN "%s --set output=plain", keys);
    RUN(TRAIN "%s --gpus 1", keys);
    check_same_losses("plain", "run", 6 + 1);
}
