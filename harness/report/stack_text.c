#include "harness/report/stack_text.h"

#include <string.h>

#include "harness/base/fields.h"
#include "models/common/util.h"

enum { WIDEST_COLUMN = 48 };

typedef struct {
    char text[320];
} stack_cell_t;

/* "start_level at game.c:123", or as much of that as is known. */
static stack_cell_t where_of(const json_t *frame)
{
    stack_cell_t cell;
    const char *function = json_text_at(frame, "function"), *file = json_text_at(frame, "file");
    text_format(cell.text, sizeof cell.text, "%s%s", function, *function ? " at " : "");
    if (*file)
        text_append(cell.text, sizeof cell.text, "%s:%d", file, json_int_at(frame, "line"));
    else
        text_append(cell.text, sizeof cell.text, "%s", json_text_at(frame, "place"));
    return cell;
}

static stack_cell_t frame_cell(const json_t *frame)
{
    stack_cell_t cell = where_of(frame);
    const char *left_by = json_text_at(frame, "left_by");
    text_append(cell.text, sizeof cell.text, "%s",
                !strcmp(left_by, "jump")        ? " (jumped)"
                : !strcmp(left_by, "interrupt") ? " (interrupted)"
                                                : "");
    return cell;
}

static void print_stack(FILE *stream, const json_t *stack)
{
    const json_t *frames = json_object_get(stack, "frames"), *frame;
    const size_t lead = json_count_at(stack, "lead");
    size_t index, width = 0;
    json_array_foreach (frames, index, frame)
        width = MAX(width, MIN(strlen(frame_cell(frame).text), WIDEST_COLUMN));
    text_print_line(stream, "  The %s is in %s, on frame %d:", json_text_at(stack, "role"),
                    where_of(json_array_get(frames, lead)).text, json_int_at(stack, "frame"));
    json_array_foreach (frames, index, frame) {
        const char *text = json_text_at(frame, "text");
        text_print_line(stream, "    %c %-*s%s%s", index == lead ? '>' : ' ',
                        *text ? (int)width : 0, frame_cell(frame).text, *text ? "  | " : "", text);
        if (json_object_get(frame, "skips_callers"))
            text_print_line(stream, "      ...");
    }
}

void stacks_print(FILE *stream, const story_t *story)
{
    const char *advice = "";
    for (int role = 0; role < STORY_ROLES; role++) {
        if (story->stacks[role]) {
            print_stack(stream, story->stacks[role]);
            advice = json_text_at(story->stacks[role], "advice");
        }
    }
    if (*advice)
        text_print_line(stream, "  %s", advice);
}

static void print_row(FILE *stream, const json_t *row, int width, const char *const sides[2])
{
    const json_t *values = json_object_get(row, "values");
    const char *a = json_string_value(json_array_get(values, 0));
    const char *b = json_string_value(json_array_get(values, 1));
    const char *shown = a ? a : b;
    const bool differs = a && b && strcmp(a, b) != 0;
    char label[80] = "";
    if (differs)
        text_format(label, sizeof label, "%s: ", sides[0]);
    text_print_line(stream, "    %c %-7s  %-*s%s%s%s",
                    json_is_true(json_object_get(row, "is_moment")) ? '>' : ' ',
                    json_text_at(row, "place"), *shown || differs ? width : 0,
                    json_text_at(row, "instruction"), *shown || differs ? "  " : "", label,
                    differs && !*a ? "no change" : shown);
    if (differs)
        text_print_line(stream, "      %-7s  %-*s  %s: %s", "", width, "", sides[1],
                        *b ? b : "no change");
}

/* -1 for a row of both sides. */
static int only_side(const json_t *row)
{
    const json_t *values = json_object_get(row, "values");
    return json_is_null(json_array_get(values, 0))   ? 1
           : json_is_null(json_array_get(values, 1)) ? 0
                                                     : -1;
}

static void print_trace(FILE *stream, const json_t *stack, const char *const sides[2])
{
    const json_t *rows = json_object_get(stack, "trace"), *row;
    size_t index, width = 0;
    json_array_foreach (rows, index, row)
        width = MAX(width, MIN(strlen(json_text_at(row, "instruction")), WIDEST_COLUMN));
    text_print_line(stream,
                    "  The instructions around the %s, on frame %d:", json_text_at(stack, "role"),
                    json_int_at(stack, "frame"));
    const char *source = "";
    int side = -1;
    json_array_foreach (rows, index, row) {
        if (only_side(row) != side && only_side(row) >= 0) {
            side = only_side(row);
            source = "";
            text_print_line(stream, "    On the %s alone:", sides[side]);
        }
        if (strcmp(source, json_text_at(row, "source")) != 0 && *json_text_at(row, "source"))
            text_print_line(stream, "    %s", json_text_at(row, "source"));
        source = json_text_at(row, "source");
        print_row(stream, row, (int)width, sides);
    }
}

bool traces_print(FILE *stream, const story_t *story, const char *const sides[2])
{
    bool has_any = false;
    for (int role = 0; role < STORY_ROLES; role++) {
        if (json_object_get(story->stacks[role], "trace")) {
            print_trace(stream, story->stacks[role], sides);
            has_any = true;
        }
    }
    return has_any;
}
