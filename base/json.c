#include "base/json.h"

#include "base/file.h"

#include <glib/gstdio.h>
#include <math.h>

static void fail_at(const char *text, const char *place, const char *origin, int line,
                    const char *cause, GError **error)
{
    int column = 1;
    for (const char *c = text; c < place; c++) {
        bool continues_character = (*c & 0xC0) == 0x80;
        line += *c == '\n';
        column = *c == '\n' ? 1 : column + !continues_character;
    }
    iq_fail_input(error, "%s:%d:%d: %s", origin, line, column, cause);
}

/* Finds what cJSON would accept and we must not: it cuts strings at \u0000 and nests 1000 deep. */
static const char *find_hazard(const char *text, const char *end, const char **cause)
{
    int depth = 0;
    bool in_string = false;
    for (const char *c = text; c < end; c++) {
        if (*c == '"') {
            in_string = !in_string;
        } else if (in_string && *c == '\\') {
            *cause = "a string holds the NUL character \\u0000; remove it";
            if (end - c > 5 && memcmp(c, "\\u0000", 6) == 0)
                return c;
            c++;
        } else if (!in_string) {
            depth += (*c == '[' || *c == '{') - (*c == ']' || *c == '}');
            *cause = "JSON is nested deeper than the limit of 64 levels";
            if (depth > IQ_JSON_MAX_DEPTH)
                return c;
        }
    }
    return NULL;
}

static const char *skip_space(const char *c, const char *end)
{
    while (c < end && g_ascii_isspace(*c))
        c++;
    return c;
}

static void fail_too_large(const char *origin, int line, GError **error)
{
    iq_fail_input(error, "%s:%d: larger than the limit of %d MiB for one JSON file or line", origin,
                  line, IQ_JSON_MAX_MIB);
}

cJSON *iq_json_parse(const char *text, size_t size, const char *origin, int first_line,
                     GError **error)
{
    if (size > IQ_JSON_MAX_BYTES) {
        fail_too_large(origin, first_line, error);
        return NULL;
    }
    const char *end = text + size, *place = NULL, *cause = NULL;
    g_autoptr(cJSON) json = NULL;
    if (!g_utf8_validate_len(text, size, &place)) {
        cause = "not UTF-8; save the file as UTF-8";
    } else if (!(place = find_hazard(text, end, &cause))) {
        json = cJSON_ParseWithLengthOpts(text, size, &place, false);
        if (json && (place = skip_space(place, end)) == end)
            return g_steal_pointer(&json);
        cause = json                           ? "broken JSON: more text follows the first value"
                : skip_space(text, end) == end ? "broken JSON: there is no value"
                : skip_space(place + 1, end) >= end
                    ? "broken JSON: it ends too early, or with a stray comma"
                    : "broken JSON";
    }
    fail_at(text, place, origin, first_line, cause, error);
    return NULL;
}

cJSON *iq_json_load(const char *path, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0) {
        iq_set_errno_error(error, "read", path);
        return NULL;
    }
    if (status.st_size > IQ_JSON_MAX_BYTES) {
        fail_too_large(path, 1, error);
        return NULL;
    }
    g_autofree char *text = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &text, &size, error))
        return NULL;
    return iq_json_parse(text, size, path, 1, error);
}

cJSON *iq_json_load_object(const char *path, GError **error)
{
    g_autoptr(cJSON) json = iq_json_load(path, error);
    if (json && !cJSON_IsObject(json)) {
        iq_fail_input(error, "%s: expected a JSON object", path);
        return NULL;
    }
    return g_steal_pointer(&json);
}

cJSON *iq_json_load_optional(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return iq_file_exists(folder, name) ? iq_json_load_object(path, error) : cJSON_CreateObject();
}

bool iq_json_save(const cJSON *json, const char *folder, const char *name, GError **error)
{
    g_autofree char *printed = iq_json_pretty(json);
    g_autofree char *text = g_strconcat(printed, "\n", NULL);
    return iq_write_text(folder, name, text, error);
}

cJSON *iq_json_get(const cJSON *object, const char *key)
{
    cJSON *item = cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
    return cJSON_IsNull(item) ? NULL : item;
}

void iq_json_set(cJSON *object, const char *key, cJSON *value)
{
    if (cJSON_GetObjectItemCaseSensitive(object, key))
        cJSON_ReplaceItemInObjectCaseSensitive(object, key, value);
    else
        cJSON_AddItemToObject(object, key, value);
}

bool iq_json_to_size(const cJSON *item, gint64 *value)
{
    double number = cJSON_IsNumber(item) ? item->valuedouble : -1;
    if (number < 0 || number > 0x1p53 || number != floor(number))
        return false;
    *value = (gint64)number;
    return true;
}

bool iq_json_to_index(const cJSON *item, int *value)
{
    gint64 wide = 0;
    if (!iq_json_to_size(item, &wide) || wide >= G_MAXINT)
        return false;
    *value = (int)wide;
    return true;
}

const char *iq_json_string(const cJSON *object, const char *key, const char *fallback)
{
    const cJSON *item = iq_json_get(object, key);
    return cJSON_IsString(item) ? item->valuestring : fallback;
}

double iq_json_number(const cJSON *object, const char *key, double fallback)
{
    const cJSON *item = iq_json_get(object, key);
    return cJSON_IsNumber(item) ? item->valuedouble : fallback;
}

int iq_json_index(const cJSON *object, const char *key, int fallback)
{
    int value = 0;
    return iq_json_to_index(iq_json_get(object, key), &value) ? value : fallback;
}

bool iq_json_bool(const cJSON *object, const char *key, bool fallback)
{
    const cJSON *item = iq_json_get(object, key);
    return cJSON_IsBool(item) ? cJSON_IsTrue(item) : fallback;
}

bool iq_json_check_format(const cJSON *object, int supported, const char *path, GError **error)
{
    int format = iq_json_index(object, "format", 0);
    if (format == 0)
        return iq_fail_input(error, "%s: the format version is missing", path);
    if (format > supported)
        return iq_fail_input(error, "%s has format %d, and this inquit reads up to %d; upgrade it",
                             path, format, supported);
    return true;
}
