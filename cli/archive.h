/* Streams documents through a model, in their order and in constant memory. */
#pragma once

#include "cli/describer.h"
#include "cli/journal.h"
#include "data/parse/pairing.h"
#include "data/reader.h"
#include "data/writer.h"
#include "infer/ranks.h"

/* Where the documents come from. Without parses, the last two are NULL. */
typedef struct {
    IqReader *reader;
    IqPairing *pairing;
    const Describer *describer;
} Archive;

/* A bad document is reported and the others go on, but the result is then a failure. */
bool predict_archive(const IqModel *model, Archive archive, const IqOutputFormat *format,
                     Journal *journal, AtGroup *group, GError **error);
