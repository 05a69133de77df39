/* A small game on the example scroller, one binary for the STe and the STf. The joystick flies the
   hero, whom the camera follows; fire doubles his speed. Enemies roam on and off the screen. */
#include <stdbool.h>
#include <twinbeam/scroller.h>

enum {
    COLUMNS = 96,
    ROWS = 18,
    TILES = 16,
    ENEMIES = 3,
    SIZE = 32, /* of a sprite */
    ROAMING_WIDTH = 512,
    SPEED = 4,
    ENGINE_RAM = 160 * 1024,
};

enum { UP = 1, DOWN = 2, LEFT = 4, RIGHT = 8, FIRE = 0x80 };

typedef struct {
    twinbeam_group_t pixels[SIZE][SIZE / 16];
    uint16_t mask[SIZE][SIZE / 16];
} art_t;

/* These are in start.s. */
extern volatile uint8_t twinbeam_joystick, next_base[3], next_hscroll, next_linewidth;
void flip(void);

/* Defined by the linker: free RAM, which holds whatever ran before. */
extern uint8_t program_end[];

static const uint16_t palette[16] = {0x000, 0x012, 0x023, 0x134, 0x021, 0x132, 0x243, 0x210,
                                     0x321, 0x432, 0x223, 0x334, 0x711, 0x760, 0x277, 0x777};
static uint8_t map[ROWS * COLUMNS];
static twinbeam_tile_t tiles[TILES];
static art_t art[2];
static twinbeam_image_t images[2];
static const twinbeam_level_t level = {COLUMNS, ROWS, map, tiles, images, TILES, 2, palette};

static twinbeam_sprite_t sprites[ENEMIES + 1];
static twinbeam_frame_t frame = {.camera_x = 512, .camera_y = 40, .sprites = sprites};
static struct {
    int16_t x, y;
} headings[ENEMIES] = {{3, 1}, {-2, -1}, {1, 2}};

static uint16_t random_word(void)
{
    static uint16_t state = 1;
    state ^= (uint16_t)(state << 7);
    state ^= state >> 9;
    state ^= (uint16_t)(state << 8);
    return state;
}

static void plot(twinbeam_group_t *group, uint16_t pixels, int colour)
{
    for (int p = 0; p < 4; p++)
        group->plane[p] = colour >> p & 1 ? group->plane[p] | pixels : group->plane[p] & ~pixels;
}

/* Bevelled blocks in the first twelve colours, each with its own speckles. */
static void make_level(void)
{
    for (int t = 0; t < TILES; t++)
        for (int y = 0; y < 16; y++) {
            int colour = t < 10 ? t + 1 : t - 9;
            uint16_t speckles = random_word();
            plot(&tiles[t].line[y], 0xFFFF, colour);
            plot(&tiles[t].line[y], speckles & random_word(), colour + 1);
            plot(&tiles[t].line[y], y == 15 ? 0xFFFF : 1, 0);
        }
    for (int i = 0; i < ROWS * COLUMNS; i++)
        map[i] = random_word() >> 4 & (TILES - 1);
}

/* A diamond with a white core. */
static void make_sprite(int index, int colour)
{
    art_t *drawn = &art[index];
    for (int y = 0; y < SIZE; y++) {
        int inset = y < 16 ? 15 - y : y - 16;
        drawn->mask[y][0] = 0xFFFF >> inset;
        drawn->mask[y][1] = (uint16_t)(0xFFFF << inset);
        plot(&drawn->pixels[y][0], drawn->mask[y][0], colour);
        plot(&drawn->pixels[y][1], drawn->mask[y][1], colour);
        plot(&drawn->pixels[y][0], 0x003F >> inset, 15);
        plot(&drawn->pixels[y][1], (uint16_t)(0xFC00 << inset), 15);
    }
    images[index] = (twinbeam_image_t){SIZE, SIZE, drawn->pixels[0], drawn->mask[0]};
}

static int16_t clamp(int value, int high)
{
    return (int16_t)(value < 0 ? 0 : value > high ? high : value);
}

static void move_hero(uint8_t stick)
{
    int speed = stick & FIRE ? 2 * SPEED : SPEED;
    int x = frame.camera_x + (stick & RIGHT ? speed : 0) - (stick & LEFT ? speed : 0);
    int y = frame.camera_y + (stick & DOWN ? speed : 0) - (stick & UP ? speed : 0);
    frame.camera_x = clamp(x, COLUMNS * 16 - TWINBEAM_WIDTH);
    frame.camera_y = clamp(y, ROWS * 16 - TWINBEAM_HEIGHT);
    sprites[ENEMIES].x = frame.camera_x + (TWINBEAM_WIDTH - SIZE) / 2;
    sprites[ENEMIES].y = frame.camera_y + (TWINBEAM_HEIGHT - SIZE) / 2;
}

/* An enemy that falls far behind comes back from the other side. */
static void move_enemy(int index)
{
    twinbeam_sprite_t *enemy = &sprites[index];
    int left = frame.camera_x - (ROAMING_WIDTH - TWINBEAM_WIDTH + SIZE) / 2;
    enemy->x = (int16_t)(left + ((enemy->x + headings[index].x - left) & (ROAMING_WIDTH - 1)));
    enemy->y += headings[index].y;
    if (enemy->y <= 0 || enemy->y >= ROWS * 16 - SIZE)
        headings[index].y = (int16_t)-headings[index].y;
}

/* The engine's writes wait for flip(), which makes them all count for the same picture. */
static void write_register(twinbeam_st_t *st, int when, uint32_t address, uint8_t value)
{
    (void)st, (void)when;
    if (address == TWINBEAM_HSCROLL)
        next_hscroll = value;
    else if (address == TWINBEAM_LINEWIDTH)
        next_linewidth = value;
    else
        next_base[address == TWINBEAM_BASE_HIGH ? 0 : address == TWINBEAM_BASE_MID ? 1 : 2] = value;
}

/* Only an STe keeps the low byte of the screen's address. */
static bool is_ste(void)
{
    volatile uint8_t *base_low = (volatile uint8_t *)TWINBEAM_BASE_LOW;
    *base_low = 0x54;
    return *base_low == 0x54;
}

int main(void)
{
    static twinbeam_st_t st = {.level = &level, .write = write_register};
    st.machine = is_ste() ? TWINBEAM_STE : TWINBEAM_STF;
    st.ram_start = ((uint32_t)program_end + 255) & ~255U;
    st.ram_end = st.ram_start + ENGINE_RAM;
    for (int i = 0; i < 16; i++)
        ((volatile uint16_t *)TWINBEAM_PALETTE)[i] = palette[i];

    make_level();
    make_sprite(0, 12);
    make_sprite(1, 14);
    for (int16_t i = 0; i <= ENEMIES; i++)
        sprites[i] = (twinbeam_sprite_t){560 + 70 * i, 60 + 50 * i, i, &images[i == ENEMIES]};
    frame.sprite_count = ENEMIES + 1;

    twinbeam_scroller.start(&st);
    for (;;) {
        frame.number++;
        move_hero(twinbeam_joystick);
        for (int i = 0; i < ENEMIES; i++)
            move_enemy(i);
        twinbeam_scroller.frame(&st, &frame);
        flip();
    }
}
