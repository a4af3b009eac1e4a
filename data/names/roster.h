/* The speakers of a corpus. It collects the voices of the documents in any order, and needs memory
 * only for their distinct spellings. */
#pragma once

#include "data/names/corrections.h"

typedef struct {
    const char *name;
    IqKind kind;
    IqGender gender;
    /* The name, then its other spellings from the most used on. No spelling is that of two
     * speakers, and the name of each voice is among those of one. */
    GPtrArray *variants;
} IqSpeaker;

typedef struct IqRoster IqRoster;

IqRoster *iq_roster_new(void);
void iq_roster_free(IqRoster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqRoster, iq_roster_free)

/* Once for each document in which it speaks. Returns a number for its name. */
int iq_roster_add(IqRoster *roster, const IqVoice *voice);
/* After the last voice. `people` may be NULL; else it must outlive the speakers. */
void iq_roster_close(IqRoster *roster, const IqCorrections *people);

/* Of a closed roster: its IqSpeaker, by name. */
const GPtrArray *iq_roster_speakers(const IqRoster *roster);
/* Likewise: the speaker of the name with this number. */
const IqSpeaker *iq_roster_speaker(const IqRoster *roster, int number);
/* Whether any document has this spelling, for a speaker. */
bool iq_roster_has_seen(const IqRoster *roster, const char *spelling);
