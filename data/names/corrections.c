#include "data/names/corrections.h"

#include "data/formats/input.h"

/* An empty cell leaves kind and gender to the texts, so it takes a word to remove one. */
#define UNKNOWN "unknown"

typedef struct {
    IqCorrections *people;
    GHashTable *persons; /* by name */
    GPtrArray *claims;   /* IqListing: every variant of every row */
} Draft;

static void person_free(void *data)
{
    IqListedSpeaker *person = data;
    g_free(person->name);
    g_free(person->origin);
    g_free(person->kind.origin);
    g_free(person->gender.origin);
    g_free(person);
}

static void listing_free(void *data)
{
    IqListing *listing = data;
    g_free(listing->text);
    g_free(listing->origin);
    g_free(listing);
}

static IqListing *add_listing(GPtrArray *listings, const char *text, const char *origin,
                              IqListedSpeaker *person)
{
    IqListing *listing = g_new(IqListing, 1);
    *listing = (IqListing){g_strdup(text), g_strdup(origin), person};
    g_ptr_array_add(listings, listing);
    return listing;
}

void iq_corrections_free(IqCorrections *people)
{
    if (!people)
        return;
    g_ptr_array_unref(people->persons);
    g_ptr_array_unref(people->listings);
    g_free(people);
}

/* Without the apostrophe that keeps a spreadsheet from computing it; "'t Hart" keeps its own. */
static char *read_spelling(const char *text)
{
    g_autofree char *tidy = iq_name_tidy(text);
    return g_strdup(tidy + (*tidy == '\'' && !g_ascii_islower(tidy[1])));
}

static char *read_cell(const cJSON *row, const char *column)
{
    g_autofree char *text = iq_json_text(cJSON_GetObjectItem(row, column));
    return read_spelling(text);
}

static void set_unless_set(IqListedValue *setting, int value, const char *origin)
{
    if (!setting->origin)
        *setting = (IqListedValue){g_strdup(origin), value};
}

/* `value` is what `cell` names among the `names`. */
static bool settle(IqListedValue *setting, const char *cell, int value, const char *const *names,
                   const char *origin, GError **error)
{
    if (*cell)
        set_unless_set(setting, value, origin);
    return !*cell || setting->value == value ||
           iq_fail_input(error, "this name is %s here, but %s at %s; make its rows agree", cell,
                         setting->value ? names[setting->value] : UNKNOWN, setting->origin);
}

static const char *unless_unknown(const char *cell)
{
    return g_ascii_strcasecmp(cell, UNKNOWN) == 0 ? "" : cell;
}

static bool read_settings(IqListedSpeaker *person, const IqRecord *row, GError **error)
{
    g_autofree char *kind_cell = read_cell(row->json, "kind");
    g_autofree char *gender_cell = read_cell(row->json, "gender");
    IqKind kind;
    IqGender gender;
    return iq_kind_parse(unless_unknown(kind_cell), &kind, error) &&
           iq_gender_parse(unless_unknown(gender_cell), &gender, error) &&
           settle(&person->kind, kind_cell, (int)kind, iq_kind_names, row->origin, error) &&
           settle(&person->gender, gender_cell, (int)gender, iq_gender_names, row->origin, error);
}

static IqListedSpeaker *find_person(Draft *draft, const char *name, const char *origin)
{
    IqListedSpeaker *person = g_hash_table_lookup(draft->persons, name);
    if (!person) {
        person = g_new(IqListedSpeaker, 1);
        *person = (IqListedSpeaker){g_strdup(name), g_strdup(origin)};
        g_ptr_array_add(draft->people->persons, person);
        g_hash_table_insert(draft->persons, person->name, person);
        add_listing(draft->claims, name, origin, person);
    }
    return person;
}

static bool read_row(Draft *draft, const IqRecord *row, GError **error)
{
    g_autofree char *name = read_cell(row->json, "name");
    if (!*name)
        return iq_fail_input(error, "the row has no name; give it one, or delete it");
    IqListedSpeaker *person = find_person(draft, name, row->origin);
    g_autofree char *cell = iq_json_text(cJSON_GetObjectItem(row->json, "variants"));
    g_auto(GStrv) variants = g_strsplit_set(cell, "|;\r\n", -1);
    for (char **variant = variants; *variant; variant++) {
        g_autofree char *text = read_spelling(*variant);
        if (*text && !g_str_equal(text, name))
            add_listing(draft->claims, text, row->origin, person);
    }
    return read_settings(person, row, error);
}

/* The counts and the fields behind them are the command's own; any other may be a misspelt one. */
static void warn_of_other_columns(const IqRecord *row)
{
    static const char *const known[] = {"name",       "variants", "kind",      "gender",
                                        "quotations", "words",    "documents", NULL};
    bool lacks_one = false;
    for (const char *const *name = known; !g_str_equal(*name, "quotations"); name++)
        lacks_one |= !cJSON_GetObjectItem(row->json, *name);
    for (const cJSON *cell = row->json->child; lacks_one && cell; cell = cell->next) {
        g_autofree char *name = g_ascii_strdown(cell->string, -1);
        if (!g_strv_contains(known, name))
            g_warning("%s: the column \"%s\" is not read; only name, variants, kind and gender are",
                      row->origin, cell->string);
    }
}

/* The table's reader would advise an option for documents. */
static bool fail_reading(const IqInput *input, GError **error)
{
    if (!error || !strstr((*error)->message, "--text-field"))
        return false;
    g_clear_error(error);
    return iq_fail_input(error,
                         "%s: no header names a column \"name\"; start from the table that `inquit "
                         "speakers` writes",
                         input->path);
}

static bool read_rows(Draft *draft, const char *path, const char *encoding, GError **error)
{
    bool is_workbook = iq_input_format_of(path) == &iq_input_xlsx;
    IqReadOptions options = {is_workbook ? "xlsx" : "csv", .encoding = encoding,
                             .text_field = "name"};
    g_auto(IqSkipped) skipped = {0};
    g_auto(IqInput) input = {path, false, &options, &skipped};
    for (bool is_first = true;; is_first = false) {
        g_autoptr(IqRecord) row = NULL;
        if (!iq_input_next(&input, &row, error))
            return fail_reading(&input, error);
        if (!row)
            return true;
        if (is_first)
            warn_of_other_columns(row);
        if (!read_row(draft, row, error))
            return iq_fail_at(error, "%s: ", row->origin);
    }
}

/* Halves the way each time, so that a long chain of rows costs little. */
static IqListedSpeaker *head_of(IqListedSpeaker *person)
{
    for (; person->lister; person = person->lister)
        if (person->lister->lister)
            person->lister = person->lister->lister;
    return person;
}

/* A row whose name is a variant in another row is merged into that one. If a third row lists it
 * too, add_listings says so. */
static bool merge_rows(const Draft *draft, GError **error)
{
    for (int c = 0; c < iq_len(draft->claims); c++) {
        const IqListing *claim = draft->claims->pdata[c];
        IqListedSpeaker *listed = g_hash_table_lookup(draft->persons, claim->text);
        if (!listed || listed == claim->person || listed->lister)
            continue;
        if (head_of(claim->person) == listed)
            return iq_fail_input(error,
                                 "%s: \"%s\" and \"%s\" at %s are variants of each other; delete "
                                 "the row whose name you do not want",
                                 claim->origin, claim->person->name, listed->name, listed->origin);
        IqListedSpeaker *head = listed->lister = head_of(claim->person);
        set_unless_set(&head->kind, listed->kind.value, listed->kind.origin);
        set_unless_set(&head->gender, listed->gender.value, listed->gender.origin);
        g_message("%s: \"%s\" counts as \"%s\", whose variant it is at %s", listed->origin,
                  listed->name, claim->person->name, claim->origin);
    }
    return true;
}

static bool add_listings(const Draft *draft, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (int c = 0; c < iq_len(draft->claims); c++) {
        IqListing *claim = draft->claims->pdata[c];
        const IqListing *earlier = g_hash_table_lookup(seen, claim->text);
        IqListedSpeaker *person = head_of(claim->person);
        if (earlier && earlier->person != person)
            return iq_fail_input(error,
                                 "%s: \"%s\" belongs to \"%s\" here, but to \"%s\" at %s; remove "
                                 "it from one of them",
                                 claim->origin, claim->text, person->name, earlier->person->name,
                                 earlier->origin);
        if (!earlier)
            g_hash_table_insert(
                seen, claim->text,
                add_listing(draft->people->listings, claim->text, claim->origin, person));
    }
    return true;
}

IqCorrections *iq_corrections_load(const char *path, const char *encoding, GError **error)
{
    g_autoptr(IqCorrections) people = g_new(IqCorrections, 1);
    *people = (IqCorrections){g_ptr_array_new_with_free_func(person_free),
                              g_ptr_array_new_with_free_func(listing_free)};
    g_autoptr(GHashTable) persons = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) claims = g_ptr_array_new_with_free_func(listing_free);
    Draft draft = {people, persons, claims};
    bool ok = (!encoding || iq_check_encoding(encoding, error)) &&
              read_rows(&draft, path, encoding, error) && merge_rows(&draft, error) &&
              add_listings(&draft, error);
    return ok ? g_steal_pointer(&people) : NULL;
}
