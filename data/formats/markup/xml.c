#include "data/formats/markup/xml.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlParserCtxt, xmlFreeParserCtxt)

/* Later errors follow from the first. */
static void keep_first_error(void *context, const xmlError *cause)
{
    char **message = ((xmlParserCtxt *)context)->_private;
    if (!*message && cause->level >= XML_ERR_ERROR)
        *message = g_strchomp(g_strdup_printf("%d: broken XML: %s", cause->line, cause->message));
}

xmlDoc *iq_xml_parse(const char *text, size_t size, const char *name, const char *encoding,
                     GError **error)
{
    g_autofree char *message = NULL;
    g_autoptr(xmlParserCtxt) parser = xmlNewParserCtxt();
    parser->_private = (void *)&message;
    parser->sax->serror = (xmlStructuredErrorFunc)keep_first_error;
    g_autoptr(xmlDoc) tree =
        xmlCtxtReadMemory(parser, text, (int)size, NULL, encoding,
                          IQ_XML_OPTIONS | (encoding ? XML_PARSE_IGNORE_ENC : 0));
    if (tree && !parser->disableSAX)
        return g_steal_pointer(&tree);
    iq_fail_input(error, "%s:%s", name, message ? message : "1: broken XML");
    return NULL;
}

bool iq_xml_is(const xmlNode *node, const char *name)
{
    return node && node->type == XML_ELEMENT_NODE && g_str_equal(node->name, name);
}

const xmlNode *iq_xml_next(const xmlNode *node, const char *name)
{
    while (node && !iq_xml_is(node, name))
        node = node->next;
    return node;
}

const xmlNode *iq_xml_child(const xmlNode *node, const char *name)
{
    return node ? iq_xml_next(node->children, name) : NULL;
}

const xmlNode *iq_xml_find(const xmlNode *node, const char *name)
{
    for (const xmlNode *at = node ? node->children : NULL; at && at != node;) {
        if (iq_xml_is(at, name))
            return at;
        if (at->type == XML_ELEMENT_NODE && at->children) {
            at = at->children;
            continue;
        }
        while (at != node && !at->next)
            at = at->parent;
        at = at == node ? NULL : at->next;
    }
    return NULL;
}

const char *iq_xml_attribute(const xmlNode *node, const char *name)
{
    for (const xmlAttr *attribute = node ? node->properties : NULL; attribute;
         attribute = attribute->next)
        if (g_str_equal(attribute->name, name))
            return attribute->children && attribute->children->type == XML_TEXT_NODE
                       ? (const char *)attribute->children->content
                       : "";
    return NULL;
}

const char *iq_xml_text(const xmlNode *node)
{
    return node && xmlNodeIsText(node->children) ? (const char *)node->children->content : NULL;
}
