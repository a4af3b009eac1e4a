#include "data/segment/segment.h"

#include "base/file.h"
#include "data/segment/language.h"

IqSegmenter *iq_segmenter_new(void)
{
    IqSegmenter *segmenter = g_new(IqSegmenter, 1);
    segmenter->abbreviations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return segmenter;
}

static void add_line(IqSegmenter *segmenter, const char *line)
{
    g_auto(GStrv) entries = g_strsplit_set(line, " \t,;", -1);
    for (char **entry = entries; *entry && **entry != '#'; entry++) {
        g_autofree char *word = g_strconcat(*entry, g_str_has_suffix(*entry, ".") ? "" : ".", NULL);
        if (**entry)
            iq_add_abbreviation(segmenter->abbreviations, word);
    }
}

bool iq_segmenter_load(IqSegmenter *segmenter, const char *path, GError **error)
{
    g_autoptr(GPtrArray) lines = iq_read_lines(path, error);
    for (int i = 0; lines && i < iq_len(lines); i++)
        add_line(segmenter, lines->pdata[i]);
    return lines != NULL;
}

void iq_segmenter_free(IqSegmenter *segmenter)
{
    if (!segmenter)
        return;
    g_hash_table_unref(segmenter->abbreviations);
    g_free(segmenter);
}
