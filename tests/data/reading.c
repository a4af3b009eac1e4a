#include "tests/data/reading.h"

const char *read_all(const char *path, IqReadOptions options)
{
    g_autoptr(IqReader) reader = OK(iq_reader_new((const char *[]){path, NULL}, options, ERROR));
    GString *lines = g_string_new(NULL);
    for (;;) {
        g_autoptr(GError) error = NULL;
        g_autoptr(IqDocument) document = NULL;
        if (!iq_reader_next(reader, &document, &error))
            g_string_append_printf(lines, "%s\n", error->message);
        else if (document)
            g_string_append_printf(lines, "%s %s\n", document->text,
                                   test_keep(iq_json_line(document->extra)));
        else
            break;
    }
    g_string_append(lines, test_keep(iq_skipped_describe_rows(iq_reader_skipped(reader))));
    g_string_append(lines, test_keep(iq_skipped_describe_files(iq_reader_skipped(reader))));
    return test_keep(g_string_free(lines, FALSE));
}

const char *read_file(const char *path, const char *content)
{
    return read_all(test_write(path, content), (IqReadOptions){0});
}

const char *read_bytes(const char *path, const char *content, size_t size, IqReadOptions options)
{
    OK(iq_write_file(path, content, size, ERROR));
    return read_all(path, options);
}
