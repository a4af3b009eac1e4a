/* Reads files as predict does. */
#pragma once

#include "data/reader.h"
#include "tests/support/documents.h"

/* A line for each document, with its text and fields, or for each failure; then what was skipped.
 */
const char *read_all(const char *path, IqReadOptions options);
const char *read_file(const char *path, const char *content);
const char *read_bytes(const char *path, const char *content, size_t size, IqReadOptions options);
