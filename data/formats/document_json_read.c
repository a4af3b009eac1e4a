#include "data/formats/document_json.h"

#include <math.h>

static bool read_range(const cJSON *object, const char *begin, const char *end, IqRange *range,
                       GError **error)
{
    if (!iq_json_to_index(iq_json_get(object, begin), &range->begin) ||
        !iq_json_to_index(iq_json_get(object, end), &range->end))
        return iq_fail_input(error, "\"%s\" and \"%s\" must be whole numbers from 0", begin, end);
    return true;
}

bool iq_document_read_token(IqDocument *document, const cJSON *json, const char *begin,
                            const char *end, GError **error)
{
    IqRange characters;
    if (!read_range(json, begin, end, &characters, error) ||
        !iq_document_add_token(document, characters, error))
        return false;
    const char *found = iq_document_token(document, iq_len(document->tokens) - 1)->text;
    const char *stated = iq_json_string(json, "text", found);
    if (!g_str_equal(stated, found))
        return iq_fail_input(error,
                             "offsets %d-%d point at \"%s\", not at \"%s\"; they must count code "
                             "points of the text",
                             characters.begin, characters.end, found, stated);
    return true;
}

static bool read_token(IqDocument *document, const cJSON *json, GError **error)
{
    return iq_document_read_token(document, json, "charBegin", "charEnd", error);
}

static int tokens_in_sentences(const IqDocument *document)
{
    return document->sentences->len > 0 ? iq_ranges_extent(document->sentences).end : 0;
}

static bool read_sentence(IqDocument *document, const cJSON *json, GError **error)
{
    IqRange tokens;
    if (!read_range(json, "begin", "end", &tokens, error))
        return false;
    int expected = tokens_in_sentences(document);
    if (tokens.begin != expected || tokens.end < tokens.begin ||
        tokens.end > iq_len(document->tokens))
        return iq_fail_input(error, "it holds tokens %d-%d, but must begin at %d and end by %d",
                             tokens.begin, tokens.end, expected, iq_len(document->tokens));
    if (tokens.end > tokens.begin)
        g_array_append_val(document->sentences, tokens);
    return true;
}

static bool check_tokens(const IqDocument *document, IqRange tokens, GError **error)
{
    if (tokens.end < tokens.begin)
        return iq_fail_input(error, "tokens %d-%d run backwards", tokens.begin, tokens.end);
    if (document->text && tokens.end > iq_len(document->tokens))
        return iq_fail_input(error, "tokens %d-%d lie outside the text of %d tokens", tokens.begin,
                             tokens.end, iq_len(document->tokens));
    return true;
}

/* A span's character offsets repeat what its tokens say, so they only need to agree. */
static bool check_characters(IqDocument *document, const cJSON *span, IqRange tokens,
                             GError **error)
{
    if (!document->text || iq_range_size(tokens) == 0 || !iq_json_get(span, "charBegin"))
        return true;
    IqRange stated, found = iq_document_characters(document, tokens);
    if (!read_range(span, "charBegin", "charEnd", &stated, error))
        return false;
    document->misaligned += (stated.begin != found.begin) + (stated.end != found.end);
    if (stated.begin >= found.begin && stated.end <= found.end)
        return true;
    return iq_fail_input(error, "offsets %d-%d lie outside the text of tokens %d-%d, at %d-%d",
                         stated.begin, stated.end, tokens.begin, tokens.end, found.begin,
                         found.end);
}

/* Adds ranges in order of their start, so that any order in the file costs n log n. */
static GArray *to_set(GArray *ranges)
{
    G_STATIC_ASSERT(offsetof(IqRange, begin) == 0);
    g_array_sort(ranges, iq_compare_ints);
    GArray *set = iq_ranges_new();
    iq_ranges_add_within(set, ranges, (IqRange){0, G_MAXINT});
    return set;
}

static bool append_spans(GArray *ranges, IqDocument *document, const cJSON *list, GError **error)
{
    const cJSON *span;
    cJSON_ArrayForEach (span, list) {
        IqRange tokens;
        if (!read_range(span, "begin", "end", &tokens, error) ||
            !check_tokens(document, tokens, error) ||
            !check_characters(document, span, tokens, error))
            return false;
        if (iq_range_size(tokens) > 0)
            g_array_append_val(ranges, tokens);
    }
    return true;
}

static GArray *read_spans(IqDocument *document, const cJSON *list, GError **error)
{
    g_autoptr(GArray) ranges = iq_ranges_new();
    return append_spans(ranges, document, list, error) ? to_set(ranges) : NULL;
}

static GArray *read_token_ids(const IqDocument *document, const cJSON *list, GError **error)
{
    g_autoptr(GArray) ranges = iq_ranges_new();
    const cJSON *id;
    cJSON_ArrayForEach (id, list) {
        IqRange token;
        if (!iq_json_to_index(id, &token.begin)) {
            iq_fail_input(error, "\"tokenIds\" must be whole numbers from 0");
            return NULL;
        }
        token.end = token.begin + 1;
        if (!check_tokens(document, token, error))
            return NULL;
        g_array_append_val(ranges, token);
    }
    return to_set(ranges);
}

static bool is_part(const cJSON *member)
{
    return iq_json_get(member, "spans") || iq_json_get(member, "tokenIds");
}

static bool read_part(IqDocument *document, const cJSON *json, IqGroup *group, GError **error)
{
    const cJSON *spans = iq_json_get(json, "spans"), *ids = iq_json_get(json, "tokenIds");
    if ((spans && !cJSON_IsArray(spans)) || (ids && !cJSON_IsArray(ids)))
        return iq_fail_input(error, "\"spans\" and \"tokenIds\" must be lists");
    g_autoptr(GArray) from_spans = read_spans(document, spans, error);
    g_autoptr(GArray) from_ids = from_spans ? read_token_ids(document, ids, error) : NULL;
    if (!from_ids)
        return false;
    if (spans && ids && !iq_ranges_equal(from_spans, from_ids))
        return iq_fail_input(error, "\"spans\" and \"tokenIds\" name different tokens");
    const GArray *tokens = spans ? from_spans : from_ids;
    for (int i = 0; i < iq_len(tokens); i++)
        iq_group_add(group, json->string, iq_range_at(tokens, i));
    return true;
}

static void respell(IqGroup *group, IqDetail detail, const char *spelling)
{
    if (group->details[detail])
        iq_group_take_detail(group, detail, g_strdup(spelling));
}

static bool read_details(IqGroup *group, const cJSON *json, GError **error)
{
    for (IqDetail detail = 0; detail < IQ_DETAILS; detail++)
        group->details[detail] = g_strdup(iq_json_string(json, iq_detail_names[detail], NULL));
    group->name_confidence = iq_json_number(json, IQ_NAME_CONFIDENCE_KEY, -1);
    IqKind kind;
    IqGender gender;
    if (!iq_kind_parse(group->details[IQ_SPEAKER_KIND], &kind, error) ||
        !iq_gender_parse(group->details[IQ_SPEAKER_GENDER], &gender, error))
        return false;
    respell(group, IQ_SPEAKER_KIND, iq_kind_names[kind]);
    respell(group, IQ_SPEAKER_GENDER, iq_gender_names[gender]);
    return true;
}

static bool read_group(IqDocument *document, const cJSON *json, GError **error)
{
    const cJSON *type = iq_json_get(json, "type"), *medium = iq_json_get(json, "medium");
    if ((type && !cJSON_IsString(type)) || (medium && !cJSON_IsString(medium)))
        return iq_fail_input(error, "\"type\" and \"medium\" must be strings");
    g_autoptr(IqGroup) group =
        iq_group_new(cJSON_GetStringValue(type), cJSON_GetStringValue(medium));
    group->confidence = iq_json_number(json, "confidence", -1);
    if (!read_details(group, json, error))
        return false;
    const cJSON *member;
    cJSON_ArrayForEach (member, json)
        if (member->string && is_part(member) && !read_part(document, member, group, error))
            return iq_fail_at(error, "%s: ", member->string);
    if (iq_group_quote(group)->len == 0)
        return iq_fail_input(error, "\"quote\" is missing or has no tokens");
    g_ptr_array_add(document->groups, g_steal_pointer(&group));
    return true;
}

static bool read_entity(IqDocument *document, const cJSON *json, GError **error)
{
    const char *name = iq_json_string(json, "name", "");
    const cJSON *spans = iq_json_get(json, "spans");
    if (!*name || !cJSON_IsArray(spans))
        return iq_fail_input(error, "expected a \"name\" and a list of \"spans\"");
    const cJSON *kind = iq_json_get(json, "kind"), *gender = iq_json_get(json, "gender");
    if ((kind && !cJSON_IsString(kind)) || (gender && !cJSON_IsString(gender)))
        return iq_fail_input(error, "\"kind\" and \"gender\" must be strings");
    IqEntity *entity = iq_entities_add(document->entities, name, IQ_NO_KIND, IQ_NO_GENDER);
    bool ok = iq_kind_parse(cJSON_GetStringValue(kind), &entity->kind, error) &&
              iq_gender_parse(cJSON_GetStringValue(gender), &entity->gender, error) &&
              append_spans(entity->mentions, document, spans, error);
    g_array_sort(entity->mentions, iq_compare_ints);
    return ok;
}

static bool read_score(IqDocument *document, const cJSON *json, GError **error)
{
    float score = cJSON_IsNumber(json) ? (float)json->valuedouble : NAN;
    g_array_append_val(document->token_scores, score);
    return cJSON_IsNumber(json) || cJSON_IsNull(json) ||
           iq_fail_input(error, "expected a number or null");
}

typedef bool ItemReader(IqDocument *document, const cJSON *item, GError **error);

static bool read_list(IqDocument *document, const cJSON *json, const char *key, ItemReader *read,
                      GError **error)
{
    const cJSON *list = iq_json_get(json, key), *item;
    if (!cJSON_IsArray(list))
        return iq_fail_input(error, "\"%s\" %s", key, list ? "must be a list" : "is missing");
    int index = 0;
    cJSON_ArrayForEach (item, list) {
        if (!read(document, item, error))
            return iq_fail_at(error, "%s[%d]: ", key, index);
        index++;
    }
    return true;
}

static bool read_scores(IqDocument *document, const cJSON *json, GError **error)
{
    document->token_scores = iq_floats_new(0);
    return read_list(document, json, "tokenScores", read_score, error) &&
           (document->token_scores->len == document->tokens->len ||
            iq_fail_input(error, "\"tokenScores\" must have one entry for each token"));
}

bool iq_document_read_tokens(IqDocument *document, const cJSON *json, GError **error)
{
    if (!iq_json_get(json, "tokens"))
        return true;
    if (!document->text)
        return iq_fail_input(error, "\"tokens\" need the string \"originalText\"");
    if (!read_list(document, json, "tokens", read_token, error))
        return false;
    if (!iq_json_get(json, "sentences"))
        return true;
    return read_list(document, json, "sentences", read_sentence, error) &&
           (tokens_in_sentences(document) == iq_len(document->tokens) ||
            iq_fail_input(error, "the sentences hold %d of the %d tokens",
                          tokens_in_sentences(document), iq_len(document->tokens)));
}

bool iq_is_document_key(const char *key)
{
    static const char *const keys[] = {"documentName", "originalText", "tokens",        "sentences",
                                       "annotations",  "tokenScores",  IQ_ENTITIES_KEY, NULL};
    return g_strv_contains(keys, key);
}

/* Its place shows whose it is: the fields of the input are written before the text. */
const cJSON *iq_find_written_language(const cJSON *json)
{
    const cJSON *sentences = iq_json_get(json, "sentences");
    const cJSON *member = sentences ? sentences->next : NULL;
    bool is_ours = member && cJSON_IsString(member) &&
                   g_str_equal(member->string, IQ_LANGUAGE_KEY) && member->next &&
                   g_str_equal(member->next->string, "tokens");
    return is_ours ? member : NULL;
}

bool iq_document_read_groups(IqDocument *document, const cJSON *json, GError **error)
{
    document->annotated = iq_json_get(json, "annotations") != NULL;
    document->entities = iq_json_get(json, IQ_ENTITIES_KEY) ? iq_entities_new() : NULL;
    return (!document->annotated || read_list(document, json, "annotations", read_group, error)) &&
           (!document->entities ||
            read_list(document, json, IQ_ENTITIES_KEY, read_entity, error)) &&
           (!iq_json_get(json, "tokenScores") || read_scores(document, json, error));
}
