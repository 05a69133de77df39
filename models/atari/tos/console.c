/* Text on the screen, with the VT52's escapes, and the fonts that Line-A offers. The letters are
   the project's own, so a picture with text in it is not the one that TOS would draw. */
#include <string.h>

#include "models/atari/tos/internal.h"
#include "models/common/glyphs.h"

enum {
    ROWS = 25,
    CELL_HEIGHT = 8,
    ROW_BYTES = CELL_HEIGHT * SCREEN_LINE_BYTES,
    ESCAPE = 27,

    FONT_COUNT = 3,
    FONT_ROOM = 0x1400, /* in the ROM: a header, a table of offsets, and the data */
    FONT_OFFSETS = 0x80,
    FONT_DATA = 0x400,
    ROM_FONTS = 0x2000,
};

static uint8_t letter_row(unsigned letter, unsigned row)
{
    return (uint8_t)(glyph_row(letter, row) << 2);
}

static uint16_t font_header_word(const computer_t *st, uint32_t font, uint32_t offset)
{
    uint32_t start = tos_rom(st) + ROM_FONTS + font * FONT_ROOM;
    uint32_t width = font ? 8 : 6, height = font ? 8 * font : 6;
    const uint32_t words[FONT_OFFSETS / WORD] = {
        [0] = 1,
        [1] = 8 + font,
        [19] = 255,
        [20] = height - 2,
        [21] = height - 2,
        [25] = width - 1,
        [26] = width,
        [33] = 0x0C,
        [36] = start >> 16,
        [37] = start + FONT_OFFSETS,
        [38] = start >> 16,
        [39] = start + FONT_DATA,
        [40] = 256 * width / 8,
        [41] = height,
    };
    return (uint16_t)words[offset / WORD];
}

/* The 256 letters lie side by side in one picture. */
static uint8_t font_data_byte(uint32_t font, uint32_t offset)
{
    uint32_t width = font ? 8 : 6, row = offset / (32 * width), byte = 0;
    row = font ? row / font : row + (row > 1);
    for (uint32_t x = offset % (32 * width) * 8, end = x + 8; x < end; x++)
        byte = byte << 1 | (letter_row(x / width, row) >> (7 - x % width) & 1);
    return (uint8_t)byte;
}

bool tos_font_byte(const computer_t *st, uint32_t offset, uint8_t *byte)
{
    uint32_t font = (offset - ROM_FONTS) / FONT_ROOM, place = (offset - ROM_FONTS) % FONT_ROOM;
    uint32_t listed = (offset - ROM_FONT_LIST) / LONG, word;
    if (listed <= FONT_COUNT)
        word = listed == FONT_COUNT
                   ? 0
                   : (tos_rom(st) + ROM_FONTS + listed * FONT_ROOM) >> (offset & 2 ? 0 : 16);
    else if (font >= FONT_COUNT)
        return false;
    else if (place < FONT_OFFSETS)
        word = font_header_word(st, font, place);
    else if (place < FONT_DATA)
        word = (place - FONT_OFFSETS) / WORD * (font ? 8 : 6);
    else
        word = 0x101u * font_data_byte(font, place - FONT_DATA);
    *byte = (uint8_t)(word >> (offset & 1 ? 0 : 8));
    return true;
}

/* Programs write through the pointers to the VDI's arrays, and read the 8x8 font through the rest.
 */
void tos_start_line_a(computer_t *st)
{
    uint32_t font = tos_rom(st) + ROM_FONTS + FONT_ROOM;
    for (uint32_t i = 0; i < 5; i++)
        tos_poke(st, LINE_A + LONG * (1 + i), LONG, LINE_A_ARRAYS + 256 * i);
    tos_poke(st, LINE_A - 906, LONG, font);
    tos_poke(st, LINE_A - 460, LONG, font);
    tos_poke(st, LINE_A - 22, LONG, font + FONT_DATA);
    tos_poke(st, LINE_A - 10, LONG, font + FONT_OFFSETS);
}

static int planes(computer_t *st)
{
    return tos_peek(st, SSHIFTMD, BYTE) & 3 ? 2 : 4;
}

static int columns(computer_t *st)
{
    return SCREEN_LINE_BYTES / planes(st);
}

static void draw_cell(computer_t *st, int column, int row, unsigned letter)
{
    const tos_console_t *console = &st->tos.console;
    int count = planes(st);
    uint32_t cell =
        tos_peek(st, V_BAS_AD, LONG) + row * ROW_BYTES + column / 2 * WORD * count + column % 2;
    for (unsigned y = 0; y < CELL_HEIGHT; y++) {
        unsigned bits = letter_row(letter, y) ^ (console->reversed && letter ? 0xFF : 0);
        for (int plane = 0; plane < count; plane++)
            tos_poke(st, cell + y * SCREEN_LINE_BYTES + WORD * plane, BYTE,
                     (console->ink >> plane & 1 ? bits : 0) |
                         (console->paper >> plane & 1 ? ~bits : 0));
    }
}

/* Cells count along the rows. */
static void erase(computer_t *st, int first, int end)
{
    int width = columns(st);
    for (int cell = first; cell < end; cell++)
        draw_cell(st, cell % width, cell / width, 0);
}

/* Moves the rows from `top` down by one, or up over it. */
static void scroll(computer_t *st, int top, bool down)
{
    uint32_t screen = tos_peek(st, V_BAS_AD, LONG);
    for (int i = 0; i < (ROWS - 1 - top) * ROW_BYTES; i += LONG) {
        uint32_t to = screen + (down ? SCREEN_SIZE - LONG - i : top * ROW_BYTES + i);
        tos_poke(st, to, LONG, tos_peek(st, down ? to - ROW_BYTES : to + ROW_BYTES, LONG));
    }
    int blank = down ? top : ROWS - 1;
    erase(st, blank * columns(st), (blank + 1) * columns(st));
}

static void move_to(computer_t *st, int column, int row)
{
    int last = columns(st) - 1;
    st->tos.console.column = CLAMP(column, 0, last);
    st->tos.console.row = CLAMP(row, 0, ROWS - 1);
}

static void feed_line(computer_t *st)
{
    if (st->tos.console.row == ROWS - 1)
        scroll(st, 0, false);
    move_to(st, st->tos.console.column, st->tos.console.row + 1);
}

void tos_set_resolution(computer_t *st, unsigned resolution)
{
    tos_console_t *console = &st->tos.console;
    tos_poke(st, SSHIFTMD, BYTE, resolution);
    tos_poke(st, ST_RESOLUTION, BYTE, resolution);
    const uint32_t variables[][2] = {
        {SCREEN_PLANES, planes(st)},
        {LINE_A + 2, SCREEN_LINE_BYTES},
        {LINE_A - 2, SCREEN_LINE_BYTES},
        {SCREEN_HEIGHT, TWINBEAM_HEIGHT},
        {SCREEN_WIDTH, 8 * columns(st)},
        {LINE_A - 40, ROW_BYTES},
        {LINE_A - 42, ROWS - 1},
        {LINE_A - 44, columns(st) - 1},
        {LINE_A - 46, CELL_HEIGHT},
        {LINE_A - 690, TWINBEAM_HEIGHT - 1},
        {LINE_A - 692, 8 * columns(st) - 1},
    };
    for (uint32_t i = 0; i < COUNT_OF(variables); i++)
        tos_poke(st, variables[i][0], WORD, variables[i][1]);
    console->ink = ST_COLOURS - 1;
    console->paper = console->escape_size = 0;
    console->reversed = false;
    move_to(st, 0, 0);
    uint32_t screen = tos_peek(st, V_BAS_AD, LONG);
    for (uint32_t i = 0; i < SCREEN_SIZE; i += LONG)
        tos_poke(st, screen + i, LONG, 0);
}

static void obey_erasing(computer_t *st, uint8_t command)
{
    const tos_console_t *console = &st->tos.console;
    int width = columns(st), line = console->row * width, here = line + console->column;
    if (command == 'E' || command == 'J')
        erase(st, command == 'E' ? 0 : here, ROWS * width);
    else if (command == 'l' || command == 'K')
        erase(st, command == 'l' ? line : here, line + width);
    else if (command == 'd' || command == 'o')
        erase(st, command == 'd' ? 0 : line, here + 1);
    else if (command == 'L' || command == 'M' || (command == 'I' && console->row == 0))
        scroll(st, console->row, command != 'M');
}

static void obey_escape(computer_t *st, uint8_t command, const uint8_t *arguments)
{
    tos_console_t *console = &st->tos.console;
    int column = console->column, row = console->row;
    obey_erasing(st, command);
    if (command == 'Y')
        move_to(st, arguments[1] - ' ', arguments[0] - ' ');
    else if (command == 'E' || command == 'H')
        move_to(st, 0, 0);
    else if (command == 'L' || command == 'M' || command == 'l')
        move_to(st, 0, row);
    else if (command == 'k')
        move_to(st, console->saved_column, console->saved_row);
    else if (command == 'j')
        console->saved_column = column, console->saved_row = row;
    else if (command == 'b' || command == 'c')
        *(command == 'b' ? &console->ink : &console->paper) = arguments[0] & 15;
    else if (command == 'p' || command == 'q')
        console->reversed = command == 'p';
    else if (command == 'v' || command == 'w')
        console->wraps = command == 'v';
    else
        move_to(st, column + (command == 'C') - (command == 'D'),
                row + (command == 'B') - (command == 'A' || command == 'I'));
}

static void continue_escape(computer_t *st, uint8_t letter)
{
    tos_console_t *console = &st->tos.console;
    console->escape[console->escape_size++] = letter;
    uint8_t command = console->escape_size > 1 ? console->escape[1] : 0;
    if (console->escape_size < (command == 'Y' ? 4 : command == 'b' || command == 'c' ? 3 : 2))
        return;
    console->escape_size = 0;
    obey_escape(st, command, console->escape + 2);
}

static void transcribe(tos_console_t *console, uint8_t letter)
{
    size_t length = strlen(console->transcript);
    if (length == sizeof console->transcript - 1)
        memmove(console->transcript, console->transcript + 1, length--);
    console->transcript[length] =
        (char)(letter == '\n' || (letter >= ' ' && letter <= '~') ? letter : '?');
}

void tos_print(computer_t *st, uint8_t letter, bool raw)
{
    tos_console_t *console = &st->tos.console;
    if (!raw && (console->escape_size || letter == ESCAPE)) {
        continue_escape(st, letter);
    } else if (raw || letter >= ' ') {
        transcribe(console, letter);
        draw_cell(st, console->column, console->row, letter);
        bool wraps = console->wraps && console->column == columns(st) - 1;
        move_to(st, wraps ? 0 : console->column + 1, console->row);
        if (wraps)
            feed_line(st);
    } else if (letter >= '\n' && letter <= '\f') {
        transcribe(console, '\n');
        feed_line(st);
    } else if (letter == '\r' || letter == '\b' || letter == '\t') {
        move_to(st,
                letter == '\r'   ? 0
                : letter == '\b' ? console->column - 1
                                 : (console->column | 7) + 1,
                console->row);
    }
}
