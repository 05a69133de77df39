/* A small STe game in many designs, for the scenery check. Its title waits for a key, which it gets
   from TOS, and the cursor keys then fly the camera. Birds cross the view, 24 lines tall.

   BUFFERS   1 to 3
   MARGIN    spare columns on each side
   BLITTER   the blitter copies, a plane at a time
   SAVES     sprites save their background; otherwise tiles are redrawn
   ONE_WAY   the camera flies right by itself, so that no place is visited twice
   TWINS     signs and beacons stand exactly one fold apart
   START_KEY the scan code that the title waits for; 0 for no title
   FAULT     1: the erase is not clipped; 2: the draw is not */
#include <stdint.h>

#define IO8(address) (*(volatile uint8_t *)(0xffff0000 | (address)))
#define IO16(address) (*(volatile uint16_t *)(0xffff0000 | (address)))
#define IO32(address) (*(volatile uint32_t *)(0xffff0000 | (address)))
#define ROUTINE __attribute__((noipa, unused)) static

enum { COLUMNS = 256, ROWS = 15, TILES = 32, BIRDS = 3, TALL = 24, WIDE = 3, SPEED = 3 };
enum { STRIDE = 21 + 2 * MARGIN, LINE = 8 * STRIDE, TWIN_COLUMN = 30, SIGN_Y = 70, BEACON_Y = 130 };

typedef struct {
    uint32_t planes[2];
} cell_t;

typedef struct {
    int16_t first, count, y; /* columns, and a line */
    cell_t saved[WIDE][TALL];
} spot_t;

typedef struct {
    cell_t cells[ROWS * 16 * STRIDE + COLUMNS];
    int16_t left, phase;
    spot_t spots[BIRDS];
} strip_t;

_Alignas(2) volatile uint8_t keys[128], shown[6], is_due;
static strip_t strips[BUFFERS];
static cell_t tiles[TILES][16], bird[TALL];
static uint8_t map[COLUMNS][16];
static int16_t camera_x = 64, camera_y = 16, phase;
static struct {
    int16_t x, y, speed;
} birds[BIRDS] = {{100, 40, 2}, {250, 100, -3}, {330, 160, 0}};

long get_key(void);
void take_interrupts(void);

static uint16_t random_word(void)
{
    static uint16_t state = 77;
    state ^= (uint16_t)(state << 7);
    state ^= state >> 9;
    state ^= (uint16_t)(state << 8);
    return state;
}

ROUTINE void copy(cell_t *to, int16_t to_step, const cell_t *from, int16_t from_step, int16_t lines)
{
#if BLITTER
    for (int16_t plane = 0; plane < 8; plane += 2) {
        IO16(0x8a22) = from_step;
        IO32(0x8a24) = (uint32_t)from + plane;
        IO16(0x8a28) = 0xffff;
        IO16(0x8a30) = to_step;
        IO32(0x8a32) = (uint32_t)to + plane;
        IO16(0x8a36) = 1;
        IO16(0x8a38) = lines;
        IO16(0x8a3a) = 0x0203;
        IO16(0x8a3c) = 0xc000;
    }
#else
    for (; lines > 0; lines--) {
        *to = *from;
        to = (cell_t *)((char *)to + to_step);
        from = (const cell_t *)((const char *)from + from_step);
    }
#endif
}

static cell_t *cell(strip_t *strip, int16_t column, int16_t y)
{
    return strip->cells + y * (int16_t)STRIDE + column;
}

static int is_valid(const strip_t *strip, int16_t column)
{
    return column >= strip->left && column < strip->left + STRIDE;
}

ROUTINE void draw_twins(strip_t *strip, int16_t column)
{
    const int16_t up = column != TWIN_COLUMN;
    if (TWINS && (column == TWIN_COLUMN || column == TWIN_COLUMN + STRIDE) &&
        is_valid(strip, column)) {
        copy(cell(strip, column, SIGN_Y - up), LINE, tiles[0], 8, 16);
        copy(cell(strip, column, BEACON_Y - up), LINE, tiles[1 + phase], 8, 16);
    }
}

ROUTINE void paint(strip_t *strip, int16_t column, int16_t top, int16_t bottom)
{
    for (int16_t row = top >> 4; row <= (bottom - 1) >> 4; row++)
        copy(cell(strip, column, row * 16), LINE, tiles[map[column][row]], 8, 16);
    draw_twins(strip, column);
}

ROUTINE void scroll(strip_t *strip)
{
    const int16_t left = (camera_x >> 4) - MARGIN;
    while (strip->left < left)
        paint(strip, ++strip->left + STRIDE - 1, 0, ROWS * 16);
    while (strip->left > left)
        paint(strip, --strip->left, 0, ROWS * 16);
}

ROUTINE void erase_birds(strip_t *strip)
{
    for (spot_t *spot = strip->spots + BIRDS; spot-- > strip->spots; spot->count = 0)
        for (int16_t i = 0; i < spot->count; i++) {
            const int16_t column = spot->first + i;
            if (FAULT != 1 && !is_valid(strip, column))
                continue;
            if (SAVES)
                copy(cell(strip, column, spot->y), LINE, spot->saved[i], 8, TALL);
            else
                paint(strip, column, spot->y, spot->y + TALL);
        }
}

ROUTINE void draw_birds(strip_t *strip)
{
    for (int16_t i = 0; i < BIRDS; i++) {
        spot_t *spot = &strip->spots[i];
        spot->first = birds[i].x >> 4;
        spot->y = birds[i].y;
        if (birds[i].x <= camera_x - 16 * WIDE || birds[i].x >= camera_x + 320)
            continue;
        for (int16_t column = birds[i].x >> 4; column < (birds[i].x >> 4) + WIDE; column++) {
            if (FAULT != 2 && !is_valid(strip, column)) {
                spot->first += spot->count == 0;
                continue;
            }
            if (SAVES)
                copy(spot->saved[spot->count], 8, cell(strip, column, spot->y), LINE, TALL);
            copy(cell(strip, column, spot->y), LINE, bird, 8, TALL);
            spot->count++;
        }
    }
}

static int16_t clamp(int value, int low, int high)
{
    return (int16_t)(value < low ? low : value > high ? high : value);
}

static void move(void)
{
    const int across = ONE_WAY ? 2 : !!keys[0x4d] - !!keys[0x4b];
    camera_x = clamp(camera_x + SPEED * across, 64, 16 * (COLUMNS - 32));
    camera_y = clamp(camera_y + !!keys[0x50] - !!keys[0x48], 0, ROWS * 16 - 208);
    for (int16_t i = 0; i < BIRDS; i++) {
        const int16_t left = camera_x - 64;
        birds[i].x = (int16_t)(left + ((birds[i].x + birds[i].speed - left) & 511));
    }
}

static void make_world(void)
{
    for (cell_t *it = tiles[0]; it < tiles[0] + TILES * 16; it++)
        *it =
            (cell_t){{random_word() & random_word(), (uint32_t)(it - tiles[0]) & 32 ? 0xffff : 0}};
    for (int16_t y = 0; y < TALL; y++)
        bird[y] = (cell_t){{0xffff0000 | 0x0ff0 << (y & 3), 0xffff0000}};
    for (int16_t column = 0; column < COLUMNS; column++)
        for (int16_t row = 0; row < ROWS; row++)
            map[column][row] = random_word() >> 3 & (TILES - 1);
    for (strip_t *strip = strips; strip < strips + BUFFERS; strip++) {
        strip->left = (camera_x >> 4) - MARGIN;
        for (int16_t i = 0; i < STRIDE; i++)
            paint(strip, strip->left + i, 0, ROWS * 16);
    }
}

static void show(strip_t *strip)
{
    const uint32_t address = (uint32_t)cell(strip, camera_x >> 4, camera_y);
    for (int16_t i = 0; i < 3; i++)
        shown[i] = (uint8_t)(address >> (16 - 8 * i));
    shown[3] = camera_x & 15;
    shown[4] = (LINE - 160) / 2 - (camera_x & 15 ? 4 : 0);
    for (is_due = 1; is_due;)
        continue;
}

int main(void)
{
    IO8(0x8901) = 0; /* an STf stops here */
    for (uint16_t i = 0; i < 16; i++)
        IO16(0x8240 + 2 * i) = 0x123 * i & 0x777;
    make_world();
    while (START_KEY && (get_key() >> 16 & 0xff) != START_KEY)
        continue;
    take_interrupts();
    for (uint16_t tick = 0;;)
        for (strip_t *strip = strips; strip < strips + BUFFERS; strip++) {
            phase = ++tick >> 7 & 1;
            move();
            scroll(strip);
            erase_birds(strip);
            if (strip->phase != phase) {
                draw_twins(strip, TWIN_COLUMN);
                draw_twins(strip, TWIN_COLUMN + STRIDE);
            }
            strip->phase = phase;
            draw_birds(strip);
            show(strip);
        }
}
