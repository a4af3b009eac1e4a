/* Configuration keys, each declared once. One table reads JSON into a struct, checks it, writes it
 * back and prints the help. */
#pragma once

#include "base/json.h"

typedef enum {
    IQ_KEY_BOOL,   /* bool */
    IQ_KEY_INT,    /* int, from `min` to `max`; IQ_UNSET for null, where that is the default */
    IQ_KEY_NUMBER, /* double, from `min` to `max` */
    IQ_KEY_STRING, /* const char *, interned; NULL for null */
    IQ_KEY_CHOICE, /* int or enum: an index into `choices` */
    IQ_KEY_JSON,   /* const char *, interned: any value, as JSON text; NULL for null */
} IqKeyType;

/* Where the default is not null, a program may put this into a number to leave it open for now.
 * Such a key is not written. */
enum {
    IQ_UNSET = -1
};

typedef struct {
    const char *name; /* dotted, as in "train.epochs"; NULL ends a table */
    IqKeyType type;
    size_t offset;
    const char *fallback; /* JSON text */
    const char *help;
    double min, max;
    const char *const *choices; /* ends with NULL */
} IqKey;

/* A table and the struct that it describes. Lists of these end with a NULL `keys`. */
typedef struct {
    const IqKey *keys;
    void *values;
} IqKeyBinding;

void iq_keys_set_defaults(const IqKeyBinding *bindings);
/* Sets the keys that `object` names. An unknown key is an error that names the nearest one. */
bool iq_keys_read(const IqKeyBinding *bindings, const cJSON *object, GError **error);
/* Sets one key from the text "KEY=VALUE". Strings need no quotation marks. */
bool iq_keys_assign(const IqKeyBinding *bindings, const char *assignment, GError **error);

/* The object under `name`, which is added if it is missing. */
cJSON *iq_section(cJSON *object, const char *name);
/* Every key with its value, as nested objects. */
cJSON *iq_keys_write(const IqKeyBinding *bindings);
bool iq_key_is_open(const IqKey *key, const void *values);
/* The value of one key, as JSON text. */
char *iq_key_print(const IqKey *key, const void *values);
/* A Markdown table of names, defaults and help. */
char *iq_keys_describe(const IqKeyBinding *bindings);
