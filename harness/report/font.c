#include "harness/report/font.h"

#include "models/common/glyphs.h"

enum { UTF8_KIND_MASK = 0xC0, UTF8_CONTINUATION = 0x80 };

static void draw_glyph(picture_t *picture, int x, int y, int scale, uint32_t colour,
                       unsigned letter)
{
    for (int row = 0; row < FONT_HEIGHT; row++)
        for (int column = 0; column < GLYPH_WIDTH; column++)
            if (glyph_row(letter, row) >> (GLYPH_WIDTH - 1 - column) & 1)
                picture_fill(picture, (rect_t){x + column * scale, y + row * scale, scale, scale},
                             colour);
}

void font_draw(picture_t *picture, rect_t box, uint32_t colour, const char *text)
{
    int scale = box.height / FONT_HEIGHT;
    for (int x = box.x; *text && x + GLYPH_WIDTH * scale <= box.x + box.width; text++) {
        unsigned char letter = (unsigned char)*text;
        if ((letter & UTF8_KIND_MASK) == UTF8_CONTINUATION)
            continue;
        draw_glyph(picture, x, box.y, scale, colour, letter >= ' ' && letter <= '~' ? letter : '?');
        x += FONT_ADVANCE * scale;
    }
}
