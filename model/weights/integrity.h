/* Checksums of safetensors files.
 *
 * The first entry of our files' metadata is the XXH3 of every byte that follows it. */
#pragma once

#include "base/file.h"
#include "base/json.h"

#include <xxhash.h>

/* Takes the bytes of a file in turn. */
typedef struct {
    FILE *stream;
    XXH3_state_t *state;
    off_t place; /* of the checksum */
} IqSummedWriter;

/* The object that a header's metadata starts from. It has room for the checksum. */
cJSON *iq_summed_metadata_new(void);
/* Writes the header's length and its text, in which that object comes first. */
IqSummedWriter iq_summed_writer_start(FILE *stream, const char *header);
void iq_summed_write(IqSummedWriter *writer, const void *data, size_t size);
/* Fills in the checksum. False, with `errno`, if the stream cannot go back. */
bool iq_summed_writer_finish(IqSummedWriter *writer);
void iq_summed_writer_clear(IqSummedWriter *writer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IqSummedWriter, iq_summed_writer_clear)

/* `file` is mapped. Succeeds also for a file without a checksum. */
bool iq_verify_checksum(GBytes *file, const cJSON *metadata, GError **error);
