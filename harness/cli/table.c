#include "harness/cli/table.h"

#include <ctype.h>
#include <string.h>

#include "harness/base/fields.h"
#include "harness/base/text.h"
#include "models/common/util.h"

enum { LINE_SIZE = 1024, GAP = 2 };

/* With no row, the cell is the key itself. */
static const char *cell(const json_t *row, const char *key)
{
    return row ? json_text_at(row, key) : key;
}

static size_t column_width(const json_t *rows, const char *key)
{
    size_t width = strlen(key);
    for (size_t i = 0; i < json_array_size(rows); i++)
        width = MAX(width, strlen(cell(json_array_get(rows, i), key)));
    return width + GAP;
}

static void print_row(const char *const *keys, const json_t *rows, const json_t *row)
{
    char line[LINE_SIZE] = "";
    for (const char *const *key = keys; *key; key++)
        text_append(line, sizeof line, "%-*s", (int)column_width(rows, *key), cell(row, *key));
    for (size_t end = strlen(line); end > 0 && line[end - 1] == ' '; end--)
        line[end - 1] = '\0';
    for (char *letter = line; !row && *letter; letter++)
        *letter = (char)(*letter == '_' ? ' ' : toupper(*letter));
    text_print_line(stdout, "%s", line);
}

void table_print(const char *const *keys, const json_t *rows)
{
    print_row(keys, rows, NULL);
    for (size_t i = 0; i < json_array_size(rows); i++)
        print_row(keys, rows, json_array_get(rows, i));
}
