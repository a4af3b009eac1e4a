#include "infer/method.h"

#include "infer/encoder/encoder.h"
#include "infer/seq2seq/seq2seq.h"

const IqMethod *const iq_methods[] = {&iq_method_partial, &iq_method_copy, &iq_method_spans,
                                      &iq_method_tagger, NULL};
const char *const iq_method_names[] = {"partial", "copy", "spans", "tagger", NULL};

const IqMethod *iq_method_find(const char *name)
{
    for (const IqMethod *const *method = iq_methods; *method; method++)
        if (g_ascii_strcasecmp((*method)->name, name) == 0)
            return *method;
    return NULL;
}
