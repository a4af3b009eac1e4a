#include "data/group.h"

const char *const iq_detail_names[IQ_DETAILS] = {"speaker_name",   "target", "timestamp",
                                                 "timestamp_text", "style",  "speaker_kind",
                                                 "speaker_gender"};

const IqDetail iq_speaker_details[IQ_SPEAKER_DETAILS] = {IQ_SPEAKER_NAME, IQ_SPEAKER_KIND,
                                                         IQ_SPEAKER_GENDER};

static void part_clear(void *part)
{
    g_array_unref(((IqPart *)part)->tokens);
}

IqGroup *iq_group_new(const char *type, const char *medium)
{
    IqGroup *group = g_new(IqGroup, 1);
    *group = (IqGroup){
        .type = g_intern_string(type ? type : ""),
        .medium = g_intern_string(medium ? medium : ""),
        .confidence = -1,
        .name_confidence = -1,
        .parts = g_array_new(FALSE, FALSE, sizeof(IqPart)),
    };
    g_array_set_clear_func(group->parts, part_clear);
    IqPart quote = {g_intern_static_string(IQ_QUOTE), iq_ranges_new()};
    g_array_append_val(group->parts, quote);
    return group;
}

void iq_group_free(IqGroup *group)
{
    if (!group)
        return;
    g_array_unref(group->parts);
    for (IqDetail detail = 0; detail < IQ_DETAILS; detail++)
        g_free(group->details[detail]);
    g_free(group);
}

void iq_group_take_detail(IqGroup *group, IqDetail detail, char *text)
{
    g_free(group->details[detail]);
    group->details[detail] = text ? text : g_strdup("");
}

IqKind iq_group_kind(const IqGroup *group)
{
    IqKind kind;
    iq_kind_parse(group->details[IQ_SPEAKER_KIND], &kind, NULL);
    return kind;
}

IqGender iq_group_gender(const IqGroup *group)
{
    IqGender gender;
    iq_gender_parse(group->details[IQ_SPEAKER_GENDER], &gender, NULL);
    return gender;
}

IqGroup *iq_group_new_like(const IqGroup *group)
{
    IqGroup *copy = iq_group_new(group->type, group->medium);
    copy->confidence = group->confidence;
    copy->name_confidence = group->name_confidence;
    copy->name_mention = group->name_mention;
    for (IqDetail detail = 0; detail < IQ_DETAILS; detail++)
        copy->details[detail] = g_strdup(group->details[detail]);
    return copy;
}

static GArray *find_part(const IqGroup *group, const char *name)
{
    for (int i = 0; i < iq_len(group->parts); i++)
        if (g_str_equal(iq_group_part(group, i)->name, name))
            return iq_group_part(group, i)->tokens;
    return NULL;
}

const GArray *iq_group_find(const IqGroup *group, const char *name)
{
    return find_part(group, name);
}

const GArray *iq_group_speaker(const IqGroup *group)
{
    for (int i = 1; i < iq_len(group->parts); i++) {
        const IqPart *part = iq_group_part(group, i);
        if (g_ascii_strcasecmp(part->name, "speaker") == 0 ||
            g_ascii_strcasecmp(part->name, "source") == 0)
            return part->tokens;
    }
    return NULL;
}

void iq_group_add(IqGroup *group, const char *name, IqRange range)
{
    if (iq_range_size(range) == 0)
        return;
    GArray *tokens = find_part(group, name);
    if (!tokens) {
        int place = 1;
        while (place < iq_len(group->parts) && strcmp(iq_group_part(group, place)->name, name) < 0)
            place++;
        tokens = iq_ranges_new();
        IqPart part = {g_intern_string(name), tokens};
        g_array_insert_val(group->parts, place, part);
    }
    iq_ranges_add(tokens, range);
}

void iq_group_add_within(IqGroup *group, const IqGroup *other, IqRange window)
{
    for (int p = 0; p < iq_len(other->parts); p++) {
        const IqPart *part = iq_group_part(other, p);
        for (int i = 0; i < iq_len(part->tokens); i++)
            iq_group_add(group, part->name,
                         iq_range_intersect(iq_range_at(part->tokens, i), window));
    }
}

IqRange iq_group_extent(const IqGroup *group)
{
    IqRange extent = iq_ranges_extent(iq_group_quote(group));
    for (int p = 1; p < iq_len(group->parts); p++) {
        IqRange role = iq_ranges_extent(iq_group_part(group, p)->tokens);
        extent = (IqRange){MIN(extent.begin, role.begin), MAX(extent.end, role.end)};
    }
    return extent;
}

bool iq_group_same_spans(const IqGroup *a, const IqGroup *b)
{
    if (a->type != b->type || a->parts->len != b->parts->len)
        return false;
    for (int p = 0; p < iq_len(a->parts); p++) {
        const IqPart *left = iq_group_part(a, p), *right = iq_group_part(b, p);
        if (left->name != right->name || !iq_ranges_equal(left->tokens, right->tokens))
            return false;
    }
    return true;
}

GPtrArray *iq_groups_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)iq_group_free);
}

static int compare_groups(const void *a, const void *b)
{
    IqRange left = iq_ranges_extent(iq_group_quote(*(const IqGroup *const *)a));
    IqRange right = iq_ranges_extent(iq_group_quote(*(const IqGroup *const *)b));
    return left.begin != right.begin ? iq_compare(left.begin, right.begin)
                                     : iq_compare(right.end, left.end);
}

void iq_groups_sort(GPtrArray *groups)
{
    g_ptr_array_sort(groups, compare_groups);
}

GPtrArray *iq_groups_within(const GPtrArray *groups, IqRange window)
{
    GPtrArray *inside = iq_groups_new();
    for (int g = 0; g < iq_len(groups); g++) {
        const IqGroup *group = groups->pdata[g];
        if (iq_range_size(iq_range_intersect(iq_ranges_extent(iq_group_quote(group)), window)) == 0)
            continue;
        g_autoptr(IqGroup) copy = iq_group_new_like(group);
        iq_group_add_within(copy, group, window);
        if (iq_group_quote(copy)->len > 0)
            g_ptr_array_add(inside, g_steal_pointer(&copy));
    }
    return inside;
}
