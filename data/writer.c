#include "data/writer.h"

#include "base/file.h"
#include "data/formats/document_json.h"

static bool add_line(IqWriter *writer, const IqDocument *document, bool skip,
                     G_GNUC_UNUSED GError **error)
{
    if (!skip)
        iq_document_write_line(document, writer->scheme, writer->stream);
    return true;
}

const IqOutputFormat iq_format_jsonl = {"jsonl", ".jsonl", .add = add_line};

const IqOutputFormat *const iq_output_formats[] = {
    &iq_format_jsonl, &iq_format_csv, &iq_format_excel, &iq_format_html, &iq_format_brat, NULL};

const IqOutputFormat *iq_output_format_choose(const char *name, const char *path, GError **error)
{
    if (path && (iq_has_extension(path, ".xlsx") || iq_has_extension(path, ".xls"))) {
        iq_fail(error, IQ_ERROR_USAGE,
                "Excel would refuse %s; write a .csv file with --format excel", path);
        return NULL;
    }
    for (const IqOutputFormat *const *format = iq_output_formats; *format; format++)
        if (name ? g_ascii_strcasecmp(name, (*format)->name) == 0
                 : path && (*format)->extension && iq_has_extension(path, (*format)->extension))
            return *format;
    if (name)
        iq_fail(error, IQ_ERROR_USAGE, "the format is jsonl, csv, excel, html or brat, not \"%s\"",
                name);
    return name ? NULL : iq_output_formats[0];
}

IqWriter *iq_writer_new(const IqOutputFormat *format, const IqScheme *scheme, FILE *stream,
                        const char *folder)
{
    IqWriter *writer = g_new(IqWriter, 1);
    *writer = (IqWriter){format,
                         scheme,
                         stream,
                         folder,
                         .fields = g_ptr_array_new_with_free_func(g_free),
                         .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return writer;
}

bool iq_writer_add(IqWriter *writer, const IqDocument *document, GError **error)
{
    bool ok = writer->format->add(writer, document, false, error);
    writer->documents++;
    return ok;
}

void iq_writer_skip(IqWriter *writer, const IqDocument *document)
{
    writer->format->add(writer, document, true, NULL);
    writer->documents++;
}

bool iq_writer_finish(IqWriter *writer, GError **error)
{
    return !writer->format->finish || writer->documents == 0 ||
           writer->format->finish(writer, error);
}

void iq_writer_free(IqWriter *writer)
{
    if (!writer)
        return;
    g_ptr_array_unref(writer->fields);
    g_hash_table_unref(writer->names);
    g_free(writer);
}
