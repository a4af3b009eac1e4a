#include "base/keys.h"

#include <math.h>

static int edit_distance(const char *a, const char *b)
{
    int length = (int)strlen(b);
    g_autofree int *row = g_new(int, length + 1);
    for (int j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
            int replace = diagonal + (g_ascii_tolower(*a) != g_ascii_tolower(b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replace, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

static const char *last_component(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

static bool fail_unknown(const IqKeyBinding *bindings, const char *name, GError **error)
{
    const char *nearest = NULL;
    int least = G_MAXINT;
    for (const IqKeyBinding *binding = bindings; binding->keys; binding++)
        for (const IqKey *key = binding->keys; key->name; key++) {
            /* The right word in the wrong section is as likely a slip as one wrong letter. */
            int misplaced = 1 + edit_distance(last_component(name), last_component(key->name));
            int misspelt = edit_distance(name, key->name);
            if (MIN(misplaced, misspelt) < least) {
                least = MIN(misplaced, misspelt);
                nearest = key->name;
            }
        }
    return iq_fail_input(error, "unknown key \"%s\"; did you mean \"%s\"?", name, nearest);
}

static const IqKey *find_key(const IqKeyBinding *bindings, const char *name, void **values)
{
    for (const IqKeyBinding *binding = bindings; binding->keys; binding++)
        for (const IqKey *key = binding->keys; key->name; key++)
            if (g_str_equal(key->name, name)) {
                *values = binding->values;
                return key;
            }
    return NULL;
}

static char *describe_type(const IqKey *key)
{
    g_autofree char *choices = key->choices ? g_strjoinv(", ", (char **)key->choices) : NULL;
    switch (key->type) {
    case IQ_KEY_BOOL:
        return g_strdup("true or false");
    case IQ_KEY_INT:
        return g_strdup_printf("a whole number from %.0f to %.0f", key->min, key->max);
    case IQ_KEY_NUMBER:
        return g_strdup_printf("a number from %g to %g", key->min, key->max);
    case IQ_KEY_CHOICE:
        return g_strdup_printf("one of %s", choices);
    default:
        return g_strdup("a string");
    }
}

static bool store(const IqKey *key, void *field, const cJSON *value)
{
    double number = cJSON_GetNumberValue(value);
    bool in_range = number >= key->min && number <= key->max;
    const char *string = cJSON_GetStringValue(value);
    bool unset = cJSON_IsNull(value) && g_str_equal(key->fallback, "null");
    switch (key->type) {
    case IQ_KEY_BOOL:
        *(bool *)field = cJSON_IsTrue(value);
        return cJSON_IsBool(value);
    case IQ_KEY_INT:
        *(int *)field = in_range ? (int)number : IQ_UNSET;
        return unset || (in_range && number == floor(number));
    case IQ_KEY_NUMBER:
        *(double *)field = number;
        return in_range;
    case IQ_KEY_STRING:
        *(const char **)field = g_intern_string(string);
        return string || unset;
    case IQ_KEY_CHOICE:
        for (int i = 0; string && key->choices[i]; i++)
            if (g_ascii_strcasecmp(string, key->choices[i]) == 0) {
                *(int *)field = i;
                return true;
            }
        return false;
    case IQ_KEY_JSON: {
        g_autofree char *text = cJSON_IsNull(value) ? NULL : iq_json_line(value);
        *(const char **)field = g_intern_string(text);
        return true;
    }
    }
    g_assert_not_reached();
}

static bool set_key(const IqKey *key, void *values, const cJSON *value, GError **error)
{
    if (store(key, (char *)values + key->offset, value))
        return true;
    g_autofree char *expected = describe_type(key);
    g_autofree char *found = iq_json_line(value);
    return iq_fail_input(error, "\"%s\" must be %s, not %s", key->name, expected, found);
}

void iq_keys_set_defaults(const IqKeyBinding *bindings)
{
    for (const IqKeyBinding *binding = bindings; binding->keys; binding++)
        for (const IqKey *key = binding->keys; key->name; key++) {
            g_autoptr(cJSON) value = cJSON_Parse(key->fallback);
            if (!set_key(key, binding->values, value, NULL))
                g_error("the default of %s is not valid", key->name);
        }
}

static bool read_section(const IqKeyBinding *bindings, const cJSON *object, const char *prefix,
                         GError **error)
{
    const cJSON *member;
    cJSON_ArrayForEach (member, object) {
        g_autofree char *name = g_strconcat(prefix, member->string, NULL);
        if (cJSON_GetObjectItemCaseSensitive(object, member->string) != member)
            return iq_fail_input(error, "\"%s\" is given twice", name);
        void *values = NULL;
        const IqKey *key = find_key(bindings, name, &values);
        g_autofree char *section = g_strconcat(name, ".", NULL);
        bool ok = key                      ? set_key(key, values, member, error)
                  : cJSON_IsObject(member) ? read_section(bindings, member, section, error)
                                           : fail_unknown(bindings, name, error);
        if (!ok)
            return false;
    }
    return true;
}

bool iq_keys_read(const IqKeyBinding *bindings, const cJSON *object, GError **error)
{
    if (!cJSON_IsObject(object))
        return iq_fail_input(error, "expected a JSON object of keys");
    return read_section(bindings, object, "", error);
}

bool iq_keys_assign(const IqKeyBinding *bindings, const char *assignment, GError **error)
{
    g_auto(GStrv) halves = g_strsplit(assignment, "=", 2);
    if (g_strv_length(halves) != 2)
        return iq_fail_input(error, "expected KEY=VALUE");
    void *values = NULL;
    const IqKey *key = find_key(bindings, halves[0], &values);
    if (!key)
        return fail_unknown(bindings, halves[0], error);
    g_autoptr(cJSON) value = cJSON_ParseWithOpts(halves[1], NULL, true);
    bool is_text = key->type == IQ_KEY_STRING && !cJSON_IsString(value) && !cJSON_IsNull(value);
    g_autoptr(cJSON) text = cJSON_CreateString(halves[1]);
    return set_key(key, values, !value || is_text ? text : value, error);
}

static cJSON *key_to_json(const IqKey *key, const void *values)
{
    const void *field = (const char *)values + key->offset;
    switch (key->type) {
    case IQ_KEY_BOOL:
        return cJSON_CreateBool(*(const bool *)field);
    case IQ_KEY_INT:
        return *(const int *)field == IQ_UNSET ? cJSON_CreateNull()
                                               : cJSON_CreateNumber(*(const int *)field);
    case IQ_KEY_NUMBER:
        return cJSON_CreateNumber(*(const double *)field);
    case IQ_KEY_CHOICE:
        return cJSON_CreateString(key->choices[*(const int *)field]);
    case IQ_KEY_STRING:
    case IQ_KEY_JSON: {
        const char *text = *(const char *const *)field;
        if (!text)
            return cJSON_CreateNull();
        return key->type == IQ_KEY_JSON ? cJSON_Parse(text) : cJSON_CreateString(text);
    }
    }
    g_assert_not_reached();
}

bool iq_key_is_open(const IqKey *key, const void *values)
{
    const void *field = (const char *)values + key->offset;
    return !g_str_equal(key->fallback, "null") &&
           ((key->type == IQ_KEY_INT && *(const int *)field == IQ_UNSET) ||
            (key->type == IQ_KEY_NUMBER && *(const double *)field == IQ_UNSET));
}

cJSON *iq_section(cJSON *object, const char *name)
{
    cJSON *section = iq_json_get(object, name);
    return section ? section : cJSON_AddObjectToObject(object, name);
}

cJSON *iq_keys_write(const IqKeyBinding *bindings)
{
    cJSON *root = cJSON_CreateObject();
    for (const IqKeyBinding *binding = bindings; binding->keys; binding++)
        for (const IqKey *key = binding->keys; key->name; key++) {
            if (iq_key_is_open(key, binding->values))
                continue;
            g_auto(GStrv) path = g_strsplit(key->name, ".", 0);
            cJSON *section = root;
            for (char **step = path; step[1]; step++)
                section = iq_section(section, *step);
            iq_json_set(section, last_component(key->name), key_to_json(key, binding->values));
        }
    return root;
}

char *iq_key_print(const IqKey *key, const void *values)
{
    g_autoptr(cJSON) value = key_to_json(key, values);
    return iq_json_line(value);
}

char *iq_keys_describe(const IqKeyBinding *bindings)
{
    GString *table = g_string_new("| Key | Default | Meaning |\n|---|---|---|\n");
    for (const IqKeyBinding *binding = bindings; binding->keys; binding++)
        for (const IqKey *key = binding->keys; key->name; key++)
            g_string_append_printf(table, "| `%s` | `%s` | %s |\n", key->name, key->fallback,
                                   key->help);
    return g_string_free(table, FALSE);
}
