#include "data/parse/tree.h"

static const char label_schemes[] =
#include "data/parse/labels.json.inc"
    ;

const char *const iq_relation_names[IQ_RELATIONS] = {
    "other",       "subject",   "object",      "dative",      "clause",     "predicate",
    "modifier",    "attribute", "kernel",      "name",        "apposition", "relative",
    "parenthesis", "conjunct",  "coordinator", "preposition", "auxiliary",  "copula",
    "marker",      "particle",  "expletive"};

cJSON *iq_label_schemes_load(void)
{
    return cJSON_Parse(label_schemes);
}

/* IQ_RELATIONS if the scheme knows neither the label nor its part before a colon. */
static IqRelation look_up(const cJSON *scheme, const char *label)
{
    for (IqRelation relation = IQ_OTHER; relation < IQ_RELATIONS; relation++)
        if (iq_among(label, iq_json_string(scheme, iq_relation_names[relation], "")))
            return relation;
    g_autofree char *general = strchr(label, ':') ? g_strndup(label, strcspn(label, ":")) : NULL;
    return general ? look_up(scheme, general) : IQ_RELATIONS;
}

/* Labels are stored once for each document, so their addresses serve as keys. */
static GHashTable *count_labels(const IqParse *parse)
{
    GHashTable *counts = g_hash_table_new(NULL, NULL);
    for (int w = 0; w < iq_len(parse->words); w++) {
        void *label = (void *)iq_word(parse, w)->label;
        g_hash_table_insert(
            counts, label,
            GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(counts, label)) + 1));
    }
    return counts;
}

static const cJSON *choose_scheme(const IqParse *parse, const cJSON *schemes, GError **error)
{
    g_autoptr(GHashTable) counts = count_labels(parse);
    const cJSON *scheme, *best = NULL;
    int most = -1;
    cJSON_ArrayForEach (scheme, schemes) {
        GHashTableIter labels;
        void *label, *count;
        int known = 0;
        for (g_hash_table_iter_init(&labels, counts);
             g_hash_table_iter_next(&labels, &label, &count);)
            known += look_up(scheme, label) < IQ_RELATIONS ? GPOINTER_TO_INT(count) : 0;
        best = known > most ? scheme : best;
        most = MAX(most, known);
    }
    if (2 * most >= iq_len(parse->words))
        return best;
    iq_fail_input(error, "most dependency labels are neither TIGER's nor UD's nor ParZu's");
    return NULL;
}

/* Swaps a word with its head, which gets `relation`. The head's other children follow to the word,
 * but for those whose relation is among the bits of `staying`. */
static void promote(IqParse *parse, int word, IqRelation relation, unsigned staying)
{
    int old = iq_word(parse, word)->head;
    IqRange sentence = iq_sentence_of(parse, word);
    for (int w = sentence.begin; w < sentence.end; w++)
        if (iq_word(parse, w)->head == old && !(IQ_BIT(iq_word(parse, w)->relation) & staying))
            iq_word(parse, w)->head = word;
    iq_word(parse, word)->head = iq_word(parse, old)->head;
    iq_word(parse, word)->relation = iq_word(parse, old)->relation;
    iq_word(parse, old)->head = word;
    iq_word(parse, old)->relation = relation;
}

/* The first child with one of these relations and tags; the children are not linked yet. */
static int find_child(const IqParse *parse, int word, unsigned relations, const char *tags)
{
    IqRange sentence = iq_sentence_of(parse, word);
    for (int w = sentence.begin; w < sentence.end; w++)
        if (iq_word(parse, w)->head == word && (IQ_BIT(iq_word(parse, w)->relation) & relations) &&
            (!tags || iq_has_tag(parse, w, tags)))
            return w;
    return IQ_NO_WORD;
}

static void lower_function_word(IqParse *parse, int word)
{
    const unsigned complements = IQ_BIT(IQ_KERNEL) | IQ_BIT(IQ_CONJUNCT);
    int child = IQ_NO_WORD;
    IqRelation relation = IQ_OTHER;
    if (iq_has_tag(parse, word, "VA* VM*")) {
        relation = IQ_AUXILIARY;
        child = find_child(parse, word, IQ_BIT(IQ_CLAUSE), "*PP *INF");
    } else if (iq_has_tag(parse, word, "APPR APPRART APPO KOKOM")) {
        relation = IQ_PREPOSITION;
        child = find_child(parse, word, complements, "NN NE");
        if (child == IQ_NO_WORD)
            child = find_child(parse, word, IQ_BIT(IQ_KERNEL), NULL);
    } else if (iq_has_tag(parse, word, "KON")) {
        relation = IQ_COORDINATOR;
        if (iq_word(parse, word)->relation == IQ_COORDINATOR)
            iq_word(parse, word)->relation = IQ_CONJUNCT;
        child = find_child(parse, word, IQ_BIT(IQ_CONJUNCT), NULL);
    }
    if (child == IQ_NO_WORD)
        return;
    promote(parse, child, relation, 0);
    lower_function_word(parse, child);
}

static void raise_copula(IqParse *parse, int word)
{
    const unsigned nominal = IQ_BIT(IQ_ATTRIBUTE) | IQ_BIT(IQ_KERNEL) | IQ_BIT(IQ_NAME) |
                             IQ_BIT(IQ_APPOSITION) | IQ_BIT(IQ_RELATIVE) | IQ_BIT(IQ_PREPOSITION);
    if (iq_word(parse, word)->relation == IQ_COPULA && iq_word(parse, word)->head != IQ_NO_WORD)
        promote(parse, word, IQ_PREDICATE, nominal);
}

/* What one scheme tells apart and another does not. */
static void refine_relation(IqParse *parse, int index)
{
    IqWord *word = iq_word(parse, index);
    bool is_prepositional = iq_child(parse, index, IQ_PREPOSITION) != IQ_NO_WORD;
    if (word->relation == IQ_DATIVE && is_prepositional)
        word->relation = IQ_MODIFIER;
    if (word->relation == IQ_MODIFIER && is_prepositional && iq_has_tag(parse, word->head, "NN NE"))
        word->relation = IQ_ATTRIBUTE;
    if (word->relation == IQ_APPOSITION && word->head == index - 1)
        word->relation = IQ_KERNEL;
}

void iq_tree_link(IqParse *parse)
{
    for (int w = 0; w < iq_len(parse->words); w++)
        iq_word(parse, w)->first_child = iq_word(parse, w)->next_sibling = IQ_NO_WORD;
    for (int w = iq_len(parse->words) - 1; w >= 0; w--) {
        IqWord *word = iq_word(parse, w);
        if (word->head != IQ_NO_WORD) {
            word->next_sibling = iq_word(parse, word->head)->first_child;
            iq_word(parse, word->head)->first_child = w;
        }
    }
    for (int w = 0; w < iq_len(parse->words); w++)
        refine_relation(parse, w);
}

bool iq_tree_read_labels(IqParse *parse, const cJSON *schemes, GError **error)
{
    const cJSON *scheme = choose_scheme(parse, schemes, error);
    if (!scheme)
        return false;
    for (int w = 0; w < iq_len(parse->words); w++)
        iq_word(parse, w)->relation = look_up(scheme, iq_word(parse, w)->label) % IQ_RELATIONS;
    bool function_words_head = iq_json_bool(scheme, "function_words_head", false);
    for (int w = 0; w < iq_len(parse->words); w++)
        (function_words_head ? lower_function_word : raise_copula)(parse, w);
    return true;
}
