#pragma once

#include "infer/model.h"
#include "tests/support/documents.h"
#include "tests/support/models.h"

/* A tiny model with random weights. `settings` is JSON with single quotation marks. */
IqModel *random_model_on(const char *method, const char *settings, int device);
IqModel *random_model(const char *method, const char *settings);
/* Documents from no tokens to `longest`. */
GPtrArray *random_corpus(int documents, int longest);
/* A line of groups for each document. Also checks that each group lies in its document. */
const char *predict(const IqModel *model, const GPtrArray *corpus);
