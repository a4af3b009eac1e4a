/* Reads Python's pickle protocol 2 as plain data. Nothing is imported or called. */
#pragma once

#include "base/error.h"

typedef enum {
    IQ_PICKLE_OTHER, /* None, or a number that does not fit */
    IQ_PICKLE_INT,
    IQ_PICKLE_STRING,
    IQ_PICKLE_LIST,       /* also tuples */
    IQ_PICKLE_DICT,       /* keys and values alternate in `items` */
    IQ_PICKLE_GLOBAL,     /* `text` is module.name */
    IQ_PICKLE_CALL,       /* of the global in `text`, with `items` as arguments */
    IQ_PICKLE_PERSISTENT, /* a reference to outside data, described by `items` */
} IqPickleKind;

typedef struct {
    IqPickleKind kind;
    gint64 number;
    char *text;
    GPtrArray *items; /* IqPickleValue */
} IqPickleValue;

typedef struct {
    const guint8 *data;
    size_t size, position;
    GPtrArray *values; /* owns all that was read */
} IqPickle;

IqPickle iq_pickle_open(GBytes *bytes);
void iq_pickle_clear(IqPickle *pickle);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IqPickle, iq_pickle_clear)

/* Reads the next whole pickle. */
const IqPickleValue *iq_pickle_read(IqPickle *pickle, GError **error);
/* Takes `size` raw bytes, or gives NULL if there are fewer. */
const guint8 *iq_pickle_take(IqPickle *pickle, size_t size);
/* An item if it exists and is of that kind, else NULL. `value` may be NULL. */
const IqPickleValue *iq_pickle_item(const IqPickleValue *value, int index, IqPickleKind kind);
