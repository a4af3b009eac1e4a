#include "linearize/linearizer.h"

static int add_bracketed(IqTokenizer *tokenizer, const char *slash, const char *name)
{
    g_autofree char *piece = g_strdup_printf("<%s%s>", slash, name);
    return iq_tokenizer_add(tokenizer, piece);
}

/* A tag must differ from the markers, from other tags and from anything that text is split into. */
static bool is_taken(const IqLinearizer *linearizer, const char *name)
{
    g_autofree char *open = g_strdup_printf("<%s>", name);
    g_autofree char *close = g_strdup_printf("</%s>", name);
    const IqTokenizer *tokenizer = linearizer->tokenizer;
    int open_id = iq_tokenizer_find(tokenizer, open),
        close_id = iq_tokenizer_find(tokenizer, close);
    return g_strv_contains((const char *[]){"copy", "sentence", "sep", NULL}, name) ||
           (open_id >= 0 && open_id < tokenizer->first_added) ||
           (close_id >= 0 && close_id < tokenizer->first_added) ||
           iq_linearizer_find_opening(linearizer, open_id) >= 0;
}

static void add_tags(IqLinearizer *linearizer, IqTokenizer *tokenizer, const IqScheme *scheme,
                     const GPtrArray *labels)
{
    for (int i = 0; i < iq_len(labels); i++) {
        const char *label = labels->pdata[i], *given = g_hash_table_lookup(scheme->tags, label);
        g_autofree char *lower = g_utf8_strdown(*label ? label : IQ_QUOTE, -1);
        g_autoptr(GString) name = g_string_new(given ? given : lower);
        g_strdelimit(name->str, "/ ", '-');
        while (is_taken(linearizer, name->str))
            g_string_append_c(name, '_');
        IqTag tag = {.label = label, .is_type = labels == scheme->types};
        tag.open = add_bracketed(tokenizer, "", name->str);
        tag.close = add_bracketed(tokenizer, "/", name->str);
        g_array_append_val(linearizer->tags, tag);
    }
}

static void encode_numbers(IqLinearizer *linearizer)
{
    for (int n = 0; n < IQ_MAX_GROUPS; n++) {
        g_autofree char *digits = g_strdup_printf("%d", n);
        GArray *pieces = linearizer->numbers[n] = iq_ints_new();
        iq_tokenizer_encode(linearizer->tokenizer, digits, pieces);
        iq_ints_append(linearizer->number_pieces, pieces);
        linearizer->longest_number = MAX(linearizer->longest_number, iq_len(pieces));
    }
    iq_ints_sort_unique(linearizer->number_pieces);
}

/* The authors use mT5's piece for "|". T5's vocabulary has none, and gets a token of its own. */
static int choose_separator(IqTokenizer *tokenizer)
{
    int piece = iq_tokenizer_find(tokenizer, "▁|");
    return piece >= 0 ? piece : add_bracketed(tokenizer, "", "sep");
}

static void list_controls(IqLinearizer *linearizer)
{
    GArray *controls = linearizer->controls;
    iq_ints_append(controls, linearizer->number_pieces);
    iq_ints_push(controls, linearizer->separator);
    if (linearizer->mode == IQ_COPY)
        iq_ints_push(controls, linearizer->copy);
    for (int t = 0; t < iq_len(linearizer->tags); t++) {
        iq_ints_push(controls, iq_linearizer_tag(linearizer, t)->open);
        iq_ints_push(controls, iq_linearizer_tag(linearizer, t)->close);
    }
    iq_ints_sort_unique(controls);
}

IqLinearizer *iq_linearizer_new(IqLinearization mode, IqTokenizer *tokenizer,
                                const IqScheme *scheme)
{
    IqLinearizer *linearizer = g_new(IqLinearizer, 1);
    *linearizer = (IqLinearizer){
        .mode = mode,
        .tokenizer = tokenizer,
        .medium = scheme->media->len > 0 ? scheme->media->pdata[0] : NULL,
        .tags = g_array_new(FALSE, FALSE, sizeof(IqTag)),
        .sentence_open = -1,
        .sentence_close = -1,
        .number_pieces = iq_ints_new(),
        .controls = iq_ints_new(),
    };
    add_tags(linearizer, tokenizer, scheme, scheme->roles);
    add_tags(linearizer, tokenizer, scheme, scheme->types);
    linearizer->copy = add_bracketed(tokenizer, "", "copy");
    if (mode == IQ_PARTIAL) {
        linearizer->sentence_open = add_bracketed(tokenizer, "", "sentence");
        linearizer->sentence_close = add_bracketed(tokenizer, "/", "sentence");
    }
    linearizer->separator = choose_separator(tokenizer);
    encode_numbers(linearizer);
    list_controls(linearizer);
    return linearizer;
}

void iq_linearizer_free(IqLinearizer *linearizer)
{
    if (!linearizer)
        return;
    for (int n = 0; n < IQ_MAX_GROUPS; n++)
        g_array_unref(linearizer->numbers[n]);
    g_array_unref(linearizer->tags);
    g_array_unref(linearizer->number_pieces);
    g_array_unref(linearizer->controls);
    g_free(linearizer);
}

int iq_linearizer_find_label(const IqLinearizer *linearizer, const char *label, bool is_type)
{
    for (int t = 0; t < iq_len(linearizer->tags); t++) {
        const IqTag *tag = iq_linearizer_tag(linearizer, t);
        if (tag->label == label && tag->is_type == is_type)
            return t;
    }
    return -1;
}

int iq_linearizer_find_opening(const IqLinearizer *linearizer, int token)
{
    for (int t = 0; t < iq_len(linearizer->tags); t++)
        if (iq_linearizer_tag(linearizer, t)->open == token)
            return t;
    return -1;
}

char *iq_linearizer_spell(const IqLinearizer *linearizer, const GArray *ids)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; i < iq_len(ids); i++) {
        const char *piece = linearizer->tokenizer->pieces->pdata[iq_ints(ids)[i]];
        g_string_append_printf(text, "%s%s", i ? " " : "", piece);
    }
    return g_string_free(text, FALSE);
}
