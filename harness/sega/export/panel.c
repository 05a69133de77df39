#include "harness/sega/export/panel.h"

#include <ctype.h>
#include <string.h>

#include "harness/base/bytes.h"

enum {
    COLUMNS = 32,
    SCREEN_ROWS = 24,
    TITLE_ROW = 1,
    SIDES_ROW = 3,
    HEADING_ROW = 6,
    FOOTER_ROW = 22,
    VERDICT_ROWS = 2,
    ROW_SIZE = 8,
};

typedef struct {
    panel_t *panel;
    const scene_cartridge_t *cartridge;
    const script_t *script;
    const uint8_t *const *rams;
    bool differing; /* the rows to take */
} chooser_t;

static void offer(const chooser_t *chooser, panel_row_t *row)
{
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < row->length; i++)
            row->expected[side] |= chooser->rams[side][row->cell + i] & row->mask;
    panel_t *panel = chooser->panel;
    if ((row->expected[0] != row->expected[1]) == chooser->differing &&
        panel->row_count < PANEL_MAX_ROWS)
        panel->rows[panel->row_count++] = *row;
}

static void offer_byte(const chooser_t *chooser, int cell, int frame, int line, const char *name)
{
    panel_row_t row = {.cell = cell, .length = 1, .mask = chooser->cartridge->masks[cell]};
    text_format(row.label, sizeof row.label, "F%d L%d %s", frame + 1, line, name);
    if (row.mask)
        offer(chooser, &row);
}

static void offer_port_reads(const chooser_t *chooser)
{
    for (size_t i = 0; i < chooser->script->access_count; i++) {
        const access_t *access = &chooser->script->accesses[i];
        const char *other = access->kind == ACCESS_READ_DATA        ? "data"
                            : access->kind == ACCESS_READ_INTERRUPT ? "IRQ"
                                                                    : "V count";
        offer_byte(chooser, CELL_PORT_READS + (int)i, access->frame, access->line,
                   access->kind == ACCESS_READ_STATUS ? "status" : other);
    }
}

static void offer_frame_flag(const chooser_t *chooser, int frame, uint8_t flag, const char *name)
{
    panel_row_t row = {.cell = scene_cartridge_line_cell(chooser->cartridge, frame, 0),
                       .length = chooser->cartridge->lines_per_frame,
                       .mask = flag};
    text_format(row.label, sizeof row.label, "F%d %s", frame + 1, name);
    offer(chooser, &row);
}

static void offer_coarse_rows(const chooser_t *chooser)
{
    offer_port_reads(chooser);
    for (int frame = 0; frame < chooser->cartridge->frames; frame++)
        if (scene_cartridge_keeps(chooser->cartridge, frame)) {
            offer_frame_flag(chooser, frame, STATUS_COLLISION, "collision");
            offer_frame_flag(chooser, frame, STATUS_OVERFLOW, "overflow");
        }
}

static void offer_lines(const chooser_t *chooser)
{
    const scene_cartridge_t *cartridge = chooser->cartridge;
    for (int frame = 0; frame < cartridge->frames; frame++)
        for (int line = 0; line < cartridge->lines_per_frame; line++)
            offer_byte(chooser, scene_cartridge_line_cell(cartridge, frame, line), frame, line,
                       "status");
}

void panel_choose_rows(panel_t *panel, const scene_cartridge_t *cartridge, const script_t *script,
                       const uint8_t *const rams[2])
{
    chooser_t chooser = {panel, cartridge, script, rams, true};
    panel->row_count = 0;
    offer_coarse_rows(&chooser);
    if (panel->row_count == 0)
        offer_lines(&chooser);
    panel->tells_apart = panel->row_count > 0;
    chooser.differing = false;
    if (!panel->tells_apart)
        offer_coarse_rows(&chooser);
}

/* The font runs from the space to Z. A column on each side stays clear for overscan. */
static void put_line(uint8_t *screen, int row, const char *text)
{
    uint8_t *cells = screen + row * COLUMNS;
    memset(cells, ' ', COLUMNS);
    for (int column = 1; column < COLUMNS - 1 && *text; column++) {
        int letter = toupper((unsigned char)*text++);
        cells[column] = letter >= ' ' && letter <= 'Z' ? (uint8_t)letter : '?';
    }
}

static void put_verdict(uint8_t *rom, likeness_t likeness, const char *first, const char *second)
{
    put_line(rom + CART_VERDICT_TEXTS, (int)likeness * VERDICT_ROWS, first);
    put_line(rom + CART_VERDICT_TEXTS, (int)likeness * VERDICT_ROWS + 1, second);
}

static void write_verdicts(const panel_t *panel, uint8_t *rom)
{
    put_verdict(rom, LIKE_NEITHER, "This console behaved like", "neither A nor B");
    put_verdict(rom, LIKE_A, "This console behaved like A:", panel->sides[0]);
    put_verdict(rom, LIKE_B, "This console behaved like B:", panel->sides[1]);
    put_verdict(rom, LIKE_BOTH, "This console read as both do.",
                panel->pictures_differ ? "Only their pictures differ." : "");
    put_verdict(rom, WRONG_STANDARD, "No verdict: this scene needs",
                rom[CART_IS_PAL] ? "a 50 Hz console" : "a 60 Hz console");
}

static void write_row(const panel_row_t *row, int index, uint8_t *rom)
{
    char text[2 * COLUMNS];
    text_format(text, sizeof text, "%-19.18s     %02X  %02X", row->label, row->expected[0],
                row->expected[1]);
    put_line(rom + CART_SCREEN_TEXT, HEADING_ROW + 1 + index, text);
    writer_t writer = {rom + CART_ROWS + index * ROW_SIZE, ROW_SIZE, 0};
    write_u16(&writer, CONSOLE_RAM_ADDRESS + row->cell);
    write_u16(&writer, row->length);
    write_u8(&writer, row->mask);
    write_bytes(&writer, row->expected, sizeof row->expected);
}

void panel_write(const panel_t *panel, scene_cartridge_t *cartridge)
{
    uint8_t *rom = cartridge->rom, *screen = rom + CART_SCREEN_TEXT;
    memset(screen, ' ', COLUMNS * SCREEN_ROWS);
    put_line(screen, TITLE_ROW, panel->title);
    for (int side = 0; side < 2; side++) {
        char text[COLUMNS];
        text_format(text, sizeof text, "%c: %s", 'A' + side, panel->sides[side]);
        put_line(screen, SIDES_ROW + side, text);
    }
    put_line(screen, HEADING_ROW, "Frame, line       Read  A   B");
    for (size_t i = 0; i < panel->row_count; i++)
        write_row(&panel->rows[i], (int)i, rom);
    rom[CART_ROW_COUNT] = (uint8_t)panel->row_count;
    put_line(screen, FOOTER_ROW, "Hold button 1 to see the scene");
    write_verdicts(panel, rom);
}

void panel_write_blank(scene_cartridge_t *cartridge)
{
    const panel_t panel = {
        .title = "twinbeam", .sides = {"", ""}, .row_count = 1, .rows = {{.length = 1}}};
    panel_write(&panel, cartridge);
}
