/* Streams documents through a model, in their order and in constant memory. */
#pragma once

#include "cli/journal.h"
#include "data/reader.h"
#include "data/writer.h"
#include "infer/ranks.h"

/* A bad document is reported and the others go on, but the result is then a failure. */
bool predict_archive(const IqModel *model, IqReader *reader, const IqOutputFormat *format,
                     Journal *journal, AtGroup *group, GError **error);
