#include "coref/prosody.h"

const char *const iq_prosody_names[IQ_PROSODIC_FEATURES][2] = {
    {"accent-type", "PitchAccentType"},
    {"accent-presence", "PitchAccentPresence"},
    {"nuclear-type", "NuclearType (n1 vs. n2 vs. pn vs. none)"},
    {"nuclear-type-merged", "NuclearType (n1/n2 vs. pn vs. none)"},
    {"nuclear-presence-n2", "NuclearPresence (n2)"},
    {"nuclear-presence", "NuclearPresence (n1/n2)"},
    {"nuclear-bag", "NuclearBagOfAccents"},
    {"nuclear-first-last", "NuclearFirst+Last"},
};

static const char *const prominence_names[] = {"none", "pn", "n1", "n2"};

bool iq_prosody_choose(IqProsodyChoice *choice, const char *name, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    char *scope = lower, *feature = strsep(&scope, ":");
    g_autoptr(GString) known = g_string_new(NULL);
    for (IqProsodicFeature f = 0; f < IQ_PROSODIC_FEATURES; f++) {
        if (g_str_equal(feature, iq_prosody_names[f][0]) &&
            (!scope || iq_among(scope, "short all"))) {
            *(scope && *scope == 's' ? &choice->short_phrases : &choice->all_phrases) |= IQ_BIT(f);
            return true;
        }
        g_string_append_printf(known, "%s, ", iq_prosody_names[f][0]);
    }
    return iq_fail(error, IQ_ERROR_USAGE,
                   "the prosodic features are %seach with :short or :all, not \"%s\"", known->str,
                   name);
}

/* A sentence's end closes an intonation phrase only if the file says so. */
IqProminence *iq_prominences(const IqParse *parse)
{
    IqProminence *prominences = g_new0(IqProminence, parse->words->len + 1);
    for (int w = 0, last = IQ_NO_WORD; w < iq_len(parse->words); w++) {
        const IqWord *word = iq_word(parse, w);
        if (strchr(word->accent, '*'))
            prominences[last = w] = IQ_PRENUCLEAR;
        if (last != IQ_NO_WORD && strpbrk(word->boundary, "-%"))
            prominences[last] = strchr(word->boundary, '%') ? IQ_NUCLEAR_2 : IQ_NUCLEAR_1;
        last = strchr(word->boundary, '%') ? IQ_NO_WORD : last;
    }
    return prominences;
}

/* A long word may carry several, as in "L*H|H*L". All but its last are prenuclear. */
static const char *last_accent(const char *accents)
{
    const char *start = strrchr(accents, '*');
    while (start > accents && !strchr("|, ", start[-1]))
        start--;
    return start;
}

static char *name_bag(unsigned bag)
{
    GString *names = g_string_new(bag ? "" : prominence_names[IQ_UNACCENTED]);
    for (IqProminence degree = IQ_PRENUCLEAR; degree <= IQ_NUCLEAR_2; degree++)
        if (bag & IQ_BIT(degree))
            g_string_append_printf(names, "%s%s", names->len ? "+" : "", prominence_names[degree]);
    return g_string_free(names, FALSE);
}

static char *truth(bool value)
{
    return g_strdup(value ? "true" : "false");
}

char *iq_prosody_value(IqProsodicFeature feature, const IqParse *parse,
                       const IqProminence *prominences, IqRange phrase)
{
    IqProminence first = IQ_UNACCENTED, last = IQ_UNACCENTED;
    const char *type = "none";
    unsigned bag = 0;
    for (int w = phrase.begin; w < phrase.end; w++) {
        if (!prominences[w])
            continue;
        const char *accents = iq_word(parse, w)->accent;
        IqProminence opening =
            strchr(accents, '*') == strrchr(accents, '*') ? prominences[w] : IQ_PRENUCLEAR;
        first = first ? first : opening;
        last = prominences[w];
        bag |= IQ_BIT(opening) | IQ_BIT(last);
        type = last_accent(accents);
    }
    switch (feature) {
    case IQ_PITCH_ACCENT_TYPE:
        return g_strndup(type, strcspn(type, "|, ?"));
    case IQ_PITCH_ACCENT_PRESENCE:
        return truth(bag);
    case IQ_NUCLEAR_TYPE:
        return g_strdup(prominence_names[last]);
    case IQ_NUCLEAR_TYPE_MERGED:
        return g_strdup(last >= IQ_NUCLEAR_1 ? "n" : prominence_names[last]);
    case IQ_NUCLEAR_PRESENCE_N2:
        return truth(bag & IQ_BIT(IQ_NUCLEAR_2));
    case IQ_NUCLEAR_PRESENCE:
        return truth(bag >= IQ_BIT(IQ_NUCLEAR_1));
    case IQ_NUCLEAR_BAG:
        return name_bag(bag);
    default:
        return g_strconcat(prominence_names[first], "+", prominence_names[last], NULL);
    }
}
