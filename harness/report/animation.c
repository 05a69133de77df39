#include "harness/report/animation.h"

#include <cgif.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/palette.h"

/* In hundredths of a second. A frame set that skips frames runs at about the machine's speed; one
   that has every frame is short, and runs slowly. */
enum { SKIPPING_DELAY = 5, STEPPING_DELAY = 30, HOLD_DELAY = 120 };

/* The earliest frame that the story marks, which is where the cause shows; or 0. */
static int cause_frame(const story_t *story)
{
    int earliest = 0;
    for (size_t i = 0; story && i < json_array_size(story->marks); i++) {
        json_t *mark = json_array_get(story->marks, i);
        int frame = json_int_at(mark, "frame");
        if (frame > 0 && (earliest == 0 || frame < earliest))
            earliest = frame;
    }
    return earliest;
}

static uint16_t delay_after(const side_by_side_t *composed, size_t index)
{
    const frame_set_t *set = composed->set;
    if (index == set->key || index + 1 == set->count ||
        set->shots[index].frame == cause_frame(composed->story))
        return HOLD_DELAY;
    bool skips = set->shots[set->count - 1].frame - set->shots[0].frame >= (int)set->count;
    return skips ? SKIPPING_DELAY : STEPPING_DELAY;
}

static int write_chunk(void *stream, const uint8_t *bytes, const size_t size)
{
    return fwrite(bytes, 1, size, stream) == size ? 0 : -1;
}

static uint8_t *index_shot(const side_by_side_t *composed, size_t index, palette_t *palette,
                           rect_t *size)
{
    picture_t picture = side_by_side_draw(composed, &composed->set->shots[index]);
    uint8_t *indices = palette_index(palette, &picture);
    *size = (rect_t){.width = picture.width, .height = picture.height};
    picture_free(&picture);
    return indices;
}

static bool encode(FILE *stream, const side_by_side_t *composed)
{
    /* cgif stores only what changed between frames if they share one palette, which it needs
       first. The key shot leads, so its colours are exact even if not all others fit. */
    const frame_set_t *set = composed->set;
    palette_t palette = {0};
    rect_t size;
    uint8_t *indices[FRAME_SET_MAX_SHOTS] = {0};
    indices[set->key] = index_shot(composed, set->key, &palette, &size);
    for (size_t i = 0; i < set->count; i++)
        if (i != set->key)
            indices[i] = index_shot(composed, i, &palette, &size);

    CGIF *gif = allocated(cgif_newgif(&(CGIF_Config){
        .pGlobalPalette = palette.rgb[0],
        .numGlobalPaletteEntries = (uint16_t)palette.count,
        .attrFlags = CGIF_ATTR_IS_ANIMATED,
        .width = (uint16_t)size.width,
        .height = (uint16_t)size.height,
        .pWriteFn = write_chunk,
        .pContext = stream,
    }));
    for (size_t i = 0; i < set->count; i++) {
        cgif_addframe(gif, &(CGIF_FrameConfig){
                               .pImageData = indices[i],
                               .genFlags = CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                               .delay = delay_after(composed, i),
                           });
        free(indices[i]);
    }
    return cgif_close(gif) == CGIF_OK;
}

bool animation_save(const char *path, const side_by_side_t *composed, problem_t *problem)
{
    char *bytes;
    size_t size;
    FILE *stream = allocated(open_memstream(&bytes, &size));
    bool encoded = encode(stream, composed);
    fclose(stream);
    bool saved = encoded ? file_write(path, bytes, size, problem)
                         : problem_set(problem, "%s: out of memory for the animation", path);
    free(bytes);
    return saved;
}
