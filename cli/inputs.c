#include "cli/inputs.h"

#include "cli/command.h"

IqReader *inputs_open(const InputOptions *options, char *const *inputs, GError **error)
{
    static const char *const names[] = {[IQ_INPUT_AUTO] = "auto",
                                        [IQ_INPUT_TEXT] = "text",
                                        [IQ_INPUT_JSON] = "json",
                                        [IQ_INPUT_JSONL] = "jsonl",
                                        [IQ_INPUT_CSV] = "csv"};
    for (IqInputFormat format = IQ_INPUT_AUTO; format < G_N_ELEMENTS(names); format++)
        if (!options->format || g_ascii_strcasecmp(options->format, names[format]) == 0)
            return iq_reader_new((const char *const *)inputs,
                                 (IqReadOptions){format, false, options->encoding,
                                                 options->text_field, options->abbreviations},
                                 error);
    fail_usage(error, "--input-format is text, json, jsonl or csv, not \"%s\"", options->format);
    return NULL;
}

void input_options_clear(InputOptions *options)
{
    g_free(options->format);
    g_free(options->encoding);
    g_free(options->text_field);
    g_free(options->abbreviations);
}
