/* Tables of text on the terminal. */
#ifndef HARNESS_CLI_TABLE_H
#define HARNESS_CLI_TABLE_H

#include <jansson.h>

/* Prints an array of objects of strings, one column for each key. `keys` ends with null. */
void table_print(const char *const *keys, const json_t *rows);

#endif
