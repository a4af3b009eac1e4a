/* What reading has passed over, since it holds no document. */
#pragma once

#include "base/error.h"

typedef enum {
    IQ_EMPTY_ROW,
    IQ_TITLE_ROW,
    IQ_REPEATED_HEADER,
    IQ_SKIP_REASONS
} IqSkipReason;

/* All zero is nothing. */
typedef struct {
    long rows[IQ_SKIP_REASONS];
    GTree *files; /* how many of each extension, or NULL */
} IqSkipped;

void iq_skip_file(IqSkipped *skipped, const char *path);
/* As iq_list_files, and notes the files that are not `wanted`. */
GPtrArray *iq_list_and_skip(IqSkipped *skipped, const char *path, bool (*wanted)(const char *path),
                            GError **error);

long iq_skipped_rows(const IqSkipped *skipped);
/* Such as "2 empty, 1 above the header" and "3 .pdf, 1 .jpg". "" for none. */
char *iq_skipped_describe_rows(const IqSkipped *skipped);
char *iq_skipped_describe_files(const IqSkipped *skipped);

void iq_skipped_clear(IqSkipped *skipped);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IqSkipped, iq_skipped_clear)
