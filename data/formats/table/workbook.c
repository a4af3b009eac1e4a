#include "data/formats/table/workbook.h"

#include "base/archive.h"
#include "data/formats/markup/xml.h"
#include "data/formats/table/workbook_values.h"

#include <libxml/xmlreader.h>

enum {
    UNPACKED_MAX_MIB = 1024,
    MOST_COLUMNS = 16384,
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlTextReader, xmlFreeTextReader)

struct IqWorkbook {
    GHashTable *parts; /* GBytes by file name */
    gint64 unpacked;
    GPtrArray *names, *sheets; /* the sheets' GBytes are lent */
    GPtrArray *strings;
    GArray *is_date; /* bool, for each style */
    bool from_1904;

    xmlTextReader *rows;
    int last_row;
};

/* The names of the parts that we read are unique without their folders. */
static const char *base_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static bool keep_part(const char *name, GBytes *content, void *context, GError **error)
{
    IqWorkbook *workbook = context;
    if (!g_str_has_suffix(name, ".xml") && !g_str_has_suffix(name, ".rels"))
        return true;
    workbook->unpacked += (gint64)g_bytes_get_size(content);
    bool is_sheet = strstr(name, "worksheets/") != NULL;
    if (is_sheet || !g_hash_table_contains(workbook->parts, base_name(name)))
        g_hash_table_insert(workbook->parts, g_strdup(base_name(name)), g_bytes_ref(content));
    return workbook->unpacked <= (gint64)UNPACKED_MAX_MIB << 20 ||
           iq_fail_input(error, "it unpacks to more than the limit of %d MiB", UNPACKED_MAX_MIB);
}

static xmlDoc *parse_part(const IqWorkbook *workbook, const char *name, GError **error)
{
    GBytes *part = g_hash_table_lookup(workbook->parts, name);
    if (part)
        return iq_xml_parse(g_bytes_get_data(part, NULL), g_bytes_get_size(part), name, NULL,
                            error);
    iq_fail_input(error, "it is no workbook, as it lacks %s", name);
    return NULL;
}

static xmlTextReader *stream_part(GBytes *part)
{
    return xmlReaderForMemory(g_bytes_get_data(part, NULL), (int)g_bytes_get_size(part), NULL, NULL,
                              IQ_XML_OPTIONS);
}

/* Sets `*element` to the next of this name, which lasts until the next call, or to NULL. */
static bool stream_next(xmlTextReader *stream, const char *name, const xmlNode **element,
                        GError **error)
{
    int status;
    *element = NULL;
    while ((status = xmlTextReaderRead(stream)) == 1)
        if (xmlTextReaderNodeType(stream) == XML_READER_TYPE_ELEMENT &&
            iq_xml_is(xmlTextReaderCurrentNode(stream), name)) {
            *element = xmlTextReaderExpand(stream);
            break;
        }
    return *element || status == 0 || iq_fail_input(error, "its XML is broken");
}

static int number_in(const char *text, int fallback)
{
    gint64 number = 0;
    return text && g_ascii_string_to_signed(text, 10, 0, G_MAXINT - 1, &number, NULL) ? (int)number
                                                                                      : fallback;
}

/* Plain, or in runs of different fonts. */
static char *string_in(const xmlNode *item)
{
    g_autoptr(GString) text = g_string_new(iq_xml_text(iq_xml_child(item, "t")));
    iq_xml_for_each (run, item, "r") {
        const char *piece = iq_xml_text(iq_xml_child(run, "t"));
        g_string_append(text, piece ? piece : "");
    }
    return iq_xlsx_unescape(text->str);
}

static bool read_strings(IqWorkbook *workbook, GError **error)
{
    GBytes *part = g_hash_table_lookup(workbook->parts, "sharedStrings.xml");
    g_autoptr(xmlTextReader) stream = part ? stream_part(part) : NULL;
    for (const xmlNode *item; part && stream_next(stream, "si", &item, error);) {
        if (!item)
            return true;
        g_ptr_array_add(workbook->strings, string_in(item));
    }
    return !part;
}

static bool read_styles(IqWorkbook *workbook, GError **error)
{
    if (!g_hash_table_contains(workbook->parts, "styles.xml"))
        return true;
    g_autoptr(xmlDoc) tree = parse_part(workbook, "styles.xml", error);
    const xmlNode *root = xmlDocGetRootElement(tree);
    g_autoptr(GHashTable) codes = g_hash_table_new(g_str_hash, g_str_equal);
    iq_xml_for_each (format, iq_xml_child(root, "numFmts"), "numFmt")
        if (iq_xml_attribute(format, "numFmtId"))
            g_hash_table_insert(codes, (void *)iq_xml_attribute(format, "numFmtId"),
                                (void *)iq_xml_attribute(format, "formatCode"));
    iq_xml_for_each (style, iq_xml_child(root, "cellXfs"), "xf") {
        const char *id = iq_xml_attribute(style, "numFmtId");
        bool is_date =
            id && iq_xlsx_is_date_format(number_in(id, 0), g_hash_table_lookup(codes, id));
        g_array_append_val(workbook->is_date, is_date);
    }
    return tree != NULL;
}

static GBytes *find_sheet(const IqWorkbook *workbook, const xmlDoc *links, const char *id)
{
    iq_xml_for_each (link, xmlDocGetRootElement(links), "Relationship")
        if (g_strcmp0(iq_xml_attribute(link, "Id"), id) == 0 && iq_xml_attribute(link, "Target"))
            return g_hash_table_lookup(workbook->parts,
                                       base_name(iq_xml_attribute(link, "Target")));
    return NULL;
}

static bool list_sheets(IqWorkbook *workbook, GError **error)
{
    g_autoptr(xmlDoc) tree = parse_part(workbook, "workbook.xml", error);
    g_autoptr(xmlDoc) links = tree ? parse_part(workbook, "workbook.xml.rels", error) : NULL;
    if (!links)
        return false;
    const xmlNode *root = xmlDocGetRootElement(tree);
    const char *system = iq_xml_attribute(iq_xml_child(root, "workbookPr"), "date1904");
    workbook->from_1904 = system && (*system == '1' || *system == 't');
    iq_xml_for_each (sheet, iq_xml_child(root, "sheets"), "sheet") {
        const char *name = iq_xml_attribute(sheet, "name");
        GBytes *part = find_sheet(workbook, links, iq_xml_attribute(sheet, "id"));
        if (!name || !part)
            return iq_fail_input(error, "it lacks sheet %u", workbook->sheets->len + 1);
        g_ptr_array_add(workbook->names, g_strdup(name));
        g_ptr_array_add(workbook->sheets, part);
    }
    return true;
}

IqWorkbook *iq_workbook_open(GBytes *zip, GError **error)
{
    g_autoptr(IqWorkbook) workbook = g_new(IqWorkbook, 1);
    *workbook = (IqWorkbook){
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref),
        .names = g_ptr_array_new_with_free_func(g_free),
        .sheets = g_ptr_array_new(),
        .strings = g_ptr_array_new_with_free_func(g_free),
        .is_date = g_array_new(FALSE, FALSE, sizeof(bool)),
    };
    bool ok = iq_archive_read(zip, (gint64)UNPACKED_MAX_MIB << 20, keep_part, workbook, error) &&
              list_sheets(workbook, error) && read_styles(workbook, error) &&
              read_strings(workbook, error);
    return ok ? g_steal_pointer(&workbook) : NULL;
}

void iq_workbook_free(IqWorkbook *workbook)
{
    if (!workbook)
        return;
    xmlFreeTextReader(workbook->rows);
    g_hash_table_unref(workbook->parts);
    g_ptr_array_unref(workbook->names);
    g_ptr_array_unref(workbook->sheets);
    g_ptr_array_unref(workbook->strings);
    g_array_unref(workbook->is_date);
    g_free(workbook);
}

int iq_workbook_sheets(const IqWorkbook *workbook)
{
    return iq_len(workbook->sheets);
}

const char *iq_workbook_turn_to(IqWorkbook *workbook, int sheet)
{
    xmlFreeTextReader(workbook->rows);
    workbook->rows = stream_part(workbook->sheets->pdata[sheet]);
    workbook->last_row = 0;
    return workbook->names->pdata[sheet];
}

/* NULL if it names a string that is not there. */
static cJSON *read_value(const IqWorkbook *workbook, const xmlNode *cell)
{
    const char *type = iq_xml_attribute(cell, "t"), *value = iq_xml_text(iq_xml_child(cell, "v"));
    if (!value) {
        g_autofree char *text = string_in(iq_xml_child(cell, "is"));
        return cJSON_CreateString(text);
    }
    if (!type || g_str_equal(type, "n")) {
        int style = number_in(iq_xml_attribute(cell, "s"), 0);
        bool is_date =
            style < iq_len(workbook->is_date) && g_array_index(workbook->is_date, bool, style);
        return is_date ? iq_xlsx_date(value, workbook->from_1904) : iq_xlsx_number(value);
    }
    if (g_str_equal(type, "s")) {
        int index = number_in(value, G_MAXINT);
        return index < iq_len(workbook->strings)
                   ? cJSON_CreateString(workbook->strings->pdata[index])
                   : NULL;
    }
    if (g_str_equal(type, "b"))
        return cJSON_CreateString(*value == '1' ? "TRUE" : "FALSE");
    g_autofree char *text = iq_xlsx_unescape(value);
    return cJSON_CreateString(text);
}

/* "A1" is in column 0, and "AA1" in column 26. */
static int column_of(const char *reference)
{
    int column = 0;
    for (; g_ascii_isupper(*reference) && column <= MOST_COLUMNS; reference++)
        column = 26 * column + *reference - 'A' + 1;
    return column - 1;
}

bool iq_workbook_read_row(IqWorkbook *workbook, GPtrArray **row, int *number, GError **error)
{
    const xmlNode *element;
    *row = NULL;
    if (!stream_next(workbook->rows, "row", &element, error))
        return false;
    *number = workbook->last_row =
        number_in(iq_xml_attribute(element, "r"), MIN(workbook->last_row, G_MAXINT - 1) + 1);
    if (!element)
        return true;
    g_autoptr(GPtrArray) cells = iq_row_new();
    iq_xml_for_each (cell, element, "c") {
        const char *reference = iq_xml_attribute(cell, "r");
        int column = reference ? column_of(reference) : iq_len(cells);
        g_autoptr(cJSON) value = read_value(workbook, cell);
        if (!value || column < iq_len(cells) || column >= MOST_COLUMNS)
            return iq_fail_input(error, "row %d is damaged", *number);
        while (iq_len(cells) < column)
            g_ptr_array_add(cells, cJSON_CreateString(""));
        g_ptr_array_add(cells, g_steal_pointer(&value));
    }
    /* Empty cells at the end are only there for their colour or border. */
    g_ptr_array_set_size(cells, iq_row_width(cells));
    *row = g_steal_pointer(&cells);
    return true;
}
