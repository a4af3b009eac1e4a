/* Runs the built program as a user would. */
#pragma once

#include "tests/support/test.h"

typedef struct {
    int status;
    const char *out, *err;
} Outcome;

/* A line of shell, in which `inquit` is the program. */
G_GNUC_PRINTF(1, 2) Outcome test_shell(const char *format, ...);

/* Requires success, and gives the standard output. */
#define RUN(...) test_expect(test_shell(__VA_ARGS__), 0, NULL, __FILE__, __LINE__)
/* Checks the exit status, and that there is one error message, which holds `cause`. */
#define REFUSED(status, cause, ...)                                                                \
    test_expect(test_shell(__VA_ARGS__), status, cause, __FILE__, __LINE__)
const char *test_expect(Outcome outcome, int status, const char *cause, const char *file, int line);

/* The number at a dotted path in JSON text. */
double test_number(const char *json, const char *path);
int test_count(const char *text, const char *part);
/* On the training examples. */
double test_joint_f1(const char *model);
double test_model_size(const char *model);
