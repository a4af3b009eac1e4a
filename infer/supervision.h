/* What the documents of one corpus can teach a model that may learn from others too. */
#pragma once

#include "infer/manifest.h"

struct IqSupervision {
    int outputs; /* which of the model's it trains */
    /* The model's roles and types that the corpus does not annotate: their absence means nothing.
     * The empty type or medium is listed if the corpus gives none, where others do. */
    IqScheme *unknown;
    const IqManifest *teacher; /* whose labels the lessons have; NULL for gold groups */
    bool has_only_names;       /* its groups only show where speakers are to be named */
};

/* `supervision` may be NULL. */
static inline bool iq_is_unknown(const IqSupervision *supervision, IqLabelKind kind,
                                 const char *label)
{
    return supervision && iq_label_index(iq_scheme_labels(supervision->unknown, kind), label) >= 0;
}

/* Whether the corpus leaves out the quotes of a type. */
static inline bool iq_omits_type(const IqSupervision *supervision, const char *type)
{
    return *type && iq_is_unknown(supervision, IQ_TYPES, type);
}
