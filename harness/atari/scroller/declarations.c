#include "harness/atari/scroller/declarations.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/base/text.h"
#include "models/common/util.h"

enum { COLOURS = 16, VALUE_SIZE = 128 };

static const struct {
    const char *guard, *step, *rate, *phase, *lag;
} keys[MACHINE_COUNT] = {
    [TWINBEAM_STF] = {"stf-guard", "stf-step", "stf-rate", "stf-phase", "stf-lag"},
    [TWINBEAM_STE] = {"ste-guard", "ste-step", "ste-rate", "ste-phase", "ste-lag"},
};

/* A setting's value, and how much of it is still to be read. */
typedef struct {
    char text[VALUE_SIZE];
    size_t at;
} value_t;

/* False if the key is absent. A case file may hold a bare number. */
static bool open_value(fields_t *fields, const char *key, value_t *value)
{
    json_t *stored = field_value(fields, key);
    *value = (value_t){0};
    if (json_is_integer(stored))
        text_format(value->text, sizeof value->text, "%lld", json_integer_value(stored));
    else
        text_format(value->text, sizeof value->text, "%s", field_text(fields, key, ""));
    return stored != NULL;
}

static bool take_word(value_t *value, const char *word)
{
    bool found = strncasecmp(value->text + value->at, word, strlen(word)) == 0;
    value->at += found ? strlen(word) : 0;
    return found;
}

static bool take_number(value_t *value, int low, int high, int *number)
{
    char *start = value->text + value->at, *end;
    long read = strtol(start, &end, 10);
    if (!isdigit((unsigned char)*start) || read < low || read > high)
        return false;
    value->at += (size_t)(end - start);
    *number = (int)read;
    return true;
}

/* "N" or "FIRST-LAST". */
static bool take_range(value_t *value, int high, int *first, int *last)
{
    if (!take_number(value, 0, high, first))
        return false;
    *last = *first;
    return !take_word(value, "-") || take_number(value, *first, high, last);
}

static bool is_used_up(const value_t *value)
{
    return value->at < VALUE_SIZE - 1 && !value->text[value->at];
}

static void read_guard(fields_t *fields, const char *key, int guard[EDGE_COUNT])
{
    value_t value;
    if (!open_value(fields, key, &value))
        return;
    int read[EDGE_COUNT], count = 0;
    bool is_good;
    do {
        read[count] = TWINBEAM_NO_GUARD;
        is_good = take_word(&value, "none") || take_number(&value, 0, MAX_GUARD, &read[count]);
    } while (++count < EDGE_COUNT && is_good && take_word(&value, "/"));
    if (!is_good || !is_used_up(&value) || (count != 1 && count != EDGE_COUNT))
        field_refuse(fields, key,
                     "\"%.40s\" is unknown; give 0 to %d pixels or none, once or for "
                     "left/right/top/bottom, as in 8/8/none/none",
                     value.text, MAX_GUARD);
    else
        for (int edge = 0; edge < EDGE_COUNT; edge++)
            guard[edge] = read[edge % count];
}

void read_common_guard(fields_t *fields, rules_t *rules)
{
    for (int type = 0; type < MACHINE_COUNT; type++)
        read_guard(fields, "guard", rules->machines[type].guard);
}

static void read_play_area(fields_t *fields, rules_t *rules)
{
    static const char *const origins[] = {"play-area", "screen", NULL};
    rules->camera_at_screen =
        field_choice(fields, "camera-origin", origins, rules->camera_at_screen);
    value_t value;
    if (!open_value(fields, "play-area", &value))
        return;
    point_t size, corner = {0, 0};
    bool is_good = take_number(&value, SMALLEST_PLAY_AREA, TWINBEAM_WIDTH, &size.x) &&
                   take_word(&value, "x") &&
                   take_number(&value, SMALLEST_PLAY_AREA, TWINBEAM_HEIGHT, &size.y);
    if (is_good && take_word(&value, "+"))
        is_good = take_number(&value, 0, TWINBEAM_WIDTH - size.x, &corner.x) &&
                  take_word(&value, "+") &&
                  take_number(&value, 0, TWINBEAM_HEIGHT - size.y, &corner.y);
    if (is_good && is_used_up(&value))
        rules->area = (area_t){corner.x, corner.y, corner.x + size.x, corner.y + size.y};
    else
        field_refuse(fields, "play-area",
                     "\"%.40s\" is no part of the %dx%d screen, of %dx%d or more; give its size "
                     "and its top left corner, as in 320x184+0+16",
                     value.text, TWINBEAM_WIDTH, TWINBEAM_HEIGHT, SMALLEST_PLAY_AREA,
                     SMALLEST_PLAY_AREA);
}

static void read_raster_colours(fields_t *fields, rules_t *rules)
{
    value_t value;
    if (!open_value(fields, "raster-colours", &value))
        return;
    bool is_good = true;
    rules->raster_colours = 0;
    if (!take_word(&value, "none"))
        do {
            int first, last;
            is_good = take_range(&value, COLOURS - 1, &first, &last);
            rules->raster_colours |= is_good ? (uint16_t)((2u << last) - (1u << first)) : 0;
        } while (is_good && take_word(&value, "/"));
    if (!is_good || !is_used_up(&value))
        field_refuse(fields, "raster-colours",
                     "\"%.40s\" is no list of colours from 0 to 15; give one such as 1 or 0/4-7, "
                     "or none",
                     value.text);
}

static void read_raster_lines(fields_t *fields, rules_t *rules)
{
    value_t value;
    if (!open_value(fields, "raster-lines", &value))
        return;
    if (!take_range(&value, TWINBEAM_HEIGHT - 1, &rules->raster_first, &rules->raster_last) ||
        !is_used_up(&value))
        field_refuse(fields, "raster-lines",
                     "\"%.40s\" is no range of lines from 0 to 199; give one such as 100-199",
                     value.text);
    else if (!rules->raster_colours)
        field_refuse(fields, "raster-lines", "needs the colours that change; add raster-colours");
}

static void read_machine(fields_t *fields, int type, machine_rules_t *machine)
{
    read_guard(fields, keys[type].guard, machine->guard);
    value_t value;
    if (open_value(fields, keys[type].step, &value)) {
        machine->step.y = 1;
        if (!take_number(&value, 1, MAX_STEP, &machine->step.x) ||
            (take_word(&value, "x") && !take_number(&value, 1, MAX_STEP, &machine->step.y)) ||
            !is_used_up(&value))
            field_refuse(fields, keys[type].step,
                         "\"%.40s\" is no step; give 1 to %d pixels across and down, as in 4x1",
                         value.text, MAX_STEP);
    }
    if (open_value(fields, keys[type].rate, &value)) {
        machine->period = 1;
        if (!take_word(&value, "1") ||
            (take_word(&value, "/") && !take_number(&value, 1, MAX_PERIOD, &machine->period)) ||
            !is_used_up(&value))
            field_refuse(fields, keys[type].rate,
                         "\"%.40s\" is no rate; give 1/1 for every frame, 1/2 for 25 Hz, and so on "
                         "to 1/%d",
                         value.text, MAX_PERIOD);
    }
    machine->phase = field_int(fields, keys[type].phase, 0, machine->period - 1,
                               MIN(machine->phase, machine->period - 1));
    machine->lag = field_int(fields, keys[type].lag, 0, MAX_LAG, machine->lag);
}

static const char *const machine_choices[] = {"both", "ste", "stf", NULL};
static const char *const blitter_choices[] = {"none", "ste", "both", NULL};

static int machine_choice(const rules_t *rules)
{
    return !rules->machines[TWINBEAM_STF].runs ? 1 : !rules->machines[TWINBEAM_STE].runs ? 2 : 0;
}

static int blitter_choice(const rules_t *rules)
{
    return rules->machines[TWINBEAM_STF].has_blitter + rules->machines[TWINBEAM_STE].has_blitter;
}

void read_declarations(fields_t *fields, rules_t *rules)
{
    machine_rules_t *stf = &rules->machines[TWINBEAM_STF], *ste = &rules->machines[TWINBEAM_STE];
    int machines = field_choice(fields, "machines", machine_choices, machine_choice(rules));
    stf->runs = machines != 1;
    ste->runs = machines != 2;
    int blitters = field_choice(fields, "blitter", blitter_choices, blitter_choice(rules));
    ste->has_blitter = blitters > 0;
    stf->has_blitter = blitters > 1;
    read_play_area(fields, rules);
    read_raster_colours(fields, rules);
    read_raster_lines(fields, rules);
    read_common_guard(fields, rules);
    for (int type = 0; type < MACHINE_COUNT; type++) {
        machine_rules_t *machine = &rules->machines[type];
        read_machine(fields, type, machine);
        if (machine->runs && !machine_drawn_frame(machine, rules->frames))
            field_refuse(fields, "play-frames", "no picture is due within %d; give %d or more",
                         rules->frames, machine->lag + machine->phase + 1);
    }
}

static void write_guard(const char *key, const int guard[EDGE_COUNT], char *text, size_t size)
{
    bool are_alike = memcmp(guard, guard + 1, (EDGE_COUNT - 1) * sizeof *guard) == 0;
    text_append(text, size, " %s", key);
    for (int edge = 0; edge < (are_alike ? 1 : EDGE_COUNT); edge++)
        if (guard[edge] == TWINBEAM_NO_GUARD)
            text_append(text, size, "%cnone", edge ? '/' : '=');
        else
            text_append(text, size, "%c%d", edge ? '/' : '=', guard[edge]);
}

static void write_machine(int type, const machine_rules_t *from, const machine_rules_t *to,
                          char *text, size_t size)
{
    if (from->step.x != to->step.x || from->step.y != to->step.y)
        text_append(text, size, " %s=%dx%d", keys[type].step, to->step.x, to->step.y);
    if (from->period != to->period)
        text_append(text, size, " %s=1/%d", keys[type].rate, to->period);
    if (from->phase != to->phase)
        text_append(text, size, " %s=%d", keys[type].phase, to->phase);
    if (from->lag != to->lag)
        text_append(text, size, " %s=%d", keys[type].lag, to->lag);
    if (memcmp(from->guard, to->guard, sizeof to->guard) != 0)
        write_guard(keys[type].guard, to->guard, text, size);
}

static void write_raster(const rules_t *rules, char *text, size_t size)
{
    const char *gap = " raster-colours=";
    for (int colour = 0; colour < COLOURS; colour++)
        if (rules->raster_colours >> colour & 1) {
            text_append(text, size, "%s%d", gap, colour);
            gap = "/";
        }
    text_append(text, size, " raster-lines=%d-%d", rules->raster_first, rules->raster_last);
}

void write_declarations(const rules_t *from, const rules_t *to, char *text, size_t size)
{
    *text = '\0';
    if (machine_choice(from) != machine_choice(to))
        text_append(text, size, " machines=%s", machine_choices[machine_choice(to)]);
    if (blitter_choice(from) != blitter_choice(to))
        text_append(text, size, " blitter=%s", blitter_choices[blitter_choice(to)]);
    if (memcmp(&from->area, &to->area, sizeof to->area) != 0)
        text_append(text, size, " play-area=%dx%d+%d+%d", area_size(to->area).x,
                    area_size(to->area).y, to->area.left, to->area.top);
    if (from->camera_at_screen != to->camera_at_screen)
        text_append(text, size, " camera-origin=%s", to->camera_at_screen ? "screen" : "play-area");
    if (from->raster_colours != to->raster_colours || from->raster_first != to->raster_first ||
        from->raster_last != to->raster_last)
        write_raster(to, text, size);
    for (int type = MACHINE_COUNT - 1; type >= 0; type--)
        if (to->machines[type].runs)
            write_machine(type, &from->machines[type], &to->machines[type], text, size);
    if (*text)
        memmove(text, text + 1, strlen(text));
}
