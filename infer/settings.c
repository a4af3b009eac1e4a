#include "infer/settings.h"

#include "linearize/window.h"

#define FIELD(name) offsetof(IqSettings, name)

enum {
    MAX_WINDOW = 16384
};

const IqKey iq_settings_keys[] = {
    {"softmax", IQ_KEY_CHOICE, FIELD(softmax), "\"window\"",
     "What `partial` normalises over: `window` is the control tokens and the window's own pieces; "
     "`full` is the vocabulary, as in the paper",
     .choices = (const char *const[]){"window", "full", NULL}},
    {"train.precision", IQ_KEY_CHOICE, FIELD(precision), "\"bf16\"",
     "`bf16` or `fp32`, for matrix products on CUDA. Weights, and everything on a CPU, are float32",
     .choices = (const char *const[]){"bf16", "fp32", NULL}},
    {"train.window", IQ_KEY_INT, FIELD(train_window), "2048",
     "Pieces in a training window of `partial` and `copy`", IQ_MIN_WINDOW, MAX_WINDOW},
    {"decode.beams", IQ_KEY_INT, FIELD(decode.beams), "4", "Hypotheses in the beam search", 1,
     IQ_MAX_BEAMS},
    {"decode.window", IQ_KEY_INT, FIELD(decode.window), "4096",
     "Pieces up to which a document is decoded whole", IQ_MIN_WINDOW, MAX_WINDOW},
    {"decode.length_penalty", IQ_KEY_NUMBER, FIELD(decode.length_penalty), "1",
     "A hypothesis scores its log-probability over its length to this power", 0, 10},
    {"decode.length_limit", IQ_KEY_NUMBER, FIELD(decode.length_limit), "3",
     "Output tokens for each input piece, after which open spans close and no more open", 0, 100},
    {"decode.batch_pieces", IQ_KEY_INT, FIELD(decode.batch_pieces), "16384",
     "Input pieces, with padding, that are predicted together", 1, G_MAXINT},
    {NULL},
};
