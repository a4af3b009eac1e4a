/* A file has three datasets: "headers", with one row for each example, "values", with all their
 * fields one after another, and "states", likewise. All carry HDF5's checksums. */
#include "train/example_file.h"

#ifdef IQ_HAVE_HDF5

#include <hdf5.h>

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

bool iq_examples_write(const char *path, const GPtrArray *examples)
{
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL); /* it would print */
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

GPtrArray *iq_examples_read(const char *path)
{
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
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

#else /* A build without libtorch, which cannot train, needs no HDF5 either. */

#include <errno.h>

bool iq_examples_write(G_GNUC_UNUSED const char *path, G_GNUC_UNUSED const GPtrArray *examples)
{
    errno = ENOTSUP;
    return false;
}

GPtrArray *iq_examples_read(G_GNUC_UNUSED const char *path)
{
    return NULL;
}

#endif
