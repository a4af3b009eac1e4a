#include "data/formats/record.h"

#include "data/formats/document_json.h"

static bool add_words(GPtrArray *words, const cJSON *list, GError **error)
{
    const cJSON *word;
    cJSON_ArrayForEach (word, list) {
        if (!cJSON_IsString(word))
            return iq_fail_input(error, "token %u is no string", words->len);
        g_ptr_array_add(words, word->valuestring);
    }
    return cJSON_IsArray(list) || iq_fail_input(error, "expected a list of tokens");
}

/* Each word is the next of its kind in the text. */
static bool find_words(IqDocument *document, const GPtrArray *words, GError **error)
{
    const char *rest = document->text;
    for (int w = 0, offset = 0; w < iq_len(words); w++) {
        const char *word = words->pdata[w], *found = strstr(rest, word);
        if (!found)
            return iq_fail_input(error, "token %d, \"%s\", is not in the text after character %d",
                                 w, word, offset);
        int begin = offset + (int)g_utf8_pointer_to_offset(rest, found);
        offset = begin + (int)g_utf8_strlen(word, -1);
        rest = found + strlen(word);
        if (!iq_document_add_token(document, (IqRange){begin, offset}, error))
            return false;
    }
    return true;
}

/* `list` holds words, or a list of words for each sentence. */
static bool read_words(IqDocument *document, const cJSON *list, GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    const cJSON *sentences = cJSON_IsArray(list->child) ? list : NULL, *sentence;
    cJSON_ArrayForEach (sentence, sentences) {
        if (!add_words(words, sentence, error))
            return false;
        iq_document_end_sentence(document, iq_len(words));
    }
    return (sentences || add_words(words, list, error)) &&
           (document->text ? find_words(document, words, error)
                           : iq_document_set_words(document, words, error));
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
                          : g_utf8_make_valid(origin, -1);
}

static const cJSON *find_text(const cJSON *json, const char *field)
{
    const cJSON *text = iq_json_get(json, "originalText");
    if (!text)
        text = iq_json_get(json, field);
    return text ? text : cJSON_GetObjectItem(json, field);
}

static const cJSON *find_word_list(const cJSON *json)
{
    const cJSON *sentences = iq_json_get(json, "sentences"), *tokens = iq_json_get(json, "tokens");
    if (cJSON_IsArray(sentences) && cJSON_IsArray(sentences->child))
        return sentences;
    return cJSON_IsArray(tokens) && !cJSON_IsObject(tokens->child) &&
                   (tokens->child || !iq_json_get(json, "originalText"))
               ? tokens
               : NULL;
}

/* A field that has the name of one of ours gets a prefix, so that neither is lost. */
static void carry(IqDocument *document, const cJSON *member)
{
    bool is_ours = iq_is_document_key(member->string);
    g_autofree char *key = g_strconcat(is_ours ? "input_" : "", member->string, NULL);
    if (!g_str_equal(member->string, "documentName") || !cJSON_IsString(member))
        cJSON_AddItemToObject(document->extra, key, cJSON_Duplicate(member, true));
}

static bool read_record(IqDocument *document, const cJSON *json, const char *text_field,
                        const IqSegmenter *segmenter, GError **error)
{
    const cJSON *text = find_text(json, text_field), *words = find_word_list(json), *member;
    const cJSON *labels = words ? iq_json_get(json, "labels") : NULL;
    if (!cJSON_IsObject(json) || (text ? !cJSON_IsString(text) : !words))
        return iq_fail_input(
            error, "expected an object with a string \"%s\"; name another field with --text-field",
            text_field);
    if ((text && !iq_document_set_text(document, text->valuestring, error)) ||
        (words && !read_words(document, words, error)) ||
        (labels && !read_labels(document, labels, error)))
        return false;
    if (!words)
        iq_segment_words(segmenter, document, NULL);
    cJSON_ArrayForEach (member, json)
        if (member != text && member != words && member != labels)
            carry(document, member);
    return true;
}

/* Its tokens have offsets, or it is a bare prediction. */
static bool is_corpus_json(const cJSON *json, const char *text_field)
{
    return !find_word_list(json) &&
           (cJSON_IsArray(iq_json_get(json, "tokens")) ||
            (iq_json_get(json, "annotations") && !find_text(json, text_field)));
}

IqDocument *iq_document_from_record(const cJSON *json, const char *origin, const char *text_field,
                                    const IqSegmenter *segmenter, GError **error)
{
    g_autofree char *name = choose_name(json, origin);
    g_autoptr(IqDocument) document = iq_document_new(name, origin);
    const char *text = cJSON_GetStringValue(find_text(json, text_field));
    if (!(is_corpus_json(json, text_field)
              ? iq_document_read_json(document, json, text, error)
              : read_record(document, json, text_field, segmenter, error))) {
        g_prefix_error(error, "%s: ", origin);
        return NULL;
    }
    if (document->text && document->sentences->len == 0)
        iq_segment_sentences(segmenter, document);
    return g_steal_pointer(&document);
}

IqDocument *iq_document_from_text(const char *text, const char *origin,
                                  const IqSegmenter *segmenter, GError **error)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON_AddItemToObject(json, "originalText", cJSON_CreateStringReference(text));
    return iq_document_from_record(json, origin, "originalText", segmenter, error);
}
