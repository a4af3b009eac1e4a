#include "api/counts.h"

bool iq_counts_report(IqCounts counts, const IqSkipped *skipped, GError **error)
{
    g_autofree char *rows = iq_skipped_describe_rows(skipped);
    g_autofree char *files = iq_skipped_describe_files(skipped);
    g_autofree char *reasons = *rows ? g_strdup_printf(" (%s)", rows) : g_strdup("");
    g_message("%ld read: %ld written, %ld failed, %ld skipped%s",
              counts.inputs + iq_skipped_rows(skipped), counts.inputs - counts.failed,
              counts.failed, iq_skipped_rows(skipped), reasons);
    if (*files)
        g_message(
            "files passed over: %s; name one by itself to read it, or to learn how to convert it",
            files);
    if (counts.failed > 0)
        return iq_fail_input(error, "%ld of %ld documents failed", counts.failed, counts.inputs);
    return counts.inputs > 0 || iq_fail_input(error, "the input holds no documents");
}
