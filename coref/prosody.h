/* The prosodic features of Rösiger and Riester (2015), section 2. */
#pragma once

#include "data/parse/parse.h"

enum {
    IQ_SHORT_PHRASE_WORDS = 4
};

/* In the order of the paper's Table 3. */
typedef enum {
    IQ_PITCH_ACCENT_TYPE,
    IQ_PITCH_ACCENT_PRESENCE,
    IQ_NUCLEAR_TYPE,
    IQ_NUCLEAR_TYPE_MERGED,
    IQ_NUCLEAR_PRESENCE_N2,
    IQ_NUCLEAR_PRESENCE,
    IQ_NUCLEAR_BAG,
    IQ_NUCLEAR_FIRST_LAST,
    IQ_PROSODIC_FEATURES
} IqProsodicFeature;

/* For options and model files, and as the paper prints them. */
extern const char *const iq_prosody_names[IQ_PROSODIC_FEATURES][2];

/* Bits of IqProsodicFeature: those for short noun phrases only, and those for all. */
typedef struct {
    unsigned short_phrases, all_phrases;
} IqProsodyChoice;

/* Adds "NAME", "NAME:all" or "NAME:short". */
bool iq_prosody_choose(IqProsodyChoice *choice, const char *name, GError **error);

typedef enum {
    IQ_UNACCENTED,
    IQ_PRENUCLEAR,
    IQ_NUCLEAR_1, /* the last accent of an intermediate phrase */
    IQ_NUCLEAR_2, /* the last of an intonation phrase */
} IqProminence;

/* For each word. */
IqProminence *iq_prominences(const IqParse *parse);
/* The feature's value for a phrase, such as "L*H", "true" or "pn+n1". */
char *iq_prosody_value(IqProsodicFeature feature, const IqParse *parse,
                       const IqProminence *prominences, IqRange phrase);
