#include "harness/report/frame_sheet.h"

#include "harness/base/hash.h"
#include "models/common/util.h"

enum { MAX_FRAME_SHEET_WIDTH = 8192 }; /* which every browser and viewer takes */

typedef struct {
    uint64_t hash;
    picture_t picture;
    rect_t area;
} sheet_screen_t;

typedef struct {
    sheet_screen_t screens[3 * FRAME_SET_MAX_SHOTS];
    size_t count;
    int x, y; /* where the next screen goes */
    int width, height;
} sheet_layout_t;

static json_t *area_json(rect_t area)
{
    return json_pack("[iiii]", area.x, area.y, area.width, area.height);
}

static json_t *place(sheet_layout_t *layout, const picture_t *picture)
{
    size_t size = (size_t)picture->width * (size_t)picture->height * sizeof *picture->pixels;
    uint64_t hash = hash_more((uint64_t)picture->width, picture->pixels, size);
    for (size_t i = 0; i < layout->count; i++)
        if (layout->screens[i].hash == hash)
            return area_json(layout->screens[i].area);

    if (layout->x + picture->width > MAX_FRAME_SHEET_WIDTH) {
        layout->x = 0;
        layout->y = layout->height;
    }
    rect_t area = {layout->x, layout->y, picture->width, picture->height};
    layout->screens[layout->count++] = (sheet_screen_t){hash, picture_clone(picture), area};
    layout->x += area.width;
    layout->width = MAX(layout->width, layout->x);
    layout->height = MAX(layout->height, area.y + area.height);
    return area_json(area);
}

json_t *frame_sheet_pack(const shot_t *shots, size_t count, picture_t *sheet)
{
    sheet_layout_t layout = {0};
    json_t *entries = json_array();
    for (const shot_t *shot = shots; shot < shots + count; shot++) {
        contrast_t contrast = shot_contrast(shot);
        json_t *entry = json_pack("{si si so}", "frame", shot->frame, "differing", contrast.count,
                                  "bounds", area_json(contrast.bounds));
        json_object_set_new(entry, "a", place(&layout, &shot->sides[0]));
        json_object_set_new(entry, "b", place(&layout, &shot->sides[1]));
        json_object_set_new(entry, "mask", place(&layout, &contrast.mask));
        json_array_append_new(entries, entry);
        picture_free(&contrast.mask);
    }
    *sheet = picture_new(layout.width, layout.height);
    for (sheet_screen_t *screen = layout.screens; screen < layout.screens + layout.count;
         screen++) {
        picture_paste(sheet, screen->area.x, screen->area.y, &screen->picture);
        picture_free(&screen->picture);
    }
    return entries;
}
