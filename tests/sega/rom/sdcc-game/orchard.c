/* Orchard: catch the apples in the basket. A game for SDCC with three planted faults, which
   -DFIX_ZOOM, -DFIX_INITIALISER and -DFIX_VRAM cure one each. */
#include <stdint.h>

__sfr __at(0xBE) vdp_data;
__sfr __at(0xBF) vdp_control;
__sfr __at(0xDC) joypad;

#define VRAM_WRITE 0x4000
#define CRAM_WRITE 0xC000
#define NAME_TABLE 0x3800
#define SPRITE_TABLE 0x3F00

enum { TILE_SKY, TILE_GRASS, TILE_BASKET, TILE_APPLE, TILE_COUNT };
enum { PAD_LEFT = 4, PAD_RIGHT = 8, GRASS_ROW = 22, BASKET_Y = 159, MOST_APPLES = 31 };

/* A Genesis ignores the zoom bit. */
#ifdef FIX_ZOOM
enum { SPRITE_MODE = 0 };
#else
enum { SPRITE_MODE = 1 };
#endif

#ifdef FIX_INITIALISER
uint8_t apples_caught = 0;
#else
uint8_t apples_caught;
#endif

uint8_t basket_x = 120;
uint8_t apple_x = 40;
uint8_t apple_y = 16;
volatile uint8_t frame_is_over = 0;

static const uint8_t registers[] = {0x06, 0x80, 0xFF, 0xFF, 0xFF, 0xFF, 0xFB, 0, 0, 0, 0xFF};
static const uint8_t palette[4] = {0x39, 0x08, 0x06, 0x03};
/* Tile n is drawn in colour n. */
static const uint8_t shapes[TILE_COUNT][8] = {
    {0},
    {0x55, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF},
    {0x81, 0x81, 0xFF, 0xAB, 0xD5, 0xAB, 0x7E, 0x3C},
    {0x08, 0x10, 0x6C, 0xFE, 0xFE, 0xFE, 0x7C, 0x28},
};

static void command(uint16_t word)
{
    vdp_control = word & 0xFF;
    vdp_control = word >> 8;
}

static void set_register(uint8_t number, uint8_t value)
{
    command(0x8000 | number << 8 | value);
}

static void draw_row(uint8_t row, uint8_t tile, uint8_t count)
{
    command(VRAM_WRITE | NAME_TABLE + row * 64);
    for (uint8_t column = 0; column < 32; column++) {
        vdp_data = column < count ? tile : TILE_SKY;
        __asm__("push af\npop af");
        vdp_data = 0;
    }
}

static void set_up_video(void)
{
    for (uint8_t i = 0; i < sizeof registers; i++)
        set_register(i, registers[i]);
    command(CRAM_WRITE);
    for (uint8_t i = 0; i < 32; i++)
        vdp_data = palette[i & 3];
#ifdef FIX_VRAM
    command(VRAM_WRITE);
    for (uint16_t i = 0; i < 0x4000; i++)
        vdp_data = 0;
#endif
    command(VRAM_WRITE);
    for (uint8_t tile = 0; tile < TILE_COUNT; tile++)
        for (uint8_t i = 0; i < 32; i++)
            vdp_data = tile >> (i & 3) & 1 ? shapes[tile][i >> 2] : 0;
    draw_row(GRASS_ROW, TILE_GRASS, 32);
    draw_row(GRASS_ROW + 1, TILE_GRASS, 32);
}

static void draw(void)
{
    command(VRAM_WRITE | SPRITE_TABLE);
    vdp_data = BASKET_Y;
    vdp_data = apple_y;
    vdp_data = 0xD0;
    command(VRAM_WRITE | SPRITE_TABLE + 128);
    vdp_data = basket_x;
    vdp_data = TILE_BASKET;
    vdp_data = apple_x;
    vdp_data = TILE_APPLE;
    draw_row(1, TILE_APPLE, apples_caught & MOST_APPLES);
    set_register(1, 0xE0 | SPRITE_MODE);
}

static void play(void)
{
    uint8_t held = ~joypad;
    if (held & PAD_LEFT && basket_x > 8)
        basket_x -= 2;
    if (held & PAD_RIGHT && basket_x < 232)
        basket_x += 2;
    if (++apple_y < BASKET_Y - 8)
        return;
    if ((uint8_t)(apple_x - basket_x + 12) <= 24)
        apples_caught++;
    apple_x = 24 + (apple_x * 5 + 37) % 208;
    apple_y = 16;
}

static void wait_for_frame(void)
{
    frame_is_over = 0;
    while (!frame_is_over)
        __asm__("ei\nhalt\ndi");
}

void main(void)
{
    set_up_video();
    set_register(1, 0xA0);
    wait_for_frame(); /* this request is an old one, and comes at any line */
    for (;;) {
        wait_for_frame();
        draw();
        play();
    }
}
