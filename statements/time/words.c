#include "base/text_file.h"
#include "statements/time/expression.h"

static const char list[] =
#include "statements/time/words.txt.inc"
    ;

struct IqTimeWords {
    GHashTable *values; /* by "KIND WORD" */
    GHashTable *known;  /* any WORD, so that most words are dismissed without building a key */
};

static void add_word(IqTimeWords *words, const char *kind, const char *value, const char *word)
{
    static const char *const endings[] = {"", "e", "em", "en", "er", "es", "s"};
    bool inflects = g_str_has_suffix(word, "~");
    for (size_t e = 0; e < (inflects ? G_N_ELEMENTS(endings) : 1); e++) {
        char *form = g_strdup_printf("%.*s%s", (int)strlen(word) - inflects, word, endings[e]);
        g_hash_table_insert(words->values, g_strconcat(kind, " ", form, NULL), g_strdup(value));
        g_hash_table_add(words->known, form);
    }
}

IqTimeWords *iq_time_words_new(void)
{
    IqTimeWords *words = g_new(IqTimeWords, 1);
    *words = (IqTimeWords){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_auto(GStrv) lines = iq_split_lines(list);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, " ", -1);
        for (guint c = 2; **line != '#' && c < g_strv_length(cells); c++)
            add_word(words, cells[0], cells[1], cells[c]);
    }
    return words;
}

void iq_time_words_free(IqTimeWords *words)
{
    if (!words)
        return;
    g_hash_table_unref(words->values);
    g_hash_table_unref(words->known);
    g_free(words);
}

const char *iq_time_word(const IqTimeWords *words, const char *kind, const char *word)
{
    g_autofree char *key =
        g_hash_table_contains(words->known, word) ? g_strconcat(kind, " ", word, NULL) : NULL;
    return key ? g_hash_table_lookup(words->values, key) : NULL;
}
