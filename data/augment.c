#include "data/augment.h"

#include "data/corpus.h"
#include "data/marks.h"

enum {
    DONOR_ATTEMPTS = 200,
    SENTENCES_FOR_ONE_SYMBOL = 3,
    LEFT_OUT = -1
};

static const char *const symbols[] = {
    "😀", "👍", "🔥", "•", "►", "©", "|", "***", "#news", "@user", "https://example.org/a?b=1"};

typedef struct {
    const IqDocument *document;
    GPtrArray *words; /* with „ and “ as the only quotation marks */
} Source;

static Source source_new(const IqDocument *document)
{
    return (Source){document, iq_words_with_marks(document, "„“")};
}

static void source_clear(Source *source)
{
    g_clear_pointer(&source->words, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Source, source_clear)

static bool is_word(const Source *source, int token, const char *word)
{
    return g_str_equal(source->words->pdata[token], word);
}

/* The variant, as it grows. */
typedef struct {
    GString *text;
    int characters;
    GArray *tokens, *sentence_ends;
    GPtrArray *groups;
    GPtrArray *entities; /* NULL if the host has none */
    GHashTable *by_name;
} Draft;

static void draft_clear(Draft *draft)
{
    g_string_free(draft->text, TRUE);
    g_array_unref(draft->tokens);
    g_array_unref(draft->sentence_ends);
    g_ptr_array_unref(draft->groups);
    g_clear_pointer(&draft->entities, g_ptr_array_unref);
    g_hash_table_unref(draft->by_name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

static void add_word(Draft *draft, const char *gap, const char *word)
{
    gap = draft->text->len > 0 ? gap : "";
    int begin = draft->characters + (int)strlen(gap);
    draft->characters = begin + (int)g_utf8_strlen(word, -1);
    g_string_append(g_string_append(draft->text, gap), word);
    g_array_append_vals(draft->tokens, (&(IqRange){begin, draft->characters}), 1);
}

static const char *gap_before(const IqDocument *document, int token)
{
    return iq_token_follows_breaks(document, token) > 1 ? "\n\n"
           : iq_token_follows_space(document, token)    ? " "
                                                        : "";
}

/* `places` leads from tokens, counted from `first`, to the draft's. A span takes in what was put
 * between its words. */
static IqRange move(IqRange span, const int *places, int first)
{
    while (span.begin < span.end && places[span.begin - first] == LEFT_OUT)
        span.begin++;
    while (span.begin < span.end && places[span.end - 1 - first] == LEFT_OUT)
        span.end--;
    return span.begin < span.end
               ? (IqRange){places[span.begin - first], places[span.end - 1 - first] + 1}
               : (IqRange){0};
}

static void add_groups(Draft *draft, const GPtrArray *groups, const int *places, int first)
{
    for (int g = 0; g < iq_len(groups); g++) {
        const IqGroup *old = groups->pdata[g];
        g_autoptr(IqGroup) group = iq_group_new_like(old);
        for (int p = 0; p < iq_len(old->parts); p++) {
            const IqPart *part = iq_group_part(old, p);
            for (int r = 0; r < iq_len(part->tokens); r++)
                iq_group_add(group, part->name, move(iq_range_at(part->tokens, r), places, first));
        }
        if (iq_group_quote(group)->len > 0)
            g_ptr_array_add(draft->groups, g_steal_pointer(&group));
    }
}

/* Entities of the same name become one. `entities` may be NULL. */
static void add_entities(Draft *draft, const GPtrArray *entities, const int *places)
{
    for (int e = 0; entities && e < iq_len(entities); e++) {
        const IqEntity *old = entities->pdata[e];
        IqEntity *entity = iq_entities_ensure(draft->entities, draft->by_name, old->name);
        entity->kind = old->kind ? old->kind : entity->kind;
        entity->gender = old->gender ? old->gender : entity->gender;
        for (int m = 0; m < iq_len(old->mentions); m++) {
            IqRange mention = move(iq_range_at(old->mentions, m), places, 0);
            if (iq_range_size(mention) > 0)
                g_array_append_val(entity->mentions, mention);
        }
        g_array_sort(entity->mentions, iq_compare_ints);
    }
}

/* Out of its context, a sentence tells who speaks only if it holds the name. */
static void forget_absent_speakers(GPtrArray *groups, const GPtrArray *entities)
{
    g_autoptr(GHashTable) present = iq_entities_by_name(entities);
    for (int g = 0; g < iq_len(groups); g++) {
        IqGroup *group = groups->pdata[g];
        const char *name = group->details[IQ_SPEAKER_NAME];
        if (name && g_hash_table_contains(present, name))
            continue;
        for (int d = 0; d < IQ_SPEAKER_DETAILS; d++)
            g_clear_pointer(&group->details[iq_speaker_details[d]], g_free);
    }
}

/* Whether a sentence has marks and groups, and shares neither with its neighbours. */
static bool can_lend(const Source *source, IqRange sentence)
{
    int opening = 0, closing = 0, groups = 0;
    for (int t = sentence.begin; t < sentence.end; t++) {
        opening += is_word(source, t, "„");
        closing += is_word(source, t, "“");
    }
    for (int g = 0; opening > 0 && g < iq_len(source->document->groups); g++) {
        IqRange extent = iq_group_extent(source->document->groups->pdata[g]);
        int inside = iq_range_size(iq_range_intersect(extent, sentence));
        if (inside > 0 && inside < iq_range_size(extent))
            return false;
        groups += inside > 0;
    }
    return opening == closing && groups > 0;
}

static void add_lent(Draft *draft, const Source *donor, IqRange sentence, bool is_nested)
{
    g_autofree int *places = g_new(int, iq_range_size(sentence));
    for (int t = sentence.begin; t < sentence.end; t++) {
        const char *single = is_word(donor, t, "„") ? "‚" : is_word(donor, t, "“") ? "‘" : NULL;
        places[t - sentence.begin] = iq_len(draft->tokens);
        add_word(draft, t == sentence.begin ? " " : gap_before(donor->document, t),
                 is_nested && single ? single : iq_document_token(donor->document, t)->text);
    }
    g_autoptr(GPtrArray) groups = iq_groups_within(donor->document->groups, sentence);
    g_autoptr(GPtrArray) entities =
        draft->entities ? iq_entities_within(donor->document->entities, sentence) : NULL;
    forget_absent_speakers(groups, entities);
    add_groups(draft, groups, places, sentence.begin);
    add_entities(draft, entities, places);
}

/* Adds a sentence with a quotation from somewhere in the corpus, if it finds one. */
static bool borrow(Draft *draft, IqAugmentation kind, const GPtrArray *corpus, GRand *random)
{
    for (int attempt = 0; attempt < DONOR_ATTEMPTS; attempt++) {
        const IqDocument *document = corpus->pdata[g_rand_int_range(random, 0, iq_len(corpus))];
        /* A list of names must stay complete. */
        if (document->groups->len == 0 || (draft->entities && !document->entities))
            continue;
        g_auto(Source) donor = source_new(document);
        int count = iq_len(document->sentences), start = g_rand_int_range(random, 0, count);
        for (int s = 0; s < count; s++) {
            IqRange sentence = iq_range_at(document->sentences, (start + s) % count);
            if ((kind == IQ_NESTED || is_word(&donor, sentence.begin, "„")) &&
                can_lend(&donor, sentence)) {
                add_lent(draft, &donor, sentence, kind == IQ_NESTED);
                return true;
            }
        }
    }
    return false;
}

/* Whether a quote that stands in marks goes on across the start of `token`. */
static bool is_inside_marked_quote(const Source *source, int token)
{
    for (int g = 0; g < iq_len(source->document->groups); g++) {
        const GArray *quote = iq_group_quote(source->document->groups->pdata[g]);
        for (int r = 0; r < iq_len(quote); r++) {
            IqRange span = iq_range_at(quote, r);
            if (span.begin < token && token < span.end && is_word(source, span.begin, "„"))
                return true;
        }
    }
    return false;
}

static bool parts_group(const Source *source, int token)
{
    for (int g = 0; g < iq_len(source->document->groups); g++) {
        IqRange extent = iq_group_extent(source->document->groups->pdata[g]);
        if (extent.begin < token && token < extent.end)
            return true;
    }
    return false;
}

/* At the start of a sentence that is not the first. Returns whether it has added anything. */
static bool insert(Draft *draft, const Source *host, int token, IqAugmentation kind,
                   const GPtrArray *corpus, GRand *random)
{
    if (kind == IQ_SYMBOLS && g_rand_int_range(random, 0, SENTENCES_FOR_ONE_SYMBOL) == 0) {
        add_word(draft, " ", symbols[g_rand_int_range(random, 0, G_N_ELEMENTS(symbols))]);
        return true;
    }
    bool has_place =
        kind == IQ_NESTED
            ? is_inside_marked_quote(host, token) && g_rand_boolean(random)
            : kind == IQ_ADJACENT && is_word(host, token - 1, "“") && !parts_group(host, token);
    if (!has_place || !borrow(draft, kind, corpus, random))
        return false;
    iq_ints_push(draft->sentence_ends, iq_len(draft->tokens));
    return true;
}

static int first_mention(const IqEntity *entity)
{
    return entity->mentions->len > 0 ? iq_range_at(entity->mentions, 0).begin : G_MAXINT;
}

static int compare_first_mentions(const void *a, const void *b)
{
    return iq_compare(first_mention(*(IqEntity *const *)a), first_mention(*(IqEntity *const *)b));
}

static IqDocument *finish(Draft *draft, const IqDocument *original)
{
    g_autofree char *name = g_strconcat(original->name, " (variant)", NULL);
    g_autoptr(IqDocument) variant = iq_document_new(name, original->origin);
    variant->language = original->language;
    if (!iq_document_set_text(variant, draft->text->str, NULL))
        return NULL;
    for (int t = 0; t < iq_len(draft->tokens); t++)
        iq_document_add_token(variant, iq_range_at(draft->tokens, t), NULL);
    for (int s = 0; s < iq_len(draft->sentence_ends); s++)
        iq_document_end_sentence(variant, iq_ints(draft->sentence_ends)[s]);
    iq_groups_sort(draft->groups);
    iq_document_take_groups(variant, g_ptr_array_ref(draft->groups));
    variant->annotated = original->annotated || !original->entities;
    variant->entities = g_steal_pointer(&draft->entities);
    if (variant->entities)
        g_ptr_array_sort(variant->entities, compare_first_mentions);
    return g_steal_pointer(&variant);
}

IqDocument *iq_augment(const IqDocument *document, IqAugmentation kind, const GPtrArray *corpus,
                       GRand *random)
{
    g_auto(Source) host = source_new(document);
    g_auto(Draft) draft = {g_string_new(NULL),       0,
                           iq_ranges_new(),          iq_ints_new(),
                           iq_groups_new(),          document->entities ? iq_entities_new() : NULL,
                           iq_entities_by_name(NULL)};
    g_autofree int *places = g_new(int, document->tokens->len + 1);
    bool is_changed = false;
    const char *gap = "";
    for (int s = 0; s < iq_len(document->sentences); s++) {
        IqRange sentence = iq_range_at(document->sentences, s);
        is_changed |= s > 0 && insert(&draft, &host, sentence.begin, kind, corpus, random);
        for (int t = sentence.begin; t < sentence.end; t++) {
            bool is_stripped =
                kind == IQ_STRIPPED && (is_word(&host, t, "„") || is_word(&host, t, "“"));
            gap = *gap ? gap : gap_before(document, t);
            places[t] = is_stripped ? LEFT_OUT : iq_len(draft.tokens);
            is_changed |= is_stripped;
            if (!is_stripped) {
                add_word(&draft, gap, iq_document_token(document, t)->text);
                gap = "";
            }
        }
        iq_ints_push(draft.sentence_ends, iq_len(draft.tokens));
    }
    add_groups(&draft, document->groups, places, 0);
    add_entities(&draft, document->entities, places);
    return is_changed ? finish(&draft, document) : NULL;
}

GPtrArray *iq_corpus_variants(const GPtrArray *corpus, double share, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GPtrArray *variants = iq_corpus_new();
    for (int d = 0; d < iq_len(corpus); d++) {
        if (g_rand_double(random) >= share)
            continue;
        /* Symbols fit anywhere, and would crowd out the rest if they stood in for them. */
        IqDocument *variant = NULL;
        for (int i = 0, first = g_rand_int_range(random, 0, IQ_AUGMENTATIONS);
             !variant && i < IQ_AUGMENTATIONS; i++) {
            IqAugmentation kind = (first + i) % IQ_AUGMENTATIONS;
            if (i == 0 || kind != IQ_SYMBOLS)
                variant = iq_augment(corpus->pdata[d], kind, corpus, random);
        }
        if (variant)
            g_ptr_array_add(variants, variant);
    }
    return variants;
}
