/* The tensors in a weight file, checked against its size and any checksum, but not yet copied.
 * Needs no libtorch. */
#pragma once

#include "base/json.h"
#include "tch/tch.h"

enum {
    IQ_MAX_RANK = 8
};

typedef struct {
    AtType type;
    int rank;
    int64_t shape[IQ_MAX_RANK], strides[IQ_MAX_RANK];
    int64_t extent; /* elements from the first to the last */
    const char *data;
} IqStoredTensor;

typedef struct {
    char *path;
    GHashTable *tensors; /* name to IqStoredTensor */
    GPtrArray *buffers;  /* GBytes that the tensors point into */
    cJSON *metadata;     /* of a safetensors file, or NULL */
} IqWeights;

typedef struct {
    const char *whole, *index; /* file names: unsharded, and the list of shards */
} IqWeightFormat;

/* In order of preference. Ends with NULL names. */
extern const IqWeightFormat iq_weight_formats[];

/* Reads a model folder's weights in any of these formats. */
IqWeights *iq_weights_load(const char *folder, GError **error);
IqWeights *iq_weights_load_file(const char *path, GError **error);
/* The distinct file names that an index refers to. */
GPtrArray *iq_weights_list_shards(const char *index_path, GError **error);
void iq_weights_free(IqWeights *weights);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqWeights, iq_weights_free)

const IqStoredTensor *iq_weights_find(const IqWeights *weights, const char *name);

/* For the readers of each format. Their `file` is mapped. */

int iq_type_size(AtType type);
/* Lets go of a part of a mapped file until it is read again. A checksum reads every page, of which
 * a network may need few. */
void iq_release_pages(const void *data, size_t size);
/* Completes and adds a tensor that lies within the `size` bytes at its `data`. A tensor without
 * `has_strides` must fill them. */
bool iq_weights_add(IqWeights *weights, const char *name, IqStoredTensor tensor, bool has_strides,
                    size_t size, GError **error);
bool iq_safetensors_read(IqWeights *weights, GBytes *file, GError **error);
bool iq_torch_file_read(IqWeights *weights, GBytes *file, GError **error);
/* Maps the base name of each member of a zip archive to its bytes within `file`. False if one is
 * compressed, or the archive is damaged. */
bool iq_stored_zip_map(GBytes *file, GHashTable *members);
/* The name of a type in a safetensors header. */
const char *iq_safetensors_type_name(AtType type);
