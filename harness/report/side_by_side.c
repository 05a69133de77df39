#include "harness/report/side_by_side.h"

#include <string.h>

#include "harness/report/font.h"
#include "models/common/util.h"

enum {
    SCALE = 2,
    GAP = 16,
    TEXT_HEIGHT = SCALE * FONT_HEIGHT,
    LETTER_WIDTH = SCALE * FONT_ADVANCE,
    ROW_HEIGHT = TEXT_HEIGHT + 8,
    PANEL_TOP = GAP + 2 * ROW_HEIGHT + 8,
    MIN_PANEL_WIDTH = 128, /* room for its label */
    DASH = 6,
    RING_MARGIN = 3,
};

enum { PAPER = 0x16181D, INK = 0xF2F3F5, FAINT_INK = 0xA3A9B5, EDGE = 0x3A3F4A };

/* The page's script uses the same colours. */
static const struct {
    const char *style;
    uint32_t colour;
} mark_colours[] = {{"sprite", 0x35E0FF}, {"area", 0xFFC233}, {"line", 0x7DFF6B}};

typedef struct {
    picture_t picture;
    int panel_width, panel_height;
} sheet_t;

static uint32_t mark_colour(const json_t *mark)
{
    for (size_t i = 0; i < COUNT_OF(mark_colours); i++)
        if (strcmp(json_text_at(mark, "style"), mark_colours[i].style) == 0)
            return mark_colours[i].colour;
    return INK;
}

static json_t *marks_of_frame(const story_t *story, int frame)
{
    json_t *marks = json_array();
    for (size_t i = 0; story && i < json_array_size(story->marks); i++) {
        json_t *mark = json_array_get(story->marks, i);
        if (json_int_at(mark, "frame") == 0 || json_int_at(mark, "frame") == frame)
            json_array_append(marks, mark);
    }
    return marks;
}

/* The outline lies outside the area, so that it hides none of the pixels that it points at. */
static rect_t around(rect_t area, int margin)
{
    return (rect_t){area.x * SCALE - margin, area.y * SCALE - margin,
                    area.width * SCALE + 2 * margin, area.height * SCALE + 2 * margin};
}

/* What lies beyond an edge is outlined at that edge. */
static rect_t kept_inside(rect_t box, const picture_t *panel)
{
    const int left = CLAMP(box.x, 0, panel->width - 2), top = CLAMP(box.y, 0, panel->height - 2);
    return (rect_t){left, top, MAX(MIN(box.x + box.width, panel->width) - left, 2),
                    MAX(MIN(box.y + box.height, panel->height) - top, 2)};
}

static void draw_mark(picture_t *panel, const json_t *mark)
{
    rect_t area = {json_int_at(mark, "x"), json_int_at(mark, "y"), json_int_at(mark, "width"),
                   json_int_at(mark, "height")};
    rect_t box = kept_inside(around(area, 1), panel);
    if (strcmp(json_text_at(mark, "style"), "line") != 0) {
        picture_outline(panel, box, mark_colour(mark));
        return;
    }
    for (int x = 0; x < box.width; x += 2 * DASH)
        picture_fill(panel, (rect_t){box.x + x, box.y + 1, MIN(DASH, box.width - x), SCALE},
                     mark_colour(mark));
}

static picture_t enlarge(const picture_t *source, const json_t *marks)
{
    picture_t panel = picture_new(source->width * SCALE, source->height * SCALE);
    for (int y = 0; y < panel.height; y++)
        for (int x = 0; x < panel.width; x++)
            panel.pixels[y * panel.width + x] =
                source->pixels[y / SCALE * source->width + x / SCALE];
    for (size_t i = 0; i < json_array_size(marks); i++)
        draw_mark(&panel, json_array_get(marks, i));
    return panel;
}

static void place_panel(sheet_t *sheet, int place, const char *label, picture_t panel)
{
    int x = GAP + place * (sheet->panel_width + GAP);
    font_draw(&sheet->picture, (rect_t){x, PANEL_TOP - ROW_HEIGHT, sheet->panel_width, TEXT_HEIGHT},
              FAINT_INK, label);
    picture_outline(&sheet->picture,
                    (rect_t){x - 1, PANEL_TOP - 1, panel.width + 2, panel.height + 2}, EDGE);
    picture_paste(&sheet->picture, x, PANEL_TOP, &panel);
    picture_free(&panel);
}

static uint32_t dark_grey(uint32_t colour)
{
    uint32_t sum = (colour >> 16 & 0xFF) + (colour >> 8 & 0xFF) + (colour & 0xFF);
    return sum / 64 * 0x080808;
}

static void place_difference(sheet_t *sheet, const shot_t *shot, const json_t *marks)
{
    contrast_t contrast = shot_contrast(shot);
    const picture_t *a = &shot->sides[0];
    for (int y = 0; y < a->height; y++)
        for (int x = 0; x < a->width; x++) {
            uint32_t *pixel = &contrast.mask.pixels[y * contrast.mask.width + x];
            if (*pixel != DIFFERENCE_COLOUR)
                *pixel = dark_grey(a->pixels[y * a->width + x]);
        }
    picture_t panel = enlarge(&contrast.mask, marks);
    char label[64] = "No pixel differs";
    if (contrast.count > 0) {
        picture_outline(&panel, around(contrast.bounds, RING_MARGIN * SCALE), DIFFERENCE_COLOUR);
        text_format(label, sizeof label, "%d %s", contrast.count,
                    contrast.count == 1 ? "pixel differs" : "pixels differ");
    }
    place_panel(sheet, 2, label, panel);
    picture_free(&contrast.mask);
}

static void draw_heading(picture_t *picture, const side_by_side_t *composed, int frame)
{
    char place[48], heading[VERDICT_ID_SIZE + sizeof composed->target->title + 8];
    text_format(place, sizeof place, "frame %d", frame);
    if (composed->verdict && composed->verdict->frame == frame && composed->verdict->line >= 0)
        text_append(place, sizeof place, ", line %d", composed->verdict->line);
    text_format(heading, sizeof heading, "%s in %s",
                composed->verdict ? composed->verdict->id : "No finding", composed->target->title);
    int width = (int)strlen(place) * LETTER_WIDTH, x = picture->width - GAP - width;
    font_draw(picture, (rect_t){GAP, GAP, x - 2 * GAP, TEXT_HEIGHT}, INK, heading);
    font_draw(picture, (rect_t){x, GAP, width, TEXT_HEIGHT}, INK, place);
}

/* One row, of as many distinct labels as fit. */
static void draw_legend(picture_t *picture, int y, const json_t *marks)
{
    json_t *seen = json_object();
    int x = GAP;
    for (size_t i = 0; i < json_array_size(marks); i++) {
        const json_t *mark = json_array_get(marks, i);
        const char *label = json_text_at(mark, "label");
        int width = (int)strlen(label) * LETTER_WIDTH;
        if (!*label || json_object_get(seen, label) || x + ROW_HEIGHT + width > picture->width)
            continue;
        json_object_set_new(seen, label, json_true());
        picture_fill(picture, (rect_t){x, y + 2, LETTER_WIDTH, LETTER_WIDTH}, mark_colour(mark));
        font_draw(picture, (rect_t){x + ROW_HEIGHT, y, width, TEXT_HEIGHT}, FAINT_INK, label);
        x += width + 2 * ROW_HEIGHT;
    }
    json_decref(seen);
}

static sheet_t blank_sheet(const side_by_side_t *composed)
{
    int width = MIN_PANEL_WIDTH, height = 0;
    for (size_t i = 0; i < composed->set->count; i++)
        for (int side = 0; side < 2; side++) {
            width = MAX(width, composed->set->shots[i].sides[side].width);
            height = MAX(height, composed->set->shots[i].sides[side].height);
        }
    sheet_t sheet = {.panel_width = width * SCALE, .panel_height = height * SCALE};
    bool has_legend = composed->story && json_array_size(composed->story->marks) > 0;
    width = GAP + (composed->shows_difference ? 3 : 2) * (sheet.panel_width + GAP);
    height = PANEL_TOP + sheet.panel_height + GAP + (has_legend ? ROW_HEIGHT : 0);
    sheet.picture = picture_new(width, height);
    picture_fill(&sheet.picture, (rect_t){0, 0, width, height}, PAPER);
    return sheet;
}

picture_t side_by_side_draw(const side_by_side_t *composed, const shot_t *shot)
{
    sheet_t sheet = blank_sheet(composed);
    json_t *marks = marks_of_frame(composed->story, shot->frame);
    draw_heading(&sheet.picture, composed, shot->frame);
    for (int side = 0; side < 2; side++) {
        char label[sizeof composed->target->sides[side] + 8];
        text_format(label, sizeof label, "%s%s",
                    composed->story && composed->story->is_wrong[side] ? "WRONG: " : "",
                    story_side(composed->story,
                               target_side(composed->target, composed->verdict, side), side));
        place_panel(&sheet, side, label, enlarge(&shot->sides[side], marks));
    }
    if (composed->shows_difference)
        place_difference(&sheet, shot, marks);
    draw_legend(&sheet.picture, PANEL_TOP + sheet.panel_height + LETTER_WIDTH, marks);
    json_decref(marks);
    return sheet.picture;
}
