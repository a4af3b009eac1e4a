#include "data/formats/markup/prose.h"

#include "data/document.h"

/* Of two that meet, the wider stays. */
typedef enum {
    NO_GAP,
    SPACE,
    JOINT,
    LINE_BREAK,
    EMPTY_LINE
} Gap;

typedef struct {
    GString *text;
    Gap gap;          /* before the next character */
    int preformatted; /* open elements */
} Prose;

bool iq_is_among(const xmlNode *element, const char *names)
{
    const char *name = (const char *)element->name;
    size_t size = strlen(name);
    for (const char *found = names; size > 0 && (found = strstr(found + 1, name));)
        if (found[-1] == ' ' && found[size] == ' ')
            return true;
    return false;
}

static void append(Prose *prose, const char *text)
{
    static const char *const gaps[] = {"", " ", "", "\n", "\n\n"};
    for (; text && *text; text++) {
        if (g_ascii_isspace(*text) && !prose->preformatted) {
            prose->gap = MAX(prose->gap, SPACE);
            continue;
        }
        if (prose->gap != NO_GAP && prose->text->len > 0)
            g_string_append(prose->text, gaps[prose->gap]);
        g_string_append_c(prose->text, *text);
        prose->gap = NO_GAP;
    }
}

static void pass_edge(Prose *prose, IqLayout layout, bool is_start)
{
    if (layout == IQ_BLOCK || layout == IQ_PREFORMATTED)
        prose->gap = EMPTY_LINE;
    else if (layout == IQ_LINE)
        prose->gap = MAX(prose->gap, LINE_BREAK);
    else if (layout == IQ_JOINT)
        prose->gap = MAX(prose->gap, JOINT);
    else if (layout == IQ_QUOTED)
        append(prose, is_start ? "“" : "”");
    if (layout == IQ_PREFORMATTED)
        prose->preformatted += is_start ? 1 : -1;
}

static bool append_leaf(Prose *prose, const xmlNode *node, const char *name, GError **error)
{
    if (node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE) {
        append(prose, (const char *)node->content);
    } else if (node->type == XML_ENTITY_REF_NODE) {
        const xmlEntity *entity = xmlGetDocEntity(node->doc, node->name);
        if (!entity || !entity->content || strpbrk((const char *)entity->content, "&<"))
            return iq_fail_input(error,
                                 "%s:%ld: &%s; is not defined as plain text in this file; resolve "
                                 "it with `xmllint --noent --loaddtd`",
                                 name, xmlGetLineNo(node), node->name);
        append(prose, (const char *)entity->content);
    }
    return prose->text->len <= IQ_DOCUMENT_MAX_BYTES ||
           iq_fail_input(error, "%s: the text is longer than the limit of %d MiB for one document",
                         name, IQ_DOCUMENT_MAX_MIB);
}

/* Pages nest too deeply for recursion. */
char *iq_prose(const xmlNode *root, IqLayoutOf *layout_of, const char *name, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Prose prose = {text};
    for (const xmlNode *node = root ? root->children : NULL; node; node = node->next) {
        for (IqLayout layout; node->type == XML_ELEMENT_NODE; node = node->children) {
            pass_edge(&prose, layout = layout_of(node), true);
            if (layout == IQ_OMITTED || !node->children) {
                pass_edge(&prose, layout, false);
                break;
            }
        }
        if (!append_leaf(&prose, node, name, error))
            return NULL;
        for (; !node->next && node->parent != root; node = node->parent)
            pass_edge(&prose, layout_of(node->parent), false);
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}
