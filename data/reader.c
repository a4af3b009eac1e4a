#include "data/reader.h"

#include "base/file.h"
#include "data/formats/csv_read.h"
#include "data/formats/record.h"

#include <glib/gstdio.h>

struct IqReader {
    IqReadOptions options;
    IqSegmenter *segmenter;
    GPtrArray *paths;
    int opened;
    gint64 size, closed_size;

    IqTextFile *file; /* the open one, or NULL */
    IqInputFormat format;
    GString *text; /* read, but not yet used */
    IqCsv csv;
    cJSON *list; /* the items of a JSON list that are left */
    int items;
};

static IqInputFormat format_by_extension(const char *path)
{
    static const struct {
        const char *extension;
        IqInputFormat format;
    } known[] = {{".txt", IQ_INPUT_TEXT},     {".json", IQ_INPUT_JSON}, {".jsonl", IQ_INPUT_JSONL},
                 {".ndjson", IQ_INPUT_JSONL}, {".csv", IQ_INPUT_CSV},   {".tsv", IQ_INPUT_CSV}};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (iq_has_extension(path, known[i].extension))
            return known[i].format;
    return IQ_INPUT_AUTO;
}

static bool is_known(const char *path)
{
    return format_by_extension(path) != IQ_INPUT_AUTO;
}

static bool is_json(const char *path)
{
    return format_by_extension(path) == IQ_INPUT_JSON ||
           format_by_extension(path) == IQ_INPUT_JSONL;
}

static gint64 measure(const GPtrArray *paths)
{
    gint64 size = 0;
    for (int i = 0; i < iq_len(paths); i++) {
        GStatBuf status;
        bool exists = g_stat(paths->pdata[i], &status) == 0;
        if (g_str_equal(paths->pdata[i], "-") || (exists && !S_ISREG(status.st_mode)))
            return 0;
        size += exists ? status.st_size : 0;
    }
    return size;
}

static bool check_encoding(const char *encoding, GError **error)
{
    g_autofree char *nothing =
        encoding ? g_convert("", 0, "UTF-8", encoding, NULL, NULL, NULL) : NULL;
    return !encoding || nothing ||
           iq_fail(error, IQ_ERROR_USAGE, "there is no encoding \"%s\"; `iconv -l` lists them",
                   encoding);
}

IqReader *iq_reader_new(const char *const *paths, IqReadOptions options, GError **error)
{
    g_autoptr(IqReader) reader = g_new(IqReader, 1);
    *reader = (IqReader){options, iq_segmenter_new(), g_ptr_array_new_with_free_func(g_free),
                         .text = g_string_new(NULL)};
    reader->options.text_field = g_intern_string(options.text_field ? options.text_field : "text");
    reader->options.encoding = g_intern_string(options.encoding);
    if (!check_encoding(options.encoding, error) ||
        (options.abbreviations &&
         !iq_segmenter_load(reader->segmenter, options.abbreviations, error)))
        return NULL;
    for (; *paths; paths++) {
        GPtrArray *files = iq_list_files(*paths, options.only_json ? is_json : is_known, error);
        if (!files)
            return NULL;
        g_ptr_array_extend_and_steal(reader->paths, files);
    }
    reader->size = measure(reader->paths);
    return g_steal_pointer(&reader);
}

static void close_file(IqReader *reader)
{
    reader->closed_size = iq_reader_position(reader);
    iq_csv_clear(&reader->csv);
    g_clear_pointer(&reader->list, cJSON_Delete);
    g_clear_pointer(&reader->file, iq_text_file_free);
    g_string_truncate(reader->text, 0);
    reader->items = 0;
}

void iq_reader_free(IqReader *reader)
{
    if (!reader)
        return;
    close_file(reader);
    iq_segmenter_free(reader->segmenter);
    g_ptr_array_unref(reader->paths);
    g_string_free(reader->text, TRUE);
    g_free(reader);
}

gint64 iq_reader_position(const IqReader *reader)
{
    return reader->closed_size + (reader->file ? reader->file->offset : 0);
}

gint64 iq_reader_size(const IqReader *reader)
{
    return reader->size;
}

static const char *skip_blanks(const char *text)
{
    text = iq_skip_byte_order_mark(text);
    return text + strspn(text, " \t\r\n");
}

static bool is_blank(const GString *text)
{
    return skip_blanks(text->str) == text->str + text->len;
}

/* Reads up to the first line that is not blank, and keeps it. */
static bool guess_format(IqReader *reader, GError **error)
{
    for (size_t blank = 0;
         !reader->file->at_end &&
         blank + strspn(reader->text->str + blank, " \t\r\n") == reader->text->len;) {
        blank = reader->text->len;
        if (!iq_text_file_read_line(reader->file, reader->text, IQ_JSON_MAX_MIB, error))
            return false;
    }
    const char *start = skip_blanks(reader->text->str);
    bool spans_lines = *start == '[' ? strchr("{", *skip_blanks(start + 1)) != NULL
                                     : *start == '{' && !*skip_blanks(start + 1);
    bool has_lines = *start == '{' || reader->options.only_json || reader->format == IQ_INPUT_JSONL;
    reader->format = spans_lines ? IQ_INPUT_JSON : has_lines ? IQ_INPUT_JSONL : IQ_INPUT_TEXT;
    return true;
}

static bool open_next_file(IqReader *reader, GError **error)
{
    const char *path = reader->paths->pdata[reader->opened++];
    reader->format = reader->options.format ? reader->options.format : format_by_extension(path);
    bool settled = reader->format != IQ_INPUT_AUTO && reader->format != IQ_INPUT_JSONL;
    bool ok = (reader->file = iq_text_file_open(path, reader->options.encoding, error)) &&
              (settled || guess_format(reader, error)) &&
              (reader->format != IQ_INPUT_CSV ||
               iq_csv_open(&reader->csv, reader->file, reader->options.text_field, error));
    if (!ok)
        close_file(reader);
    return ok;
}

/* Takes `origin`. */
static bool convert(const IqReader *reader, const cJSON *record, char *origin,
                    IqDocument **document, GError **error)
{
    *document = iq_document_from_record(record, origin, reader->options.text_field,
                                        reader->segmenter, error);
    g_free(origin);
    return *document != NULL;
}

static bool read_whole(IqReader *reader, int limit_mib, GError **error)
{
    return iq_text_file_read_rest(reader->file, reader->text, limit_mib, error) &&
           iq_text_file_check(reader->file, reader->text, error);
}

static bool read_text(IqReader *reader, IqDocument **document, GError **error)
{
    return read_whole(reader, IQ_DOCUMENT_MAX_MIB, error) &&
           (*document = iq_document_from_text(reader->text->str, reader->file->name,
                                              reader->segmenter, error));
}

static bool read_json(IqReader *reader, IqDocument **document, GError **error)
{
    const char *name = reader->file->name;
    if (reader->list) {
        g_autoptr(cJSON) item = cJSON_DetachItemFromArray(reader->list, 0);
        return convert(reader, item, g_strdup_printf("%s[%d]", name, reader->items++), document,
                       error);
    }
    if (!read_whole(reader, IQ_JSON_MAX_MIB, error))
        return false;
    g_autoptr(cJSON) json = iq_json_parse(reader->text->str, reader->text->len, name, 1, error);
    if (!cJSON_IsArray(json))
        return json && convert(reader, json, g_strdup(name), document, error);
    reader->list = g_steal_pointer(&json);
    return true;
}

static bool read_json_line(IqReader *reader, IqDocument **document, GError **error)
{
    IqTextFile *file = reader->file;
    g_autoptr(GString) line = reader->text;
    reader->text = g_string_new(NULL);
    if ((line->len == 0 && !iq_text_file_read_line(file, line, IQ_JSON_MAX_MIB, error)) ||
        !iq_text_file_check(file, line, error)) {
        file->at_end |= memchr(line->str, '\0', line->len) != NULL;
        return false;
    }
    if (is_blank(line))
        return true;
    const char *start = g_strchomp((char *)skip_blanks(line->str));
    g_autoptr(cJSON) json = iq_json_parse(start, strlen(start), file->name, file->line, error);
    /* A file that is not JSON Lines at all earns one message, not one for each line. */
    file->at_end |= !json && file->line == 1 && !(start[0] == '{' && strchr(start, '"'));
    return json &&
           convert(reader, json, g_strdup_printf("%s:%d", file->name, file->line), document, error);
}

static bool read_row(IqReader *reader, IqDocument **document, GError **error)
{
    g_autoptr(cJSON) row = NULL;
    return iq_csv_read(&reader->csv, &row, error) &&
           (!row ||
            convert(reader, row, g_strdup_printf("%s:%d", reader->file->name, reader->csv.row_line),
                    document, error));
}

bool iq_reader_next(IqReader *reader, IqDocument **document, GError **error)
{
    static bool (*const read[])(IqReader *, IqDocument **,
                                GError **) = {[IQ_INPUT_TEXT] = read_text,
                                              [IQ_INPUT_JSON] = read_json,
                                              [IQ_INPUT_JSONL] = read_json_line,
                                              [IQ_INPUT_CSV] = read_row};
    *document = NULL;
    bool ok = true;
    while (ok && !*document && (reader->file || reader->opened < iq_len(reader->paths))) {
        if (!reader->file && !open_next_file(reader, error))
            return false;
        ok = read[reader->format](reader, document, error);
        if (reader->file->at_end && !(reader->list && reader->list->child))
            close_file(reader);
    }
    return ok;
}
