/* Strings, and keeping users' text harmless. */
#ifndef HARNESS_BASE_TEXT_H
#define HARNESS_BASE_TEXT_H

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* These two cut off what does not fit. */
void text_format(char *buffer, size_t size, const char *format, ...) PRINTF_LIKE(3);
void text_append(char *buffer, size_t size, const char *format, ...) PRINTF_LIKE(3);
/* The caller frees the result. */
char *text_new(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));

bool text_starts_with(const char *text, const char *start);
/* Ignores letter case. */
bool text_ends_with(const char *text, const char *ending);
/* Decimal, or hexadecimal after $ or 0x. */
bool text_to_number(const char *text, int64_t *number);
/* "s" unless the count is 1. */
const char *text_plural(uint64_t count);

/* Turns control characters and broken UTF-8 into '?', for a terminal, XML or JSON. */
void text_make_safe(char *text);
/* Prints one line, made safe. */
void text_print_line(FILE *stream, const char *format, ...) PRINTF_LIKE(2);
/* A JSON string, made safe. */
json_t *text_json(const char *text);
/* One word for a POSIX shell, quoted only if it must be. The caller frees it. */
char *text_shell_word(const char *text);

#endif
