#include "data/import/standoff.h"

static void link_clear(void *data)
{
    StandoffLink *link = data;
    g_free(link->role);
    g_free(link->id);
}

static void item_free(void *data)
{
    StandoffItem *item = data;
    g_free(item->origin);
    g_free(item->label);
    g_free(item->text);
    g_array_unref(item->fragments);
    g_array_unref(item->links);
    g_free(item);
}

Standoff *standoff_new(const char *name, const char *origin, const char *text)
{
    Standoff *standoff = g_new(Standoff, 1);
    *standoff = (Standoff){
        .document = iq_document_new(name, origin),
        .text = g_strdup(text),
        .items = g_ptr_array_new_with_free_func(item_free),
        .by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return standoff;
}

void standoff_free(Standoff *standoff)
{
    if (!standoff)
        return;
    iq_document_free(standoff->document);
    g_free(standoff->text);
    g_free(standoff->annotator);
    g_free(standoff->place);
    g_ptr_array_unref(standoff->items);
    g_hash_table_unref(standoff->by_id);
    g_free(standoff);
}

StandoffItem *standoff_add(Standoff *standoff, StandoffKind kind, const char *label,
                           const char *origin)
{
    StandoffItem *item = g_new(StandoffItem, 1);
    *item = (StandoffItem){kind, g_strdup(origin), g_strdup(label), .fragments = iq_ranges_new(),
                           .links = g_array_new(FALSE, FALSE, sizeof(StandoffLink))};
    g_array_set_clear_func(item->links, link_clear);
    g_ptr_array_add(standoff->items, item);
    return item;
}

bool standoff_identify(Standoff *standoff, StandoffItem *item, const char *id, GError **error)
{
    return g_hash_table_insert(standoff->by_id, g_strdup(id), item) ||
           iq_fail_input(error, "%s: the id %s is used twice", item->origin, id);
}

void standoff_link(StandoffItem *item, const char *role, const char *id)
{
    StandoffLink link = {g_strdup(role), g_strdup(id ? id : "")};
    g_array_append_val(item->links, link);
}

void standoff_add_note(Standoff *standoff, const char *id, const char *text, const char *origin)
{
    StandoffItem *note = standoff_add(standoff, STANDOFF_NOTE, "", origin);
    note->text = g_strdup(text);
    standoff_link(note, NULL, id);
}

StandoffItem *standoff_follow(const Standoff *standoff, const StandoffItem *item, int link)
{
    return link < iq_len(item->links)
               ? g_hash_table_lookup(standoff->by_id, standoff_link_at(item, link)->id)
               : NULL;
}

/* The first token that ends after `offset`. */
static int token_after(const IqDocument *document, int offset)
{
    int low = 0, high = iq_len(document->tokens);
    while (low < high) {
        int middle = (low + high) / 2;
        if (iq_document_token(document, middle)->characters.end > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

IqRange standoff_tokens(const Standoff *standoff, IqRange fragment)
{
    return (IqRange){token_after(standoff->document, fragment.begin),
                     token_after(standoff->document, fragment.end)};
}
