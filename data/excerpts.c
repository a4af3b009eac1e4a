#include "data/excerpts.h"

/* A list with one entry for each token, such as the lemmas, is cut too. */
static void copy_fields(IqDocument *part, const IqDocument *document, IqRange tokens)
{
    const cJSON *member, *item;
    cJSON_ArrayForEach (member, document->extra) {
        bool per_token =
            cJSON_IsArray(member) && cJSON_GetArraySize(member) == iq_len(document->tokens);
        cJSON *copy = per_token ? cJSON_CreateArray() : cJSON_Duplicate(member, true);
        item = per_token ? cJSON_GetArrayItem(member, tokens.begin) : NULL;
        for (int t = tokens.begin; item && t < tokens.end; t++, item = item->next)
            cJSON_AddItemToArray(copy, cJSON_Duplicate(item, true));
        cJSON_AddItemToObject(part->extra, member->string, copy);
    }
}

static IqGroup *shifted(const IqGroup *group, int shift)
{
    IqGroup *copy = iq_group_new_like(group);
    for (int p = 0; p < iq_len(group->parts); p++) {
        const IqPart *part = iq_group_part(group, p);
        for (int r = 0; r < iq_len(part->tokens); r++)
            iq_group_add(copy, part->name,
                         (IqRange){iq_range_at(part->tokens, r).begin + shift,
                                   iq_range_at(part->tokens, r).end + shift});
    }
    return copy;
}

static IqDocument *excerpt(const IqDocument *document, IqRange sentences, int number)
{
    IqRange tokens = {iq_range_at(document->sentences, sentences.begin).begin,
                      iq_range_at(document->sentences, sentences.end - 1).end};
    g_autofree char *name = g_strdup_printf("%s#%d", document->name, number);
    IqDocument *part = iq_document_new(name, document->origin);
    part->text = iq_document_substring(document, tokens);
    part->language = document->language;
    part->annotated = document->annotated;
    part->entities = iq_entities_within(document->entities, tokens);
    int offset = iq_document_characters(document, tokens).begin;
    for (int t = tokens.begin; t < tokens.end; t++) {
        IqRange characters = iq_document_token(document, t)->characters;
        iq_document_add_token(part, (IqRange){characters.begin - offset, characters.end - offset},
                              NULL);
    }
    for (int s = sentences.begin; s < sentences.end; s++)
        iq_document_end_sentence(part, iq_range_at(document->sentences, s).end - tokens.begin);
    g_autoptr(GPtrArray) groups = iq_groups_within(document->groups, tokens);
    for (int g = 0; g < iq_len(groups); g++)
        g_ptr_array_add(part->groups, shifted(groups->pdata[g], -tokens.begin));
    copy_fields(part, document, tokens);
    return part;
}

void iq_document_cut(const IqDocument *document, int tokens, GPtrArray *corpus)
{
    int count = iq_len(document->tokens);
    g_autofree bool *crossed = g_new0(bool, count + 1);
    for (int g = 0; g < iq_len(document->groups); g++) {
        IqRange extent = iq_group_extent(document->groups->pdata[g]);
        memset(crossed + extent.begin + 1, true, iq_range_size(extent) - 1);
    }
    for (int s = 0, first = 0, number = 1; s < iq_len(document->sentences); s++) {
        int end = iq_range_at(document->sentences, s).end;
        if (end == count ||
            (!crossed[end] && end - iq_range_at(document->sentences, first).begin >= tokens)) {
            g_ptr_array_add(corpus, excerpt(document, (IqRange){first, s + 1}, number++));
            first = s + 1;
        }
    }
}
