/* The few calls we need from SentencePiece's C++ library. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct IqSentencePiece IqSentencePiece;

/* NULL if the bytes are no SentencePiece model. */
IqSentencePiece *iq_sentencepiece_new(const void *data, size_t size);
void iq_sentencepiece_free(IqSentencePiece *processor);

int iq_sentencepiece_size(const IqSentencePiece *processor);
const char *iq_sentencepiece_piece(const IqSentencePiece *processor, int id);
/* Appends to an array of int. */
void iq_sentencepiece_encode(const IqSentencePiece *processor, const char *text, GArray *ids);

G_END_DECLS
