#include "data/names/entity.h"

#include "base/error.h"

const char *const iq_kind_names[IQ_KINDS] = {"", "person", "organisation", "other"};
const char *const iq_gender_names[IQ_GENDERS] = {"", "female", "male", "other"};

static int find(const char *const *names, int count, const char *text)
{
    for (int i = 0; i < count; i++)
        if (g_ascii_strcasecmp(names[i], text ? text : "") == 0)
            return i;
    return -1;
}

bool iq_kind_parse(const char *text, IqKind *kind, GError **error)
{
    bool is_american = text && g_ascii_strcasecmp(text, "organization") == 0;
    int index = is_american ? IQ_ORGANISATION : find(iq_kind_names, IQ_KINDS, text);
    *kind = MAX(index, IQ_NO_KIND);
    return index >= 0 ||
           iq_fail_input(error, "a kind is \"person\", \"organisation\" or \"other\", not \"%s\"",
                         text);
}

bool iq_gender_parse(const char *text, IqGender *gender, GError **error)
{
    int index = find(iq_gender_names, IQ_GENDERS, text);
    *gender = MAX(index, IQ_NO_GENDER);
    return index >= 0 ||
           iq_fail_input(error, "a gender is \"female\", \"male\" or \"other\", not \"%s\"", text);
}

static void entity_free(void *data)
{
    IqEntity *entity = data;
    g_free(entity->name);
    g_array_unref(entity->mentions);
    g_free(entity);
}

GPtrArray *iq_entities_new(void)
{
    return g_ptr_array_new_with_free_func(entity_free);
}

IqEntity *iq_entities_add(GPtrArray *entities, const char *name, IqKind kind, IqGender gender)
{
    IqEntity *entity = g_new(IqEntity, 1);
    *entity = (IqEntity){g_strdup(name), kind, gender, iq_ranges_new()};
    g_ptr_array_add(entities, entity);
    return entity;
}

GHashTable *iq_entities_by_name(const GPtrArray *entities)
{
    GHashTable *by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (int e = entities ? iq_len(entities) - 1 : -1; e >= 0; e--)
        g_hash_table_insert(by_name, ((IqEntity *)entities->pdata[e])->name, entities->pdata[e]);
    return by_name;
}

IqEntity *iq_entities_ensure(GPtrArray *entities, GHashTable *by_name, const char *name)
{
    IqEntity *entity = g_hash_table_lookup(by_name, name);
    if (!entity) {
        entity = iq_entities_add(entities, name, IQ_NO_KIND, IQ_NO_GENDER);
        g_hash_table_insert(by_name, entity->name, entity);
    }
    return entity;
}

GPtrArray *iq_entities_within(const GPtrArray *entities, IqRange window)
{
    GPtrArray *inside = entities ? iq_entities_new() : NULL;
    for (int e = 0; entities && e < iq_len(entities); e++) {
        const IqEntity *entity = entities->pdata[e];
        IqEntity *copy = NULL;
        for (int m = 0; m < iq_len(entity->mentions); m++) {
            IqRange mention = iq_range_at(entity->mentions, m);
            if (mention.begin < window.begin || mention.end > window.end)
                continue;
            if (!copy)
                copy = iq_entities_add(inside, entity->name, entity->kind, entity->gender);
            mention = (IqRange){mention.begin - window.begin, mention.end - window.begin};
            g_array_append_val(copy->mentions, mention);
        }
    }
    return inside;
}
