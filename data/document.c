#include "data/document.h"

IqDocument *iq_document_new(const char *name, const char *origin)
{
    enum {
        STRING_BLOCK = 2048
    };
    IqDocument *document = g_new(IqDocument, 1);
    *document = (IqDocument){
        .name = g_strdup(name),
        .origin = g_strdup(origin),
        .tokens = g_array_new(FALSE, FALSE, sizeof(IqToken)),
        .sentences = g_array_new(FALSE, FALSE, sizeof(IqRange)),
        .groups = iq_groups_new(),
        .extra = cJSON_CreateObject(),
        .strings = g_string_chunk_new(STRING_BLOCK),
    };
    return document;
}

static const char *spell(IqDocument *document, const char *word)
{
    g_autofree char *spelling = iq_spell(word);
    return spelling ? g_string_chunk_insert(document->strings, spelling) : word;
}

IqDocument *iq_document_copy_text(const IqDocument *document)
{
    IqDocument *copy = iq_document_new(document->name, document->origin);
    copy->text = g_strdup(document->text);
    copy->language = document->language;
    copy->annotated = true;
    for (int t = 0; t < iq_len(document->tokens); t++) {
        IqToken token = *iq_document_token(document, t);
        token.text = g_string_chunk_insert(copy->strings, token.text);
        token.spelling = spell(copy, token.text);
        g_array_append_val(copy->tokens, token);
    }
    g_array_append_vals(copy->sentences, document->sentences->data, document->sentences->len);
    cJSON_Delete(copy->extra);
    copy->extra = cJSON_Duplicate(document->extra, true);
    return copy;
}

void iq_document_free(IqDocument *document)
{
    if (!document)
        return;
    g_free(document->name);
    g_free(document->origin);
    g_free(document->text);
    g_array_unref(document->tokens);
    g_array_unref(document->sentences);
    g_ptr_array_unref(document->groups);
    g_clear_pointer(&document->entities, g_ptr_array_unref);
    g_clear_pointer(&document->token_scores, g_array_unref);
    cJSON_Delete(document->extra);
    g_string_chunk_free(document->strings);
    g_free(document);
}

bool iq_document_set_text(IqDocument *document, const char *text, GError **error)
{
    g_assert(!document->text);
    if (strlen(text) > IQ_DOCUMENT_MAX_BYTES)
        return iq_fail_input(error, "the text is longer than the limit of %d MiB for one document",
                             IQ_DOCUMENT_MAX_MIB);
    document->text = g_strdup(text);
    return true;
}

/* The byte `count` code points after byte `start`, or -1 past the end of the text. */
static int advance(const char *text, int start, int count)
{
    const char *c = text + start;
    for (; count > 0 && *c; count--)
        c = g_utf8_next_char(c);
    return count > 0 ? -1 : (int)(c - text);
}

bool iq_document_add_token(IqDocument *document, IqRange characters, GError **error)
{
    int count = iq_len(document->tokens);
    IqToken last = count > 0 ? *iq_document_token(document, count - 1) : (IqToken){0};
    int begin = advance(document->text, last.bytes.end, characters.begin - last.characters.end);
    int end = begin < 0 ? -1 : advance(document->text, begin, iq_range_size(characters));
    if (end < 0)
        return iq_fail_input(error, "offsets %d-%d lie outside the text of %ld characters",
                             characters.begin, characters.end, g_utf8_strlen(document->text, -1));
    if (characters.begin < last.characters.end || characters.end < characters.begin)
        return iq_fail_input(error, "offsets %d-%d run backwards; the previous token ends at %d",
                             characters.begin, characters.end, last.characters.end);
    IqToken token = {
        .text = g_string_chunk_insert_len(document->strings, document->text + begin, end - begin),
        .characters = characters,
        .bytes = {begin, end},
    };
    token.spelling = spell(document, token.text);
    g_array_append_val(document->tokens, token);
    return true;
}

bool iq_document_set_words(IqDocument *document, const GPtrArray *words, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int w = 0; w < iq_len(words); w++)
        g_string_append_printf(text, "%s%s", w ? " " : "", (const char *)words->pdata[w]);
    bool ok = iq_document_set_text(document, text->str, error);
    for (int w = 0, begin = 0; ok && w < iq_len(words); w++) {
        int end = begin + (int)g_utf8_strlen(words->pdata[w], -1);
        ok = iq_document_add_token(document, (IqRange){begin, end}, error);
        begin = end + 1;
    }
    return ok;
}

void iq_document_end_sentence(IqDocument *document, int end)
{
    IqRange sentence = {
        document->sentences->len > 0 ? iq_ranges_extent(document->sentences).end : 0, end};
    if (iq_range_size(sentence) > 0)
        g_array_append_val(document->sentences, sentence);
}

void iq_document_take_groups(IqDocument *document, GPtrArray *groups)
{
    g_ptr_array_unref(document->groups);
    document->groups = groups;
    document->annotated = true;
}

bool iq_document_has_names(const IqDocument *document)
{
    for (int g = 0; g < iq_len(document->groups); g++)
        if (((const IqGroup *)document->groups->pdata[g])->details[IQ_SPEAKER_NAME])
            return true;
    return document->entities != NULL;
}

bool *iq_document_quoted(const IqDocument *document)
{
    bool *quoted = g_new0(bool, document->tokens->len + 1);
    for (int g = 0; g < iq_len(document->groups); g++) {
        const GArray *quote = iq_group_quote(document->groups->pdata[g]);
        for (int r = 0; r < iq_len(quote); r++)
            memset(quoted + iq_range_at(quote, r).begin, true,
                   iq_range_size(iq_range_at(quote, r)));
    }
    return quoted;
}

bool iq_document_require_text(const IqDocument *document, GError **error)
{
    return document->text ||
           iq_fail_input(error, "%s: the document has no text; it needs \"originalText\"",
                         document->origin);
}

IqRange iq_document_characters(const IqDocument *document, IqRange tokens)
{
    return (IqRange){iq_document_token(document, tokens.begin)->characters.begin,
                     iq_document_token(document, tokens.end - 1)->characters.end};
}

char *iq_document_substring(const IqDocument *document, IqRange tokens)
{
    int begin = iq_document_token(document, tokens.begin)->bytes.begin;
    int end = iq_document_token(document, tokens.end - 1)->bytes.end;
    return g_strndup(document->text + begin, end - begin);
}

char *iq_part_join(const IqDocument *document, const GArray *tokens, const char *gap)
{
    GString *text = g_string_new(NULL);
    for (int r = 0; tokens && r < iq_len(tokens); r++) {
        g_autofree char *span = iq_document_substring(document, iq_range_at(tokens, r));
        g_string_append_printf(text, "%s%s", r ? gap : "", span);
    }
    return g_string_free(text, FALSE);
}
