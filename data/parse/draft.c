#include "data/parse/draft.h"

#include "data/formats/document_json.h"
#include "data/marks.h"
#include "data/parse/chains.h"
#include "data/parse/tags.h"
#include "data/parse/tree.h"
#include "data/segment/detect.h"

struct IqDraft {
    IqParse *parse;
    const char *file;
    const IqColumns *columns;
    GString *text;
    int characters; /* in the text */
    const char *entity;
    int foreign_tags;
    char *first_foreign_tag;

    /* For each word. */
    GArray *spans, *lines;
    GPtrArray *coreference, *derived_tags;

    /* For the open sentence. UD gives "zum" a row, and "zu" and "dem" one each; they are one word.
     */
    int first_word, fused_until;
    GArray *word_of_id;
    GPtrArray *brackets;
    char *fused_form, *fused_gap;
};

IqDraft *iq_draft_new(const char *name, const char *file, int line, const IqColumns *columns)
{
    g_autofree char *origin = g_strdup_printf("%s:%d", file, line);
    IqDraft *draft = g_new(IqDraft, 1);
    *draft = (IqDraft){iq_parse_new(name, origin),
                       file,
                       columns,
                       g_string_new(NULL),
                       .entity = "",
                       .spans = iq_ranges_new(),
                       .lines = iq_ints_new(),
                       .coreference = g_ptr_array_new_with_free_func(g_free),
                       .derived_tags = g_ptr_array_new(),
                       .word_of_id = iq_ints_new(),
                       .brackets = g_ptr_array_new_with_free_func(g_free)};
    return draft;
}

void iq_draft_free(IqDraft *draft)
{
    if (!draft)
        return;
    iq_parse_free(draft->parse);
    g_string_free(draft->text, TRUE);
    g_array_unref(draft->spans);
    g_array_unref(draft->lines);
    g_ptr_array_unref(draft->coreference);
    g_ptr_array_unref(draft->derived_tags);
    g_free(draft->first_foreign_tag);
    g_array_unref(draft->word_of_id);
    g_ptr_array_unref(draft->brackets);
    g_free(draft->fused_form);
    g_free(draft->fused_gap);
    g_free(draft);
}

static bool fail_at_word(const IqDraft *draft, int word, GError **error)
{
    return iq_fail_at(error, "%s:%d: ", draft->file, iq_ints(draft->lines)[word]);
}

bool iq_draft_set_fields(IqDraft *draft, const char *json, int line, GError **error)
{
    g_autoptr(cJSON) fields = iq_json_parse_data(json, strlen(json), draft->file, line, error);
    if (fields && !cJSON_IsObject(fields))
        return iq_fail_input(error, "%s:%d: the fields must be a JSON object", draft->file, line);
    const cJSON *field;
    cJSON_ArrayForEach (field, fields)
        if (!iq_is_document_key(field->string))
            iq_json_set(draft->parse->document->extra, field->string, cJSON_Duplicate(field, true));
    return fields != NULL;
}

static void append_text(IqDraft *draft, const char *text)
{
    g_string_append(draft->text, text);
    draft->characters += (int)g_utf8_strlen(text, -1);
}

static char *read_gap(const IqDraft *draft, char *const *cells)
{
    g_autofree char *space = iq_misc_value(draft->columns, cells, "SpaceAfter");
    char *spaces = iq_misc_value(draft->columns, cells, "SpacesAfter");
    return spaces ? spaces : g_strdup(space && g_ascii_strcasecmp(space, "no") == 0 ? "" : " ");
}

static void note_tag(IqDraft *draft, char *const *cells)
{
    g_autofree char *tag = g_ascii_strup(iq_cell(draft->columns, cells, IQ_POS), -1);
    if (*tag && !iq_is_stts(tag) && draft->foreign_tags++ == 0)
        draft->first_foreign_tag = g_steal_pointer(&tag);
    g_ptr_array_add(draft->derived_tags,
                    (char *)iq_derived_tag(draft->parse, draft->columns, cells));
}

/* Taggers add a few tags of their own to STTS, and other sets share a few with it, such as NN. */
const char *iq_draft_foreign_tag(const IqDraft *draft)
{
    enum {
        WORDS_PER_ODD_TAG = 3
    };
    return WORDS_PER_ODD_TAG * draft->foreign_tags > iq_len(draft->spans) ? draft->first_foreign_tag
                                                                          : NULL;
}

static void replace_foreign_tags(IqDraft *draft, IqRange words)
{
    for (int w = words.begin; iq_draft_foreign_tag(draft) && w < words.end; w++)
        iq_word(draft->parse, w)->tag = draft->derived_tags->pdata[w];
}

static void append_word(IqDraft *draft, char *const *cells, int line)
{
    const IqColumns *columns = draft->columns;
    g_autofree char *before = iq_misc_value(columns, cells, "SpacesBefore");
    g_autofree char *fused = g_steal_pointer(&draft->fused_form);
    g_autofree char *gap = fused ? g_steal_pointer(&draft->fused_gap) : read_gap(draft, cells);
    append_text(draft, before ? before : "");
    IqRange span = {draft->characters};
    append_text(draft, fused ? fused : iq_cell(columns, cells, IQ_FORM));
    span.end = draft->characters;
    append_text(draft, gap);
    g_array_append_val(draft->spans, span);
    iq_ints_push(draft->lines, line);
    iq_word_from_cells(draft->parse, columns, cells, &draft->entity);
    note_tag(draft, cells);
    g_ptr_array_add(draft->coreference, g_strdup(iq_cell(columns, cells, IQ_COREF)));
    g_ptr_array_add(draft->brackets, g_strdup(iq_cell(columns, cells, IQ_BRACKETS)));
}

/* A word's row ends with a tab, for its coreference to follow. */
static void keep_row(IqDraft *draft, char *const *cells, bool is_word)
{
    for (int c = 0; cells[c]; c++)
        if (c != draft->columns->place[IQ_COREF])
            g_string_append_c(g_string_append(draft->parse->rows, cells[c]), '\t');
    g_string_append(draft->parse->rows, is_word ? "\n" : "-\n");
}

/* Until the sentence ends, a word's `head` is the file's number. */
static bool add_numbered_row(IqDraft *draft, char *const *cells, int line, GError **error)
{
    const char *id = iq_cell(draft->columns, cells, IQ_ID),
               *head = iq_cell(draft->columns, cells, IQ_HEAD);
    int expected = iq_len(draft->word_of_id) + 1;
    gint64 number;
    if (strchr(id, '-')) {
        draft->fused_until = (int)MIN(g_ascii_strtoull(strchr(id, '-') + 1, NULL, 10), G_MAXINT);
        g_free(draft->fused_form);
        g_free(draft->fused_gap);
        draft->fused_form = g_strdup(iq_cell(draft->columns, cells, IQ_FORM));
        draft->fused_gap = read_gap(draft, cells);
    }
    if (strpbrk(id, "-."))
        return true;
    if (!g_ascii_string_to_signed(id, 10, expected, expected, NULL, NULL))
        return iq_fail_input(
            error, "expected word %d of the sentence, not \"%s\"; an empty line ends a sentence",
            expected, id);
    if (!g_ascii_string_to_signed(head, 10, 0, G_MAXINT, &number, NULL))
        return iq_fail_input(error, "the head must be a word's number or 0, not \"%s\"",
                             *head ? head : "_");
    if (draft->fused_form || expected > draft->fused_until) {
        append_word(draft, cells, line);
        iq_word(draft->parse, iq_len(draft->spans) - 1)->head = (int)number;
    }
    iq_ints_push(draft->word_of_id, iq_len(draft->spans) - 1);
    return true;
}

bool iq_draft_add_row(IqDraft *draft, char *const *cells, int line, GError **error)
{
    int words = iq_len(draft->spans);
    bool ok = true;
    if (iq_columns_have(draft->columns, IQ_HEAD))
        ok = add_numbered_row(draft, cells, line, error);
    else
        append_word(draft, cells, line);
    keep_row(draft, cells, iq_len(draft->spans) > words);
    if (ok && iq_columns_have(draft->columns, IQ_FORM) &&
        draft->brackets->len > IQ_SENTENCE_MAX_WORDS)
        ok = iq_fail_input(error, "the sentence is longer than the limit of %d words",
                           IQ_SENTENCE_MAX_WORDS);
    if (ok && draft->parse->rows->len > IQ_JSON_MAX_BYTES)
        ok = iq_fail_input(error, "the document is longer than the limit of %d MiB",
                           IQ_JSON_MAX_MIB);
    return ok || iq_fail_at(error, "%s:%d: ", draft->file, line);
}

static bool resolve_heads(IqDraft *draft, IqRange sentence, GError **error)
{
    for (int w = sentence.begin; w < sentence.end; w++) {
        IqWord *word = iq_word(draft->parse, w);
        if (word->head > iq_len(draft->word_of_id))
            return iq_fail_input(error, "the head is word %d, but the sentence has %u", word->head,
                                 draft->word_of_id->len) ||
                   fail_at_word(draft, w, error);
        word->head = word->head > 0 ? iq_ints(draft->word_of_id)[word->head - 1] : IQ_NO_WORD;
        word->head = word->head == w ? IQ_NO_WORD : word->head;
    }
    for (int w = sentence.begin; w < sentence.end; w++)
        for (int above = w, steps = 0; above != IQ_NO_WORD;
             above = iq_word(draft->parse, above)->head)
            if (steps++ > iq_range_size(sentence))
                return iq_fail_input(error, "the heads run in a circle") ||
                       fail_at_word(draft, above, error);
    return true;
}

/* A phrase's head depends on the tags, so these cannot wait for the document's end. */
static bool read_brackets(IqDraft *draft, IqRange sentence, GError **error)
{
    replace_foreign_tags(draft, sentence);
    return iq_tree_read_brackets(draft->parse, sentence,
                                 (const char *const *)draft->brackets->pdata, error);
}

bool iq_draft_end_sentence(IqDraft *draft, GError **error)
{
    IqRange sentence = {draft->first_word, iq_len(draft->spans)};
    if (iq_range_size(sentence) == 0)
        return true;
    if (iq_columns_have(draft->columns, IQ_HEAD) && !resolve_heads(draft, sentence, error))
        return false;
    if (iq_columns_have(draft->columns, IQ_BRACKETS) && !read_brackets(draft, sentence, error))
        return fail_at_word(draft, sentence.begin, error);
    iq_document_end_sentence(draft->parse->document, sentence.end);
    g_string_append_c(draft->parse->rows, '\n');
    draft->first_word = sentence.end;
    draft->fused_until = 0;
    g_array_set_size(draft->word_of_id, 0);
    g_ptr_array_set_size(draft->brackets, 0);
    return true;
}

/* Rules see every double quotation mark as „ or “. */
static void spell_words(IqParse *parse)
{
    g_autoptr(GPtrArray) forms = iq_words_with_marks(parse->document, "„“");
    for (int w = 0; w < iq_len(forms); w++) {
        IqWord *word = iq_word(parse, w);
        g_autofree char *lower = g_utf8_strdown(forms->pdata[w], -1);
        word->form = g_string_chunk_insert_const(parse->document->strings, forms->pdata[w]);
        word->lower = g_string_chunk_insert_const(parse->document->strings, lower);
        if (!*word->lemma || iq_among(word->lemma, "- -- <unknown>"))
            word->lemma = word->lower;
        if (iq_among(word->lower, "„ “ ( ) – -"))
            word->tag = "$(";
    }
}

static bool fill_document(IqDraft *draft, const cJSON *schemes, GError **error)
{
    IqDocument *document = draft->parse->document;
    bool ok = iq_document_set_text(document, draft->text->str, error);
    for (int w = 0; ok && w < iq_len(draft->spans); w++)
        ok = iq_document_add_token(document, iq_range_at(draft->spans, w), error);
    if (!ok)
        return false;
    iq_document_find_language(document);
    replace_foreign_tags(draft, (IqRange){0, iq_len(draft->spans)});
    spell_words(draft->parse);
    if (iq_columns_have(draft->columns, IQ_HEAD) &&
        !iq_tree_read_labels(draft->parse, schemes, error))
        return false;
    iq_tree_link(draft->parse);
    return true;
}

IqParse *iq_draft_finish(IqDraft *draft, const cJSON *schemes, GError **error)
{
    int bad;
    bool ok = iq_draft_end_sentence(draft, error) &&
              (fill_document(draft, schemes, error) ||
               iq_fail_at(error, "%s: ", draft->parse->document->origin)) &&
              (!iq_columns_have(draft->columns, IQ_COREF) ||
               (draft->parse->mentions = iq_mentions_read(draft->coreference, &bad, error)) ||
               fail_at_word(draft, bad, error));
    return ok ? g_steal_pointer(&draft->parse) : NULL;
}
