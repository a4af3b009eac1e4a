/* Whatever JSON the reader takes, the Latin corpus's among it. */
#include "data/import/exports.h"
#include "data/reader.h"

static void rename_labels(IqImport *import, IqDocument *document)
{
    GPtrArray *groups = iq_groups_new();
    for (int g = 0; g < iq_len(document->groups); g++) {
        const IqGroup *old = document->groups->pdata[g];
        const char *type = iq_import_map(import, old->type, old->type);
        if (!type) {
            iq_import_drop(import, document->origin, "groups of the type %s, as the label map asks",
                           old->type);
            continue;
        }
        const char *medium = iq_import_map(import, old->medium, old->medium);
        IqGroup *group = iq_group_new_like(old);
        group->type = g_intern_string(type);
        group->medium = g_intern_string(medium ? medium : "");
        for (int p = 0; p < iq_len(old->parts); p++) {
            const IqPart *part = iq_group_part(old, p);
            const char *name =
                p == 0 ? IQ_QUOTE
                       : iq_import_part(import, document->origin, part->name, part->name);
            for (int r = 0; name && r < iq_len(part->tokens); r++)
                iq_group_add(group, name, iq_range_at(part->tokens, r));
        }
        g_ptr_array_add(groups, group);
    }
    iq_document_take_groups(document, groups);
}

static bool read_file(IqImport *import, const char *path, G_GNUC_UNUSED const char *name,
                      GError **error)
{
    IqReadOptions options = {.only_json = true,
                             .encoding = import->options.encoding,
                             .text_field = import->options.text_field,
                             .language = import->options.language};
    g_autoptr(IqReader) reader = iq_reader_new((const char *[]){path, NULL}, options, error);
    IqDocument *document;
    while (reader && iq_reader_next(reader, &document, error)) {
        if (!document)
            return true;
        if (import->options.labels && document->annotated)
            rename_labels(import, document);
        g_ptr_array_add(import->corpus, document);
    }
    return false;
}

const IqImporter iq_import_json = {"json", export_is_json, read_file};
