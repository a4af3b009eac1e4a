#include "train/course.h"

#include "model/device.h"
#include "train/cache.h"

#include <math.h>

static void unit_clear(void *data)
{
    IqUnit *unit = data;
    g_clear_pointer(&unit->examples, g_ptr_array_unref);
    g_clear_pointer(&unit->lessons, g_ptr_array_unref);
    g_clear_pointer(&unit->dev_targets, g_ptr_array_unref);
    g_clear_pointer(&unit->dev_inputs, g_ptr_array_unref);
}

void iq_course_clear(IqCourse *course)
{
    g_clear_pointer(&course->examples, g_ptr_array_unref);
    g_clear_pointer(&course->documents, g_ptr_array_unref);
    g_clear_pointer(&course->units, g_array_unref);
}

static GPtrArray *supervised_examples(const char *cache, const IqModel *model,
                                      const IqDataset *dataset, IqSplit split, GError **error)
{
    GPtrArray *examples =
        iq_cached_examples(cache, model, dataset->splits[split], IQ_FOR_TRAINING, error);
    for (int i = 0; examples && i < iq_len(examples); i++)
        ((IqExample *)examples->pdata[i])->supervision = &dataset->supervision;
    return examples;
}

/* A run that inherits compares its last model with the untouched one anyway. Unless there are
 * earlier ones to choose from, the loop would only predict the same documents once more. */
static bool loop_needs_dev(const IqConfig *config)
{
    return !config->inherit || config->train.evaluate_every < config->train.epochs;
}

static bool prepare_unit(IqUnit *unit, const IqConfig *config, const IqModel *model, GError **error)
{
    const IqDataset *dataset = unit->dataset;
    const GPtrArray *dev = loop_needs_dev(config) ? dataset->splits[IQ_DEV] : NULL;
    const char *cache = config->cache, *teacher = dataset->config.teacher;
    if (teacher && !(unit->lessons = iq_cached_lessons(cache, teacher,
                                                       iq_device_for_prediction(model->pass.device),
                                                       dataset->splits[IQ_TRAIN], error)))
        return false;
    if (!(unit->examples = supervised_examples(cache, model, dataset, IQ_TRAIN, error)))
        return false;
    if (unit->examples->len == 0)
        return iq_fail_input(error, "%s: there is no word to learn from",
                             dataset->config.splits[IQ_TRAIN]);
    unit->visits = (int)CLAMP(round(dataset->config.weight * unit->examples->len), 1, G_MAXINT);
    return !dev ||
           ((unit->dev_targets = supervised_examples(cache, model, dataset, IQ_DEV, error)) &&
            (unit->dev_inputs = iq_cached_examples(cache, model, dev, IQ_FOR_PREDICTION, error)));
}

static void enrol(IqCourse *course, const IqUnit *unit)
{
    for (int i = 0; i < iq_len(unit->examples); i++) {
        IqExample *example = unit->examples->pdata[i];
        example->lesson = unit->lessons ? unit->lessons->pdata[example->document] : NULL;
        example->document += iq_len(course->documents);
    }
    course->has_dev |= unit->dev_inputs != NULL;
    g_ptr_array_extend(course->examples, unit->examples, NULL, NULL);
    g_ptr_array_extend(course->documents, unit->dataset->splits[IQ_TRAIN], NULL, NULL);
}

bool iq_course_prepare(IqCourse *course, const IqConfig *config, const IqModel *model,
                       const GPtrArray *datasets, GError **error)
{
    *course =
        (IqCourse){g_array_new(FALSE, FALSE, sizeof(IqUnit)), g_ptr_array_new(), g_ptr_array_new()};
    g_array_set_clear_func(course->units, unit_clear);
    for (int c = 0; c < iq_len(datasets); c++) {
        g_array_append_vals(course->units, &(IqUnit){iq_dataset_at(datasets, c)}, 1);
        IqUnit *unit = iq_course_unit(course, c);
        if (!prepare_unit(unit, config, model, error))
            return false;
        if (__builtin_add_overflow(course->epoch_size, unit->visits, &course->epoch_size))
            return iq_fail_input(error, "an epoch would pass the limit of %d examples", G_MAXINT);
        enrol(course, unit);
    }
    return true;
}

/* Each epoch goes on where the last one stopped, so all examples get their turn. */
static void add_visits(GPtrArray *visited, const IqUnit *unit, int seed, int epoch)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_ptr_array_extend(order, unit->examples, NULL, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    if (unit->visits % iq_len(order) != 0)
        iq_shuffle(order, random);
    for (gint64 i = 0; i < unit->visits; i++)
        g_ptr_array_add(visited, order->pdata[((gint64)epoch * unit->visits + i) % order->len]);
}

GPtrArray *iq_course_epoch(const IqCourse *course, int seed, int epoch)
{
    GPtrArray *visited = g_ptr_array_sized_new(course->epoch_size);
    for (int u = 0; u < iq_len(course->units); u++)
        add_visits(visited, iq_course_unit(course, u), seed, epoch);
    return visited;
}
