/* Web pages, and Markdown as the page that it stands for. */
#include "data/formats/input.h"
#include "data/formats/markup/prose.h"
#include "data/formats/page/page.h"

#include <cmark.h>
#include <libxml/HTMLparser.h>

static bool is_within(const xmlNode *element, const char *names)
{
    enum {
        FURTHEST = 20
    };
    for (int i = 0; i < FURTHEST && (element = element->parent) && element->name; i++)
        if (iq_is_among(element, names))
            return true;
    return false;
}

/* What surrounds an article on its site, and what is not shown. */
static bool is_furniture(const xmlNode *element)
{
    static const char *const roles[] = {"navigation", "banner", "contentinfo", "complementary",
                                        "search",     "dialog", NULL};
    const char *role = iq_xml_attribute(element, "role");
    if (iq_is_among(element, " header footer "))
        return !is_within(element, " article main section blockquote figure ");
    return iq_is_among(element, " title script style template noscript nav aside menu dialog "
                                "button select textarea label svg math iframe object rt ") ||
           iq_xml_attribute(element, "hidden") || (role && g_strv_contains(roles, role));
}

static IqLayout layout_of(const xmlNode *element)
{
    if (is_furniture(element))
        return IQ_OMITTED;
    if (iq_is_among(element, " address article blockquote body caption center dd details div dl "
                             "dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header "
                             "hr li main ol p section summary table td th tr ul "))
        return IQ_BLOCK;
    if (iq_xml_is(element, "br")) {
        const xmlNode *next = xmlIsBlankNode(element->next) ? element->next->next : element->next;
        return iq_xml_is(next, "br") ? IQ_BLOCK : IQ_LINE;
    }
    return iq_xml_is(element, "pre") ? IQ_PREFORMATTED
           : iq_xml_is(element, "q") ? IQ_QUOTED
                                     : IQ_INLINE;
}

/* To a browser, &#132; and its kin are the characters of windows-1252, quotation marks among them.
 */
static char *mend_references(const char *text)
{
    GString *mended = g_string_new(NULL);
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        g_autofree char *meant = c >= 0x80 && c < 0xA0 ? g_convert(text + 1, 1, "UTF-8",
                                                                   "windows-1252", NULL, NULL, NULL)
                                                       : NULL;
        g_string_append_unichar(mended, meant ? g_utf8_get_char(meant) : c);
    }
    return g_string_free(mended, FALSE);
}

/* Takes `fields`. */
static bool add_page(IqInput *input, const char *html, cJSON *fields, GError **error)
{
    g_autoptr(cJSON) own_fields = fields;
    g_autoptr(xmlDoc) tree = htmlReadMemory(html, (int)strlen(html), NULL, "UTF-8",
                                            IQ_XML_OPTIONS | HTML_PARSE_RECOVER |
                                                HTML_PARSE_IGNORE_ENC | XML_PARSE_HUGE);
    const xmlNode *page = (const xmlNode *)tree, *main_part = iq_xml_find(page, "main");
    const char *title = iq_xml_text(iq_xml_child(iq_xml_find(page, "head"), "title"));
    g_autofree char *prose =
        iq_prose(main_part ? main_part : page, layout_of, input->file->name, error);
    if (!prose)
        return false;
    if (title)
        g_strstrip(cJSON_AddStringToObject(fields, "title", title)->valuestring);
    g_autofree char *text = mend_references(prose);
    iq_input_add_text(input, text, g_steal_pointer(&own_fields));
    return true;
}

static bool read_html(IqInput *input, GError **error)
{
    g_autoptr(GString) html = iq_input_read_all(input, IQ_JSON_MAX_MIB, error);
    if (html && iq_is_own_page(html->str))
        return iq_input_pass_over(input, "a page of results, not a text", error);
    return html && add_page(input, iq_skip_byte_order_mark(html->str), cJSON_CreateObject(), error);
}

/* Returns what follows the fields that static sites put between two lines of "---". */
static const char *read_front_matter(const char *text, cJSON *fields)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("\\A---[ \\t]*\\R([\\w-]+:.*?)\\R---[ \\t]*(\\R|\\z)", G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    if (g_regex_match(pattern, text, 0, &match)) {
        g_autofree char *matter = g_match_info_fetch(match, 1);
        cJSON_AddStringToObject(fields, "front_matter", matter);
        g_match_info_fetch_pos(match, 0, NULL, &end);
    }
    return text + end;
}

static bool read_markdown(IqInput *input, GError **error)
{
    g_autoptr(GString) text = iq_input_read_all(input, IQ_DOCUMENT_MAX_MIB, error);
    if (!text)
        return false;
    cJSON *fields = cJSON_CreateObject();
    const char *body = read_front_matter(iq_skip_byte_order_mark(text->str), fields);
    /* "Unsafe" keeps the HTML inside, whose text is wanted too. */
    g_autofree char *html = cmark_markdown_to_html(body, strlen(body), CMARK_OPT_UNSAFE);
    return add_page(input, html, fields, error);
}

const IqInputFormat iq_input_html = {"html", (const char *const[]){".html", ".htm", ".xhtml", NULL},
                                     read_html};
const IqInputFormat iq_input_markdown = {
    "markdown", (const char *const[]){".md", ".markdown", NULL}, read_markdown};
