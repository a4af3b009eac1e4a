/* A label scheme: the roles, quotation types and media that a model knows. */
#pragma once

#include "data/document.h"

typedef struct {
    /* Interned names. The empty name stands for groups without a type or medium. The first medium
     * is what a method that predicts none gives every group. */
    GPtrArray *roles, *types, *media;
    /* Label to the name of its tag in linearized text, where that is not the label in lower case.
     */
    GHashTable *tags;
} IqScheme;

/* The labels in a corpus of IqDocument, the commonest first. */
IqScheme *iq_scheme_derive(const GPtrArray *corpus);
/* {"roles": […], "types": […], "media": […], "tags": {label: tag}}; only "types" is required. */
IqScheme *iq_scheme_from_json(const cJSON *json, GError **error);
cJSON *iq_scheme_to_json(const IqScheme *scheme);
void iq_scheme_free(IqScheme *scheme);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqScheme, iq_scheme_free)

/* The index of an interned name in one of a scheme's lists, or -1. */
int iq_label_index(const GPtrArray *labels, const char *name);

/* Takes over the tags of `other`, except where `scheme` has its own. */
void iq_scheme_inherit_tags(IqScheme *scheme, const IqScheme *other);
/* Fails if the document uses a role or type that the scheme lacks. */
bool iq_scheme_check(const IqScheme *scheme, const IqDocument *document, GError **error);
