#include "data/writer.h"

#include "base/file.h"
#include "data/formats/document_json.h"

#include <unistd.h>

static bool add_line(IqWriter *writer, const IqDocument *document, bool skip,
                     G_GNUC_UNUSED GError **error)
{
    if (!skip)
        iq_document_write_line(document, writer->scheme, writer->stream);
    return true;
}

const IqOutputFormat iq_format_jsonl = {"jsonl", ".jsonl", .add = add_line};

const IqOutputFormat *const iq_output_formats[] = {
    &iq_format_jsonl, &iq_format_csv,  &iq_format_excel,        &iq_format_xlsx,
    &iq_format_html,  &iq_format_brat, &iq_format_label_studio, NULL};

static const IqOutputFormat *find_format(const char *name, const char *extension)
{
    for (const IqOutputFormat *const *format = iq_output_formats; *format; format++)
        if (name ? g_ascii_strcasecmp(name, (*format)->name) == 0
                 : g_strcmp0(extension, (*format)->extension) == 0)
            return *format;
    return name ? NULL : iq_output_formats[0];
}

const IqOutputFormat *iq_output_format_choose(const char *name, const char *path, GError **error)
{
    g_autofree char *extension = iq_extension(path ? path : "");
    const IqOutputFormat *format = find_format(name, extension);
    bool is_workbook = g_str_equal(extension, iq_format_xlsx.extension);
    if (is_workbook && format == &iq_format_excel)
        return &iq_format_xlsx;
    if (!format)
        iq_fail(error, IQ_ERROR_USAGE, "the format is " IQ_OUTPUT_FORMATS ", not \"%s\"", name);
    else if (g_str_equal(extension, ".xls") || (is_workbook && format != &iq_format_xlsx))
        iq_fail(error, IQ_ERROR_USAGE,
                "Excel would refuse %s; a workbook is --format xlsx, in .xlsx", path);
    else if (format == &iq_format_xlsx && iq_is_standard_output(path) && isatty(STDOUT_FILENO))
        iq_fail(error, IQ_ERROR_USAGE, "a workbook is binary; name a file with -o");
    else
        return format;
    return NULL;
}

IqWriter *iq_writer_new(const IqOutputFormat *format, const IqScheme *scheme, FILE *stream,
                        const char *folder)
{
    IqWriter *writer = g_new(IqWriter, 1);
    *writer = (IqWriter){format,
                         scheme,
                         stream,
                         folder,
                         .is_terminal = stream && isatty(fileno(stream)),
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

bool iq_writer_add_row(IqWriter *writer, const GArray *cells, GError **error)
{
    bool ok = writer->format->add_row(writer, cells, error);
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
    if (writer->state)
        writer->format->free_state(writer->state);
    g_ptr_array_unref(writer->fields);
    g_hash_table_unref(writer->names);
    g_free(writer);
}
