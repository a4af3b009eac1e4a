/* From what the sections have found to one name, kind and gender for each speaker of a document. */
#include "data/names/gender.h"
#include "data/segment/language.h"
#include "infer/encoder/names/head.h"

typedef int Votes[IQ_GENDERS];

static IqRange speaker_phrase(const IqGroup *group)
{
    const GArray *speaker = iq_group_speaker(group);
    return speaker ? iq_range_at(speaker, 0) : (IqRange){0};
}

static bool holds_conjunction(const IqDocument *document, IqRange tokens)
{
    const IqLanguage *language = iq_language_rules(document->language);
    for (int t = tokens.begin; t < tokens.end; t++)
        if (iq_language_lists(language, IQ_LIST_CONJUNCTIONS,
                              iq_document_token(document, t)->spelling))
            return true;
    return false;
}

/* "Merkel und Sarkozy" is neither of them, and too rare for a head to learn that. */
static bool joins_names(const IqDocument *document, IqRange phrase, const GArray *mentions,
                        IqKind kind)
{
    const IqMention *last = NULL;
    for (int m = iq_mentions_search(mentions, phrase.begin);
         m < iq_len(mentions) && iq_mention_at(mentions, m)->tokens.begin < phrase.end; m++) {
        const IqMention *mention = iq_mention_at(mentions, m);
        if (mention->kind != kind)
            continue;
        if (last && holds_conjunction(document, (IqRange){last->tokens.end, mention->tokens.begin}))
            return true;
        last = mention;
    }
    return false;
}

/* The index of the entity that a group points to surely enough, or -1. */
static int entity_of(const IqDocument *document, const IqGroup *group, const GArray *mentions,
                     double threshold)
{
    int m = iq_mentions_search(mentions, group->name_mention.begin);
    if (group->name_confidence < threshold || m == iq_len(mentions))
        return -1;
    const IqMention *mention = iq_mention_at(mentions, m);
    return iq_range_meets(mention->tokens, group->name_mention) &&
                   !joins_names(document, speaker_phrase(group), mentions, mention->kind)
               ? mention->entity
               : -1;
}

/* In "Meiers Anwältin Roth", the role may be anybody's. The words at the name itself do count. */
static bool holds_person(IqRange phrase, const GArray *mentions)
{
    for (int m = iq_mentions_search(mentions, phrase.begin);
         m < iq_len(mentions) && iq_mention_at(mentions, m)->tokens.begin < phrase.end; m++)
        if (iq_mention_at(mentions, m)->kind == IQ_PERSON)
            return true;
    return false;
}

static void settle_genders(IqDocument *document, const GArray *mentions, double threshold)
{
    g_autofree Votes *votes = g_new0(Votes, document->entities->len + 1);
    for (int m = 0; m < iq_len(mentions); m++) {
        const IqMention *mention = iq_mention_at(mentions, m);
        votes[mention->entity][iq_name_gender(document, mention->tokens)]++;
    }
    for (int g = 0; g < iq_len(document->groups); g++) {
        int entity = entity_of(document, document->groups->pdata[g], mentions, threshold);
        IqRange phrase = speaker_phrase(document->groups->pdata[g]);
        if (entity >= 0 && !holds_person(phrase, mentions))
            votes[entity][iq_phrase_gender(document, phrase, true)]++;
    }
    for (int e = 0; e < iq_len(document->entities); e++) {
        IqEntity *entity = document->entities->pdata[e];
        entity->gender = entity->kind == IQ_PERSON ? iq_gender_majority(votes[e], 1) : IQ_NO_GENDER;
    }
}

/* `entity` may be NULL. */
static void describe(IqGroup *group, const IqDocument *document, const IqEntity *entity)
{
    IqKind kind = entity ? names_speaker_kind(entity->kind) : iq_group_kind(group);
    IqGender gender = entity              ? entity->gender
                      : kind == IQ_PERSON ? iq_phrase_gender(document, speaker_phrase(group), false)
                                          : IQ_NO_GENDER;
    iq_group_take_detail(group, IQ_SPEAKER_NAME, entity ? g_strdup(entity->name) : NULL);
    iq_group_take_detail(group, IQ_SPEAKER_KIND, g_strdup(iq_kind_names[kind]));
    iq_group_take_detail(group, IQ_SPEAKER_GENDER, g_strdup(iq_gender_names[gender]));
    if (!entity)
        group->name_confidence = -1;
}

void names_conclude(IqDocument *document, GArray *mentions, double threshold)
{
    iq_mentions_sort(mentions);
    g_clear_pointer(&document->entities, g_ptr_array_unref);
    document->entities = iq_entities_gather(document, mentions);
    settle_genders(document, mentions, threshold);
    for (int g = 0; g < iq_len(document->groups); g++) {
        int entity = entity_of(document, document->groups->pdata[g], mentions, threshold);
        describe(document->groups->pdata[g], document,
                 entity >= 0 ? document->entities->pdata[entity] : NULL);
    }
}
