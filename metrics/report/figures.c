/* The paper's Figures 1 to 3, and the learning curves. */
#include "metrics/report/plot.h"
#include "metrics/report/report.h"

#include <math.h>

typedef enum {
    FAMILY,
    SIZE,
    METHOD,
    VARIANT,
    TRAITS
} Trait;

static const char *trait_of(const IqSystem *system, Trait trait)
{
    return (const char *[]){system->family, system->size, system->method, system->variant}[trait];
}

static char *name_without(const IqSystem *system, Trait left_out)
{
    GString *name = g_string_new(NULL);
    for (Trait trait = FAMILY; trait < TRAITS; trait++)
        if (trait != left_out && *trait_of(system, trait))
            g_string_append_printf(name, "%s%s", name->len > 0 ? " " : "", trait_of(system, trait));
    return g_string_free(g_string_append(name, iq_is_published(system) ? " (published)" : ""),
                         FALSE);
}

static int smallest_first(const void *a, const void *b)
{
    return iq_compare_sizes((*(const IqSystem *const *)a)->size,
                            (*(const IqSystem *const *)b)->size);
}

/* On dev, since a figure invites choosing. A line joins systems that differ only in this trait. */
static char *draw_scores(const GPtrArray *systems, Trait trait, const char *title,
                         const char *label)
{
    IqPlot *plot = iq_plot_new(title, label, "Joint F1 on dev");
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_ptr_array_extend(order, (GPtrArray *)systems, NULL, NULL);
    g_ptr_array_sort(order, smallest_first);
    for (int i = 0; i < iq_len(order); i++) {
        const IqSystem *system = order->pdata[i];
        IqSpread score = system->figures[0][IQ_JOINT_F1];
        if (isnan(score.mean) || !*system->method)
            continue;
        const char *category = trait_of(system, trait);
        g_autofree char *name = name_without(system, trait);
        iq_plot_add(plot, name, iq_is_published(system),
                    (IqPoint){iq_plot_category(plot, *category ? category : "other"), score.mean},
                    score.deviation);
    }
    return iq_plot_finish(plot);
}

static char *by_model(const GPtrArray *systems)
{
    return draw_scores(systems, FAMILY, "Joint F1 by foundation model", "Foundation model");
}

static char *by_method(const GPtrArray *systems)
{
    return draw_scores(systems, METHOD, "Joint F1 by method", "Method");
}

static char *by_size(const GPtrArray *systems)
{
    return draw_scores(systems, SIZE, "Joint F1 by model size", "Size");
}

/* The mean over a system's runs, as far as any of them came. */
static void add_curve(IqPlot *plot, const IqSystem *system, bool of_loss)
{
    g_autofree char *name = name_without(system, TRAITS);
    for (int i = 0;; i++) {
        IqPoint mean = {0};
        int count = 0;
        for (int r = 0; r < iq_len(system->runs); r++) {
            const IqRunRecord *run = system->runs->pdata[r];
            const GArray *curve = of_loss ? run->losses : run->dev_scores;
            if (i >= iq_len(curve))
                continue;
            IqPoint point = g_array_index(curve, IqPoint, i);
            mean = (IqPoint){point.x, mean.y + (point.y - mean.y) / ++count};
        }
        if (count == 0)
            return;
        iq_plot_add(plot, name, false, mean, NAN);
    }
}

static char *draw_curves(const GPtrArray *systems, bool of_loss)
{
    IqPlot *plot = of_loss ? iq_plot_new("Training loss", "Epoch", "Mean loss")
                           : iq_plot_new("Learning curves", "Epoch", "Joint F1 on dev");
    for (int i = 0; i < iq_len(systems); i++)
        add_curve(plot, systems->pdata[i], of_loss);
    return iq_plot_finish(plot);
}

static char *learning(const GPtrArray *systems)
{
    return draw_curves(systems, false);
}

static char *loss(const GPtrArray *systems)
{
    return draw_curves(systems, true);
}

const IqFigure iq_report_figures[] = {{"by-model", by_model}, {"by-method", by_method},
                                      {"by-size", by_size},   {"learning", learning},
                                      {"loss", loss},         {NULL}};
