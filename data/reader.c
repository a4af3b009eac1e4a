#include "data/reader.h"

#include "base/file.h"
#include "data/formats/document_json.h"

struct IqReader {
    GQueue pending; /* paths not yet opened */
    char *path;     /* the open file */
    FILE *lines;    /* …if it is JSON Lines */
    cJSON *list;    /* …if it is one list: the items not yet read */
    int position;   /* lines or items read */
    GString *line;
};

IqReader *iq_reader_new(const char *path)
{
    IqReader *reader = g_new0(IqReader, 1);
    g_queue_push_tail(&reader->pending, g_strdup(path));
    reader->line = g_string_new(NULL);
    return reader;
}

static void close_file(IqReader *reader)
{
    if (reader->lines && reader->lines != stdin)
        fclose(reader->lines);
    reader->lines = NULL;
    g_clear_pointer(&reader->list, cJSON_Delete);
    g_clear_pointer(&reader->path, g_free);
    reader->position = 0;
}

void iq_reader_free(IqReader *reader)
{
    if (!reader)
        return;
    close_file(reader);
    g_queue_clear_full(&reader->pending, g_free);
    g_string_free(reader->line, TRUE);
    g_free(reader);
}

static bool enter_folder(IqReader *reader, GError **error)
{
    g_autoptr(GPtrArray) names = iq_list_folder(reader->path, error);
    if (!names)
        return false;
    for (int i = iq_len(names) - 1; i >= 0; i--) {
        g_autofree char *path = g_build_filename(reader->path, names->pdata[i], NULL);
        /* A link to a folder could lead in a circle. */
        bool descend =
            g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
        if (descend || iq_has_extension(path, ".json") || iq_has_extension(path, ".jsonl"))
            g_queue_push_head(&reader->pending, g_steal_pointer(&path));
    }
    return true;
}

static bool open_next_path(IqReader *reader, IqDocument **document, GError **error)
{
    close_file(reader);
    reader->path = g_queue_pop_head(&reader->pending);
    if (g_str_equal(reader->path, "-")) {
        g_free(reader->path);
        reader->path = g_strdup("standard input");
        reader->lines = stdin;
        return true;
    }
    if (g_file_test(reader->path, G_FILE_TEST_IS_DIR))
        return enter_folder(reader, error);
    if (!iq_has_extension(reader->path, ".json")) {
        reader->lines = fopen(reader->path, "rb");
        return reader->lines || iq_fail_errno(error, "read", reader->path);
    }
    g_autoptr(cJSON) json = iq_json_load(reader->path, error);
    if (cJSON_IsArray(json)) {
        reader->list = g_steal_pointer(&json);
        return true;
    }
    *document = json ? iq_document_from_json(json, reader->path, error) : NULL;
    return *document != NULL;
}

static bool read_item(IqReader *reader, IqDocument **document, GError **error)
{
    g_autoptr(cJSON) item = cJSON_DetachItemFromArray(reader->list, 0);
    if (!item) {
        close_file(reader);
        return true;
    }
    g_autofree char *origin = g_strdup_printf("%s[%d]", reader->path, reader->position++);
    *document = iq_document_from_json(item, origin, error);
    return *document != NULL;
}

static bool is_blank(const GString *line)
{
    const char *text = line->str, *byte_order_mark = "\xEF\xBB\xBF";
    if (g_str_has_prefix(text, byte_order_mark))
        text += strlen(byte_order_mark);
    return text + strspn(text, " \t\r") == line->str + line->len;
}

static bool read_line(IqReader *reader, IqDocument **document, GError **error)
{
    /* Unlike getline, this stops at the limit instead of filling the memory. */
    GString *line = g_string_truncate(reader->line, 0);
    int c = 0;
    while (line->len <= IQ_JSON_MAX_BYTES && (c = getc_unlocked(reader->lines)) != EOF && c != '\n')
        g_string_append_c(line, (char)c);
    reader->position++;

    bool ok = !ferror(reader->lines) || iq_fail_errno(error, "read", reader->path);
    bool foreign = false;
    if (ok && !is_blank(line)) {
        g_autoptr(cJSON) json =
            iq_json_parse(line->str, line->len, reader->path, reader->position, error);
        g_autofree char *origin = g_strdup_printf("%s:%d", reader->path, reader->position);
        *document = json ? iq_document_from_json(json, origin, error) : NULL;
        ok = *document != NULL;
        /* A file that is not JSON Lines at all earns one message, not one for each line. */
        foreign = !json && reader->position == 1 && !strstr(line->str, "\"documentName\"") &&
                  !strstr(line->str, "\"tokens\"");
    }
    if (c != '\n' || foreign)
        close_file(reader);
    return ok;
}

bool iq_reader_next(IqReader *reader, IqDocument **document, GError **error)
{
    *document = NULL;
    bool ok = true;
    while (ok && !*document) {
        if (reader->lines)
            ok = read_line(reader, document, error);
        else if (reader->list)
            ok = read_item(reader, document, error);
        else if (!g_queue_is_empty(&reader->pending))
            ok = open_next_path(reader, document, error);
        else
            break;
    }
    return ok;
}
