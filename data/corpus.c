#include "data/corpus.h"

#include "base/checksum.h"
#include "base/file.h"
#include "data/formats/document_json.h"
#include "data/reader.h"

GPtrArray *iq_corpus_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)iq_document_free);
}

static bool check_document(IqDocument *document, GHashTable *by_name, GError **error)
{
    const IqDocument *twin = g_hash_table_lookup(by_name, document->name);
    if (twin)
        return iq_fail_input(error, "%s: the name \"%s\" is already used by %s", document->origin,
                             document->name, twin->origin);
    if (!document->annotated && !document->entities)
        return iq_fail_input(error, "%s: \"annotations\" is missing", document->origin);
    g_hash_table_insert(by_name, document->name, document);
    return true;
}

static bool add_documents(GPtrArray *corpus, const char *path, IqReadOptions reading,
                          GError **error)
{
    g_autoptr(IqReader) reader = iq_reader_new((const char *[]){path, NULL}, reading, error);
    IqDocument *document;
    while (reader && iq_reader_next(reader, &document, error)) {
        if (!document)
            return true;
        g_ptr_array_add(corpus, document);
    }
    return false;
}

bool iq_corpus_check(const GPtrArray *corpus, GError **error)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (int d = 0; d < iq_len(corpus); d++)
        if (!check_document(corpus->pdata[d], by_name, error))
            return false;
    return true;
}

/* The tools' exports are imported together, as they may hold versions of one text. */
GPtrArray *iq_corpus_read(const char *const *paths, IqImportOptions options, GError **error)
{
    g_autoptr(GPtrArray) corpus = iq_corpus_new(), exports = g_ptr_array_new();
    IqReadOptions reading = {.only_json = true,
                             .encoding = options.encoding,
                             .text_field = options.text_field,
                             .language = options.language};
    for (; *paths; paths++) {
        if (iq_is_from_annotation_tool(*paths))
            g_ptr_array_add(exports, (char *)*paths);
        else if (!add_documents(corpus, *paths, reading, error))
            return NULL;
    }
    g_ptr_array_add(exports, NULL);
    bool ok = (!exports->pdata[0] && !options.annotators) ||
              iq_import(corpus, (const char *const *)exports->pdata, options, error);
    return ok && iq_corpus_check(corpus, error) ? g_steal_pointer(&corpus) : NULL;
}

GPtrArray *iq_corpus_load_all(const char *const *paths, const cJSON *labels, GError **error)
{
    return iq_corpus_read(paths, (IqImportOptions){.labels = labels}, error);
}

GPtrArray *iq_corpus_load(const char *path, GError **error)
{
    return iq_corpus_load_all((const char *[]){path, NULL}, NULL, error);
}

GPtrArray *iq_corpus_read_texts(const char *path, const char *language, GError **error)
{
    g_autoptr(GPtrArray) corpus = iq_corpus_new();
    IqReadOptions reading = {.without_groups = true, .language = language};
    return add_documents(corpus, path, reading, error) ? g_steal_pointer(&corpus) : NULL;
}

gint64 iq_corpus_tokens(const GPtrArray *corpus)
{
    gint64 count = 0;
    for (int d = 0; d < iq_len(corpus); d++)
        count += ((const IqDocument *)corpus->pdata[d])->tokens->len;
    return count;
}

gint64 iq_corpus_groups(const GPtrArray *corpus)
{
    gint64 count = 0;
    for (int d = 0; d < iq_len(corpus); d++)
        count += ((const IqDocument *)corpus->pdata[d])->groups->len;
    return count;
}

GHashTable *iq_corpus_by_name(const GPtrArray *corpus)
{
    GHashTable *by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (int d = 0; d < iq_len(corpus); d++)
        g_hash_table_insert(by_name, ((IqDocument *)corpus->pdata[d])->name, corpus->pdata[d]);
    return by_name;
}

bool iq_corpus_save(const GPtrArray *corpus, const IqScheme *scheme, const char *path,
                    GError **error)
{
    g_autoptr(IqOutput) output = iq_output_open(path, error);
    if (!output)
        return false;
    for (int d = 0; d < iq_len(corpus); d++)
        iq_document_write_line(corpus->pdata[d], scheme, iq_output_stream(output));
    return iq_output_commit(output, error);
}

static void checksum_ranges(GChecksum *checksum, const GArray *ranges)
{
    iq_checksum_data(checksum, ranges->data, ranges->len * sizeof(IqRange));
}

static void checksum_group(GChecksum *checksum, const IqGroup *group)
{
    iq_checksum_string(checksum, group->type);
    iq_checksum_string(checksum, group->medium);
    iq_checksum_int(checksum, group->parts->len);
    for (int p = 0; p < iq_len(group->parts); p++) {
        iq_checksum_string(checksum, iq_group_part(group, p)->name);
        checksum_ranges(checksum, iq_group_part(group, p)->tokens);
    }
}

static void checksum_names(GChecksum *checksum, const IqDocument *document)
{
    iq_checksum_int(checksum, document->annotated);
    iq_checksum_int(checksum, document->entities ? iq_len(document->entities) : -1);
    for (int e = 0; document->entities && e < iq_len(document->entities); e++) {
        const IqEntity *entity = document->entities->pdata[e];
        iq_checksum_string(checksum, entity->name);
        iq_checksum_int(checksum, entity->kind);
        iq_checksum_int(checksum, entity->gender);
        checksum_ranges(checksum, entity->mentions);
    }
    for (int g = 0; g < iq_len(document->groups); g++)
        for (int d = 0; d < IQ_SPEAKER_DETAILS; d++) {
            const IqGroup *group = document->groups->pdata[g];
            const char *text = group->details[iq_speaker_details[d]];
            iq_checksum_int(checksum, text != NULL);
            iq_checksum_string(checksum, text ? text : "");
        }
}

void iq_corpus_checksum(const GPtrArray *corpus, GChecksum *checksum)
{
    for (int d = 0; d < iq_len(corpus); d++) {
        const IqDocument *document = corpus->pdata[d];
        checksum_ranges(checksum, document->sentences);
        iq_checksum_string(checksum, document->text);
        for (int t = 0; t < iq_len(document->tokens); t++)
            iq_checksum_string(checksum, iq_document_token(document, t)->text);
        iq_checksum_int(checksum, document->groups->len);
        for (int g = 0; g < iq_len(document->groups); g++)
            checksum_group(checksum, document->groups->pdata[g]);
        if (iq_document_has_names(document))
            checksum_names(checksum, document);
    }
}
