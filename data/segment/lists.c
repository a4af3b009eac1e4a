#include "base/file.h"
#include "data/segment/segment.h"

static const char abbreviations[] =
#include "data/segment/abbreviations.txt.inc"
    ;
static const char openers[] =
#include "data/segment/openers.txt.inc"
    ;

static void add_line(GHashTable *words, const char *line, const char *ending)
{
    g_auto(GStrv) entries = g_strsplit_set(line, " \t,;", -1);
    for (char **entry = entries; *entry && **entry != '#'; entry++) {
        if (!**entry)
            continue;
        g_autofree char *word =
            g_strconcat(*entry, g_str_has_suffix(*entry, ending) ? "" : ending, NULL);
        g_autofree char *capital = g_utf8_strup(word, g_utf8_next_char(word) - word);
        g_autofree char *capitalised = g_strconcat(capital, g_utf8_next_char(word), NULL);
        g_hash_table_add(words, g_utf8_normalize(word, -1, G_NORMALIZE_NFC));
        g_hash_table_add(words, g_utf8_normalize(capitalised, -1, G_NORMALIZE_NFC));
    }
}

static GHashTable *read_list(const char *text, const char *ending)
{
    GHashTable *words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        add_line(words, *line, ending);
    return words;
}

IqSegmenter *iq_segmenter_new(void)
{
    IqSegmenter *segmenter = g_new(IqSegmenter, 1);
    *segmenter = (IqSegmenter){read_list(abbreviations, "."), read_list(openers, "")};
    return segmenter;
}

bool iq_segmenter_load(IqSegmenter *segmenter, const char *path, GError **error)
{
    g_autoptr(GPtrArray) lines = iq_read_lines(path, error);
    for (int i = 0; lines && i < iq_len(lines); i++)
        add_line(segmenter->abbreviations, lines->pdata[i], ".");
    return lines != NULL;
}

void iq_segmenter_free(IqSegmenter *segmenter)
{
    if (!segmenter)
        return;
    g_hash_table_unref(segmenter->abbreviations);
    g_hash_table_unref(segmenter->openers);
    g_free(segmenter);
}
