/* The weight readers need no libtorch, and run here under the sanitizers. */
#include "model/weights/weights.h"
#include "tests/support/test.h"

/* PyTorch's older format, for {"w": tensor([1., 2.])}. */
static const char legacy[] =
    "\x80\x02\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19."
    "\x80\x02M\xE9\x03."
    "\x80\x02}."
    "\x80\x02}(X\x01\0\0\0wctorch._utils\n_rebuild_tensor_v2\n("
    "(X\x07\0\0\0storagectorch\nFloatStorage\nX\x01\0\0\0kX\x03\0\0\0cpuK\x02NtQ"
    "K\0K\x02\x85K\x01\x85\x89}tRu."
    "\x80\x02](X\x01\0\0\0ke."
    "\x02\0\0\0\0\0\0\0\0\0\x80\x3F\0\0\0\x40";

static const char safetensors[] = "\x36\0\0\0\0\0\0\0{\"w\":{\"dtype\":\"F32\",\"shape\":[2],"
                                  "\"data_offsets\":[0,8]}}\0\0\x80\x3F\0\0\0\x40";

static IqWeights *load(const char *path, const char *data, size_t size)
{
    remove(path); /* GLib would not truncate it */
    OK(g_file_set_contents_full(path, data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, ERROR));
    return iq_weights_load_file(path, ERROR);
}

static void check_format(const char *path, const char *data, size_t size)
{
    IqWeights *weights = OK(load(path, data, size));
    const IqStoredTensor *tensor = OK(iq_weights_find(weights, "w"));
    float values[2];
    memcpy(values, tensor->data, sizeof values);
    CHECK(tensor->rank == 1 && tensor->shape[0] == 2 && values[0] == 1 && values[1] == 2);
    iq_weights_free(weights);
    for (size_t cut = 0; cut < size; cut++)
        FAILS(load(path, data, cut), path);

    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 2000; round++) {
        g_autofree char *damaged = g_memdup2(data, size);
        damaged[g_rand_int_range(random, 0, (int)size)] = (char)g_rand_int(random);
        g_autoptr(IqWeights) read = load(path, damaged, size);
        tensor = read ? iq_weights_find(read, "w") : NULL;
        CHECK(read ? !tensor || tensor->extent * iq_type_size(tensor->type) <= 8
                   : test_error != NULL);
        g_clear_error(ERROR);
    }
}

TEST(a_damaged_safetensors_file_is_refused_or_stays_in_bounds)
{
    check_format("model.safetensors", safetensors, sizeof safetensors - 1);
}

TEST(a_damaged_pickle_is_refused_or_stays_in_bounds)
{
    check_format("pytorch_model.bin", legacy, sizeof legacy - 1);
}

TEST(a_shard_cannot_lie_outside_its_folder)
{
    test_write("model.safetensors.index.json", test_json("{'weight_map': {'w': '../other'}}"));
    FAILS(iq_weights_load(".", ERROR), "files in its own folder");
}
