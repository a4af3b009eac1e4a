/* A plot of points joined by lines, as SVG. */
#pragma once

#include "metrics/report/run.h"

typedef struct IqPlot IqPlot;

/* The strings are lent. */
IqPlot *iq_plot_new(const char *title, const char *x_label, const char *y_label);
/* Makes x a row of categories. Returns the position of this one, which is added if it is new. */
int iq_plot_category(IqPlot *plot, const char *name);
/* Adds a point to the series of this name. `deviation` may be NaN. */
void iq_plot_add(IqPlot *plot, const char *name, bool dashed, IqPoint point, double deviation);
/* Frees the plot. NULL if it has no points. */
char *iq_plot_finish(IqPlot *plot);
