#include "model/parameters.h"

#include "model/engine_weights.h"
#include "model/weights/integrity.h"

static void parameter_clear(void *parameter)
{
    g_free(((IqParameter *)parameter)->name);
}

IqParameters *iq_parameters_new(int device)
{
    IqParameters *parameters = g_new0(IqParameters, 1);
    parameters->device = device;
    parameters->list = g_array_new(FALSE, FALSE, sizeof(IqParameter));
    g_array_set_clear_func(parameters->list, parameter_clear);
    parameters->held = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    return parameters;
}

void iq_parameters_free(IqParameters *parameters)
{
    if (!parameters)
        return;
    at_scope_close(&parameters->scope);
    g_array_unref(parameters->list);
    g_ptr_array_unref(parameters->held);
    g_free(parameters);
}

void iq_parameters_hold(IqParameters *parameters, GPtrArray *buffers)
{
    g_ptr_array_add(parameters->held, g_ptr_array_ref(buffers));
}

Tensor iq_parameters_share(IqParameters *parameters, const char *name, Tensor value)
{
    IqParameter parameter = {g_strdup(name), at_keep(&parameters->scope, value), IQ_LEARNS};
    g_array_append_val(parameters->list, parameter);
    return parameter.value;
}

void iq_parameters_add_stored(IqParameters *parameters, const char *name, Tensor value, AtType type)
{
    enum {
        FEWEST_COLUMNS = 64,
        INT8_PEAK = 127
    };
    SCOPE(s);
    if (at_rank(value) != 2 || at_size(value, 1) < FEWEST_COLUMNS)
        type = AT_FLOAT32;
    if (type == AT_INT8) {
        Tensor peak = atg_clamp_min(s, atg_amax(s, atg_abs(s, value), 1), 1e-20);
        Tensor scale = atg_mul_scalar(s, peak, 1.0 / INT8_PEAK);
        g_autofree char *scale_name = g_strconcat(name, IQ_SCALE_SUFFIX, NULL);
        iq_parameters_share(parameters, scale_name, scale);
        value = atg_round(s, atg_div(s, value, scale));
    }
    iq_parameters_share(parameters, name, atg_to(s, value, type));
}

static int read_shape(Tensor tensor, int64_t *shape)
{
    int rank = at_rank(tensor);
    for (int d = 0; d < rank; d++)
        shape[d] = at_size(tensor, d);
    return rank;
}

static char *spell_shape(const int64_t *shape, int rank)
{
    GString *text = g_string_new("[");
    for (int d = 0; d < rank; d++)
        g_string_append_printf(text, "%s%" G_GINT64_FORMAT, d ? "," : "", shape[d]);
    return g_string_free(g_string_append_c(text, ']'), FALSE);
}

static const IqStoredTensor *find_stored(const IqWeights *weights, const char *name, GError **error)
{
    const IqStoredTensor *stored = iq_weights_find(weights, name);
    if (!stored)
        iq_fail_input(error, "%s: the tensor \"%s\" is missing", weights->path, name);
    return stored;
}

static bool check_shape(const IqWeights *weights, const char *name, const int64_t *shape, int rank,
                        GError **error)
{
    const IqStoredTensor *stored = find_stored(weights, name, error);
    if (!stored)
        return false;
    if (stored->rank == rank && memcmp(stored->shape, shape, rank * sizeof *shape) == 0)
        return true;
    g_autofree char *found = spell_shape(stored->shape, stored->rank);
    g_autofree char *expected = spell_shape(shape, rank);
    return iq_fail_input(error, "%s: \"%s\" has the shape %s, but the configuration implies %s",
                         weights->path, name, found, expected);
}

static Tensor copy_stored(Scope *outer, const IqStoredTensor *stored)
{
    SCOPE(s);
    Tensor flat = at_from_data(s, stored->data, stored->type, DIMS(stored->extent), AT_CPU);
    Tensor shaped = atg_as_strided(s, flat, stored->shape, stored->strides, stored->rank);
    return atg_contiguous(outer, atg_to(s, shaped, AT_FLOAT32));
}

const IqStoredTensor *iq_weights_scales(const IqWeights *weights, const char *name, GError **error)
{
    const IqStoredTensor *stored = iq_weights_find(weights, name);
    g_autofree char *scale_name = g_strconcat(name, IQ_SCALE_SUFFIX, NULL);
    if (stored->type != AT_INT8 ||
        !check_shape(weights, scale_name, DIMS(stored->shape[0], 1), error))
        return NULL;
    const IqStoredTensor *scales = iq_weights_find(weights, scale_name);
    if (stored->rank == 2 && scales->type == AT_FLOAT32 && scales->extent == stored->shape[0])
        return scales;
    iq_fail_input(error, "%s: \"%s\" in int8 must be a matrix, with its scales in float32",
                  weights->path, name);
    return NULL;
}

Tensor iq_weights_tensor(Scope *outer, const IqWeights *weights, const char *name, GError **error)
{
    const IqStoredTensor *stored = find_stored(weights, name, error);
    if (!stored)
        return NO_TENSOR;
    if (stored->type != AT_INT8)
        return copy_stored(outer, stored);
    SCOPE(s);
    const IqStoredTensor *scales = iq_weights_scales(weights, name, error);
    return scales ? atg_mul(outer, copy_stored(s, stored), copy_stored(s, scales)) : NO_TENSOR;
}

static Tensor read_stored(Scope *scope, const IqWeights *weights, const char *name,
                          const int64_t *shape, int rank, GError **error)
{
    return check_shape(weights, name, shape, rank, error)
               ? iq_weights_tensor(scope, weights, name, error)
               : NO_TENSOR;
}

bool iq_weights_restore(const IqWeights *weights, const char *name, Tensor target, GError **error)
{
    SCOPE(s);
    int64_t shape[IQ_MAX_RANK];
    int rank = read_shape(target, shape);
    if (!iq_check_tensors(error) || !check_shape(weights, name, shape, rank, error))
        return false;
    Tensor stored = iq_weights_tensor(s, weights, name, error);
    if (!at_defined(stored) && !at_failed())
        return false;
    at_copy(target, stored);
    return iq_check_tensors(error);
}

static char *make_header(const IqParameters *parameters, const cJSON *metadata)
{
    g_autoptr(cJSON) header = cJSON_CreateObject();
    cJSON *notes = iq_summed_metadata_new();
    const cJSON *note;
    cJSON_ArrayForEach (note, metadata)
        cJSON_AddStringToObject(notes, note->string, note->valuestring);
    cJSON_AddStringToObject(notes, "format", "pt"); /* Transformers asks for it */
    cJSON_AddItemToObject(header, "__metadata__", notes);
    int64_t offsets[2] = {0, 0}, shape[IQ_MAX_RANK];
    for (int i = 0; i < iq_len(parameters->list); i++) {
        const IqParameter *parameter = iq_parameter_at(parameters, i);
        offsets[0] = offsets[1];
        offsets[1] += at_count(parameter->value) * iq_type_size(at_type(parameter->value));
        g_autofree char *shape_text = spell_shape(shape, read_shape(parameter->value, shape));
        g_autofree char *offsets_text = spell_shape(offsets, 2);
        cJSON *entry = cJSON_AddObjectToObject(header, parameter->name);
        cJSON_AddStringToObject(entry, "dtype",
                                iq_safetensors_type_name(at_type(parameter->value)));
        cJSON_AddRawToObject(entry, "shape", shape_text);
        cJSON_AddRawToObject(entry, "data_offsets", offsets_text);
    }
    g_autofree char *text = iq_json_line(header);
    return g_strdup_printf("%-*s", iq_round_up((int)strlen(text), 8), text);
}

bool iq_parameters_save(const IqParameters *parameters, const cJSON *metadata, const char *path,
                        GError **error)
{
    g_autoptr(IqOutput) output = iq_output_open(path, error);
    if (!output)
        return false;
    g_autofree char *header = make_header(parameters, metadata);
    g_auto(IqSummedWriter) writer = iq_summed_writer_start(iq_output_stream(output), header);
    for (int i = 0; i < iq_len(parameters->list); i++) {
        Tensor value = iq_parameter_at(parameters, i)->value;
        int64_t count = at_count(value);
        AtType type = at_type(value);
        g_autofree void *data = g_malloc0_n(count + 1, iq_type_size(type));
        at_to_data(value, type, data, count);
        iq_summed_write(&writer, data, count * iq_type_size(type));
    }
    return iq_check_tensors(error) &&
           (iq_summed_writer_finish(&writer) || iq_fail_errno(error, "write", path)) &&
           iq_output_commit(output, error);
}

static bool can_borrow(const IqStoredTensor *stored)
{
    return stored && stored->type == AT_FLOAT32 && (uintptr_t)stored->data % sizeof(float) == 0;
}

/* Frozen weights stay in the mapped file, where the embeddings that no text uses are never read. */
static Tensor borrow_stored(IqLoader *loader, Scope *scope, const char *name, const int64_t *shape,
                            int rank)
{
    const IqStoredTensor *stored = iq_weights_find(loader->weights, name);
    if (!check_shape(loader->weights, name, shape, rank, &loader->error))
        return NO_TENSOR;
    iq_parameters_hold(loader->parameters, loader->weights->buffers);
    return at_borrow(scope, (const float *)stored->data, shape, stored->strides, rank);
}

Tensor iq_loader_read(IqLoader *loader, Scope *scope, const char *name, IqInit init,
                      const int64_t *shape, int rank)
{
    if (loader->error)
        return NO_TENSOR;
    if (loader->weights && loader->learning == IQ_FROZEN &&
        can_borrow(iq_weights_find(loader->weights, name)))
        return borrow_stored(loader, scope, name, shape, rank);
    if (loader->weights)
        return read_stored(scope, loader->weights, name, shape, rank, &loader->error);
    SCOPE(s);
    Tensor mean = atg_full(s, DIMS(1), init.mean, AT_FLOAT32, AT_CPU);
    return atg_add(scope, atg_mul_scalar(s, atg_randn(s, shape, rank), init.deviation), mean);
}

Tensor iq_loader_add(IqLoader *loader, const char *name, Tensor value)
{
    if (loader->error)
        return NO_TENSOR;
    SCOPE(s);
    Tensor placed = atg_to_device(s, value, loader->parameters->device);
    Tensor leaf = at_parameter(s, placed, iq_learns(loader->learning));
    IqParameter parameter = {g_strdup(name), at_keep(&loader->parameters->scope, leaf),
                             loader->learning};
    g_array_append_val(loader->parameters->list, parameter);
    return parameter.value;
}

static bool has_stored(IqLoader *loader, const char *name, const int64_t *shape, int rank)
{
    return !loader->error && check_shape(loader->weights, name, shape, rank, &loader->error);
}

Tensor iq_load(IqLoader *loader, const char *prefix, const char *suffix, IqInit init,
               const int64_t *shape, int rank)
{
    SCOPE(s);
    g_autofree char *name = g_strconcat(prefix, suffix, NULL);
    if (loader->parameters->device == AT_ENGINE)
        return has_stored(loader, name, shape, rank) ? iq_engine_values(loader, name) : NO_TENSOR;
    return iq_loader_add(loader, name, iq_loader_read(loader, s, name, init, shape, rank));
}

Tensor iq_load_weight(IqLoader *loader, const char *prefix, const char *suffix, IqInit init,
                      int outputs, int inputs)
{
    if (loader->parameters->device != AT_ENGINE)
        return iq_load(loader, prefix, suffix, init, DIMS(outputs, inputs));
    g_autofree char *name = g_strconcat(prefix, suffix, NULL);
    return has_stored(loader, name, DIMS(outputs, inputs)) ? iq_engine_weight(loader, name)
                                                           : NO_TENSOR;
}

bool iq_loader_finish(IqLoader *loader, GError **error)
{
    if (!loader->error)
        return iq_check_tensors(error);
    at_take_error(); /* whatever followed from the missing tensor */
    g_propagate_error(error, g_steal_pointer(&loader->error));
    return false;
}

bool iq_read_dimensions(const cJSON *config, const IqDimension *dimensions, int count,
                        GError **error)
{
    for (const IqDimension *size = dimensions; size < dimensions + count; size++) {
        *size->value = iq_json_index(config, size->key, size->fallback);
        if (*size->value < size->min || *size->value > size->max)
            return iq_fail_input(error, "\"%s\" must be a whole number from %d to %d", size->key,
                                 size->min, size->max);
    }
    return true;
}
