#include "data/parse/columns.h"

#include "data/parse/tags.h"

static const char *const column_names[IQ_COLUMNS] = {
    "id",   "form",   "lemma", "upos", "pos", "feats",  "number",   "gender",
    "head", "deprel", "parse", "misc", "ne",  "accent", "boundary", "coref"};

#define CONLL_X "id form lemma upos pos feats head deprel _ "
#define CONLL_2012 "doc part index form pos parse lemma _ _ speaker ne coref"
#define DIRNDL                                                                                     \
    "doc part index form pos parse lemma number gender speaker ne accent boundary nucleus coref"

/* CoNLL-2012 has one more column before the last for each predicate of a sentence. */
static int least_count(const IqColumns *columns)
{
    if (!iq_columns_have(columns, IQ_BRACKETS) || iq_columns_have(columns, IQ_ACCENT) ||
        columns->place[IQ_COREF] != columns->count - 1)
        return 0;
    int last = 0;
    for (IqColumn column = IQ_ID; column < IQ_COREF; column++)
        last = MAX(last, columns->place[column]);
    return last + 2;
}

bool iq_columns_from_names(IqColumns *columns, const char *names, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(names, -1);
    g_auto(GStrv) list = g_strsplit_set(lower, " ,;\t", -1);
    *columns = (IqColumns){0};
    for (IqColumn column = IQ_ID; column < IQ_COLUMNS; column++)
        columns->place[column] = -1;
    for (char **name = list; *name; name++) {
        IqColumn column = IQ_ID;
        while (column < IQ_COLUMNS && !g_str_equal(*name, column_names[column]))
            column++;
        if (column < IQ_COLUMNS)
            columns->place[column] = columns->count;
        else if (**name && !iq_among(*name, "_ doc part index speaker nucleus xpos deps"))
            return iq_fail(error, IQ_ERROR_USAGE,
                           "there is no column \"%s\"; write _ for one that is to be ignored",
                           *name);
        if (g_str_equal(*name, "xpos"))
            columns->place[IQ_POS] = columns->count;
        columns->count += **name != '\0';
    }
    columns->least = least_count(columns);
    bool has_heads = iq_columns_have(columns, IQ_ID) && iq_columns_have(columns, IQ_HEAD) &&
                     iq_columns_have(columns, IQ_DEPREL);
    return (iq_columns_have(columns, IQ_FORM) &&
            (iq_columns_have(columns, IQ_POS) || iq_columns_have(columns, IQ_UPOS)) &&
            has_heads != iq_columns_have(columns, IQ_BRACKETS)) ||
           iq_fail(error, IQ_ERROR_USAGE,
                   "the columns need form, pos or upos, and either parse or id, head and deprel");
}

/* With three predicates, CoNLL-2012 has as many columns as DIRNDL, but a * in each of theirs. */
static const char *choose_layout(char *const *cells, int count, bool bracketed)
{
    enum {
        CONLL_U_COLUMNS = 10,
        CONLL_2012_COLUMNS = 12,
        DIRNDL_COLUMNS = 15,
        PARSE_PLACE = 5,
        BOUNDARY_PLACE = 12
    };
    if (count == CONLL_U_COLUMNS)
        return bracketed ? CONLL_X "coref" : CONLL_X "misc";
    if (count == CONLL_U_COLUMNS + 1)
        return CONLL_X "misc coref";
    if (count == DIRNDL_COLUMNS && !strchr(cells[BOUNDARY_PLACE], '*'))
        return DIRNDL;
    return count >= CONLL_2012_COLUMNS && strchr(cells[PARSE_PLACE], '*') ? CONLL_2012 : NULL;
}

bool iq_columns_guess(IqColumns *columns, char *const *cells, bool bracketed, GError **error)
{
    int count = (int)g_strv_length((char **)cells);
    const char *layout = choose_layout(cells, count, bracketed);
    return layout ? iq_columns_from_names(columns, layout, error)
                  : iq_fail_input(error,
                                  "CoNLL-U has 10 columns, or 11 with coreference, and CoNLL-2012 "
                                  "has 12 or more with a parse in the sixth, but this line has %d; "
                                  "name them with --columns, or make CoNLL-U with scripts/parse",
                                  count);
}

bool iq_columns_fit(IqColumns *columns, int count, bool opens_sentence, GError **error)
{
    if (columns->least > 0 && opens_sentence) {
        columns->count = MAX(count, columns->least);
        columns->place[IQ_COREF] = columns->count - 1;
    }
    return count == columns->count ||
           iq_fail_input(error, "expected %d columns, not %d", columns->count, count);
}

const char *iq_cell(const IqColumns *columns, char *const *cells, IqColumn column)
{
    const char *cell = iq_columns_have(columns, column) ? cells[columns->place[column]] : "";
    return g_str_equal(cell, "_") && column != IQ_FORM ? "" : cell;
}

/* Appends what the escape behind a backslash stands for, and returns its last character. */
static const char *append_escape(GString *value, const char *escape)
{
    enum {
        HEX_DIGITS = 4
    };
    static const char letters[] = "strnp", meanings[] = " \t\r\n|";
    g_autofree char *digits = g_strndup(escape + 1, HEX_DIGITS);
    guint64 code;
    if (*escape == 'u' && strlen(digits) == HEX_DIGITS &&
        g_ascii_string_to_unsigned(digits, 16, 1, G_MAXUINT16, &code, NULL) &&
        g_unichar_validate(code)) {
        g_string_append_unichar(value, code);
        return escape + HEX_DIGITS;
    }
    const char *letter = strchr(letters, *escape);
    g_string_append_c(value, letter ? meanings[letter - letters] : *escape);
    return escape;
}

char *iq_misc_value(const IqColumns *columns, char *const *cells, const char *key)
{
    const char *c = iq_cell(columns, cells, IQ_MISC);
    while (c && !(g_str_has_prefix(c, key) && c[strlen(key)] == '='))
        c = strchr(c, '|') ? strchr(c, '|') + 1 : NULL;
    if (!c)
        return NULL;
    GString *value = g_string_new(NULL);
    for (c += strlen(key) + 1; *c && *c != '|'; c++) {
        if (*c == '\\' && c[1])
            c = append_escape(value, c + 1);
        else
            g_string_append_c(value, *c);
    }
    return g_string_free(value, FALSE);
}

/* Reads "Case=Dat|Number=Sing" and "Dat|Sg" alike. */
static unsigned read_morphology(const char *cell)
{
    static const struct {
        const char *names;
        IqMorphology bit;
    } values[] = {{"masc m male", IQ_MASCULINE},
                  {"fem f female", IQ_FEMININE},
                  {"neut n neuter", IQ_NEUTER},
                  {"sing sg sin singular", IQ_SINGULAR},
                  {"plur pl plu plural", IQ_PLURAL},
                  {"dat", IQ_IN_DATIVE},
                  {"gen", IQ_IN_GENITIVE},
                  {"sub subj", IQ_SUBJUNCTIVE},
                  {"past", IQ_PAST}};
    g_autofree char *lower = g_ascii_strdown(cell, -1);
    unsigned bits = 0;
    for (char *rest = lower, *feature; (feature = strsep(&rest, "|,"));) {
        const char *value = strchr(feature, '=') ? strchr(feature, '=') + 1 : feature;
        for (size_t i = 0; i < G_N_ELEMENTS(values) && !strchr(feature, '['); i++)
            bits |= iq_among(value, values[i].names) ? values[i].bit : 0;
    }
    return bits;
}

/* Takes `text`. Equal strings share one address. */
static const char *keep(IqParse *parse, char *text)
{
    const char *kept = g_string_chunk_insert_const(parse->document->strings, text);
    g_free(text);
    return kept;
}

/* "B-PER" and "I-PER", or "(PER*", "*" and "*)". */
static void read_entity(IqParse *parse, IqWord *word, const char *cell, const char **open)
{
    bool is_prefixed = *cell && strchr("BIESLU", *cell) && cell[1] == '-';
    const char *name = cell + (is_prefixed ? 2 : *cell == '(');
    word->opens_entity = *cell == '(' || (is_prefixed && strchr("BSU", *cell));
    word->entity = *cell == '*' ? *open
                   : iq_among(cell, "O -")
                       ? ""
                       : keep(parse, g_ascii_strup(name, (gssize)strcspn(name, "*)")));
    if (g_str_equal(word->entity, "PERSON"))
        word->entity = "PER";
    *open = strchr(cell, '*') && !strchr(cell, ')') ? word->entity : "";
}

static const char *read_tone(IqParse *parse, const char *cell)
{
    return g_ascii_strcasecmp(cell, "none") == 0 ? "" : keep(parse, g_ascii_strup(cell, -1));
}

const char *iq_derived_tag(IqParse *parse, const IqColumns *columns, char *const *cells)
{
    const char *upos = iq_cell(columns, cells, IQ_UPOS);
    const char *tag = *upos ? iq_tag_from_universal(upos, iq_cell(columns, cells, IQ_FEATS))
                            : iq_tag_from_penn(iq_cell(columns, cells, IQ_POS));
    return keep(parse, g_ascii_strup(tag, -1));
}

void iq_word_from_cells(IqParse *parse, const IqColumns *columns, char *const *cells,
                        const char **entity)
{
    const char *features = iq_cell(columns, cells, IQ_FEATS),
               *tag = iq_cell(columns, cells, IQ_POS);
    /* spaCy's two taggers sometimes disagree, and its morphology is then the better witness. */
    if (!*tag || (strstr(features, "VerbForm=Fin") && g_ascii_toupper(*tag) != 'V'))
        tag = iq_tag_from_universal(iq_cell(columns, cells, IQ_UPOS), features);
    g_autofree char *lemma = g_utf8_strdown(iq_cell(columns, cells, IQ_LEMMA), -1);
    g_autofree char *named = iq_misc_value(columns, cells, "NER");
    IqWord word = {
        .lemma = keep(parse, g_utf8_normalize(lemma, -1, G_NORMALIZE_NFC)),
        .tag = keep(parse, g_ascii_strup(tag, -1)),
        .label = keep(parse, g_ascii_strdown(iq_cell(columns, cells, IQ_DEPREL), -1)),
        .accent = read_tone(parse, iq_cell(columns, cells, IQ_ACCENT)),
        .boundary = read_tone(parse, iq_cell(columns, cells, IQ_BOUNDARY)),
        .morphology = read_morphology(features) |
                      read_morphology(iq_cell(columns, cells, IQ_NUMBER_COLUMN)) |
                      read_morphology(iq_cell(columns, cells, IQ_GENDER_COLUMN)),
        .sentence = iq_len(parse->document->sentences),
        .head = IQ_NO_WORD,
    };
    read_entity(parse, &word, named ? named : iq_cell(columns, cells, IQ_ENTITY), entity);
    g_array_append_val(parse->words, word);
}
