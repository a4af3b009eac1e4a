#include "data/census.h"

#include "base/escape.h"
#include "data/scheme.h"

static cJSON *entry_of(cJSON *table, const char *label)
{
    cJSON *entry = iq_json_get(table, label);
    if (!entry) {
        entry = cJSON_AddObjectToObject(table, label);
        cJSON_AddNumberToObject(entry, "count", 0);
        cJSON_AddNumberToObject(entry, "tokens", 0);
    }
    return entry;
}

static void add(cJSON *table, const char *label, int count, int tokens)
{
    cJSON *counter = entry_of(table, label)->child;
    cJSON_SetNumberHelper(counter, counter->valuedouble + count);
    cJSON_SetNumberHelper(counter->next, counter->next->valuedouble + tokens);
}

static void add_group(cJSON *census, const IqGroup *group)
{
    add(census, "quotes", 1, iq_ranges_size(iq_group_quote(group)));
    if (*group->type)
        add(iq_json_get(census, "types"), group->type, 1, iq_ranges_size(iq_group_quote(group)));
    for (int p = 1; p < iq_len(group->parts); p++) {
        const IqPart *role = iq_group_part(group, p);
        add(census, "all_roles", 1, iq_ranges_size(role->tokens));
        add(iq_json_get(census, "roles"), role->name, 1, iq_ranges_size(role->tokens));
    }
}

static void add_names(cJSON *census, const IqDocument *document)
{
    for (int e = 0; document->entities && e < iq_len(document->entities); e++) {
        const IqEntity *entity = document->entities->pdata[e];
        add(census, "entities", 1, 0);
        add(census, "mentions", iq_len(entity->mentions), iq_ranges_size(entity->mentions));
    }
    for (int g = 0; g < iq_len(document->groups); g++) {
        const IqGroup *group = document->groups->pdata[g];
        const char *name = group->details[IQ_SPEAKER_NAME];
        if (name)
            add(census, *name ? "named_quotes" : "nameless_quotes", 1,
                iq_ranges_size(iq_group_quote(group)));
    }
}

static void add_labels(cJSON *census, const char *key, const GPtrArray *labels)
{
    cJSON *table = cJSON_AddObjectToObject(census, key);
    for (int i = 0; i < iq_len(labels); i++)
        if (*(const char *)labels->pdata[i])
            entry_of(table, labels->pdata[i]);
}

cJSON *iq_census(const GPtrArray *corpus)
{
    cJSON *census = cJSON_CreateObject();
    g_autoptr(IqScheme) scheme = iq_scheme_derive(corpus);
    for (const char *const *key =
             (const char *[]){"documents", "sentences", "tokens", "quotes", "all_roles", NULL};
         *key; key++)
        entry_of(census, *key);
    add_labels(census, "types", scheme->types);
    add_labels(census, "roles", scheme->roles);
    for (int d = 0; d < iq_len(corpus); d++) {
        const IqDocument *document = corpus->pdata[d];
        int tokens = iq_len(document->tokens);
        add(census, "documents", 1, tokens);
        add(census, "sentences", iq_len(document->sentences), tokens);
        add(census, "tokens", tokens, tokens);
        for (int g = 0; g < iq_len(document->groups); g++)
            add_group(census, document->groups->pdata[g]);
        add_names(census, document);
    }
    return census;
}

static void append_row(GString *table, const char *name, const cJSON *entry, bool with_length)
{
    double count = iq_json_number(entry, "count", 0);
    g_autofree char *length =
        with_length && count > 0
            ? g_strdup_printf("%.1f", iq_json_number(entry, "tokens", 0) / count)
            : g_strdup("");
    int padding = MAX(24 - (int)g_utf8_strlen(name, -1), 0);
    g_string_append_printf(table, "| %s%*s | %8.0f | %9s |\n", name, padding, "", count, length);
}

static void append_labels(GString *table, const cJSON *entries)
{
    const cJSON *entry;
    cJSON_ArrayForEach (entry, entries) {
        g_autofree char *label = iq_markdown_escape(entry->string);
        g_autofree char *name = g_strconcat("– ", label, NULL);
        append_row(table, name, entry, true);
    }
}

/* A corpus without names has none of these rows. */
static void append_names(GString *table, const cJSON *census)
{
    static const char *const rows[][2] = {{"entities", "Named entities"},
                                          {"mentions", "Mentions of names"},
                                          {"named_quotes", "Quotes with a name"},
                                          {"nameless_quotes", "Quotes without a name"}};
    for (size_t r = 0; r < G_N_ELEMENTS(rows); r++)
        if (iq_json_get(census, rows[r][0]))
            append_row(table, rows[r][1], iq_json_get(census, rows[r][0]), r > 0);
}

char *iq_census_table(const cJSON *census)
{
    GString *table = g_string_new("|                          |    count | avg. len. |\n"
                                  "|:-------------------------|---------:|----------:|\n");
    append_row(table, "Documents", iq_json_get(census, "documents"), true);
    append_row(table, "Sentences", iq_json_get(census, "sentences"), true);
    append_row(table, "Tokens", iq_json_get(census, "tokens"), false);
    append_row(table, "Quote", iq_json_get(census, "quotes"), true);
    append_labels(table, iq_json_get(census, "types"));
    append_row(table, "Roles", iq_json_get(census, "all_roles"), false);
    append_labels(table, iq_json_get(census, "roles"));
    append_names(table, census);
    return g_string_free(table, FALSE);
}
