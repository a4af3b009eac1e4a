#include "cli/own_files.h"

#include "base/archive.h"
#include "base/file.h"
#include "base/text_file.h"
#include "data/formats/page/page.h"
#include "data/writer.h"

static const char *const openings[] = {
    /* Documents, Label Studio's tasks, and tables */
    "{\"documentName\":\"",
    "[\n{\"data\":{\"documentName\":\"",
    "file,quote,type,",
    "\uFEFFfile;quote;type;",
    /* speakers */
    "name,variants,kind,gender,quotations,",
    "\uFEFFname;variants;kind;gender;quotations;",
    /* eval and coref eval */
    "| Official score",
    "| Tokens | Accuracy",
    "{\n\t\"quote\":\t{",
    "|          | Precision",
    "{\n\t\"muc\":\t{",
    /* report */
    "### ",
    "% Compiles alone",
    "split,model,",
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>Results",
    /* Chains, the models of coref and statements, and a job's progress */
    "#begin document",
    "{\"format\":",
    "{\n\t\"format\":\t",
};

static bool find_author(const char *name, GBytes *content, void *is_ours,
                        G_GNUC_UNUSED GError **error)
{
    if (g_str_equal(name, "docProps/core.xml"))
        *(bool *)is_ours =
            g_strstr_len(g_bytes_get_data(content, NULL), (gssize)g_bytes_get_size(content),
                         "<cp:lastModifiedBy>" IQ_WORKBOOK_AUTHOR "<") != NULL;
    return !*(bool *)is_ours;
}

/* Once a user has saved it again, it holds their work. */
static bool is_own_workbook(const char *path)
{
    bool is_ours = false;
    g_autoptr(GBytes) zip = iq_map_file(path, NULL);
    if (zip)
        iq_archive_read(zip, G_MAXUINT32, find_author, &is_ours, NULL);
    return is_ours;
}

bool is_own_file(const char *path)
{
    size_t size = 0;
    g_autoptr(IqTextFile) file = iq_text_file_open(path, NULL, NULL);
    const char *text = file ? iq_text_file_peek(file, &size, NULL) : NULL;
    if (!text)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++)
        if (g_str_has_prefix(text, openings[i]))
            return true;
    return size == 0 || iq_is_own_page(text) ||
           (g_str_has_prefix(text, "PK") && is_own_workbook(path));
}
