#include "data/formats/page/page.h"

#include "data/writer.h"

static const char markup[] =
#include "data/formats/page/page.html.inc"
    ;
static const char style[] =
#include "data/formats/page/page.css.inc"
    ;
static const char script[] =
#include "data/formats/page/page.js.inc"
    ;

bool iq_is_own_page(const char *html)
{
    return strncmp(html, markup, strstr(markup, "</title>") - markup) == 0;
}

void iq_page_begin(FILE *stream)
{
    fprintf(stream, "%s<style>\n%s</style>\n", markup, style);
}

void iq_page_end(FILE *stream)
{
    fprintf(stream, "<script>\n%s</script>\n</body>\n</html>\n", script);
}

static cJSON *describe_groups(const IqDocument *document, const GPtrArray *groups)
{
    cJSON *list = cJSON_CreateArray();
    for (int g = 0; g < iq_len(groups); g++) {
        const IqGroup *group = groups->pdata[g];
        cJSON *json = cJSON_CreateObject(), *spans = cJSON_AddArrayToObject(json, "spans");
        cJSON_AddStringToObject(json, "type", group->type);
        cJSON_AddStringToObject(json, "medium", group->medium);
        if (group->confidence >= 0)
            cJSON_AddNumberToObject(json, "percent", (int)(100 * MIN(group->confidence, 1) + 0.5));
        for (IqDetail detail = 0; detail < IQ_DETAILS; detail++)
            if (group->details[detail])
                cJSON_AddStringToObject(json, iq_detail_names[detail], group->details[detail]);
        for (int p = 0; p < iq_len(group->parts); p++) {
            const IqPart *part = iq_group_part(group, p);
            for (int r = 0; r < iq_len(part->tokens); r++) {
                IqRange characters = iq_document_characters(document, iq_range_at(part->tokens, r));
                cJSON *span = cJSON_CreateIntArray((int[]){characters.begin, characters.end}, 2);
                cJSON_AddItemToArray(span, cJSON_CreateString(part->name));
                cJSON_AddItemToArray(spans, span);
            }
        }
        cJSON_AddItemToArray(list, json);
    }
    return list;
}

static cJSON *describe(const IqDocument *document, const GPtrArray *groups)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", document->name);
    cJSON_AddStringToObject(json, "text", document->text);
    cJSON *fields = cJSON_AddArrayToObject(json, "fields");
    const cJSON *field;
    cJSON_ArrayForEach (field, document->extra) {
        g_autofree char *text = iq_json_text(field); /* JavaScript would round a number */
        cJSON_AddItemToArray(fields,
                             cJSON_CreateStringArray((const char *[]){field->string, text}, 2));
    }
    cJSON_AddItemToObject(json, "groups", describe_groups(document, groups));
    return json;
}

/* Without a "<", nothing in the text can end the element. */
static void put_json(FILE *stream, const cJSON *json)
{
    g_autofree char *line = iq_json_line(json);
    fputs("<script type=\"application/json\">", stream);
    for (const char *c = line; *c; c++)
        if (*c == '<')
            fputs("\\u003c", stream);
        else
            fputc(*c, stream);
    fputs("</script>\n", stream);
}

void iq_page_add(FILE *stream, const IqDocument *document)
{
    g_autoptr(cJSON) json = describe(document, document->groups);
    put_json(stream, json);
}

void iq_page_add_comparison(FILE *stream, const IqDocument *gold, const GPtrArray *predicted,
                            double f1)
{
    g_autoptr(cJSON) json = describe(gold, predicted);
    cJSON_AddItemToObject(json, "gold", describe_groups(gold, gold->groups));
    cJSON_AddNumberToObject(json, "f1", f1);
    put_json(stream, json);
}

static bool add(IqWriter *writer, const IqDocument *document, bool skip,
                G_GNUC_UNUSED GError **error)
{
    if (!skip && writer->documents == 0)
        iq_page_begin(writer->stream);
    if (!skip)
        iq_page_add(writer->stream, document);
    return true;
}

static bool finish(IqWriter *writer, G_GNUC_UNUSED GError **error)
{
    iq_page_end(writer->stream);
    return true;
}

const IqOutputFormat iq_format_html = {"html", ".html", .add = add, .finish = finish};
