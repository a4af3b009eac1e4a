#include "data/formats/page/page.h"

#include "data/date.h"
#include "data/names/roster.h"
#include "data/writer.h"

#include <zlib.h>

#define JSON_OPENING "<script type=\"application/json\">"
#define JSON_CLOSING "</script>\n"

static const char markup[] =
#include "data/formats/page/page.html.inc"
    ;
static const char style[] =
#include "data/formats/page/page.css.inc"
    ;
/* Each builds on those before it. */
static const char *const scripts[] = {
#include "data/formats/page/results.js.inc"
    ,
#include "data/formats/page/speakers.js.inc"
    ,
#include "data/formats/page/quotations.js.inc"
    ,
#include "data/formats/page/texts.js.inc"
    ,
#include "data/formats/page/page.js.inc"
};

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
    fputs("<script>\n", stream);
    for (size_t s = 0; s < G_N_ELEMENTS(scripts); s++)
        fputs(scripts[s], stream);
    fputs("</script>\n</body>\n</html>\n", stream);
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

/* Nested ones get their paths as names. Values are text, since JavaScript would round a number. */
static void add_fields(cJSON *fields, const cJSON *object, const char *prefix)
{
    const cJSON *field;
    cJSON_ArrayForEach (field, object) {
        g_autofree char *name = g_strconcat(prefix, *prefix ? "." : "", field->string, NULL);
        g_autofree char *text = cJSON_IsObject(field) ? NULL : iq_json_text(field);
        if (text)
            cJSON_AddItemToArray(fields, cJSON_CreateStringArray((const char *[]){name, text}, 2));
        else
            add_fields(fields, field, name);
    }
}

static void add_date(cJSON *json, const IqDocument *document)
{
    GDate date = iq_article_date_or_doubt(document, NULL, NULL);
    g_autofree char *text = g_strdup_printf("%04d-%02d-%02d", date.year, date.month, date.day);
    if (g_date_valid(&date))
        cJSON_AddStringToObject(json, "date", text);
}

static cJSON *describe(const IqDocument *document, const GPtrArray *groups)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", document->name);
    cJSON_AddStringToObject(json, "text", document->text);
    add_fields(cJSON_AddArrayToObject(json, "fields"), document->extra, "");
    add_date(json, document);
    cJSON_AddItemToObject(json, "groups", describe_groups(document, groups));
    return json;
}

/* Without a "<", nothing in the text can end the element. */
static void put_json(FILE *stream, const cJSON *json)
{
    g_autofree char *line = iq_json_line(json);
    fputs(JSON_OPENING, stream);
    for (const char *c = line; *c; c++)
        if (*c == '<')
            fputs("\\u003c", stream);
        else
            fputc(*c, stream);
    fputs(JSON_CLOSING, stream);
}

void iq_page_add_comparison(FILE *stream, const IqDocument *gold, const GPtrArray *predicted,
                            double f1)
{
    g_autoptr(cJSON) json = describe(gold, predicted);
    cJSON_AddItemToObject(json, "gold", describe_groups(gold, gold->groups));
    cJSON_AddNumberToObject(json, "f1", f1);
    put_json(stream, json);
}

/* Of a voice or a speaker. */
static void add_name(cJSON *list, const char *name, IqKind kind, IqGender gender,
                     const GPtrArray *variants)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", name);
    cJSON_AddStringToObject(json, "kind", iq_kind_names[kind]);
    cJSON_AddStringToObject(json, "gender", iq_gender_names[gender]);
    cJSON *spellings = cJSON_AddArrayToObject(json, "variants");
    for (int v = 0; v < iq_len(variants); v++)
        cJSON_AddItemToArray(spellings, cJSON_CreateString(variants->pdata[v]));
    cJSON_AddItemToArray(list, json);
}

void iq_page_add_counts(FILE *stream, const GPtrArray *speakers, const cJSON *counts)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON *list = cJSON_AddArrayToObject(json, "speakers");
    for (int s = 0; s < iq_len(speakers); s++) {
        const IqSpeaker *speaker = speakers->pdata[s];
        add_name(list, speaker->name, speaker->kind, speaker->gender, speaker->variants);
    }
    if (counts)
        cJSON_AddItemReferenceToObject(json, "counts", (cJSON *)counts);
    put_json(stream, json);
}

/* The speakers are known only after the last document, and follow it. */
typedef struct {
    IqRoster *roster;
    long skipped; /* documents, whose voices only the file of an earlier run has */
} Page;

static void page_free(void *page)
{
    iq_roster_free(((Page *)page)->roster);
    g_free(page);
}

static void add_cast(cJSON *json, IqRoster *roster, const IqDocument *document)
{
    g_auto(IqCast) cast = iq_cast_of(document);
    cJSON *voices = cJSON_AddArrayToObject(json, "voices"), *group;
    for (int v = 0; v < iq_len(cast.voices); v++) {
        const IqVoice *voice = cast.voices->pdata[v];
        add_name(voices, voice->name, voice->kind, voice->gender, voice->variants);
        iq_roster_add(roster, voice);
    }
    const IqUtterance *utterance = cast.utterances;
    cJSON_ArrayForEach (group, iq_json_get(json, "groups")) {
        cJSON_AddNumberToObject(group, "voice", utterance->voice);
        cJSON_AddNumberToObject(group, "words", utterance->words);
        cJSON_AddBoolToObject(group, "nested", utterance->is_nested);
        utterance++;
    }
}

static bool add(IqWriter *writer, const IqDocument *document, bool skip,
                G_GNUC_UNUSED GError **error)
{
    if (!writer->state)
        writer->state = g_memdup2(&(Page){iq_roster_new()}, sizeof(Page));
    Page *page = writer->state;
    page->skipped += skip;
    if (skip)
        return true;
    if (writer->documents == 0)
        iq_page_begin(writer->stream);
    g_autoptr(cJSON) json = describe(document, document->groups);
    add_cast(json, page->roster, document);
    put_json(writer->stream, json);
    return true;
}

static void recall_voices(IqRoster *roster, const cJSON *document)
{
    g_autoptr(GPtrArray) voices = iq_voices_new();
    const cJSON *json, *variant;
    cJSON_ArrayForEach (json, iq_json_get(document, "voices")) {
        IqVoice *voice = iq_voices_add(voices, iq_json_string(json, "name", ""));
        iq_kind_parse(iq_json_string(json, "kind", NULL), &voice->kind, NULL);
        iq_gender_parse(iq_json_string(json, "gender", NULL), &voice->gender, NULL);
        cJSON_ArrayForEach (variant, iq_json_get(json, "variants"))
            g_ptr_array_add(voice->variants, iq_json_text(variant));
        iq_roster_add(roster, voice);
    }
}

static bool read_line(gzFile file, GString *line)
{
    char piece[BUFSIZ];
    g_string_truncate(line, 0);
    while (gzgets(file, piece, sizeof piece))
        if (g_string_append(line, piece)->len > 0 && line->str[line->len - 1] == '\n')
            return true;
    return false;
}

/* Through zlib, since the name of an unfinished file does not tell whether it is packed. */
static bool recall_skipped(Page *page, const char *path, GError **error)
{
    gzFile file = gzopen(path, "rb");
    if (!file)
        return iq_fail_errno(error, "read", path);
    g_autoptr(GString) line = g_string_new(NULL);
    while (page->skipped > 0 && read_line(file, line)) {
        if (!g_str_has_prefix(line->str, JSON_OPENING))
            continue;
        g_autoptr(cJSON) json = cJSON_Parse(line->str + strlen(JSON_OPENING));
        recall_voices(page->roster, json);
        page->skipped -= json != NULL;
    }
    gzclose(file);
    return page->skipped == 0 ||
           iq_fail_input(error, "cannot resume: %s has lost documents; remove it to start again",
                         path);
}

static bool finish(IqWriter *writer, GError **error)
{
    Page *page = writer->state;
    if (page->skipped > 0 && !recall_skipped(page, writer->folder, error))
        return false;
    iq_roster_close(page->roster, NULL);
    iq_page_add_counts(writer->stream, iq_roster_speakers(page->roster), NULL);
    iq_page_end(writer->stream);
    return true;
}

const IqOutputFormat iq_format_html = {"html", ".html", .add = add, .finish = finish,
                                       .free_state = page_free};
