#include "infer/shrink.h"
#include "cli/command.h"
#include "model/device.h"

static bool parse_type(const char *name, AtType *type, GError **error)
{
    static const struct {
        const char *name;
        AtType type;
    } types[] = {{"int8", AT_INT8},
                 {"bf16", AT_BFLOAT16},
                 {"bfloat16", AT_BFLOAT16},
                 {"fp32", AT_FLOAT32},
                 {"float32", AT_FLOAT32}};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (g_ascii_strcasecmp(name, types[i].name) == 0) {
            *type = types[i].type;
            return true;
        }
    return fail_usage(error, "--weights is int8, bf16 or fp32, not \"%s\"", name);
}

bool command_shrink(char ***arguments, GError **error)
{
    g_autofree char *name = NULL, *output = NULL, *type = NULL;
    const GOptionEntry entries[] = {
        {"model", 'm', 0, G_OPTION_ARG_FILENAME, &name, "A trained or pretrained model", "M"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The new folder", "OUT"},
        {"weights", 0, 0, G_OPTION_ARG_STRING, &type, "int8 (default), bf16 or fp32", "TYPE"},
        {NULL},
    };
    if (!parse_options(arguments, "--model M -o OUT [TEXT…]",
                       "Writes a smaller copy of a model. Given documents or .txt files, trims the "
                       "vocabulary to\nwhat they need; other text then splits into smaller pieces.",
                       entries, NULL, error))
        return false;
    if (!name || !output)
        return fail_usage(error, "name a model with --model, and a new folder with -o");
    IqShrinkOptions options = {(const char *const *)*arguments + 1};
    return parse_type(type ? type : "int8", &options.type, error) &&
           iq_need_libtorch("shrinking", error) && iq_shrink(name, output, options, error);
}
