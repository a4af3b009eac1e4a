/* libxml2, as the readers of markup and of workbooks use it. */
#pragma once

#include "base/error.h"

#include <libxml/parser.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)

/* Nothing is printed, and no other file is fetched. */
enum {
    IQ_XML_OPTIONS = XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_BIG_LINES
};

/* `encoding` overrides what the text declares, unless it is NULL. */
xmlDoc *iq_xml_parse(const char *text, size_t size, const char *name, const char *encoding,
                     GError **error);

/* These take NULL for a node, and ignore namespaces. */
bool iq_xml_is(const xmlNode *node, const char *name);
/* `node` itself or the next of its siblings that has this name. */
const xmlNode *iq_xml_next(const xmlNode *node, const char *name);
const xmlNode *iq_xml_child(const xmlNode *node, const char *name);
/* The first such element below `node`, at any depth. */
const xmlNode *iq_xml_find(const xmlNode *node, const char *name);
/* Both lend; NULL if there is none. */
const char *iq_xml_attribute(const xmlNode *node, const char *name);
const char *iq_xml_text(const xmlNode *node);

#define iq_xml_for_each(child, parent, name)                                                       \
    for (const xmlNode *(child) = iq_xml_child(parent, name); child;                               \
         (child) = iq_xml_next((child)->next, name))
