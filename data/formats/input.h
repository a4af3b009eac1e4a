/* An open file, and the formats that cut one into records. */
#pragma once

#include "base/text_file.h"
#include "data/reader.h"

/* What becomes a document. */
typedef struct {
    cJSON *json;
    char *origin;
    const char *text_field; /* lent; NULL leaves it to iq_document_from_record */
} IqRecord;

typedef struct IqInputFormat IqInputFormat;

/* Its user sets the first four members, and zero in the rest. */
typedef struct {
    const char *path;
    bool is_in_folder; /* so the user has not asked for this very file */
    const IqReadOptions *options;
    IqSkipped *skipped;
    IqTextFile *file;
    const IqInputFormat *format;
    GQueue records; /* IqRecord, read but not yet used */
    bool is_done;
    void *state; /* the format's */
} IqInput;

struct IqInputFormat {
    const char *name;
    const char *const *extensions;
    /* Reads on, and adds any records. A failure stands for one document, or for the file if it sets
     * `is_done`. */
    bool (*read)(IqInput *input, GError **error);
    GDestroyNotify free_state;
    bool is_binary;
};

extern const IqInputFormat iq_input_text, iq_input_json, iq_input_jsonl, iq_input_csv,
    iq_input_xlsx, iq_input_markdown, iq_input_html, iq_input_tei;

const IqInputFormat *iq_input_format_named(const char *name, GError **error);
/* NULL if the extension is none of ours. */
const IqInputFormat *iq_input_format_of(const char *path);

/* Sets `*record` to the next one, or to NULL at the end. After a failure, the next call goes on. */
bool iq_input_next(IqInput *input, IqRecord **record, GError **error);
void iq_input_clear(IqInput *input);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IqInput, iq_input_clear)
void iq_record_free(IqRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IqRecord, iq_record_free)

/* For the formats. */

/* Takes `json` and `origin`. */
void iq_input_add(IqInput *input, cJSON *json, char *origin, const char *text_field);
/* Adds a record of one text, which is named after the file. Takes `fields`, which may be NULL. */
void iq_input_add_text(IqInput *input, const char *text, cJSON *fields);
/* For a file that turns out to hold no documents. That fails, unless it merely lay in a folder. */
bool iq_input_pass_over(IqInput *input, const char *what_it_is, GError **error);

/* The whole file, checked; or NULL. */
GString *iq_input_read_all(IqInput *input, int limit_mib, GError **error);
/* A copy of the file's first `count` lines that are not blank, stripped. They stay unread. */
char **iq_input_first_lines(IqInput *input, int count, GError **error);

static inline bool iq_is_blank(const GString *text)
{
    const char *start = iq_skip_byte_order_mark(text->str);
    return start + strspn(start, " \t\r\n") == text->str + text->len;
}
