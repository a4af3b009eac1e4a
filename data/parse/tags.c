#include "data/parse/tags.h"

#include "data/parse/parse.h"

bool iq_is_stts(const char *tag)
{
    return iq_among(tag,
                    "NN NE NNE ART ADJA ADJD ADV APP* APZR $* VV* VA* VM* KO* CARD PTK* PPER "
                    "PPOS* PRF PDS PDAT PIS PIAT PIDAT PREL* PW* PAV PROAV PROP TRUNC FM ITJ XY "
                    "_SP");
}

/* Some treebanks show a finite verb only by its mood. */
const char *iq_tag_from_universal(const char *upos, const char *features)
{
    static const char *const tags[][3] = {
        {"VERB", "=Fin", "VVFIN"}, {"VERB", "=Part", "VVPP"}, {"VERB", "Mood=", "VVFIN"},
        {"VERB", "", "VVINF"},     {"AUX", "=Fin", "VAFIN"},  {"AUX", "=Part", "VAPP"},
        {"AUX", "Mood=", "VAFIN"}, {"AUX", "", "VAINF"},      {"PRON", "Rel", "PRELS"},
        {"PRON", "Reflex", "PRF"}, {"PRON", "Dem", "PDS"},    {"PRON", "Ind", "PIS"},
        {"PRON", "", "PPER"},      {"DET", "Poss", "PPOSAT"}, {"DET", "", "ART"},
        {"NOUN", "", "NN"},        {"PROPN", "", "NE"},       {"ADJ", "Case", "ADJA"},
        {"ADJ", "", "ADJD"},       {"ADP", "", "APPR"},       {"NUM", "", "CARD"},
        {"CCONJ", "", "KON"},      {"SCONJ", "", "KOUS"},     {"PUNCT", "", "$("}};
    for (size_t i = 0; i < G_N_ELEMENTS(tags); i++)
        if (g_ascii_strcasecmp(upos, tags[i][0]) == 0 && strstr(features, tags[i][1]))
            return tags[i][2];
    return upos;
}

const char *iq_tag_from_penn(const char *tag)
{
    static const char *const tags[][2] = {
        {"NNS", "NN"},       {"NNP*", "NE"},
        {"PRP", "PPER"},     {"PRP$", "PPOSAT"},
        {"WP WDT", "PRELS"}, {"DT", "ART"},
        {"JJ*", "ADJA"},     {"RB*", "ADV"},
        {"IN", "APPR"},      {"CD", "CARD"},
        {"CC", "KON"},       {"MD", "VMFIN"},
        {"VB", "VVINF"},     {"VBN VBG", "VVPP"},
        {"VB*", "VVFIN"},    {". , : `` '' -LRB- -RRB- HYPH", "$("}};
    for (size_t i = 0; i < G_N_ELEMENTS(tags); i++)
        if (iq_among(tag, tags[i][0]))
            return tags[i][1];
    return tag;
}
