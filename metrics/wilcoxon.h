/* Wilcoxon's signed-rank test. */
#pragma once

/* The two-sided p-value, as scipy.stats.wilcoxon gives it by default: zeros are dropped, and small
 * samples are counted exactly. It is 1 if all differences are zero. */
double iq_wilcoxon(const double *differences, int count);
