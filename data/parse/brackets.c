/* Turns phrase structure into dependencies, as far as finding noun phrases needs. */
#include "data/parse/tree.h"

typedef struct {
    const char *label; /* up to the next bracket or star */
    int first;         /* of its children, on the stack of heads */
} Phrase;

/* The first child with a tag of the first list that any has. */
static int choose_head(const IqParse *parse, const char *category, const int *children, int count)
{
    static const char *const nominal[] = {"NN", "NE", "PPER PDS PIS PRF PRELS", "ADJ* CARD", NULL};
    static const char *const verbal[] = {"VV*", "VA* VM*", "NN NE", NULL};
    for (const char *const *tags = iq_among(category, "NP* PP* PN* CNP* CPP* MPN*") ? nominal
                                                                                    : verbal;
         *tags; tags++)
        for (int c = 0; c < count; c++)
            if (iq_has_tag(parse, children[c], *tags))
                return children[c];
    return children[0];
}

static IqRelation guess_relation(const IqParse *parse, const char *category, int head, int child)
{
    if (iq_has_tag(parse, child, "APPR*"))
        return IQ_PREPOSITION;
    if (iq_among(category, "C*"))
        return iq_has_tag(parse, child, "KON") ? IQ_COORDINATOR : IQ_CONJUNCT;
    if (!iq_has_tag(parse, head, "NN NE"))
        return iq_has_tag(parse, child, "VA* VM*") ? IQ_AUXILIARY : IQ_MODIFIER;
    return iq_has_tag(parse, child, "V*")                   ? IQ_RELATIVE
           : child < head || iq_has_tag(parse, child, "NE") ? IQ_KERNEL
                                                            : IQ_ATTRIBUTE;
}

/* Leaves the phrase's head in place of its children. */
static void close_phrase(IqParse *parse, Phrase phrase, GArray *heads)
{
    g_autofree char *label = g_ascii_strup(phrase.label, (gssize)strcspn(phrase.label, "(*"));
    const int *children = iq_ints(heads) + phrase.first;
    int count = iq_len(heads) - phrase.first, head = choose_head(parse, label, children, count);
    for (int c = 0; c < count; c++) {
        IqWord *child = iq_word(parse, children[c]);
        if (children[c] == head)
            continue;
        child->head = head;
        if (child->relation == IQ_OTHER)
            child->relation = guess_relation(parse, label, head, children[c]);
    }
    if (iq_among(label, "*-SB *-OA *-DA"))
        iq_word(parse, head)->relation = iq_among(label, "*-SB")   ? IQ_SUBJECT
                                         : iq_among(label, "*-OA") ? IQ_OBJECT
                                                                   : IQ_DATIVE;
    g_array_set_size(heads, phrase.first);
    iq_ints_push(heads, head);
}

bool iq_tree_read_brackets(IqParse *parse, IqRange sentence, const char *const *brackets,
                           GError **error)
{
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(Phrase)), heads = iq_ints_new();
    for (int w = sentence.begin; w < sentence.end; w++) {
        const char *text = brackets[w - sentence.begin], *star = strchr(text, '*');
        if (!star)
            return iq_fail_input(error, "the parse \"%s\" has no * for its word", text);
        for (const char *c = text; c < star; c++)
            if (*c == '(')
                g_array_append_vals(open, &(Phrase){c + 1, iq_len(heads)}, 1);
        iq_ints_push(heads, w);
        for (const char *c = star; (c = strchr(c + 1, ')'));) {
            if (open->len == 0)
                return iq_fail_input(error, "the parse \"%s\" closes a phrase that is not open",
                                     text);
            close_phrase(parse, g_array_index(open, Phrase, open->len - 1), heads);
            g_array_set_size(open, open->len - 1);
        }
    }
    return open->len == 0 || iq_fail_input(error, "the sentence's parse leaves a phrase open");
}
