#include "statements/lexicon.h"

#include "base/file.h"
#include "base/text_file.h"

static const char built_in[] =
#include "statements/cues.txt.inc"
    ;

static const char *const kind_names[IQ_CUE_KINDS] = {"verb", "noun", "preposition", "adverb"};

#define SLOTS "- subj acc dat gen clause rest self cue next last "
#define PREPOSITIONS                                                                               \
    "als an auf aus bei durch für gegen gegenüber in mit nach seitens um unter über von vor "   \
    "wegen wider zu"

typedef enum {
    CUE,
    KIND,
    SOURCE,
    CONTENT,
    TARGET,
    ADDRESSEE,
    COLUMNS
} Column;

static const char *const column_names[COLUMNS] = {"cue",     "kind",   "source",
                                                  "content", "target", "addressee"};

enum {
    SHORTEST_COMPOUND_START = 3
};

struct IqLexicon {
    GHashTable *entries[IQ_CUE_KINDS]; /* lemma to a GArray of IqCueEntry */
    GStringChunk *strings;
};

void iq_lexicon_free(IqLexicon *lexicon)
{
    if (!lexicon)
        return;
    for (IqCueKind kind = 0; kind < IQ_CUE_KINDS; kind++)
        g_hash_table_unref(lexicon->entries[kind]);
    g_string_chunk_free(lexicon->strings);
    g_free(lexicon);
}

static const char *read_slots(IqLexicon *lexicon, const char *cell, GError **error)
{
    char *list = g_strdelimit(g_string_chunk_insert(lexicon->strings, cell), "|", ' ');
    g_auto(GStrv) slots = g_strsplit(list, " ", -1);
    for (char **slot = slots; *slot; slot++)
        if (!iq_among(*slot, SLOTS PREPOSITIONS)) {
            iq_fail_input(error, "\"%s\" is no slot; these are: " SLOTS PREPOSITIONS, *slot);
            return NULL;
        }
    return list;
}

static void add_entry(IqLexicon *lexicon, IqCueEntry entry, const char *cue)
{
    char *words = g_string_chunk_insert(lexicon->strings, cue), *plus = strrchr(words, '+');
    char *lemma = plus ? plus + 1 : words;
    if (plus)
        *plus = '\0';
    entry.companions = plus ? g_strdelimit(words, "+", ' ') : "";
    GArray *entries = g_hash_table_lookup(lexicon->entries[entry.kind], lemma);
    if (!entries)
        g_hash_table_insert(lexicon->entries[entry.kind], lemma,
                            entries = g_array_new(FALSE, FALSE, sizeof entry));
    g_array_append_val(entries, entry);
}

/* `places` has the cell of each column, or -1. */
static bool read_row(IqLexicon *lexicon, char *const *cells, const int *places, GError **error)
{
    const char *values[COLUMNS];
    for (Column c = CUE; c < COLUMNS; c++) {
        bool is_filled =
            places[c] >= 0 && places[c] < (int)g_strv_length((char **)cells) && *cells[places[c]];
        if (!is_filled && c < TARGET)
            return iq_fail_input(error, "the row has no %s", column_names[c]);
        values[c] = is_filled ? cells[places[c]] : "-";
    }
    IqCueEntry entry = {0};
    while (entry.kind < IQ_CUE_KINDS && !g_str_equal(values[KIND], kind_names[entry.kind]))
        entry.kind++;
    if (entry.kind == IQ_CUE_KINDS)
        return iq_fail_input(error, "the kind is verb, noun, preposition or adverb, not \"%s\"",
                             values[KIND]);
    if (strchr(values[CUE], ' '))
        return iq_fail_input(error, "join the words of \"%s\" with +", values[CUE]);
    const char **parts[] = {&entry.source, &entry.content, &entry.target, &entry.addressee};
    for (Column c = SOURCE; c < COLUMNS; c++)
        if (!(*parts[c - SOURCE] = read_slots(lexicon, values[c], error)))
            return false;
    g_auto(GStrv) cues = g_strsplit(values[CUE], "|", -1);
    for (char **cue = cues; *cue; cue++)
        add_entry(lexicon, entry, *cue);
    return true;
}

/* As typed, or as a spreadsheet saves it. */
static char **split_row(const char *line)
{
    g_autofree char *lower = g_utf8_strdown(line, (gssize)strcspn(line, "#"));
    g_autofree char *composed = g_utf8_normalize(lower, -1, G_NORMALIZE_NFKC);
    const char *row = g_strchomp(g_strdelimit(composed, "\"", ' '));
    bool is_empty = row[strspn(row, ",; \t")] == '\0';
    return g_regex_split_simple(strpbrk(row, ",;") ? "\\s*[,;]\\s*" : " *\\t *| +",
                                is_empty ? "" : row + strspn(row, " "), 0, 0);
}

/* Leaves `places` as they are unless the line is a header. */
static bool read_header(const char *line, int *places)
{
    g_auto(GStrv) cells = split_row(line);
    int found[COLUMNS], named = 0;
    for (Column c = CUE; c < COLUMNS; c++) {
        found[c] = (int)g_strv_length(cells) - 1;
        while (found[c] >= 0 && !g_str_equal(cells[found[c]], column_names[c]))
            found[c]--;
        named += found[c] >= 0;
    }
    if (named > 1)
        memcpy(places, found, sizeof found);
    return named > 1;
}

/* What stands above the header, if there is one, is a title. */
static bool read_rows(IqLexicon *lexicon, char *const *lines, const char *origin, GError **error)
{
    int places[COLUMNS] = {CUE, KIND, SOURCE, CONTENT, TARGET, ADDRESSEE}, first = 0;
    for (int l = 0; lines[l] && first == 0; l++)
        first = read_header(lines[l], places) ? l + 1 : 0;
    for (int l = first; lines[l]; l++) {
        g_auto(GStrv) cells = split_row(lines[l]);
        if (cells[0] && !read_row(lexicon, cells, places, error))
            return iq_fail_at(error, "%s:%d: ", origin, l + 1);
    }
    return true;
}

IqLexicon *iq_lexicon_load(const char *path, GError **error)
{
    g_autoptr(IqLexicon) lexicon = g_new(IqLexicon, 1);
    lexicon->strings = g_string_chunk_new(sizeof built_in);
    for (IqCueKind kind = 0; kind < IQ_CUE_KINDS; kind++)
        lexicon->entries[kind] =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) own = path ? iq_read_lines(path, error) : g_ptr_array_new();
    if (!own)
        return NULL;
    g_ptr_array_add(own, NULL);
    g_auto(GStrv) lines = iq_split_lines(built_in);
    bool ok = read_rows(lexicon, lines, "cues.txt", error) &&
              read_rows(lexicon, (char **)own->pdata, path, error);
    return ok ? g_steal_pointer(&lexicon) : NULL;
}

bool iq_is_companion(const IqCueEntry *entry, const IqParse *parse, int child)
{
    return iq_has_form(parse, child, entry->companions) ||
           iq_has_lemma(parse, child, entry->companions);
}

/* -1 if one is missing, or if a particle is left over and makes it another verb. */
static int count_companions(const IqCueEntry *entry, const IqParse *parse, int word, int particle)
{
    int wanted = *entry->companions != '\0', found = 0;
    for (const char *c = entry->companions; *c; c++)
        wanted += *c == ' ';
    IQ_EACH_CHILD (child, parse, word)
        found += iq_is_companion(entry, parse, child);
    return found >= wanted && (particle == IQ_NO_WORD || iq_is_companion(entry, parse, particle))
               ? wanted
               : -1;
}

/* The one with most companions; among equals, the last. */
static const IqCueEntry *choose(const IqLexicon *lexicon, IqCueKind kind, const char *lemma,
                                const IqParse *parse, int word, int particle)
{
    const GArray *entries = g_hash_table_lookup(lexicon->entries[kind], lemma);
    const IqCueEntry *best = NULL;
    for (int e = 0, most = 0; entries && e < iq_len(entries); e++) {
        const IqCueEntry *entry = &g_array_index(entries, IqCueEntry, e);
        int count = count_companions(entry, parse, word, particle);
        best = count >= most ? entry : best;
        most = MAX(most, count);
    }
    return best;
}

static const IqCueEntry *find_lemma(const IqLexicon *lexicon, const IqParse *parse, int word,
                                    const char *lemma)
{
    int particle = iq_child(parse, word, IQ_PARTICLE);
    g_autofree char *whole =
        particle == IQ_NO_WORD ? NULL : g_strconcat(iq_word(parse, particle)->lower, lemma, NULL);
    const IqCueEntry *entry =
        whole ? choose(lexicon, IQ_CUE_VERB, whole, parse, word, IQ_NO_WORD) : NULL;
    return entry ? entry : choose(lexicon, IQ_CUE_VERB, lemma, parse, word, particle);
}

/* Lemmatisers fail on rare verbs, which are nearly all regular. */
static const IqCueEntry *find_verb(const IqLexicon *lexicon, const IqParse *parse, int word)
{
    static const char *const endings[] = {"eten", "ete", "ten", "te", "et", "t", "e"};
    const char *form = iq_word(parse, word)->lower;
    const IqCueEntry *entry = find_lemma(lexicon, parse, word, iq_word(parse, word)->lemma);
    for (size_t e = 0; !entry && e < G_N_ELEMENTS(endings); e++) {
        if (!g_str_has_suffix(form, endings[e]))
            continue;
        g_autofree char *stem = g_strndup(form, strlen(form) - strlen(endings[e]));
        g_autofree char *infinitive = g_strconcat(
            stem, iq_among(stem, "*el *er") && !iq_among(stem, "*ier *iel") ? "n" : "en", NULL);
        entry = find_lemma(lexicon, parse, word, infinitive);
    }
    return entry;
}

/* Lemmatisers often leave a rare compound in the plural. */
static const IqCueEntry *find_noun(const IqLexicon *lexicon, const IqParse *parse, int word)
{
    enum {
        LONGEST_NOUN = 60
    };
    const char *lemma = iq_word(parse, word)->lemma;
    int length = (int)strlen(lemma);
    for (int cut = 0; cut <= 2 && cut < length && length <= LONGEST_NOUN; cut++) {
        if (cut > 0 && !iq_among(lemma + length - cut, "n e s en es"))
            continue;
        g_autofree char *stem = g_strndup(lemma, length - cut);
        for (int start = 0; start < length - cut; start = MAX(start + 1, SHORTEST_COMPOUND_START)) {
            const IqCueEntry *entry =
                choose(lexicon, IQ_CUE_NOUN, stem + start, parse, word, IQ_NO_WORD);
            if (entry)
                return entry;
        }
    }
    return NULL;
}

const IqCueEntry *iq_lexicon_find(const IqLexicon *lexicon, const IqParse *parse, int word)
{
    const IqWord *own = iq_word(parse, word);
    if (iq_has_tag(parse, word, "V*"))
        return own->relation == IQ_AUXILIARY ? NULL : find_verb(lexicon, parse, word);
    if (iq_has_tag(parse, word, "NN NE"))
        return find_noun(lexicon, parse, word);
    return choose(lexicon, own->relation == IQ_PREPOSITION ? IQ_CUE_PREPOSITION : IQ_CUE_ADVERB,
                  own->lower, parse, word, IQ_NO_WORD);
}
