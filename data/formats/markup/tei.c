/* TEI: the text that an edition offers to be read, without its apparatus. */
#include "data/formats/input.h"
#include "data/formats/markup/prose.h"

/* Of the readings in a <choice>, the corrected, expanded or regularised one counts. */
static bool is_other_reading(const xmlNode *element)
{
    const xmlNode *parent = element->parent;
    if (iq_xml_is(parent, "choice"))
        return iq_is_among(element, " sic abbr orig ");
    return iq_xml_is(element, "rdg") &&
           (iq_xml_child(parent, "lem") || element != iq_xml_child(parent, "rdg"));
}

static IqLayout layout_of(const xmlNode *element)
{
    if (iq_is_among(element, " note fw del figDesc desc index interp interpGrp spanGrp linkGrp fs "
                             "formula binaryObject ") ||
        is_other_reading(element))
        return IQ_OMITTED;
    if (iq_is_among(element, " lb pb cb ") &&
        g_strcmp0(iq_xml_attribute(element, "break"), "no") == 0)
        return IQ_JOINT;
    if (iq_is_among(element, " lb l speaker "))
        return IQ_LINE;
    return iq_is_among(element, " ab argument back body byline cell closer dateline div div1 div2 "
                                "div3 docAuthor docImprint epigraph figure front head item lg list "
                                "opener p row salute signed sp text titlePart trailer u ")
               ? IQ_BLOCK
               : IQ_INLINE;
}

static void add_field(cJSON *fields, const xmlNode *tei, const char *name)
{
    const xmlNode *titles = iq_xml_find(iq_xml_child(tei, "teiHeader"), "titleStmt");
    g_autofree char *text = iq_prose(iq_xml_child(titles, name), layout_of, "", NULL);
    if (text && *text)
        cJSON_AddStringToObject(fields, name, text);
}

static bool add_text(IqInput *input, const xmlNode *tei, GError **error)
{
    const char *name = input->file->name;
    g_autofree char *text = iq_prose(iq_xml_child(tei, "text"), layout_of, name, error);
    if (!text)
        return false;
    cJSON *record = cJSON_CreateObject();
    add_field(record, tei, "title");
    add_field(record, tei, "author");
    cJSON_AddStringToObject(record, "text", text);
    bool is_alone = tei == xmlDocGetRootElement(tei->doc);
    iq_input_add(input, record,
                 is_alone ? g_strdup(name) : g_strdup_printf("%s[%u]", name, input->records.length),
                 "text");
    return true;
}

static bool add_texts(IqInput *input, const xmlNode *element, GError **error)
{
    if (iq_xml_child(element, "text") && !add_text(input, element, error))
        return false;
    for (const xmlNode *child = element->children; child; child = child->next)
        if (child->type == XML_ELEMENT_NODE && iq_is_among(child, " TEI TEI.2 teiCorpus ") &&
            !add_texts(input, child, error))
            return false;
    return true;
}

static bool read_tei(IqInput *input, GError **error)
{
    IqTextFile *file = input->file;
    g_autoptr(GString) xml = g_string_new(NULL);
    input->is_done = true;
    if (!iq_text_file_read_rest(file, xml, IQ_JSON_MAX_MIB, error))
        return false;
    g_autoptr(xmlDoc) tree = iq_xml_parse(xml->str, xml->len, file->name,
                                          input->options->encoding ? "UTF-8" : NULL, error);
    const xmlNode *root = xmlDocGetRootElement(tree);
    if (!root)
        return false;
    if (!iq_is_among(root, " TEI TEI.2 teiCorpus teiCorpus.2 "))
        return iq_input_pass_over(input, "XML, but not TEI; convert it to JSON Lines or text",
                                  error);
    return add_texts(input, root, error) &&
           (input->records.length > 0 || iq_fail_input(error, "%s has no <text>", file->name));
}

const IqInputFormat iq_input_tei = {"tei", (const char *const[]){".xml", ".tei", NULL}, read_tei};
