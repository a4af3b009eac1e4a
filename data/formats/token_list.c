#include "data/formats/token_list.h"

bool iq_is_token_list(const cJSON *json)
{
    return !iq_json_get(json, "originalText") &&
           cJSON_IsString(cJSON_GetArrayItem(iq_json_get(json, "tokens"), 0));
}

static bool read_tokens(IqDocument *document, const cJSON *tokens, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const cJSON *token;
    cJSON_ArrayForEach (token, tokens) {
        if (!cJSON_IsArray(tokens) || !cJSON_IsString(token))
            return iq_fail_input(error, "\"tokens\" must be a list of strings");
        g_string_append_printf(text, "%s%s", token == tokens->child ? "" : " ", token->valuestring);
    }
    if (!iq_document_set_text(document, text->str, error))
        return false;
    IqRange characters = {0, -1};
    cJSON_ArrayForEach (token, tokens) {
        characters.begin = characters.end + 1;
        characters.end = characters.begin + (int)g_utf8_strlen(token->valuestring, -1);
        if (!iq_document_add_token(document, characters, error))
            return false;
    }
    iq_ranges_add(document->sentences, (IqRange){0, iq_len(document->tokens)});
    return true;
}

static bool read_labels(IqDocument *document, const cJSON *labels, GError **error)
{
    if (!cJSON_IsArray(labels) || cJSON_GetArraySize(labels) != iq_len(document->tokens))
        return iq_fail_input(error, "\"labels\" must list a 0 or 1 for each of the %u tokens",
                             document->tokens->len);
    int t = 0, label = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, labels) {
        int previous = label;
        if (!iq_json_to_index(item, &label) || label > 1)
            return iq_fail_input(error, "labels[%d] must be 0 or 1", t);
        if (label && !previous)
            g_ptr_array_add(document->groups, iq_group_new(NULL, NULL));
        if (label)
            iq_group_add(document->groups->pdata[document->groups->len - 1], IQ_QUOTE,
                         (IqRange){t, t + 1});
        t++;
    }
    document->annotated = true;
    return true;
}

static char *choose_name(const cJSON *json, const char *origin)
{
    const char *name = iq_json_string(json, "documentName", NULL);
    int section = iq_json_index(json, "microsection", -1);
    return name           ? g_strdup(name)
           : section >= 0 ? g_strdup_printf("section %d", section)
                          : g_filename_display_basename(origin);
}

IqDocument *iq_document_from_token_list(const cJSON *json, const char *origin, GError **error)
{
    static const char *const replaced[] = {"documentName", "tokens",      "labels", "sentences",
                                           "annotations",  "tokenScores", NULL};
    g_autofree char *name = choose_name(json, origin);
    g_autoptr(IqDocument) document = iq_document_new(name, origin);
    const cJSON *labels = iq_json_get(json, "labels"), *member;
    if (!read_tokens(document, iq_json_get(json, "tokens"), error) ||
        (labels && !read_labels(document, labels, error))) {
        g_prefix_error(error, "%s: ", origin);
        return NULL;
    }
    cJSON_ArrayForEach (member, json)
        if (!g_strv_contains(replaced, member->string))
            cJSON_AddItemToObject(document->extra, member->string, cJSON_Duplicate(member, true));
    return g_steal_pointer(&document);
}
