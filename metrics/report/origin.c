#include "metrics/report/origin.h"

/* Gives an interned string, or NULL if it does not apply to the run. */
typedef const char *Fact(const IqRunRecord *run, const char *key);

static const char *version_of(const IqRunRecord *run, const char *key)
{
    return g_intern_string(iq_json_string(run->scores, key, NULL));
}

static const char *checksum_of(const IqRunRecord *run, const char *split)
{
    const char *whole = iq_json_string(iq_json_get(run->scores, split), "checksum", NULL);
    g_autofree char *start = g_strndup(whole, 12);
    return g_intern_string(start);
}

static bool generates(const IqRunRecord *run)
{
    return g_strv_contains((const char *[]){"partial", "copy", NULL},
                           iq_run_setting(run, "method"));
}

/* The rules' run has none. */
static const char *any_setting(const IqRunRecord *run, const char *key)
{
    return cJSON_HasObjectItem(run->settings, key) ? iq_run_setting(run, key) : NULL;
}

static const char *t5_setting(const IqRunRecord *run, const char *key)
{
    return generates(run) ? any_setting(run, key) : NULL;
}

static const char *encoder_setting(const IqRunRecord *run, const char *key)
{
    return generates(run) ? NULL : any_setting(run, key);
}

/* Each distinct value among the runs. */
static void append_fact(GString *note, const GPtrArray *systems, const char *label, Fact *fact,
                        const char *key)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < iq_len(systems); i++) {
        const GPtrArray *runs = ((const IqSystem *)systems->pdata[i])->runs;
        for (int r = 0; r < iq_len(runs); r++) {
            const char *value = fact(runs->pdata[r], key);
            if (!value || !g_hash_table_add(seen, (void *)value))
                continue;
            if (g_hash_table_size(seen) == 1)
                g_string_append_printf(note, " %s %s;", label ? label : key, value);
            else
                g_string_append_printf(g_string_truncate(note, note->len - 1), ", %s;", value);
        }
    }
}

void iq_append_origin(GString *note, const GPtrArray *systems)
{
    static const struct {
        const char *label;
        Fact *fact;
        const char *key;
    } facts[] = {
        {"inquit", version_of, "version"},          {"dev checksum", checksum_of, "dev"},
        {"test checksum", checksum_of, "test"},     {NULL, any_setting, "train.seed"},
        {NULL, any_setting, "train.epochs"},        {NULL, any_setting, "train.batch_size"},
        {NULL, any_setting, "train.learning_rate"}, {NULL, t5_setting, "softmax"},
        {NULL, t5_setting, "decode.beams"},         {NULL, encoder_setting, "encoder.layers"},
        {NULL, encoder_setting, "decode.threshold"}};
    if (iq_is_published(systems->pdata[0]))
        g_string_append(
            note, " † Published by Petersen-Frey and Biemann (2024) for the German news corpus.");
    g_string_append(note, " Made with");
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        append_fact(note, systems, facts[i].label, facts[i].fact, facts[i].key);
    note->str[note->len - 1] = '.';
}
