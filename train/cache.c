/* A file has three datasets: "headers", with one row for each example, "values", with all their
 * fields one after another, and "states", likewise. All carry HDF5's checksums. */
#include "train/cache.h"

#include "base/checksum.h"
#include "base/file.h"
#include "data/corpus.h"

#include <hdf5.h>
#include <sys/file.h>

/* Part of the fingerprint. Raise it when a method's examples, or this layout, change. */
enum {
    CACHE_FORMAT = 1
};

typedef struct {
    int document;
    IqRange tokens;
    int length, weight;
    int states;
    int sizes[IQ_EXAMPLE_FIELDS];
} Header;

enum {
    HEADER_INTS = sizeof(Header) / sizeof(int),
    CHUNK = 1 << 16
};

static void release(const hid_t *id)
{
    if (*id >= 0)
        H5Idec_ref(*id);
}
#define HANDLE __attribute__((cleanup(release))) hid_t

/* A one-dimensional dataset that is read or written from front to back. */
typedef struct {
    hid_t dataset, type;
    hsize_t position;
} Stream;

static void stream_clear(Stream *stream)
{
    release(&stream->dataset);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stream, stream_clear)

static Stream stream_create(hid_t file, const char *name, hid_t type)
{
    HANDLE space = H5Screate_simple(1, (hsize_t[]){0}, (hsize_t[]){H5S_UNLIMITED});
    HANDLE layout = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(layout, 1, (hsize_t[]){CHUNK});
    H5Pset_fletcher32(layout);
    return (Stream){H5Dcreate2(file, name, type, space, H5P_DEFAULT, layout, H5P_DEFAULT), type};
}

static Stream stream_open(hid_t file, const char *name, hid_t type)
{
    return (Stream){H5Dopen2(file, name, H5P_DEFAULT), type};
}

static hssize_t stream_left(const Stream *stream)
{
    HANDLE space = H5Dget_space(stream->dataset);
    return H5Sget_simple_extent_npoints(space) - (hssize_t)stream->position;
}

static bool transfer(Stream *stream, void *data, hsize_t count, bool writing)
{
    if (count == 0)
        return true;
    if (writing && H5Dset_extent(stream->dataset, (hsize_t[]){stream->position + count}) < 0)
        return false;
    HANDLE memory = H5Screate_simple(1, &count, NULL);
    HANDLE disk = H5Dget_space(stream->dataset);
    H5Sselect_hyperslab(disk, H5S_SELECT_SET, &stream->position, NULL, &count, NULL);
    stream->position += count;
    return (writing ? H5Dwrite(stream->dataset, stream->type, memory, disk, H5P_DEFAULT, data)
                    : H5Dread(stream->dataset, stream->type, memory, disk, H5P_DEFAULT, data)) >= 0;
}

static bool write_examples(const char *path, const GPtrArray *examples)
{
    HANDLE file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    g_auto(Stream) headers = stream_create(file, "headers", H5T_NATIVE_INT);
    g_auto(Stream) values = stream_create(file, "values", H5T_NATIVE_INT);
    g_auto(Stream) states = stream_create(file, "states", H5T_NATIVE_UINT16);
    bool ok = true;
    for (int i = 0; ok && i < iq_len(examples); i++) {
        const IqExample *example = examples->pdata[i];
        Header header = {example->document, example->tokens, example->length, example->weight,
                         iq_len(example->states)};
        for (int f = 0; f < IQ_EXAMPLE_FIELDS; f++) {
            header.sizes[f] = iq_len(example->fields[f]);
            ok = ok && transfer(&values, example->fields[f]->data, header.sizes[f], true);
        }
        ok = ok && transfer(&states, example->states->data, header.states, true) &&
             transfer(&headers, &header, HEADER_INTS, true);
    }
    return ok && H5Fflush(file, H5F_SCOPE_LOCAL) >= 0;
}

static bool read_array(Stream *stream, GArray *array, int size)
{
    return size >= 0 && size <= stream_left(stream) &&
           transfer(stream, g_array_set_size(array, size)->data, size, false);
}

static GPtrArray *read_examples(const char *path)
{
    HANDLE file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    g_auto(Stream) headers = stream_open(file, "headers", H5T_NATIVE_INT);
    g_auto(Stream) values = stream_open(file, "values", H5T_NATIVE_INT);
    g_auto(Stream) states = stream_open(file, "states", H5T_NATIVE_UINT16);
    g_autoptr(GPtrArray) examples = iq_examples_new();
    while (stream_left(&headers) != 0) {
        Header header;
        if (!transfer(&headers, &header, HEADER_INTS, false))
            return NULL;
        IqExample *example = iq_examples_add(examples, header.document, header.tokens);
        example->length = header.length;
        example->weight = header.weight;
        if (!read_array(&states, example->states, header.states))
            return NULL;
        for (int f = 0; f < IQ_EXAMPLE_FIELDS; f++)
            if (!read_array(&values, example->fields[f], header.sizes[f]))
                return NULL;
    }
    return g_steal_pointer(&examples);
}

static char *cache_path(const char *folder, const IqModel *model, const GPtrArray *corpus,
                        IqPurpose purpose)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    iq_checksum_int(checksum, CACHE_FORMAT);
    iq_corpus_checksum(corpus, checksum);
    iq_tokenizer_checksum(model->tokenizer, checksum);
    model->manifest.method->fingerprint(model, purpose, checksum);
    g_autofree char *name = g_strdup_printf("%.32s.h5", g_checksum_get_string(checksum));
    return folder ? g_build_filename(folder, name, NULL)
                  : g_build_filename(g_get_user_cache_dir(), "inquit", "examples", name, NULL);
}

static bool store(const char *path, const GPtrArray *examples, GError **error)
{
    g_autoptr(IqOutput) output = iq_output_open(path, error);
    return output &&
           (write_examples(iq_output_temporary_path(output), examples) ||
            iq_fail_errno(error, "write", path)) &&
           iq_output_commit(output, error);
}

/* Of the ranks or cells that start together, one prepares the examples and the others read them.
 * Without a lock they only repeat work. */
static FILE *wait_for_turn(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *lock_path = g_strdup_printf("%s/.%s.lock", folder, name);
    FILE *lock = iq_make_folder(folder, NULL) ? fopen(lock_path, "ae") : NULL;
    if (lock)
        flock(fileno(lock), LOCK_EX);
    return lock;
}

GPtrArray *iq_cached_examples(const char *folder, const IqModel *model, const GPtrArray *corpus,
                              IqPurpose purpose, GError **error)
{
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL); /* it would print */
    g_autofree char *path = cache_path(folder, model, corpus, purpose);
    G_GNUC_UNUSED g_autoptr(FILE) turn = wait_for_turn(path);
    if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        GPtrArray *stored = read_examples(path);
        if (stored)
            return stored;
        g_warning("%s is damaged; preparing its examples again", path);
    }
    g_autoptr(GPtrArray) examples = iq_model_encode(model, corpus, purpose, error);
    if (!examples || !iq_model_precompute(model, examples, error))
        return NULL;
    g_autoptr(GError) failure = NULL;
    if (!store(path, examples, &failure))
        g_warning("the examples were not cached: %s", failure->message);
    return g_steal_pointer(&examples);
}
