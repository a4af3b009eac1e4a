#include "data/subword/sentencepiece.h"

#include <memory>
#include <sentencepiece_processor.h>

struct IqSentencePiece : sentencepiece::SentencePieceProcessor {
};

IqSentencePiece *iq_sentencepiece_new(const void *data, size_t size)
{
    auto processor = std::make_unique<IqSentencePiece>();
    bool ok = processor->LoadFromSerializedProto({static_cast<const char *>(data), size}).ok();
    return ok ? processor.release() : nullptr;
}

void iq_sentencepiece_free(IqSentencePiece *processor)
{
    delete processor;
}

int iq_sentencepiece_size(const IqSentencePiece *processor)
{
    return processor->GetPieceSize();
}

const char *iq_sentencepiece_piece(const IqSentencePiece *processor, int id)
{
    return processor->IdToPiece(id).data();
}

void iq_sentencepiece_encode(const IqSentencePiece *processor, const char *text, GArray *ids)
{
    std::vector<int> found = processor->EncodeAsIds(text);
    g_array_append_vals(ids, found.data(), found.size());
}
