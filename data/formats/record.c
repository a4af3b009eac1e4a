#include "data/formats/record.h"

#include "data/formats/document_json.h"
#include "data/formats/record_words.h"
#include "data/segment/language.h"

/* The members that a document is made of. Any may be NULL. */
typedef struct {
    const cJSON *text, *words, *labels, *language;
    const char *text_field;
    bool is_corpus; /* its tokens have the corpus's offsets, or it is a bare prediction */
} Members;

static char *choose_name(const cJSON *json, const char *origin)
{
    const char *name = iq_json_string(json, "documentName", NULL);
    int section = iq_json_index(json, "microsection", -1);
    return name           ? g_strdup(name)
           : section >= 0 ? g_strdup_printf("section %d", section)
                          : g_utf8_make_valid(origin, -1);
}

/* Sets `*holder` to the object that has it. */
static cJSON *find_field(const cJSON *json, const char *path, const cJSON **holder)
{
    cJSON *member = iq_json_get(json, path);
    if (!member && cJSON_IsObject(json))
        member = cJSON_GetObjectItem(json, path);
    *holder = json;
    const char *dot = strchr(path, '.');
    if (member || !dot)
        return member;
    g_autofree char *outer = g_strndup(path, dot - path);
    const cJSON *inner = find_field(json, outer, holder);
    return inner ? find_field(inner, dot + 1, holder) : NULL;
}

const cJSON *iq_record_field(const cJSON *json, const char *path)
{
    const cJSON *holder;
    return find_field(json, path, &holder);
}

static Members find_members(const cJSON *json, IqRecordOptions options)
{
    const cJSON *original = iq_json_get(json, "originalText"), *holder;
    Members members = {.text_field = options.text_field ? options.text_field : "text"};
    if (options.text_field || !original)
        members.text = find_field(json, members.text_field, &holder);
    if (original && members.text && members.text != original)
        return members; /* any tokens are those of the other text */
    members.words = iq_record_find_words(json);
    bool has_tokens = cJSON_IsArray(iq_json_get(json, "tokens"));
    /* Our own output has the text here, whatever its field was called. */
    if (!members.text && (!options.text_field || has_tokens))
        members.text = original;
    members.labels = members.words ? iq_json_get(json, "labels") : NULL;
    bool is_bare = !members.text && !options.without_groups && iq_json_get(json, "annotations");
    members.is_corpus = !members.words && (has_tokens || is_bare);
    members.language = members.is_corpus ? iq_find_written_language(json) : NULL;
    return members;
}

/* The path of the longest string, which is most likely the text. */
static void find_longest(const cJSON *json, const char *path, size_t *length, char **longest)
{
    for (const cJSON *member = cJSON_IsObject(json) ? json->child : NULL; member;
         member = member->next) {
        g_autofree char *inner = g_strconcat(path, *path ? "." : "", member->string, NULL);
        find_longest(member, inner, length, longest);
    }
    if (cJSON_IsString(json) && strlen(json->valuestring) > *length) {
        *length = strlen(json->valuestring);
        g_free(*longest);
        *longest = g_strdup(path);
    }
}

static bool fail_without_text(const cJSON *json, const char *field, GError **error)
{
    g_autofree char *longest = NULL;
    find_longest(json, "", &(size_t){0}, &longest);
    return iq_fail_input(error, "there is no field \"%s\"; name the text's with --text-field%s%s",
                         field, longest ? ", perhaps " : "", longest ? longest : "");
}

/* A list holds paragraphs. */
static bool read_text(IqDocument *document, const cJSON *text, GError **error)
{
    if (cJSON_IsString(text))
        return iq_document_set_text(document, text->valuestring, error);
    g_autoptr(GString) joined = g_string_new(NULL);
    const cJSON *paragraph = cJSON_IsArray(text) ? text->child : text;
    for (; paragraph && cJSON_IsString(paragraph); paragraph = paragraph->next)
        g_string_append(g_string_append(joined, paragraph->valuestring),
                        paragraph->next ? "\n\n" : "");
    if (paragraph)
        return iq_fail_input(error, "\"%s\" is %s", text->string,
                             cJSON_IsNull(text) ? "null, so there is no text"
                                                : "neither a string nor a list of strings");
    return iq_document_set_text(document, joined->str, error);
}

static bool read_members(IqDocument *document, const cJSON *json, Members members,
                         bool without_groups, GError **error)
{
    if (!cJSON_IsObject(json))
        return iq_fail_input(error, "expected an object with a string \"%s\"", members.text_field);
    if (!members.text && !members.words && !members.is_corpus)
        return fail_without_text(json, members.text_field, error);
    bool only_words = members.words && cJSON_IsNull(members.text);
    if (members.text && !only_words && !read_text(document, members.text, error))
        return false;
    if (members.is_corpus)
        return iq_document_read_tokens(document, json, error) &&
               (without_groups || iq_document_read_groups(document, json, error));
    return (!members.words || iq_record_read_words(document, members.words, error)) &&
           (!members.labels || iq_record_read_labels(document, members.labels, error));
}

static bool is_used(const cJSON *member, Members members)
{
    if (g_str_equal(member->string, "documentName"))
        return cJSON_IsString(member) || cJSON_IsNull(member);
    if (members.is_corpus)
        return iq_is_document_key(member->string) || member == members.language;
    return member == members.text || member == members.labels ||
           (member == members.words && !iq_record_words_have_more(member));
}

/* A field that has the name of one of ours gets a prefix, so that neither is lost. */
static void carry_fields(IqDocument *document, const cJSON *json, Members members)
{
    const cJSON *member, *holder;
    cJSON_ArrayForEach (member, json) {
        if (is_used(member, members))
            continue;
        g_autoptr(GString) key = g_string_new(member->string);
        for (bool taken = iq_is_document_key(key->str); taken;)
            taken = cJSON_GetObjectItemCaseSensitive(json, g_string_prepend(key, "input_")->str);
        cJSON_AddItemToObject(document->extra, key->str, cJSON_Duplicate(member, true));
    }
    cJSON *nested = find_field(document->extra, members.text_field, &holder);
    if (nested && holder != document->extra)
        cJSON_Delete(cJSON_DetachItemViaPointer((cJSON *)holder, nested));
}

static const char *read_language(Members members)
{
    return members.language ? iq_language_code(members.language->valuestring) : NULL;
}

IqDocument *iq_document_from_record(const cJSON *json, const char *origin, IqRecordOptions options,
                                    GError **error)
{
    g_autofree char *name = choose_name(json, origin);
    g_autoptr(IqDocument) document = iq_document_new(name, origin);
    Members members = find_members(json, options);
    if (!read_members(document, json, members, options.without_groups, error)) {
        g_prefix_error(error, "%s: ", origin);
        return NULL;
    }
    carry_fields(document, json, members);
    document->language = options.language ? options.language : read_language(members);
    iq_document_find_language(document);
    if (document->text && document->tokens->len == 0)
        iq_segment_words(options.segmenter, document, NULL);
    if (document->text && document->sentences->len == 0)
        iq_segment_sentences(document);
    return g_steal_pointer(&document);
}

IqDocument *iq_document_from_text(const char *text, const char *origin,
                                  const IqSegmenter *segmenter, GError **error)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON_AddItemToObject(json, "text", cJSON_CreateStringReference(text));
    return iq_document_from_record(json, origin, (IqRecordOptions){segmenter}, error);
}
