#include "tests/support/documents.h"

static IqRange parse_range(char **bounds)
{
    return (IqRange){(int)strtol(bounds[0], NULL, 10), (int)strtol(bounds[1], NULL, 10)};
}

static IqGroup *parse_group(char *text)
{
    g_auto(GStrv) fields = g_strsplit(g_strstrip(text), " ", -1);
    IqGroup *group = iq_group_new(fields[0], NULL);
    for (char **field = fields + 1; *field; field++) {
        g_auto(GStrv) parts = g_strsplit_set(*field, "=,-", -1);
        for (char **bound = parts + 1; *bound; bound += 2)
            iq_group_add(group, parts[0], parse_range(bound));
    }
    return group;
}

IqDocument *test_document(const char *name, const char *words, const char *groups)
{
    IqDocument *document = iq_document_new(name, name);
    OK(iq_document_set_text(document, words, ERROR));
    g_auto(GStrv) tokens = g_strsplit(words, " ", -1);
    for (int t = 0, offset = 0, first = 0; tokens[t]; t++) {
        int end = offset + (int)g_utf8_strlen(tokens[t], -1);
        OK(iq_document_add_token(document, (IqRange){offset, end}, ERROR));
        offset = end + 1;
        if (g_str_equal(tokens[t], ".") || !tokens[t + 1]) {
            g_array_append_vals(document->sentences, &(IqRange){first, t + 1}, 1);
            first = t + 1;
        }
    }
    g_auto(GStrv) listed = g_strsplit(groups, ";", -1);
    for (char **group = listed; *group; group++)
        g_ptr_array_add(document->groups, parse_group(*group));
    document->annotated = true;
    return document;
}

void test_add_entity(IqDocument *document, const char *name, IqKind kind, IqGender gender,
                     const char *mentions)
{
    if (!document->entities)
        document->entities = iq_entities_new();
    IqEntity *entity = iq_entities_add(document->entities, name, kind, gender);
    g_auto(GStrv) bounds = g_strsplit_set(mentions, ",-", -1);
    for (char **bound = bounds; *bound; bound += 2)
        g_array_append_vals(entity->mentions, (IqRange[]){parse_range(bound)}, 1);
}

void test_name_speakers(IqDocument *document, const char *speakers)
{
    g_auto(GStrv) listed = g_strsplit(speakers, ";", -1);
    for (int g = 0; listed[g]; g++) {
        g_auto(GStrv) fields = g_strsplit(listed[g], "/", IQ_SPEAKER_DETAILS);
        for (int f = 0; fields[f] && !g_str_equal(listed[g], "-"); f++)
            iq_group_take_detail(document->groups->pdata[g], iq_speaker_details[f],
                                 g_strdup(fields[f]));
    }
}

static void spell_ranges(GString *text, const GArray *ranges)
{
    for (int r = 0; r < iq_len(ranges); r++)
        g_string_append_printf(text, "%c%d-%d", r ? ',' : '=', iq_range_at(ranges, r).begin,
                               iq_range_at(ranges, r).end);
}

const char *test_spell_names(const IqDocument *document)
{
    GString *text = g_string_new(NULL);
    for (int g = 0; g < iq_len(document->groups); g++) {
        char *const *details = ((const IqGroup *)document->groups->pdata[g])->details;
        g_string_append_printf(text, "%s%s", g ? ";" : "",
                               details[IQ_SPEAKER_NAME] ? details[IQ_SPEAKER_NAME] : "-");
        for (size_t f = 1; f < IQ_SPEAKER_DETAILS; f++)
            if (details[iq_speaker_details[f]])
                g_string_append_printf(text, "/%s", details[iq_speaker_details[f]]);
    }
    for (int e = 0; document->entities && e < iq_len(document->entities); e++) {
        const IqEntity *entity = document->entities->pdata[e];
        g_string_append_printf(text, " | %s/%s/%s", entity->name, iq_kind_names[entity->kind],
                               iq_gender_names[entity->gender]);
        spell_ranges(text, entity->mentions);
    }
    return test_keep(g_string_free(text, FALSE));
}

static char *spell_group(const IqGroup *group)
{
    GString *text = g_string_new(group->type);
    for (int p = 0; p < iq_len(group->parts); p++) {
        const IqPart *part = iq_group_part(group, p);
        g_string_append_printf(text, " %s", part->name);
        spell_ranges(text, part->tokens);
    }
    return g_string_free(text, FALSE);
}

static const char *spell(const GPtrArray *groups, bool sorted)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (int g = 0; g < iq_len(groups); g++)
        g_ptr_array_add(lines, spell_group(groups->pdata[g]));
    if (sorted)
        g_ptr_array_sort(lines, iq_compare_strings);
    g_ptr_array_add(lines, NULL);
    return test_keep(g_strjoinv("; ", (char **)lines->pdata));
}

const char *test_spell_groups(const GPtrArray *groups)
{
    return spell(groups, false);
}

const char *test_spell_sorted(const GPtrArray *groups)
{
    return spell(groups, true);
}

static IqRange random_range(GRand *random, IqRange within)
{
    int begin = g_rand_int_range(random, within.begin, within.end);
    return (IqRange){begin, g_rand_int_range(random, begin, within.end) + 1};
}

static IqGroup *random_group(GRand *random, IqRange within, const IqGroup *previous)
{
    IqGroup *group = iq_group_new(g_rand_boolean(random) ? "Direct" : "Indirect", NULL);
    for (const char *const *part = (const char *[]){IQ_QUOTE, "speaker", "cue", NULL}; *part;
         part++)
        for (int spans = g_rand_int_range(random, iq_group_quote(group)->len == 0, 3); spans > 0;
             spans--)
            iq_group_add(group, *part, random_range(random, within));
    if (previous && g_rand_boolean(random))
        iq_group_add(group, "speaker",
                     iq_range_intersect(iq_range_at(iq_group_quote(previous), 0), within));
    return group;
}

IqDocument *test_random_document(GRand *random, int tokens, int groups, int reach)
{
    static const char *const words[] = {"a", "b", "c", "d", "e", "f", "g", "h",
                                        "i", "j", "k", "l", "m", "n", "o", "p"};
    g_autoptr(GString) text = g_string_new(NULL);
    for (int t = 0, place = 0; t < tokens; t++) {
        bool ends =
            place == G_N_ELEMENTS(words) || (place > 0 && g_rand_int_range(random, 0, 6) == 0);
        g_string_append_printf(text, "%s%s", t ? " " : "", ends ? "." : words[place]);
        place = ends ? 0 : place + 1;
    }
    IqDocument *document = test_document("random", text->str, "");
    for (int g = 0; g < groups; g++) {
        int begin = g_rand_int_range(random, 0, tokens);
        IqRange within = {begin, MIN(begin + reach, tokens)};
        g_ptr_array_add(document->groups,
                        random_group(random, within, g ? document->groups->pdata[g - 1] : NULL));
    }
    return document;
}

IqScheme *test_scheme(void)
{
    g_autoptr(cJSON) json =
        cJSON_Parse(test_json("{'types': ['Direct', 'Indirect'], 'roles': ['speaker', 'cue']}"));
    return OK(iq_scheme_from_json(json, ERROR));
}

GPtrArray *test_corpus_of(IqDocument *document)
{
    GPtrArray *corpus = iq_corpus_new();
    g_ptr_array_add(corpus, document);
    return corpus;
}
