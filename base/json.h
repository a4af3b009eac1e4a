/* cJSON with the checks it lacks, and errors that give a line and column. */
#pragma once

#include "base/error.h"

#include <cJSON.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

enum {
    IQ_JSON_MAX_MIB = 256,
    IQ_JSON_MAX_BYTES = IQ_JSON_MAX_MIB << 20,
    IQ_JSON_MAX_DEPTH = 64,
};

/* Parses exactly one value. `origin` and `first_line` say where the text came from. */
cJSON *iq_json_parse(const char *text, size_t size, const char *origin, int first_line,
                     GError **error);
/* The same for users' data. Numbers keep their digits, in `valuestring` where a double would not.
 * NaN becomes null, Infinity 1e999, and half a surrogate pair U+FFFD. */
cJSON *iq_json_parse_data(const char *text, size_t size, const char *origin, int first_line,
                          GError **error);
cJSON *iq_json_load(const char *path, GError **error);
/* The same, for files that must hold an object. */
cJSON *iq_json_load_object(const char *path, GError **error);
/* The object in `folder`/`name`, or an empty one if there is no such file. */
cJSON *iq_json_load_optional(const char *folder, const char *name, GError **error);
/* Writes `folder`/`name`, indented. */
bool iq_json_save(const cJSON *json, const char *folder, const char *name, GError **error);

/* On one line, or indented. Release with g_free. */
char *iq_json_line(const cJSON *json);
char *iq_json_pretty(const cJSON *json);
/* For a cell: a string as it is, nothing for null or NULL, and anything else on one line. */
char *iq_json_text(const cJSON *json);
void iq_json_append(GString *line, const cJSON *json);
/* A negative `size` takes the whole text. */
void iq_json_append_string(GString *line, const char *text, gssize size);
void iq_json_append_index(GString *line, int index);

bool iq_is_json_number(const char *digits);
/* A number that is written with these digits. */
cJSON *iq_json_number_new(const char *digits);

/* Case-sensitive. NULL if `object` is no object, or the member is absent or null. */
cJSON *iq_json_get(const cJSON *object, const char *key);
/* Adds or replaces a member, and takes `value`. */
void iq_json_set(cJSON *object, const char *key, cJSON *value);

/* Whether `item` is a whole number from 0 to 2^53, or to INT_MAX. */
bool iq_json_to_size(const cJSON *item, gint64 *value);
bool iq_json_to_index(const cJSON *item, int *value);

/* A member, or `fallback` where it is absent or of another type. */
const char *iq_json_string(const cJSON *object, const char *key, const char *fallback);
double iq_json_number(const cJSON *object, const char *key, double fallback);
int iq_json_index(const cJSON *object, const char *key, int fallback);
bool iq_json_bool(const cJSON *object, const char *key, bool fallback);

/* Refuses a stored file whose "format" is missing, or later than this program's `supported`. */
bool iq_json_check_format(const cJSON *object, int supported, const char *path, GError **error);
