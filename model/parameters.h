/* A network's named tensors: where they come from, and how they are stored. */
#pragma once

#include "model/compute.h"
#include "model/weights/weights.h"

typedef enum {
    IQ_LEARNS,
    IQ_LEARNS_SLOWLY, /* at the rate for a pretrained encoder */
    IQ_FROZEN,        /* a pretrained encoder's, which a model need not store */
    IQ_KEPT           /* an ancestor's head, which nothing teaches now */
} IqLearning;

static inline bool iq_learns(IqLearning learning)
{
    return learning < IQ_FROZEN;
}

typedef struct {
    char *name;
    Tensor value;
    IqLearning learning;
} IqParameter;

typedef struct {
    Scope scope;
    int device;
    GArray *list;    /* IqParameter; the engine's tensors are not listed */
    GPtrArray *held; /* arrays of the GBytes that tensors lie in */
} IqParameters;

IqParameters *iq_parameters_new(int device);
void iq_parameters_free(IqParameters *parameters);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqParameters, iq_parameters_free)

static inline const IqParameter *iq_parameter_at(const IqParameters *parameters, int index)
{
    return &g_array_index(parameters->list, IqParameter, index);
}

/* Keeps an array of GBytes for as long as the parameters. */
void iq_parameters_hold(IqParameters *parameters, GPtrArray *buffers);

/* Lists an existing tensor, which stays the same tensor. */
Tensor iq_parameters_share(IqParameters *parameters, const char *name, Tensor value);

/* A float32 copy of a stored tensor, on the CPU. */
Tensor iq_weights_tensor(Scope *outer, const IqWeights *weights, const char *name, GError **error);

/* An int8 matrix NAME comes with NAME_scale, a float32 factor for each row. */
#define IQ_SCALE_SUFFIX "_scale"
/* NULL also without an error, for a tensor that is not in int8. */
const IqStoredTensor *iq_weights_scales(const IqWeights *weights, const char *name, GError **error);
/* Lists `value` as it is to be stored: a large matrix in `type`, anything else in float32. */
void iq_parameters_add_stored(IqParameters *parameters, const char *name, Tensor value,
                              AtType type);

/* Writes a safetensors file with its checksum. `metadata` maps to strings, or is NULL. */
bool iq_parameters_save(const IqParameters *parameters, const cJSON *metadata, const char *path,
                        GError **error);
/* Overwrites `target` with the stored tensor of this name and its shape. */
bool iq_weights_restore(const IqWeights *weights, const char *name, Tensor target, GError **error);

/* Builds a network's parameters one by one. Its first error sticks, so a network checks once. */
typedef struct {
    IqParameters *parameters;
    const IqWeights *weights;  /* NULL draws random values */
    const char *config_path;   /* for messages */
    const char *packed_folder; /* where the engine's matrices are kept, or NULL */
    IqLearning learning;       /* of the parameters that are added next */
    GError *error;
} IqLoader;

/* A normal distribution. */
typedef struct {
    double mean, deviation;
} IqInit;

/* Reads or draws a float32 tensor on the CPU. */
Tensor iq_loader_read(IqLoader *loader, Scope *scope, const char *name, IqInit init,
                      const int64_t *shape, int rank);
/* Makes a parameter of it. */
Tensor iq_loader_add(IqLoader *loader, const char *name, Tensor value);
/* Both, for the name that is `prefix` followed by `suffix`. */
Tensor iq_load(IqLoader *loader, const char *prefix, const char *suffix, IqInit init,
               const int64_t *shape, int rank);
/* The same for the weight of a linear layer, which then serves for nothing else. */
Tensor iq_load_weight(IqLoader *loader, const char *prefix, const char *suffix, IqInit init,
                      int outputs, int inputs);
bool iq_loader_finish(IqLoader *loader, GError **error);

/* A size in config.json. */
typedef struct {
    const char *key;
    int *value;
    int fallback, min, max;
} IqDimension;

bool iq_read_dimensions(const cJSON *config, const IqDimension *dimensions, int count,
                        GError **error);
