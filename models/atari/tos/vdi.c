/* The VDI as compiled BASIC games use it: a workstation, its settings, plain bars and block copies.
 */
#include <string.h>

#include "models/atari/tos/internal.h"

enum { CONTRL, INTIN, PTSIN, INTOUT, PTSOUT, ARRAYS };
enum { HOLLOW, SOLID };
enum { REPLACE = 1, TRANSPARENT, XOR };
enum { V_BAR = 1 };

typedef struct {
    computer_t *st;
    uint32_t arrays[ARRAYS];
} vdi_call_t;

typedef struct {
    uint32_t address;
    int words, planes, height; /* words in a line of one plane */
} vdi_raster_t;

typedef struct {
    int left, top, right, bottom; /* all included */
} vdi_box_t;

static int get(const vdi_call_t *call, int array, int index)
{
    return (int16_t)tos_peek(call->st, call->arrays[array] + WORD * index, WORD);
}

static void put(const vdi_call_t *call, int array, int index, int value)
{
    tos_poke(call->st, call->arrays[array] + WORD * index, WORD, (uint32_t)value);
}

static vdi_raster_t screen_raster(computer_t *st)
{
    int planes = tos_peek(st, SCREEN_PLANES, WORD) == 2 ? 2 : 4;
    return (vdi_raster_t){tos_peek(st, V_BAS_AD, LONG), SCREEN_LINE_BYTES / WORD / planes, planes,
                          TWINBEAM_HEIGHT};
}

static unsigned register_of(const vdi_raster_t *screen, int colour)
{
    static const uint8_t registers[] = {0, 15, 1, 2, 4, 6, 3, 5, 7, 8, 9, 10, 12, 14, 11, 13};
    unsigned count = 1u << screen->planes;
    return registers[(unsigned)colour < count ? colour : 1] & (count - 1);
}

static uint32_t word_at(const vdi_raster_t *raster, int word, int y, int plane)
{
    return raster->address + WORD * (((uint32_t)y * raster->words + word) * raster->planes + plane);
}

static vdi_box_t read_box(const vdi_call_t *call, int first)
{
    int at[4];
    for (int i = 0; i < 4; i++)
        at[i] = get(call, PTSIN, first + i);
    return (vdi_box_t){MIN(at[0], at[2]), MIN(at[1], at[3]), MAX(at[0], at[2]), MAX(at[1], at[3])};
}

static vdi_box_t clipped(const computer_t *st, vdi_box_t box)
{
    const int16_t *clip = st->tos.vdi.clip;
    if (!st->tos.vdi.clips)
        return box;
    return (vdi_box_t){MAX(box.left, clip[0]), MAX(box.top, clip[1]), MIN(box.right, clip[2]),
                       MIN(box.bottom, clip[3])};
}

static unsigned box_mask(vdi_box_t box, int word)
{
    return 0xFFFFu >> CLAMP(box.left - 16 * word, 0, 16) &
           ~(0xFFFFu >> CLAMP(box.right + 1 - 16 * word, 0, 16));
}

static void fill(computer_t *st, vdi_box_t box, int colour)
{
    vdi_raster_t screen = screen_raster(st);
    unsigned bits = register_of(&screen, colour);
    box = clipped(st, box);
    for (int y = MAX(box.top, 0); y <= MIN(box.bottom, screen.height - 1); y++)
        for (int i = 0; i < screen.words * screen.planes; i++) {
            unsigned mask = box_mask(box, i / screen.planes);
            uint32_t at = word_at(&screen, 0, y, i);
            if (mask && st->tos.vdi.writing_mode == XOR)
                tos_poke(st, at, WORD, tos_peek(st, at, WORD) ^ mask);
            else if (mask)
                tos_poke(st, at, WORD,
                         (tos_peek(st, at, WORD) & ~mask) |
                             (bits >> i % screen.planes & 1 ? mask : 0));
        }
}

static void draw_bar(const vdi_call_t *call, bool outlined)
{
    const tos_vdi_t *vdi = &call->st->tos.vdi;
    vdi_box_t box = read_box(call, 0);
    if (vdi->fill_interior > SOLID || vdi->writing_mode > XOR)
        computer_lacks(call->st, "the VDI's fill patterns and reverse writing");
    else if (vdi->fill_interior == SOLID || vdi->writing_mode == REPLACE)
        fill(call->st, box, vdi->fill_interior == SOLID ? vdi->fill_colour : 0);
    const vdi_box_t sides[] = {{box.left, box.top, box.right, box.top},
                               {box.left, box.bottom, box.right, box.bottom},
                               {box.left, box.top + 1, box.left, box.bottom - 1},
                               {box.right, box.top + 1, box.right, box.bottom - 1}};
    for (unsigned i = 0; outlined && i < COUNT_OF(sides); i++)
        fill(call->st, sides[i], vdi->fill_colour);
}

/* From a memory form definition block, whose address of 0 is the screen. */
static vdi_raster_t read_raster(const vdi_call_t *call, int index, bool *is_screen)
{
    computer_t *st = call->st;
    uint32_t form = tos_peek(st, call->arrays[CONTRL] + WORD * index, LONG);
    vdi_raster_t raster = {.address = tos_peek(st, form, LONG)};
    *is_screen = !raster.address;
    if (*is_screen)
        return screen_raster(st);
    raster.words = (int16_t)tos_peek(st, form + 8, WORD);
    raster.planes = (int16_t)tos_peek(st, form + 12, WORD);
    return raster;
}

/* The 16 pixels from `x`, of which those outside `mask` are not read. */
static unsigned read_shifted(computer_t *st, const vdi_raster_t *raster, int x, int y, int plane,
                             unsigned mask)
{
    int word = x >> 4, shift = 16 - (x & 15);
    uint32_t wanted = mask << shift, pair = 0;
    if (wanted >> 16)
        pair = tos_peek(st, word_at(raster, word, y, plane), WORD) << 16;
    if (wanted & 0xFFFF)
        pair |= tos_peek(st, word_at(raster, word + 1, y, plane), WORD);
    return pair >> shift;
}

static void copy_raster(const vdi_call_t *call)
{
    computer_t *st = call->st;
    bool to_screen;
    vdi_raster_t from = read_raster(call, 7, &to_screen), to = read_raster(call, 9, &to_screen);
    vdi_box_t source = read_box(call, 0), box = read_box(call, 4);
    int dx = source.left - box.left, dy = source.top - box.top, operation = get(call, INTIN, 0);
    box.right = source.right - dx;
    box.bottom = source.bottom - dy;
    box = to_screen ? clipped(st, box) : box;
    int first = box.left >> 4, words = (box.right >> 4) - first + 1,
        lines = box.bottom - box.top + 1;
    if (from.planes != to.planes || to.planes < 1 || to.planes > 4 || words < 1 || lines < 1)
        return;
    if (words * lines > ST_MEGABYTE) {
        computer_lacks(st, "the VDI call vro_cpyfm (109) on a block larger than RAM");
        return;
    }
    bool backwards = dy < 0 || (dy == 0 && dx < 0); /* in case the two overlap */
    for (int i = 0; i < words * lines; i++) {
        int place = backwards ? words * lines - 1 - i : i;
        int word = first + place % words, y = box.top + place / words;
        unsigned mask = box_mask(box, word);
        for (int plane = 0; plane < to.planes; plane++) {
            unsigned s = read_shifted(st, &from, 16 * word + dx, y + dy, plane, mask);
            uint32_t at = word_at(&to, word, y, plane), d = tos_peek(st, at, WORD);
            tos_poke(st, at, WORD, (blitter_combine(operation, s, d) & mask) | (d & ~mask));
        }
    }
}

static void open_workstation(const vdi_call_t *call, bool opens)
{
    vdi_raster_t screen = screen_raster(call->st);
    const int answers[45] = {16 * screen.words - 1,
                             screen.height - 1,
                             0,
                             338 * screen.planes / 4,
                             372,
                             3,
                             7,
                             0,
                             6,
                             8,
                             1,
                             24,
                             12,
                             1 << screen.planes,
                             10,
                             [35] = 1,
                             1,
                             1,
                             0,
                             call->st->setup.is_ste ? 4096 : 512,
                             2,
                             1,
                             1,
                             1,
                             2};
    static const int sizes[] = {5, 4, 7, 13, 1, 0, 40, 0, 15, 11, 120, 88};
    bool extended = !opens && get(call, INTIN, 0);
    for (int i = 0; i < (int)COUNT_OF(answers); i++)
        put(call, INTOUT, i, !extended ? answers[i] : i == 4 ? screen.planes : i == 0 ? 4 : 0);
    for (int i = 0; i < (int)COUNT_OF(sizes); i++)
        put(call, PTSOUT, i, extended ? 0 : sizes[i]);
    if (!opens)
        return;
    put(call, CONTRL, 6, 2);
    call->st->tos.vdi = (tos_vdi_t){.writing_mode = REPLACE, .outlines = true};
    call->st->tos.vdi.fill_interior = (int16_t)get(call, INTIN, 7);
    call->st->tos.vdi.fill_colour = (int16_t)get(call, INTIN, 9);
}

static void set_colour(const vdi_call_t *call)
{
    vdi_raster_t screen = screen_raster(call->st);
    unsigned colour = 0;
    for (int i = 1; i <= 3; i++) {
        int level = get(call, INTIN, i);
        level = call->st->setup.is_ste ? (CLAMP(level, 0, 1000) * 15 + 500) / 1000
                                       : (CLAMP(level, 0, 1000) * 7 + 500) / 1000 * 2;
        colour = colour << 4 | (unsigned)(level >> 1 | (level & 1) << 3);
    }
    tos_poke(call->st, TWINBEAM_PALETTE + WORD * register_of(&screen, get(call, INTIN, 0)), WORD,
             colour);
}

static void set_clip(const vdi_call_t *call)
{
    tos_vdi_t *vdi = &call->st->tos.vdi;
    vdi->clips = get(call, INTIN, 0);
    vdi_box_t box = vdi->clips ? read_box(call, 0) : (vdi_box_t){0};
    const int edges[] = {box.left, box.top, box.right, box.bottom};
    for (int i = 0; i < 4; i++)
        vdi->clip[i] = (int16_t)edges[i];
}

/* Those of lines, markers and text have no use, since nothing draws these. */
static bool set_attribute(const vdi_call_t *call, int number)
{
    static const uint8_t unused[] = {12, 13, 15, 16,  17,  18,  19,  20, 21,
                                     22, 24, 39, 106, 107, 108, 112, 113};
    tos_vdi_t *vdi = &call->st->tos.vdi;
    int16_t *kept = number == 23   ? &vdi->fill_interior
                    : number == 25 ? &vdi->fill_colour
                    : number == 32 ? &vdi->writing_mode
                                   : NULL;
    if (kept) {
        *kept = (int16_t)get(call, INTIN, 0);
        put(call, INTOUT, 0, *kept);
    } else if (number == 104) {
        vdi->outlines = get(call, INTIN, 0);
    }
    return kept || number == 104 ||
           (number >= 0 && number <= UINT8_MAX && memchr(unused, number, sizeof unused));
}

static void refuse(const vdi_call_t *call, int number)
{
    static const char *const names[] = {
        [6] = "v_pline",    [7] = "v_pmarker",  [8] = "v_gtext",         [9] = "v_fillarea",
        [11] = "v_gdp",     [26] = "vq_color",  [103] = "v_contourfill", [105] = "v_get_pixel",
        [110] = "vr_trnfm", [118] = "vex_timv", [121] = "vrt_cpyfm",     [125] = "vex_butv",
        [126] = "vex_motv"};
    if ((unsigned)number < COUNT_OF(names) && names[number])
        computer_lacks(call->st, "the VDI call %s (%d)", names[number], number);
    else
        computer_lacks(call->st, "the VDI call %d", number);
}

void tos_vdi(computer_t *st, uint32_t block)
{
    enum {
        V_CLRWK = 3,
        V_GDP = 11,
        VS_COLOR = 14,
        V_OPNVWK = 100,
        V_CLSVWK,
        VQ_EXTND,
        VRO_CPYFM = 109,
        VSC_FORM = 111,
        VR_RECFL = 114,
        V_SHOW_C = 122,
        V_HIDE_C,
        VQ_MOUSE,
        VQ_KEY_S = 128,
        VS_CLIP
    };
    vdi_call_t call = {.st = st};
    for (uint32_t i = 0; i < ARRAYS; i++)
        call.arrays[i] = tos_peek(st, block + LONG * i, LONG);
    int number = get(&call, CONTRL, 0);
    if (number == V_OPNVWK || number == VQ_EXTND) {
        open_workstation(&call, number == V_OPNVWK);
    } else if (number == V_CLRWK) {
        for (uint32_t i = 0; i < SCREEN_SIZE; i += LONG)
            tos_poke(st, tos_peek(st, V_BAS_AD, LONG) + i, LONG, 0);
    } else if (number == VR_RECFL || (number == V_GDP && get(&call, CONTRL, 5) == V_BAR)) {
        draw_bar(&call, number == V_GDP && st->tos.vdi.outlines);
    } else if (number == VRO_CPYFM) {
        copy_raster(&call);
    } else if (number == VS_COLOR) {
        set_colour(&call);
    } else if (number == VS_CLIP) {
        set_clip(&call);
    } else if (number == VQ_MOUSE) {
        put(&call, INTOUT, 0, (int)tos_peek(st, MOUSE_BUTTONS, WORD));
        tos_poke(st, call.arrays[PTSOUT], LONG, tos_peek(st, MOUSE_X, LONG));
    } else if (number == VQ_KEY_S) {
        put(&call, INTOUT, 0, (int)tos_peek(st, KBSHIFT, BYTE) & 15);
    } else if (number != V_CLSVWK && number != VSC_FORM && number != V_SHOW_C &&
               number != V_HIDE_C && !set_attribute(&call, number)) {
        refuse(&call, number);
    }
}
