#include "model/weights/integrity.h"

#include "model/weights/weights.h"

#include <inttypes.h>

#define KEY "inquit_xxh3"
#define BLANK "0000000000000000"
#define SPELLING "%016" PRIx64

enum {
    DIGITS = sizeof BLANK - 1,
    BYTES_AT_ONCE = 4 << 20
};

cJSON *iq_summed_metadata_new(void)
{
    cJSON *metadata = cJSON_CreateObject();
    cJSON_AddStringToObject(metadata, KEY, BLANK);
    return metadata;
}

IqSummedWriter iq_summed_writer_start(FILE *stream, const char *header)
{
    guint64 size = strlen(header);
    const char *blank = strstr(header, BLANK);
    IqSummedWriter writer = {stream, XXH3_createState(), (off_t)sizeof size + (blank - header)};
    XXH3_64bits_reset(writer.state);
    fwrite(&size, sizeof size, 1, stream);
    fwrite(header, 1, blank + DIGITS - header, stream);
    iq_summed_write(&writer, blank + DIGITS, strlen(blank + DIGITS));
    return writer;
}

void iq_summed_write(IqSummedWriter *writer, const void *data, size_t size)
{
    XXH3_64bits_update(writer->state, data, size);
    fwrite(data, 1, size, writer->stream);
}

bool iq_summed_writer_finish(IqSummedWriter *writer)
{
    return fseeko(writer->stream, writer->place, SEEK_SET) == 0 &&
           fprintf(writer->stream, SPELLING, XXH3_64bits_digest(writer->state)) == DIGITS;
}

void iq_summed_writer_clear(IqSummedWriter *writer)
{
    XXH3_freeState(writer->state);
}

static bool matches(const char *checksum, const char *data, size_t size)
{
    XXH3_state_t *state = XXH3_createState();
    XXH3_64bits_reset(state);
    for (size_t done = 0; done < size; done += BYTES_AT_ONCE) {
        size_t part = MIN(size - done, BYTES_AT_ONCE);
        XXH3_64bits_update(state, data + done, part);
        iq_release_pages(data + done, part);
    }
    g_autofree char *found = g_strdup_printf(SPELLING, XXH3_64bits_digest(state));
    XXH3_freeState(state);
    return g_str_equal(found, checksum);
}

bool iq_verify_checksum(GBytes *file, const cJSON *metadata, GError **error)
{
    const char *checksum = iq_json_string(metadata, KEY, NULL);
    if (!checksum)
        return true;
    size_t size;
    const char *data = g_bytes_get_data(file, &size);
    const char *place = strlen(checksum) == DIGITS ? memmem(data, size, checksum, DIGITS) : NULL;
    return (place && matches(checksum, place + DIGITS, data + size - (place + DIGITS))) ||
           iq_fail_input(error,
                         "the file is damaged: it does not match its checksum. Restore it "
                         "or, if you changed it yourself, drop \"" KEY "\" from its metadata");
}
