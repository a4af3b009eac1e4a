/* Streams documents through a model into a journal, and goes on where an earlier run stopped. */
#pragma once

#include "api/describer.h"
#include "api/journal.h"
#include "data/parse/pairing.h"
#include "data/reader.h"
#include "data/writer.h"
#include "infer/ranks.h"

typedef struct {
    const IqModel *model;
    AtGroup *group;
    IqPairing *pairing; /* with the describer, or neither */
    const IqDescriber *describer;
    const IqOutputFormat *format;
    IqJournal *journal; /* open on the first rank */
    /* A bad document is reported, and the others go on. */
    void (*report)(const char *message);
    void (*before_output)(void); /* optional */

    IqCounts counts; /* so far */
} IqArchive;

/* Bad documents make no failure, but show in the counts. */
bool iq_archive_predict(IqArchive *archive, IqReader *reader, GError **error);
