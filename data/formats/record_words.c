#include "data/formats/record_words.h"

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

static bool has_offsets(const cJSON *list)
{
    return iq_json_get(list->child, "start") && !iq_json_get(list->child, "charBegin");
}

const cJSON *iq_record_find_words(const cJSON *record)
{
    const cJSON *sentences = iq_json_get(record, "sentences");
    const cJSON *tokens = iq_json_get(record, "tokens");
    if (cJSON_IsArray(sentences) && cJSON_IsArray(sentences->child))
        return sentences;
    bool is_corpus = cJSON_IsArray(tokens) &&
                     (tokens->child ? cJSON_IsObject(tokens->child) && !has_offsets(tokens)
                                    : iq_json_get(record, "originalText") != NULL);
    return cJSON_IsArray(tokens) && !is_corpus ? tokens : NULL;
}

bool iq_record_words_have_more(const cJSON *list)
{
    const cJSON *member, *first = has_offsets(list) ? list->child : NULL;
    cJSON_ArrayForEach (member, first)
        if (!g_strv_contains((const char *[]){"id", "text", "start", "end", NULL}, member->string))
            return true;
    return false;
}

static bool read_offsets(IqDocument *document, const cJSON *list, GError **error)
{
    if (!document->text)
        return iq_fail_input(error, "tokens with offsets need a text; name it with --text-field");
    const cJSON *token;
    cJSON_ArrayForEach (token, list) {
        guint index = document->tokens->len;
        if (!iq_document_read_token(document, token, "start", "end", error))
            return iq_fail_at(error, "tokens[%u]: ", index);
    }
    return true;
}

bool iq_record_read_words(IqDocument *document, const cJSON *list, GError **error)
{
    if (has_offsets(list))
        return read_offsets(document, list, error);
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

bool iq_record_read_labels(IqDocument *document, const cJSON *labels, GError **error)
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
