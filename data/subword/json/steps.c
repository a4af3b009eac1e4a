#include "data/subword/json/steps.h"

#include "base/array.h"

const char *iq_step_type(const cJSON *step)
{
    return iq_json_string(step, "type", "");
}

static void append_steps(GPtrArray *steps, const cJSON *stage) // NOLINT(misc-no-recursion)
{
    const cJSON *list, *step;
    if (!g_str_equal(iq_step_type(stage), "Sequence")) {
        g_ptr_array_add(steps, (void *)stage);
        return;
    }
    cJSON_ArrayForEach (list, stage) /* each stage has another name for it */
        cJSON_ArrayForEach (step, list)
            append_steps(steps, step);
}

GPtrArray *iq_steps_list(const cJSON *stage)
{
    GPtrArray *steps = g_ptr_array_new();
    if (stage)
        append_steps(steps, stage);
    return steps;
}

bool iq_step_refuse(const char *stage, const cJSON *step, GError **error)
{
    return iq_fail_input(error, "inquit does not implement the %s \"%s\"", stage,
                         iq_step_type(step));
}

bool iq_step_require(const cJSON *step, const char *wanted, GError **error)
{
    g_autofree char *text = g_strdelimit(g_strdup(wanted), "'", '"');
    g_autoptr(cJSON) options = cJSON_Parse(text);
    const cJSON *option;
    g_assert(options);
    cJSON_ArrayForEach (option, options) {
        const cJSON *found = iq_json_get(step, option->string);
        if (found && !cJSON_Compare(found, option, true)) {
            g_autofree char *value = iq_json_line(found);
            return iq_fail_input(error, "inquit does not implement \"%s\": %s", option->string,
                                 value);
        }
    }
    return true;
}

bool iq_pre_tokenizer_require(const GPtrArray *steps, const char *const *types, GError **error)
{
    for (int i = 0; i < iq_len(steps); i++, types++)
        if (!*types || !g_str_equal(iq_step_type(steps->pdata[i]), *types))
            return iq_step_refuse("pre-tokenizer", steps->pdata[i], error);
    return !*types ||
           iq_fail_input(error, "inquit implements it only with the pre-tokenizer \"%s\"", *types);
}
