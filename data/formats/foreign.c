#include "data/formats/foreign.h"

#include "base/file.h"

#define BY_LIBREOFFICE(format) "convert it with `libreoffice --headless --convert-to " format "`"
#define BY_PANDAS                                                                                  \
    "write it as JSON Lines, as pandas' `to_json(orient=\"records\", lines=True)` does"

static const struct {
    const char *extensions; /* each with a space after it */
    const char *magic;
    const char *kind, *advice;
} kinds[] = {
    {".pdf ", "%PDF-", "a PDF file", "convert it with `pdftotext`"},
    {".docx .doc ", NULL, "a Word file", BY_LIBREOFFICE("txt:Text")},
    {".odt ", NULL, "an OpenDocument text", BY_LIBREOFFICE("txt:Text")},
    {".rtf ", "{\\rtf", "an RTF file", BY_LIBREOFFICE("txt:Text")},
    {".epub ", NULL, "an EPUB book", "convert it with `pandoc -t plain`"},
    {".xls .xlsb .ods ", NULL, "a spreadsheet that is not .xlsx", BY_LIBREOFFICE("xlsx")},
    {"", "\xD0\xCF\x11\xE0", "an old or encrypted Word or Excel file", "save it as .txt or .xlsx"},
    {".parquet ", "PAR1\x15", "a Parquet file", BY_PANDAS},
    {".feather .arrow .pkl .pickle .rds .dta .sav ", NULL, "a binary table", BY_PANDAS},
    {".sqlite ", "SQLite format 3", "an SQLite database", "export it with `sqlite3 -csv -header`"},
    {".zip .tar .tgz .7z .rar ", NULL, "an archive", "unpack it, and name the folder"},
    {"", "PK\x03\x04", "a zip archive, as Word and Excel files are",
     "unpack it, save it as .txt, or let a workbook's name end in .xlsx"},
    {"", "\x1F\x8B", "packed with gzip", "let its name end in .gz, or pipe it through `zcat`"},
    {".bz2 ", "BZh91AY", "packed with bzip2", "pipe it through `bzcat`"},
    {".xz ", "\3757zXZ", "packed with xz", "pipe it through `xzcat`"},
    {".zst ", "\x28\xB5\x2F\xFD", "packed with Zstandard", "pipe it through `zstdcat`"},
    {".png .jpg .jpeg .gif .tif .tiff .webp ", "\x89PNG", "an image",
     "have its text recognised, as with `tesseract`"},
    {"", "\xFF\xFE", "UTF-16", "give --encoding utf-16"},
    {"", "\xFE\xFF", "UTF-16", "give --encoding utf-16"},
};

static bool refuse(const char *name, size_t kind, GError **error)
{
    return iq_fail_input(error, "%s is %s; %s", name, kinds[kind].kind, kinds[kind].advice);
}

bool iq_refuse_foreign_name(const char *path, GError **error)
{
    g_autofree char *extension = iq_extension(path), *entry = g_strconcat(extension, " ", NULL);
    for (size_t i = 0; *extension && i < G_N_ELEMENTS(kinds); i++)
        if (strstr(kinds[i].extensions, entry))
            return refuse(path, i, error);
    return true;
}

bool iq_refuse_foreign_bytes(const char *name, const char *opening, size_t size, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const char *magic = kinds[i].magic;
        if (magic && size >= strlen(magic) && memcmp(opening, magic, strlen(magic)) == 0)
            return refuse(name, i, error);
    }
    return true;
}
