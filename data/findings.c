#include "data/findings.h"

static GVariant *pack_group(const IqGroup *group)
{
    GVariantBuilder details = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("ams"));
    for (IqDetail detail = 0; detail < IQ_DETAILS; detail++)
        g_variant_builder_add(&details, "ms", group->details[detail]);
    GVariantBuilder ranges = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(sii)"));
    for (int p = 0; p < iq_len(group->parts); p++) {
        const IqPart *part = iq_group_part(group, p);
        for (int r = 0; r < iq_len(part->tokens); r++)
            g_variant_builder_add(&ranges, "(sii)", part->name, iq_range_at(part->tokens, r).begin,
                                  iq_range_at(part->tokens, r).end);
    }
    return g_variant_new(IQ_PACKED_GROUP, group->type, group->medium, group->confidence,
                         group->name_confidence, &details, &ranges);
}

static GVariant *pack_entities(const GPtrArray *entities)
{
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" IQ_PACKED_ENTITY));
    for (int e = 0; e < iq_len(entities); e++) {
        const IqEntity *entity = entities->pdata[e];
        g_variant_builder_add(&list, "(sii@a(ii))", entity->name, entity->kind, entity->gender,
                              g_variant_new_fixed_array(G_VARIANT_TYPE("(ii)"),
                                                        entity->mentions->data,
                                                        entity->mentions->len, sizeof(IqRange)));
    }
    return g_variant_builder_end(&list);
}

GVariant *iq_findings_pack(const IqDocument *document)
{
    GVariantBuilder groups = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" IQ_PACKED_GROUP));
    for (int g = 0; g < iq_len(document->groups); g++)
        g_variant_builder_add_value(&groups, pack_group(document->groups->pdata[g]));
    const GArray *scores = document->token_scores;
    return g_variant_new("(a" IQ_PACKED_GROUP "m@a" IQ_PACKED_ENTITY "m@ay)", &groups,
                         document->entities ? pack_entities(document->entities) : NULL,
                         scores ? g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, scores->data,
                                                            scores->len * sizeof(float), 1)
                                : NULL);
}

static void unpack_groups(GVariantIter *list, GPtrArray *groups)
{
    const char *type, *medium, *name;
    double confidence, name_confidence;
    for (GVariantIter *details, *ranges;
         g_variant_iter_loop(list, "(&s&sddamsa(sii))", &type, &medium, &confidence,
                             &name_confidence, &details, &ranges);) {
        IqGroup *group = iq_group_new(type, medium);
        group->confidence = confidence;
        group->name_confidence = name_confidence;
        for (IqDetail detail = 0; detail < IQ_DETAILS; detail++)
            g_variant_iter_next(details, "ms", &group->details[detail]);
        for (IqRange range; g_variant_iter_next(ranges, "(&sii)", &name, &range.begin, &range.end);)
            iq_group_add(group, name, range);
        g_ptr_array_add(groups, group);
    }
}

static GPtrArray *unpack_entities(GVariantIter *list)
{
    GPtrArray *entities = iq_entities_new();
    const char *name;
    int kind, gender;
    for (GVariantIter *mentions;
         g_variant_iter_loop(list, "(&siia(ii))", &name, &kind, &gender, &mentions);) {
        IqEntity *entity = iq_entities_add(entities, name, kind, gender);
        for (IqRange range; g_variant_iter_next(mentions, "(ii)", &range.begin, &range.end);)
            g_array_append_val(entity->mentions, range);
    }
    return entities;
}

void iq_findings_unpack(GVariant *result, IqDocument *document)
{
    g_autoptr(GVariantIter) groups = NULL, entities = NULL;
    g_autoptr(GVariant) scores = NULL;
    g_variant_get(result, "(a" IQ_PACKED_GROUP "ma" IQ_PACKED_ENTITY "m@ay)", &groups, &entities,
                  &scores);
    unpack_groups(groups, document->groups);
    if (entities)
        document->entities = unpack_entities(entities);
    if (scores)
        document->token_scores = g_array_append_vals(iq_floats_new(0), g_variant_get_data(scores),
                                                     g_variant_get_size(scores) / sizeof(float));
}
