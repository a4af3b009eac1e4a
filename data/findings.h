/* What a model has found in a document, as a GVariant that can go to another process. */
#pragma once

#include "data/document.h"

/* A group's labels, its two confidences, its details and its ranges. */
#define IQ_PACKED_GROUP "(ssddamsa(sii))"
/* An entity's name, kind, gender and mentions. */
#define IQ_PACKED_ENTITY "(siia(ii))"
/* A document's groups, any entities, and any scores of its tokens. */
#define IQ_FINDINGS "(a" IQ_PACKED_GROUP "ma" IQ_PACKED_ENTITY "may)"

/* Floating. */
GVariant *iq_findings_pack(const IqDocument *document);
/* Into a document that has only its text. */
void iq_findings_unpack(GVariant *result, IqDocument *document);
