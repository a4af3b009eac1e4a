/* Tables and figures of systems, ready for a paper. */
#pragma once

#include "metrics/report/tables.h"

typedef struct {
    const GPtrArray *systems, *tables;
} IqReport;

typedef struct {
    const char *name, *extension;
    void (*write)(IqReport report, GString *text);
} IqReportFormat;

/* Ends with a NULL name; the first is the default. */
extern const IqReportFormat iq_report_formats[];

typedef struct {
    const char *name;
    char *(*draw)(const GPtrArray *systems); /* SVG; NULL if there is nothing to show */
} IqFigure;

/* Ends with a NULL name. */
extern const IqFigure iq_report_figures[];
