#include "data/formats/document_json.h"

#include <math.h>

static cJSON *append_object(cJSON *list)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(list, object);
    return object;
}

/* cJSON prints a number as a double and parses it back, which would dominate the writing time. */
static cJSON *integer(int value)
{
    char digits[sizeof "-2147483648"];
    g_snprintf(digits, sizeof digits, "%d", value);
    return cJSON_CreateRaw(digits);
}

static void add_integer(cJSON *object, const char *key, int value)
{
    cJSON_AddItemToObjectCS(object, key, integer(value));
}

static void add_offsets(cJSON *object, const IqDocument *document, IqRange tokens)
{
    IqRange characters = iq_document_characters(document, tokens);
    add_integer(object, "charBegin", characters.begin);
    add_integer(object, "charEnd", characters.end);
}

static void add_span(cJSON *object, cJSON *ids, const IqDocument *document, IqRange tokens)
{
    add_integer(object, "begin", tokens.begin);
    add_integer(object, "end", tokens.end);
    add_offsets(object, document, tokens);
    for (int t = tokens.begin; t < tokens.end; t++)
        cJSON_AddItemToArray(ids, integer(t));
}

static void add_sentence(cJSON *json, const IqDocument *document, int index)
{
    IqRange range = iq_range_at(document->sentences, index);
    cJSON *sentence = append_object(iq_json_get(json, "sentences"));
    cJSON *tokens = iq_json_get(json, "tokens");
    g_autofree char *text = iq_document_substring(document, range);
    add_integer(sentence, "id", index);
    cJSON_AddStringToObject(sentence, "text", text);
    add_span(sentence, cJSON_AddArrayToObject(sentence, "tokenIds"), document, range);
    cJSON *words = cJSON_AddArrayToObject(sentence, "tokens");
    for (int t = range.begin; t < range.end; t++) {
        const char *word = iq_document_token(document, t)->text;
        cJSON_AddItemToArray(words, cJSON_CreateString(word));
        cJSON *token = append_object(tokens);
        add_integer(token, "id", t);
        cJSON_AddStringToObject(token, "text", word);
        add_offsets(token, document, (IqRange){t, t + 1});
        /* The corpus counts these two from 1, and everything else from 0. */
        add_integer(token, "sentence", index + 1);
        add_integer(token, "word", t - range.begin + 1);
    }
}

static void add_part(cJSON *group, const IqDocument *document, const char *name,
                     const GArray *tokens)
{
    cJSON *part = cJSON_AddObjectToObject(group, name);
    cJSON *spans = cJSON_AddArrayToObject(part, "spans");
    cJSON *ids = cJSON_AddArrayToObject(part, "tokenIds");
    g_autofree char *text = iq_part_text(document, tokens);
    for (int i = 0; tokens && i < iq_len(tokens); i++)
        add_span(append_object(spans), ids, document, iq_range_at(tokens, i));
    cJSON_AddStringToObject(part, "text", text);
}

static void add_group(cJSON *list, const IqDocument *document, int index, const IqScheme *scheme)
{
    const IqGroup *group = document->groups->pdata[index];
    cJSON *json = append_object(list);
    add_integer(json, "id", index);
    if (*group->type)
        cJSON_AddStringToObject(json, "type", group->type);
    if (*group->medium)
        cJSON_AddStringToObject(json, "medium", group->medium);
    if (group->confidence >= 0)
        cJSON_AddNumberToObject(json, "confidence", round(group->confidence * 1e4) / 1e4);
    for (IqDetail detail = 0; detail < IQ_DETAILS; detail++)
        if (group->details[detail] && !iq_group_find(group, iq_detail_names[detail]))
            cJSON_AddStringToObject(json, iq_detail_names[detail], group->details[detail]);
    for (int p = 0; p < iq_len(group->parts); p++)
        add_part(json, document, iq_group_part(group, p)->name, iq_group_part(group, p)->tokens);
    for (int r = 0; scheme && r < iq_len(scheme->roles); r++)
        if (!iq_json_get(json, scheme->roles->pdata[r]))
            add_part(json, document, scheme->roles->pdata[r], NULL);
}

/* Nine digits give the same float back, and with it the same ranking. */
static void add_scores(cJSON *json, const GArray *scores)
{
    cJSON *list = cJSON_AddArrayToObject(json, "tokenScores");
    for (int t = 0; t < iq_len(scores); t++) {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(digits, sizeof digits, "%.9g", iq_floats(scores)[t]);
        cJSON_AddItemToArray(list, isfinite(iq_floats(scores)[t]) ? cJSON_CreateRaw(digits)
                                                                  : cJSON_CreateNull());
    }
}

cJSON *iq_document_to_json(const IqDocument *document, const IqScheme *scheme)
{
    g_assert(document->text);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "documentName", document->name);
    const cJSON *member;
    cJSON_ArrayForEach (member, document->extra)
        cJSON_AddItemToObject(json, member->string, cJSON_Duplicate(member, true));
    cJSON_AddStringToObject(json, "originalText", document->text);
    cJSON *groups = document->annotated ? cJSON_AddArrayToObject(json, "annotations") : NULL;
    for (int g = 0; g < iq_len(document->groups); g++)
        add_group(groups, document, g, scheme);
    if (document->token_scores)
        add_scores(json, document->token_scores);
    cJSON_AddArrayToObject(json, "sentences");
    cJSON_AddArrayToObject(json, "tokens");
    for (int s = 0; s < iq_len(document->sentences); s++)
        add_sentence(json, document, s);
    return json;
}

void iq_document_write_line(const IqDocument *document, const IqScheme *scheme, FILE *stream)
{
    g_autoptr(cJSON) json = iq_document_to_json(document, scheme);
    g_autofree char *line = iq_json_line(json);
    fputs(line, stream);
    fputc('\n', stream);
}
