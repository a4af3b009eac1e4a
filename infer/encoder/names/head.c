#include "infer/encoder/names/head.h"

#include "data/marks.h"

/* What a word looks like. An encoder may ignore letter case, and sees no line breaks. */
enum {
    IS_CAPITALISED,
    IS_IN_CAPITALS,
    OPENS_SENTENCE,
    OPENS_PARAGRAPH,
    LOOKS
};

enum {
    GROUP_VIEWS = 4,
    GATED_WIDTHS = 2 /* of the layer that scores a pair */
};

static NamesHead load_head(IqLoader *loader, int index, const IqBert *bert, int width)
{
    g_autofree char *prefix = g_strdup_printf("names.%d.", index);
    int hidden = GATED_WIDTHS * width;
    NamesHead head;
    head.project = iq_linear_load(loader, prefix, "project", 2 * bert->width, width, 0);
    head.spell = iq_unbiased_load(loader, prefix, "spell", 2 * bert->embedding_width, width);
    head.look = iq_unbiased_load(loader, prefix, "look", LOOKS, width);
    head.context[0] = iq_bilstm_load(loader, prefix, "context.0", width);
    head.context[1] = iq_bilstm_load(loader, prefix, "context.1", width);
    head.tags = iq_linear_load(loader, prefix, "tags", width, NAMES_TAGS, 0);
    head.parts = iq_unbiased_load(loader, prefix, "parts", NAMES_WORD_FLAGS, width);
    head.discourse = iq_bilstm_load(loader, prefix, "discourse", width);
    head.group = iq_linear_load(loader, prefix, "group", GROUP_VIEWS * width, width, 0);
    head.kinds = iq_linear_load(loader, prefix, "kinds", GROUP_VIEWS * width, IQ_KINDS, 0);
    head.mention = iq_linear_load(loader, prefix, "mention", 2 * width, width, 0);
    head.antecedent = iq_linear_load(loader, prefix, "antecedent", GROUP_VIEWS * width, width, 0);
    head.relation = iq_unbiased_load(loader, prefix, "relation", names_relation_width(), width);
    head.nobody = iq_load(loader, prefix, "nobody", (IqInit){0, 0.3}, DIMS(1, width));
    head.expand = iq_linear_load(loader, prefix, "expand", width, 2 * hidden, 0);
    head.score = iq_linear_load(loader, prefix, "score", hidden, 1, 0);
    return head;
}

static bool check_settings(const IqSettings *own, const IqManifest *ancestor, GError **error)
{
    if (own->names.width % 2 != 0)
        return iq_fail_input(error, "\"names.width\" must be even");
    const IqSettings *old = ancestor && ancestor->has_names ? &ancestor->settings : own;
    return (own->names.width == old->names.width && own->names.heads <= old->names.heads) ||
           iq_fail_input(error,
                         "to inherit this model's names, \"names.width\" must be %d and "
                         "\"names.heads\" at most %d",
                         old->names.width, old->names.heads);
}

bool names_load(Names *names, const IqManifest *manifest, const IqBert *bert, IqBuild *from,
                GError **error)
{
    const IqAncestry *ancestry = from->ancestry;
    if (!manifest->has_names)
        return true;
    if (!check_settings(&manifest->settings, ancestry ? ancestry->manifest : NULL, error))
        return false;
    int count = manifest->settings.names.heads;
    *names = (Names){g_new(NamesHead, count), count, !ancestry || !ancestry->keeps_names};
    IqLoader loader = from->head;
    loader.learning = names->learns ? IQ_LEARNS : IQ_KEPT;
    if (ancestry && !ancestry->manifest->has_names)
        loader.weights = NULL;
    for (int h = 0; h < count; h++)
        names->heads[h] = load_head(&loader, h, bert, manifest->settings.names.width);
    return iq_loader_finish(&loader, error);
}

void names_clear(Names *names)
{
    g_free(names->heads);
}

static void describe_looks(GArray *looks, NamesSection section)
{
    const IqWord *words = iq_example_words(section.example);
    for (int w = 0; w < iq_range_size(section.rows); w++) {
        const char *word = iq_document_token(section.document, words[w].token)->spelling;
        bool is_capitalised = g_unichar_isupper(g_utf8_get_char(word));
        const bool look[LOOKS] = {
            [IS_CAPITALISED] = is_capitalised,
            [IS_IN_CAPITALS] =
                is_capitalised && g_unichar_isupper(g_utf8_get_char(g_utf8_next_char(word))),
            [OPENS_SENTENCE] = w == 0 || words[w].sentence != words[w - 1].sentence,
            [OPENS_PARAGRAPH] = names_opens_paragraph(section, w),
        };
        for (int i = 0; i < LOOKS; i++)
            g_array_append_vals(looks, &(float){look[i]}, 1);
    }
}

/* [W,2E]: each word's outer pieces, out of context. An encoder that was tuned on quotations has
 * forgotten much of which words are names. */
static Tensor spell_words(Scope *outer, const NamesBatch *batch)
{
    SCOPE(s);
    g_autoptr(GArray) pieces = iq_ints_new();
    for (int n = 0; n < iq_len(batch->examples); n++) {
        const IqExample *example = batch->examples->pdata[n];
        const int *own = iq_ints(example->fields[IQ_PIECES]);
        for (int w = 0; w < iq_example_word_count(example); w++) {
            iq_ints_push(pieces, own[iq_example_words(example)[w].first]);
            iq_ints_push(pieces, own[iq_example_words(example)[w].last]);
        }
    }
    Tensor ends = iq_bert_look_up(s, batch->bert, pieces, batch->pass->device);
    return atg_dropout(outer, atg_reshape(s, ends, DIMS(-1, 2 * at_size(ends, 1))),
                       batch->pass->dropout);
}

static Tensor read_words(Scope *outer, const IqBiLstm *lstm, const NamesBatch *batch, Tensor x)
{
    return atg_residual_bilstm(outer, &(AtRows){x}, 1, lstm->directions, batch->sequences,
                               batch->pass->dropout);
}

Tensor names_context(Scope *outer, const NamesHead *head, const NamesBatch *batch)
{
    SCOPE(s);
    const IqPass *pass = batch->pass;
    g_autoptr(GArray) looks = iq_floats_new(0);
    for (int n = 0; n < iq_len(batch->examples); n++)
        describe_looks(looks, names_section(batch, n));
    Tensor x = iq_linear(s, head->project, atg_dropout(s, batch->states, pass->dropout));
    x = atg_add(s, x, iq_linear(s, head->spell, spell_words(s, batch)));
    x = atg_add(s, x, iq_linear(s, head->look, iq_floats_tensor(s, looks, LOOKS, pass->device)));
    x = read_words(s, &head->context[0], batch, x);
    return read_words(outer, &head->context[1], batch, x);
}

Tensor names_discourse(Scope *outer, const NamesHead *head, const NamesBatch *batch,
                       const GArray *scenes, Tensor context)
{
    SCOPE(s);
    const IqPass *pass = batch->pass;
    g_autoptr(GArray) flags = iq_floats_new(0);
    for (int n = 0; n < iq_len(scenes); n++) {
        const GArray *own = names_scene_at(scenes, n)->word_flags;
        g_array_append_vals(flags, own->data, own->len);
    }
    Tensor parts = iq_floats_tensor(s, flags, NAMES_WORD_FLAGS, pass->device);
    Tensor x = atg_add(s, context, iq_linear(s, head->parts, parts));
    x = read_words(s, &head->discourse, batch, x);
    return atg_dropout(outer, x, pass->dropout);
}

/* [G,4H]: the speaker's words, the quote, and the word on each side of it, where a frame would be.
 */
static Tensor view_groups(Scope *outer, const NamesScene *scene, Tensor states, int device)
{
    SCOPE(s);
    int last = iq_range_size(scene->section.rows) - 1;
    g_autoptr(GArray) rows = iq_ints_new();
    g_autoptr(GArray) owners = iq_ints_new();
    for (int g = 0; g < iq_len(scene->turns); g++) {
        const NamesTurn *turn = names_turn_at(scene, g);
        int before = MAX(turn->quote.begin - 1, 0), behind = MIN(turn->quote.end, last);
        IqRange speaker = turn->speaker.end > 0
                              ? turn->speaker
                              : (IqRange){turn->quote.begin, turn->quote.begin + 1};
        const IqRange own[GROUP_VIEWS] = {
            speaker, turn->quote, {before, before + 1}, {behind, behind + 1}};
        for (int v = 0; v < GROUP_VIEWS; v++)
            for (int w = own[v].begin; w < own[v].end; w++) {
                iq_ints_push(rows, w);
                iq_ints_push(owners, g * GROUP_VIEWS + v);
            }
    }
    return atg_reshape(outer, iq_average_rows(s, states, rows, owners, device),
                       DIMS(-1, GROUP_VIEWS * at_size(states, 1)));
}

/* [1+G+M,H], in the order of NamesPair's `candidate`. */
static Tensor describe_candidates(Scope *outer, const NamesHead *head, const NamesScene *scene,
                                  Tensor states, Tensor groups, int device)
{
    SCOPE(s);
    Tensor known = atg_cat(s, TENSORS(head->nobody, iq_linear(s, head->antecedent, groups)), 0);
    if (scene->mentions->len == 0)
        return at_keep(outer, known);
    g_autoptr(GArray) ends = iq_ints_new();
    for (int m = 0; m < iq_len(scene->mentions); m++) {
        iq_ints_push(ends, names_mention_words(scene, m).begin);
        iq_ints_push(ends, names_mention_words(scene, m).end - 1);
    }
    Tensor mentions =
        atg_reshape(s, iq_look_up(s, states, ends, device), DIMS(-1, 2 * at_size(states, 1)));
    return atg_cat(outer, TENSORS(known, iq_linear(s, head->mention, mentions)), 0);
}

NamesLogits names_link(Scope *outer, const NamesHead *head, const NamesScene *scene,
                       Tensor discourse, int device)
{
    SCOPE(s);
    IqRange rows = scene->section.rows;
    Tensor x = atg_narrow(s, discourse, 0, rows.begin, iq_range_size(rows));
    Tensor groups = view_groups(s, scene, x, device);
    g_autoptr(GArray) owners = iq_ints_new();
    g_autoptr(GArray) candidates = iq_ints_new();
    for (int p = 0; p < iq_len(scene->pairs); p++) {
        iq_ints_push(owners, names_pair_at(scene, p).turn);
        iq_ints_push(candidates, names_pair_at(scene, p).candidate);
    }
    Tensor relations = iq_floats_tensor(s, scene->relations, names_relation_width(), device);
    Tensor pairs = atg_add(
        s, iq_look_up(s, iq_linear(s, head->group, groups), owners, device),
        iq_look_up(s, describe_candidates(s, head, scene, x, groups, device), candidates, device));
    pairs = atg_add(s, pairs, iq_linear(s, head->relation, relations));
    return (NamesLogits){atg_feed_forward(outer, pairs, head->expand, head->score, true),
                         iq_linear(outer, head->kinds, groups)};
}
