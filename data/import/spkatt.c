/* GermEval 2023's speaker attribution in parliamentary debates: sentences of tokens, and events
 * that list "sentence:token" for each role. The Message is the quote. */
#include "base/file.h"
#include "data/import/import.h"

/* Only the content tells it from other JSON. */
static bool wants(const char *path)
{
    g_autoptr(GBytes) content = iq_has_extension(path, ".json") ? iq_map_file(path, NULL) : NULL;
    const char *key = "\"SentenceId\"";
    return content && g_bytes_get_size(content) > 0 &&
           memmem(g_bytes_get_data(content, NULL), g_bytes_get_size(content), key, strlen(key));
}

/* `places` gets each token's index, plus one, under its "sentence:token". */
static bool read_sentences(IqDocument *document, const cJSON *sentences, GHashTable *places,
                           GError **error)
{
    if (!cJSON_IsArray(sentences))
        return iq_fail_input(error, "\"Sentences\" must be a list");
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    const cJSON *sentence, *word;
    cJSON_ArrayForEach (sentence, sentences) {
        const cJSON *tokens = iq_json_get(sentence, "Tokens");
        int id = iq_json_index(sentence, "SentenceId", -1), first = iq_len(words);
        if (id < 0 || !cJSON_IsArray(tokens))
            return iq_fail_input(error,
                                 "a sentence needs a \"SentenceId\" and a list of \"Tokens\"");
        cJSON_ArrayForEach (word, tokens) {
            char *place = g_strdup_printf("%d:%d", id, iq_len(words) - first);
            g_ptr_array_add(words, word->valuestring);
            if (!g_hash_table_insert(places, place, GINT_TO_POINTER(iq_len(words))) ||
                !cJSON_IsString(word))
                return iq_fail_input(
                    error, "sentence %d must have an id of its own, and strings as tokens", id);
        }
        iq_document_end_sentence(document, iq_len(words));
    }
    return iq_document_set_words(document, words, error);
}

static bool read_event(IqImport *import, IqDocument *document, const cJSON *event,
                       GHashTable *places, GError **error)
{
    g_autoptr(IqGroup) group = iq_group_new(NULL, NULL);
    const cJSON *role, *place;
    if (!cJSON_IsObject(event))
        return iq_fail_input(error, "expected an object");
    cJSON_ArrayForEach (role, event) {
        const char *part =
            role->child ? iq_import_part(import, document->origin, role->string,
                                         g_str_equal(role->string, "Message") ? IQ_QUOTE : NULL)
                        : NULL;
        cJSON_ArrayForEach (place, role) {
            int end = cJSON_IsString(place)
                          ? GPOINTER_TO_INT(g_hash_table_lookup(places, place->valuestring))
                          : 0;
            if (end == 0)
                return iq_fail_input(error, "%s names a token that does not exist", role->string);
            if (part)
                iq_group_add(group, part, (IqRange){end - 1, end});
        }
    }
    if (iq_group_quote(group)->len > 0)
        g_ptr_array_add(document->groups, g_steal_pointer(&group));
    else
        iq_import_drop(import, document->origin,
                       "events without a Message, as a group needs a quote");
    return true;
}

static bool read_file(IqImport *import, const char *path, const char *name, GError **error)
{
    g_autofree char *text = iq_import_read(import, path, error);
    g_autoptr(cJSON) json = text ? iq_json_parse(text, strlen(text), path, 1, error) : NULL;
    if (!json)
        return false;
    g_autoptr(IqDocument) document = iq_document_new(name, path);
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!read_sentences(document, iq_json_get(json, "Sentences"), places, error))
        return iq_fail_at(error, "%s: ", path);
    const cJSON *events = iq_json_get(json, "Annotations"), *event;
    int index = 0;
    cJSON_ArrayForEach (event, events) {
        if (!read_event(import, document, event, places, error))
            return iq_fail_at(error, "%s: Annotations[%d]: ", path, index);
        index++;
    }
    document->annotated = true;
    iq_groups_sort(document->groups);
    iq_import_find_language(import, document);
    g_ptr_array_add(import->corpus, g_steal_pointer(&document));
    return true;
}

const IqImporter iq_import_spkatt = {"spkatt", wants, read_file};
