/* Tests register themselves with CUnit. Each runs in an empty folder of its own, with empty caches.
 * A suite's program takes parts of test names as arguments, and then runs only those. */
#pragma once

#include "base/file.h"
#include "base/json.h"

#include <CUnit/CUnit.h>
#include <stdlib.h>

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        test_register(#name, name);                                                                \
    }                                                                                              \
    static void name(void)

void test_register(const char *name, void (*run)(void));
/* For a missing input, which in CI is a failure. The second ends the suite. */
void test_skip(const char *reason);
_Noreturn void test_skip_suite(const char *reason);
/* Whether there is no GPU. It then reports a skip, which is no failure in CI either. */
bool test_skip_without_gpu(void);

#define CHECK(condition)                                                                           \
    CU_assertImplementation(!!(condition), __LINE__, #condition, __FILE__, "", CU_FALSE)
/* Ends the test if it fails. */
#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)CHECK(true) : test_abandon(#condition, __FILE__, __LINE__))
#define CHECK_TEXT(found, expected) test_check_text(found, expected, true, __FILE__, __LINE__)
#define CHECK_CONTAINS(found, part) test_check_text(found, part, false, __FILE__, __LINE__)
#define CHECK_NEAR(found, expected, tolerance)                                                     \
    test_check_range(found, (expected) - (tolerance), (expected) + (tolerance), __FILE__, __LINE__)
#define CHECK_BETWEEN(found, least, most) test_check_range(found, least, most, __FILE__, __LINE__)

/* For a call's last argument: OK(f(x, ERROR)) gives its result and requires success, and
 * FAILS(f(x, ERROR), "cause") checks the message. */
#define ERROR (&test_error)
#define OK(call)                                                                                   \
    ({                                                                                             \
        __typeof__(call) result_ = (call);                                                         \
        if (!result_)                                                                              \
            test_abandon(#call, __FILE__, __LINE__);                                               \
        (void)CHECK(true);                                                                         \
        result_;                                                                                   \
    })
#define FAILS(call, part)                                                                          \
    (CHECK(!(call)), CHECK_CONTAINS(test_error ? test_error->message : NULL, part),                \
     g_clear_error(&test_error))

extern GError *test_error;
_Noreturn void test_abandon(const char *what, const char *file, int line);
void test_check_text(const char *found, const char *expected, bool whole, const char *file,
                     int line);
void test_check_range(double found, double least, double most, const char *file, int line);

/* The warnings of this test so far. */
const char *test_warnings(void);
/* Its other messages since the last call. */
const char *test_messages(void);
/* Takes a string, and frees it when the test ends. */
const char *test_keep(char *text);
/* Replaces each ' with ", so that JSON can be written without backslashes. */
const char *test_json(const char *text);

const char *test_read(const char *path);
/* Returns `path`. */
const char *test_write(const char *path, const char *text);
bool test_same_files(const char *a, const char *b);

#define EXAMPLES(split) TEST_SOURCE_FOLDER "/examples/" split ".jsonl"
