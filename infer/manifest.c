#include "infer/manifest.h"

#include "base/file.h"

static const char file_name[] = "inquit.json";

static const char authors_scheme[] =
#include "infer/authors_scheme.json.inc"
    ;

void iq_manifest_infer(IqManifest *manifest, const IqTokenizer *tokenizer)
{
    if (manifest->method || iq_tokenizer_find(tokenizer, "<copy>") < 0 ||
        iq_tokenizer_find(tokenizer, "<addr>") < 0)
        return;
    g_autoptr(cJSON) scheme = cJSON_Parse(authors_scheme);
    manifest->scheme = iq_scheme_from_json(scheme, NULL);
    manifest->method =
        iq_method_find(iq_tokenizer_find(tokenizer, "<sentence>") >= 0 ? "partial" : "copy");
    manifest->settings.softmax = IQ_SOFTMAX_FULL;
}

static bool read_names(GPtrArray **names, const cJSON *list, GError **error)
{
    if (!list)
        return true;
    *names = g_ptr_array_new();
    return iq_labels_read(*names, list, error);
}

static bool read_outputs(IqManifest *manifest, const cJSON *list, GError **error)
{
    if (!read_names(&manifest->outputs, list, error))
        return false;
    int count = iq_manifest_output_count(manifest);
    return (count >= 1 && count <= IQ_MAX_OUTPUTS) ||
           iq_fail_input(error, "\"outputs\" must list from 1 to %d names", IQ_MAX_OUTPUTS);
}

static bool read_json(IqManifest *manifest, const cJSON *json, GError **error)
{
    const char *method = iq_json_string(json, "method", "");
    if (!(manifest->method = iq_method_find(method)))
        return iq_fail_input(error, "this version of inquit has no method \"%s\"", method);
    manifest->inventory = cJSON_Duplicate(iq_json_get(json, "inventory"), true);
    manifest->encoder = g_strdup(iq_json_string(json, "encoder", NULL));
    manifest->has_names = iq_json_bool(json, "names", false);
    IqKeyBinding bindings[] = {{iq_settings_keys, &manifest->settings}, {NULL}};
    return (manifest->scheme = iq_scheme_from_json(iq_json_get(json, "scheme"), error)) &&
           iq_keys_read(bindings, iq_json_get(json, "settings"), error) &&
           read_outputs(manifest, iq_json_get(json, "outputs"), error) &&
           read_names(&manifest->languages, iq_json_get(json, "languages"), error);
}

bool iq_manifest_load(IqManifest *manifest, const char *folder, GError **error)
{
    *manifest = (IqManifest){0};
    iq_keys_set_defaults((IqKeyBinding[]){{iq_settings_keys, &manifest->settings}, {NULL}});
    if (!iq_file_exists(folder, file_name))
        return true;
    g_autofree char *path = g_build_filename(folder, file_name, NULL);
    g_autoptr(cJSON) json = iq_json_load_object(path, error);
    return json && iq_json_check_format(json, IQ_MODEL_FORMAT, path, error) &&
           (read_json(manifest, json, error) || iq_fail_at(error, "%s: ", path));
}

bool iq_manifest_save(const IqManifest *manifest, const char *folder, GError **error)
{
    IqKeyBinding bindings[] = {{iq_settings_keys, (void *)&manifest->settings}, {NULL}};
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", IQ_MODEL_FORMAT);
    cJSON_AddStringToObject(json, "method", manifest->method->name);
    if (manifest->encoder)
        cJSON_AddStringToObject(json, "encoder", manifest->encoder);
    if (manifest->languages)
        iq_labels_write(json, "languages", manifest->languages);
    if (manifest->outputs)
        iq_labels_write(json, "outputs", manifest->outputs);
    if (manifest->has_names)
        cJSON_AddTrueToObject(json, "names");
    cJSON_AddItemToObject(json, "scheme", iq_scheme_to_json(manifest->scheme));
    cJSON_AddItemToObject(json, "settings", iq_keys_write(bindings));
    if (manifest->inventory)
        cJSON_AddItemReferenceToObject(json, "inventory", manifest->inventory);
    return iq_json_save(json, folder, file_name, error);
}

void iq_manifest_clear(IqManifest *manifest)
{
    g_clear_pointer(&manifest->scheme, iq_scheme_free);
    g_clear_pointer(&manifest->inventory, cJSON_Delete);
    g_clear_pointer(&manifest->encoder, g_free);
    g_clear_pointer(&manifest->outputs, g_ptr_array_unref);
    g_clear_pointer(&manifest->languages, g_ptr_array_unref);
}

int iq_manifest_find_outputs(const IqManifest *manifest, const char *name)
{
    if (name && manifest->outputs)
        return iq_label_index(manifest->outputs, name);
    return !name || g_str_equal(name, IQ_MAIN_OUTPUTS) ? 0 : -1;
}

int iq_inherited_outputs(const IqManifest *manifest, int outputs, const IqAncestry *ancestry)
{
    const GPtrArray *names = manifest->outputs;
    int namesake = names ? iq_manifest_find_outputs(ancestry->manifest, names->pdata[outputs]) : -1;
    return namesake >= 0 ? namesake : iq_manifest_chosen_outputs(ancestry->manifest);
}

bool iq_manifest_check_outputs(const IqManifest *manifest, GError **error)
{
    if (iq_manifest_chosen_outputs(manifest) >= 0)
        return true;
    g_autofree char *names = manifest->outputs ? iq_labels_spell(manifest->outputs)
                                               : g_strdup("\"" IQ_MAIN_OUTPUTS "\"");
    return iq_fail_input(error, "there are no outputs named \"%s\"; the model has %s",
                         manifest->settings.decode.outputs, names);
}
