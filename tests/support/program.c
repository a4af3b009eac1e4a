#include "tests/support/program.h"

#include <math.h>
#include <sys/wait.h>

Outcome test_shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *folder = g_path_get_dirname(TEST_PROGRAM);
    g_autofree char *script = g_strconcat("PATH=$0:$PATH; ", line, NULL);
    char *out = NULL, *err = NULL;
    int status = 0;
    OK(g_spawn_sync(NULL, (char *[]){"sh", "-c", script, folder, NULL}, NULL, G_SPAWN_SEARCH_PATH,
                    NULL, NULL, &out, &err, &status, ERROR));
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : -1, test_keep(out), test_keep(err)};
}

const char *test_expect(Outcome outcome, int status, const char *cause, const char *file, int line)
{
    if (!cause && outcome.status != status)
        test_abandon(outcome.err, file, line);
    test_check_range(outcome.status, status, status, file, line);
    if (cause) {
        test_check_text(outcome.err, cause, false, file, line);
        test_check_range(test_count(outcome.err, "error: "), 1, 1, file, line);
    }
    return outcome.out;
}

double test_number(const char *json, const char *path)
{
    g_autoptr(cJSON) root = cJSON_Parse(json);
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    const cJSON *item = root;
    for (char **key = keys; *key; key++)
        item = iq_json_get(item, *key);
    return cJSON_IsNumber(item) ? item->valuedouble : NAN;
}

int test_count(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

double test_joint_f1(const char *model)
{
    return test_number(
        RUN("inquit predict -m %s " EXAMPLES("train") " | inquit eval --json --gold " EXAMPLES(
                "train") " --pred -",
            model),
        "joint.f1");
}

double test_model_size(const char *model)
{
    return g_ascii_strtod(RUN("wc -c < %s/model.safetensors", model), NULL);
}
