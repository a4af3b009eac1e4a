#include "metrics/report/plot.h"

#include "base/array.h"
#include "base/escape.h"

#include <math.h>

enum {
    LEFT = 56,
    TOP = 36,
    WIDTH = 440,
    HEIGHT = 260,
    BOTTOM = 48,
    LEGEND_LEFT = LEFT + WIDTH + 16,
    LINE = 18,
    LETTER = 7,
    MOST_MARKERS = 30
};

typedef struct {
    IqPoint at;
    double deviation;
} Point;

typedef struct {
    const char *name;
    bool dashed;
    GArray *points;
} Series;

typedef struct {
    double least, most, step;
} Axis;

struct IqPlot {
    const char *title, *x_label, *y_label;
    GPtrArray *categories; /* interned */
    GArray *series;
    Axis x, y;
    GString *svg;
};

IqPlot *iq_plot_new(const char *title, const char *x_label, const char *y_label)
{
    IqPlot *plot = g_new(IqPlot, 1);
    *plot = (IqPlot){title,
                     x_label,
                     y_label,
                     g_ptr_array_new(),
                     g_array_new(FALSE, FALSE, sizeof(Series)),
                     {INFINITY, -INFINITY},
                     {INFINITY, -INFINITY}};
    return plot;
}

int iq_plot_category(IqPlot *plot, const char *name)
{
    guint index = plot->categories->len;
    if (!g_ptr_array_find(plot->categories, g_intern_string(name), &index))
        g_ptr_array_add(plot->categories, (void *)g_intern_string(name));
    return (int)index;
}

static Series *series_at(const IqPlot *plot, int index)
{
    return &g_array_index(plot->series, Series, index);
}

static void include(Axis *axis, double value)
{
    *axis = (Axis){fmin(axis->least, value), fmax(axis->most, value)};
}

void iq_plot_add(IqPlot *plot, const char *name, bool dashed, IqPoint point, double deviation)
{
    Series series = {g_intern_string(name), dashed};
    int index = 0;
    while (index < iq_len(plot->series) && series_at(plot, index)->name != series.name)
        index++;
    if (index == iq_len(plot->series)) {
        series.points = g_array_new(FALSE, FALSE, sizeof(Point));
        g_array_append_val(plot->series, series);
    }
    g_array_append_vals(series_at(plot, index)->points, (&(Point){point, deviation}), 1);
    include(&plot->x, point.x);
    for (int side = -1; side <= 1; side++)
        include(&plot->y, side ? point.y + side * deviation : point.y);
}

/* Widens it to ticks at 1, 2 or 5 times a power of ten. */
static Axis rounded(Axis axis, double finest)
{
    double wanted = fmax((axis.most - axis.least) / 6, fmax(finest, fabs(axis.most) / 1000));
    double power = pow(10, floor(log10(wanted))), digit = wanted / power;
    double step = power * (digit > 5 ? 10 : digit > 2 ? 5 : digit > 1 ? 2 : 1);
    double least = floor(axis.least / step) * step;
    return (Axis){least, fmax(ceil(axis.most / step) * step, least + step), step};
}

static double x_of(const IqPlot *plot, double x)
{
    return LEFT + WIDTH * (x - plot->x.least) / (plot->x.most - plot->x.least);
}

static double y_of(const IqPlot *plot, double y)
{
    return TOP + HEIGHT * (plot->y.most - y) / (plot->y.most - plot->y.least);
}

static void draw_text(const IqPlot *plot, double x, double y, const char *attributes,
                      const char *text)
{
    g_autofree char *escaped = iq_markup_escape(text);
    g_string_append_printf(plot->svg, "<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>\n", x, y,
                           attributes, escaped);
}

static int ticks(Axis axis)
{
    return (int)lround((axis.most - axis.least) / axis.step) + 1;
}

static void draw_axes(const IqPlot *plot)
{
    static const char middle[] = "text-anchor=\"middle\"";
    for (int i = 0; i < ticks(plot->y); i++) {
        double value = plot->y.least + i * plot->y.step;
        g_autofree char *label = g_strdup_printf("%g", value);
        g_string_append_printf(plot->svg, "<path d=\"M%d %.1fh%d\" stroke=\"#ddd\"/>\n", LEFT,
                               y_of(plot, value), WIDTH);
        draw_text(plot, LEFT - 6, y_of(plot, value) + 4, "text-anchor=\"end\"", label);
    }
    int categories = iq_len(plot->categories);
    for (int i = 0; i < (categories ? categories : ticks(plot->x)); i++) {
        double value = categories ? i : plot->x.least + i * plot->x.step;
        g_autofree char *label =
            categories ? g_strdup(plot->categories->pdata[i]) : g_strdup_printf("%g", value);
        /* A long name is squeezed into its share of the axis. */
        bool fits = g_utf8_strlen(label, -1) * LETTER * categories <= WIDTH;
        g_autofree char *squeezed =
            g_strdup_printf("%s textLength=\"%d\" lengthAdjust=\"spacingAndGlyphs\"", middle,
                            WIDTH / MAX(categories, 1) - 4);
        draw_text(plot, x_of(plot, value), TOP + HEIGHT + LINE, fits ? middle : squeezed, label);
    }
    draw_text(plot, LEFT, TOP - 16, "font-size=\"14\" font-weight=\"bold\"", plot->title);
    draw_text(plot, LEFT + WIDTH / 2.0, TOP + HEIGHT + BOTTOM - 8, middle, plot->x_label);
    draw_text(plot, -TOP - HEIGHT / 2.0, 16, "text-anchor=\"middle\" transform=\"rotate(-90)\"",
              plot->y_label);
}

/* The shapes tell series apart in grey too. */
static void draw_marker(const IqPlot *plot, int index, double x, double y)
{
    static const char *const shapes[] = {"m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
                                         "m-3-3h6v6h-6z", "m0-4l4 7h-8z", "m0-4l4 4-4 4-4-4z",
                                         "m0 4l4-7h-8z"};
    g_string_append_printf(plot->svg, "<path d=\"M%.1f %.1f%s\"/>\n", x, y,
                           shapes[index % G_N_ELEMENTS(shapes)]);
}

static int compare_points(const void *a, const void *b)
{
    return iq_compare(((const Point *)a)->at.x, ((const Point *)b)->at.x);
}

static void draw_series(const IqPlot *plot, int index)
{
    /* Okabe and Ito's colours, which most colour-blind readers can tell apart. */
    static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                          "#e69f00", "#56b4e9", "#000"};
    const Series *series = series_at(plot, index);
    const char *colour = colours[index % G_N_ELEMENTS(colours)];
    double legend = TOP + LINE * (index + 0.5);
    g_array_sort(series->points, compare_points);
    const Point *points = (const Point *)(void *)series->points->data;
    draw_text(plot, LEGEND_LEFT + 30, legend + 4, "", series->name);
    g_string_append_printf(
        plot->svg,
        "<g stroke=\"%s\" fill=\"%s\">\n<path fill=\"none\" stroke-width=\"1.5\"%s d=\"M%d %.1fh24",
        colour, colour, series->dashed ? " stroke-dasharray=\"4 3\"" : "", LEGEND_LEFT, legend);
    for (int i = 0; i < iq_len(series->points); i++)
        g_string_append_printf(plot->svg, "%c%.1f %.1f", i ? 'L' : 'M', x_of(plot, points[i].at.x),
                               y_of(plot, points[i].at.y));
    g_string_append(plot->svg, "\"/>\n");
    draw_marker(plot, index, LEGEND_LEFT + 12, legend);
    for (int i = 0; i < iq_len(series->points); i += iq_len(series->points) / MOST_MARKERS + 1) {
        double x = x_of(plot, points[i].at.x), y = points[i].at.y, deviation = points[i].deviation;
        draw_marker(plot, index, x, y_of(plot, y));
        if (!isnan(deviation))
            g_string_append_printf(plot->svg,
                                   "<path fill=\"none\" d=\"M%.1f %.1fh6h-3V%.1fh-3h6\"/>\n", x - 3,
                                   y_of(plot, y - deviation), y_of(plot, y + deviation));
    }
    g_string_append(plot->svg, "</g>\n");
}

static char *draw(IqPlot *plot)
{
    int count = iq_len(plot->series), categories = iq_len(plot->categories);
    long longest = 0;
    for (int i = 0; i < count; i++)
        longest = MAX(longest, g_utf8_strlen(series_at(plot, i)->name, -1));
    plot->x = categories ? (Axis){-0.5, categories - 0.5, 1} : rounded(plot->x, 1);
    plot->y = rounded(plot->y, 1e-6);
    long width = LEGEND_LEFT + 40 + LETTER * longest,
         height = TOP + MAX(HEIGHT + BOTTOM, LINE * (count + 1));
    plot->svg = g_string_new(NULL);
    g_string_printf(plot->svg,
                    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%ld\" height=\"%ld\" "
                    "viewBox=\"0 0 %ld %ld\" "
                    "font-family=\"sans-serif\" font-size=\"12\">\n<rect width=\"100%%\" "
                    "height=\"100%%\" fill=\"#fff\"/>\n",
                    width, height, width, height);
    draw_axes(plot);
    for (int i = 0; i < count; i++)
        draw_series(plot, i);
    return g_string_free(g_string_append(plot->svg, "</svg>\n"), FALSE);
}

char *iq_plot_finish(IqPlot *plot)
{
    char *svg = plot->series->len > 0 ? draw(plot) : NULL;
    for (int i = 0; i < iq_len(plot->series); i++)
        g_array_unref(series_at(plot, i)->points);
    g_array_unref(plot->series);
    g_ptr_array_unref(plot->categories);
    g_free(plot);
    return svg;
}
