#include "harness/atari/scroller/settings.h"

#include "harness/atari/scroller/declarations.h"
#include "harness/base/memory.h"
#include "models/atari/planar.h"

enum {
    MAX_SPEED = 64,
    MAX_RING = 4096,
    MAX_MARGINS = MAX_STRIDE - VISIBLE_COLUMNS,
    CURED_GUARD = 16
};

const option_t scroll_options[] = {
    {"speed", OPTION_NUMBER, "PIXELS", "the camera's top speed in one frame (default 8)"},
    {"speed-y", OPTION_NUMBER, "PIXELS",
     "the same, up and down; 0 for no vertical scrolling (default: as --speed)"},
    {"sprite-size", OPTION_TEXT, "WxH", "one size, or a range (default 8x8-32x32)"},
    {"enemies", OPTION_NUMBER, "N", "the most sprites besides the hero (default 7)"},
    {"enemies-stay", OPTION_TEXT, "yes|no", "keep enemies wholly on screen (default no)"},
    {"tile-edits", OPTION_TEXT, "yes|no", "change tiles during play (default yes)"},
    {"level-size", OPTION_TEXT, "WxH", "in tiles of 16 pixels (default 128x32)"},
    {"play-frames", OPTION_NUMBER, "N", "the longest play to make up (default 256)"},
    {"guard", OPTION_TEXT, "PIXELS|none",
     "sprites that overhang an edge by more than this are hidden"},

    {"play-area", OPTION_TEXT, "WxH+X+Y",
     "the part of the screen that scrolls; the rest is not compared"},
    {"camera-origin", OPTION_TEXT, "play-area|screen",
     "which top left corner the camera's position means (default play-area)"},
    {"machines", OPTION_TEXT, "both|ste|stf",
     "the machines that your engine runs on (default both)"},
    {"blitter", OPTION_TEXT, "none|ste|both", "the machines that have a blitter (default none)"},
    {"raster-colours", OPTION_TEXT, "LIST",
     "palette entries that your engine changes as it likes, such as 0/4-7"},
    {"raster-lines", OPTION_TEXT, "FIRST-LAST",
     "the lines on which it changes them (default 0-199)"},
    {"ste-guard", OPTION_TEXT, "L/R/T/B", "the STe's guard: one number, or one for each edge"},
    {"stf-guard", OPTION_TEXT, "L/R/T/B", "the same for the STf"},
    {"ste-step", OPTION_TEXT, "XxY", "the STe scrolls in steps of so many pixels (default 1x1)"},
    {"stf-step", OPTION_TEXT, "XxY", "the same for the STf"},
    {"ste-rate", OPTION_TEXT, "1/N", "the STe draws every Nth frame (default 1/1)"},
    {"stf-rate", OPTION_TEXT, "1/N", "the same for the STf"},
    {"ste-phase", OPTION_NUMBER, "FRAMES",
     "the STe skips so many frames before it first draws (default 0)"},
    {"stf-phase", OPTION_NUMBER, "FRAMES", "the same for the STf"},
    {"ste-lag", OPTION_NUMBER, "FRAMES",
     "the STe shows a picture so long after drawing it (default 0)"},
    {"stf-lag", OPTION_NUMBER, "FRAMES", "the same for the STf"},

    {"stride", OPTION_NUMBER, "COLUMNS",
     "bundled only: the buffer's width, which is 21 plus the margins (default 25)"},
    {"left-margin", OPTION_NUMBER, "COLUMNS",
     "bundled only: columns kept left of the screen (default 2)"},
    {"right-margin", OPTION_NUMBER, "COLUMNS",
     "bundled only: columns kept right of it (default 2)"},
    {"ring", OPTION_NUMBER, "LINES",
     "bundled only: wrap the buffer after so many lines (default 0, for never)"},
    {"buffers", OPTION_NUMBER, "1|2", "bundled only: how many screens (default 1)"},
    {"fill", OPTION_TEXT, "eager|lazy", "bundled only: when new columns are drawn (default eager)"},
    {"erase", OPTION_TEXT, "restore|redraw",
     "bundled only: erase sprites from a saved copy, or from the level"},
    {"clip", OPTION_TEXT, "none|erase|all",
     "bundled only: which drawing is clipped to the valid columns"},
    {"order", OPTION_TEXT, "fill-first|erase-first",
     "bundled only: which comes first in a frame (default fill-first)"},
    {"restore", OPTION_TEXT, "reverse|forward",
     "bundled only: the order in which sprites are erased (default reverse)"},

    {"define", OPTION_TEXTS, "NAME=VALUE", "a macro to compile your engine with"},
    {"include", OPTION_FILES, "DIR", "a folder of your engine's headers"},
    {"base", OPTION_FILES, "OLD", "compare with this earlier version, pixel for pixel"},
    {"renderer", OPTION_TEXT, "NAME",
     "plain, portable or avx2 (default: the fastest that runs here)"},
    {0},
};

static bool read_yes_or_no(fields_t *fields, const char *key, bool absent)
{
    json_t *value = field_value(fields, key);
    if (json_is_boolean(value))
        return json_is_true(value);
    return field_choice(fields, key, (const char *const[]){"no", "yes", NULL}, absent);
}

/* Reads "WxH" within bounds, and gives what follows it; or null. */
static const char *parse_size(const char *text, point_t low, point_t high, point_t *size)
{
    char *rest;
    long width = strtol(text, &rest, 10);
    if (*rest != 'x' && *rest != 'X')
        return NULL;
    long height = strtol(rest + 1, &rest, 10);
    if (width < low.x || width > high.x || height < low.y || height > high.y)
        return NULL;
    *size = (point_t){(int)width, (int)height};
    return rest;
}

static void read_sprite_size(fields_t *fields, rules_t *rules)
{
    const point_t most = {SPRITE_MAX_SIZE, SPRITE_MAX_SIZE};
    const char *text = field_text(fields, "sprite-size", NULL);
    if (text && rules->art->image_count)
        field_refuse(fields, "sprite-size", "the engine's own images set the sizes; leave it out");
    if (!text)
        return;
    const char *rest = parse_size(text, (point_t){1, 1}, most, &rules->smallest);
    rules->largest = rules->smallest;
    if (rest && *rest == '-')
        rest = parse_size(rest + 1, rules->smallest, most, &rules->largest);
    if (!rest || *rest)
        field_refuse(fields, "sprite-size",
                     "\"%.40s\" is no size from 1x1 to %dx%d; give one such as 16x16, or a range "
                     "such as 8x8-32x32",
                     text, most.x, most.y);
}

static void read_level_size(fields_t *fields, rules_t *rules)
{
    const point_t least = {SCREEN_GROUPS, (TWINBEAM_HEIGHT + 15) / 16};
    const point_t most = {LEVEL_MAX_COLUMNS, LEVEL_MAX_ROWS};
    point_t size = {rules->columns, rules->rows};
    const char *text = field_text(fields, "level-size", NULL);
    const char *rest = text ? parse_size(text, least, most, &size) : "";
    if (!rest || *rest)
        field_refuse(fields, "level-size", "\"%.40s\" is out of range; give %dx%d to %dx%d", text,
                     least.x, least.y, most.x, most.y);
    else if (rules->art->columns && (size.x != rules->columns || size.y != rules->rows))
        field_refuse(fields, "level-size", "the engine's own map is %dx%d; leave it out",
                     rules->columns, rules->rows);
    rules->columns = size.x;
    rules->rows = size.y;
}

void read_rules(fields_t *fields, rules_t *rules)
{
    /* A new speed does not make an engine scroll vertically that said it cannot. */
    bool moves_alike = rules->speed.y == rules->speed.x;
    rules->speed.x = field_int(fields, "speed", 0, MAX_SPEED, rules->speed.x);
    rules->speed.y =
        field_int(fields, "speed-y", 0, MAX_SPEED, moves_alike ? rules->speed.x : rules->speed.y);
    read_sprite_size(fields, rules);
    read_level_size(fields, rules);
    rules->enemies = field_int(fields, "enemies", 0, TWINBEAM_MAX_SPRITES - 1, rules->enemies);
    rules->enemies_stay_on_screen =
        read_yes_or_no(fields, "enemies-stay", rules->enemies_stay_on_screen);
    rules->tile_edits = read_yes_or_no(fields, "tile-edits", rules->tile_edits);
    rules->frames = field_int(fields, "play-frames", 1, PLAY_MAX_FRAMES, rules->frames);
}

bool read_declared_rules(const char *text, const char *origin, rules_t *rules, problem_t *problem)
{
    static const char gaps[] = " \t\r\n,";
    json_t *object = json_object();
    char *words = text_new("%s", text), *rest;
    for (char *key = strtok_r(words, gaps, &rest); key; key = strtok_r(NULL, gaps, &rest)) {
        char *value = strchr(key, '=');
        if (value)
            *value++ = '\0';
        else
            problem_set(problem, "%s: settings: \"%s\" has no value; write key=value", origin, key);
        json_object_set_new_nocheck(object, key, text_json(value ? value : ""));
    }
    fields_t fields = fields_of_file(object, origin, problem);
    text_format(fields.path, sizeof fields.path, "settings.");
    read_rules(&fields, rules);
    read_declarations(&fields, rules);
    bool read = fields_close(&fields);
    free(words);
    json_decref(object);
    return read;
}

/* Any two of stride, left margin and right margin give the third. */
static void read_margins(fields_t *fields, design_t *design)
{
    enum { UNSET = -1, USUAL_MARGIN = 2 };
    int left = field_int(fields, "left-margin", 0, MAX_MARGINS, UNSET);
    int right = field_int(fields, "right-margin", 0, MAX_MARGINS, UNSET);
    int usual = VISIBLE_COLUMNS + (left == UNSET ? USUAL_MARGIN : left) +
                (right == UNSET ? USUAL_MARGIN : right);
    int spare = field_int(fields, "stride", VISIBLE_COLUMNS, MAX_STRIDE, usual) - VISIBLE_COLUMNS;
    design->left_margin = left != UNSET ? left : right != UNSET ? spare - right : spare / 2;
    design->right_margin = right != UNSET ? right : spare - design->left_margin;
    if (spare > MAX_MARGINS)
        field_refuse(fields, "left-margin",
                     "the margins add up to %d columns, and LINEWIDTH reaches %d; lower them",
                     spare, MAX_MARGINS);
    else if (design->left_margin < 0 || design->right_margin < 0 ||
             design->left_margin + design->right_margin != spare)
        field_refuse(fields, "stride", "%d is not %d plus the margins; leave one of them out",
                     spare + VISIBLE_COLUMNS, VISIBLE_COLUMNS);
}

static void check_fit(fields_t *fields, const design_t *design, const rules_t *rules)
{
    uint32_t size = design_memory(design, rules, TWINBEAM_STE);
    if (size > ST_RAM_SIZE)
        field_refuse(fields, design->ring ? "ring" : "level-size",
                     "%d buffer%s of %d lines, %d bytes a line, need%s %u bytes with the margins, "
                     "and the ST has %d; lower the stride, the buffers or the lines",
                     design->buffers, text_plural(design->buffers),
                     design->ring ? design->ring : rules->rows * 16,
                     design_stride(design) * GROUP_BYTES, design->buffers == 1 ? "s" : "", size,
                     ST_RAM_SIZE);
}

#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

void read_design(fields_t *fields, const char *target, design_t *design, rules_t *rules)
{
    bool cured = strcmp(target, TARGET_FIXED) == 0;
    rules_set_guard(rules, cured ? CURED_GUARD : TWINBEAM_NO_GUARD);
    read_common_guard(fields, rules);
    design->erase = field_choice(fields, "erase", CHOICES("restore", "redraw"),
                                 cured ? ERASE_REDRAW : ERASE_RESTORE);
    design->clip = field_choice(fields, "clip", CHOICES("none", "erase", "all"),
                                cured ? CLIP_ERASE : CLIP_NONE);

    read_margins(fields, design);
    design->ring = field_int(fields, "ring", 0, MAX_RING, 0);
    if (design->ring > 0 && design->ring < TWINBEAM_HEIGHT)
        field_refuse(fields, "ring", "%d lines do not hold the screen; give 0, or %d to %d",
                     design->ring, TWINBEAM_HEIGHT, MAX_RING);
    design->buffers = field_int(fields, "buffers", 1, MAX_BUFFERS, 1);
    design->fill = field_choice(fields, "fill", CHOICES("eager", "lazy"), FILL_EAGER);
    design->order =
        field_choice(fields, "order", CHOICES("fill-first", "erase-first"), ORDER_FILL_FIRST);
    design->restore =
        field_choice(fields, "restore", CHOICES("reverse", "forward"), RESTORE_REVERSE);
    check_fit(fields, design, rules);
}
