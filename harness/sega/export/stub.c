#include "harness/sega/export/stub.h"

#include <string.h>

#include "harness/base/memory.h"

enum { PORT_DATA = 0xBE, PORT_CONTROL = 0xBF, CARTRIDGE_RAM_ON = 0x08, CARTRIDGE_RAM_BANK = 0x04 };
enum { SHORTEST_LOOP = 3, LONGEST_VRAM_CODE = 128 };

#define EMIT(code, ...)                                                                            \
    write_bytes(code, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))
#define WORD(value) (uint8_t)(value), (uint8_t)((value) >> 8)

typedef void planter_t(writer_t *code, unsigned address, size_t length, uint8_t value);

static void plant_ram(writer_t *code, unsigned address, size_t length, uint8_t value)
{
    if (length < SHORTEST_LOOP) {
        EMIT(code, 0x3E, value); /* ld a,value */
        for (size_t i = 0; i < length; i++)
            EMIT(code, 0x32, WORD(address + i)); /* ld (address),a */
        return;
    }
    EMIT(code, 0x21, WORD(address), 0x36, value);   /* ld hl,address; ld (hl),value */
    EMIT(code, 0x11, WORD(address + 1));            /* ld de,address + 1 */
    EMIT(code, 0x01, WORD(length - 1), 0xED, 0xB0); /* ld bc,length - 1; ldir */
}

static void send_command(writer_t *code, unsigned command)
{
    EMIT(code, 0x3E, (uint8_t)command, 0xD3, PORT_CONTROL); /* ld a,n; out (n),a */
    EMIT(code, 0x3E, (uint8_t)(command >> 8), 0xD3, PORT_CONTROL);
}

static void plant_video(writer_t *code, unsigned command, size_t length, uint8_t value)
{
    send_command(code, command);
    EMIT(code, 0x01, WORD(length));           /* ld bc,length */
    EMIT(code, 0x3E, value, 0xD3, PORT_DATA); /* ld a,value; out (data),a */
    EMIT(code, 0x0B, 0x78, 0xB1, 0x20, 0xF7); /* dec bc; ld a,b; or c; jr nz,the load */
}

static void plant_runs(writer_t *code, planter_t *plant, unsigned address, const uint8_t *from,
                       const uint8_t *to, size_t size)
{
    for (size_t first = 0, end; first < size; first = end) {
        end = first + 1;
        if (from[first] == to[first])
            continue;
        while (end < size && to[end] == to[first] && from[end] != to[end])
            end++;
        plant(code, address + (unsigned)first, end - first, to[first]);
    }
}

static void plant_cartridge_ram(writer_t *code, const uint8_t *from, const uint8_t *to)
{
    for (size_t at = 0; at < CARTRIDGE_RAM_SIZE; at += CARTRIDGE_BANK_SIZE) {
        if (memcmp(from + at, to + at, CARTRIDGE_BANK_SIZE) == 0)
            continue;
        plant_ram(code, SEGA_MAPPER_ADDRESS, 1, CARTRIDGE_RAM_ON | (at ? CARTRIDGE_RAM_BANK : 0));
        plant_runs(code, plant_ram, CARTRIDGE_RAM_ADDRESS, from + at, to + at, CARTRIDGE_BANK_SIZE);
        plant_ram(code, SEGA_MAPPER_ADDRESS, 1, 0);
    }
}

static void plant_registers(writer_t *code, const console_contents_t *contents)
{
    for (unsigned number = 0; number < VDP_REGISTERS; number++)
        send_command(code, CODE_REGISTER << 14 | number << 8 | contents->registers[number]);
    EMIT(code, 0x31, WORD(contents->sp)); /* ld sp,nn */
}

bool stub_needs_vram_bank(const setup_t *from, const setup_t *to)
{
    uint8_t bytes[LONGEST_VRAM_CODE];
    writer_t code = {bytes, sizeof bytes, 0};
    plant_runs(&code, plant_video, 0, setup_contents(from)->vram, setup_contents(to)->vram,
               VDP_VRAM_SIZE);
    return code.size == code.capacity;
}

/* Paging also writes the last byte of RAM, which is put back. */
static void copy_vram(writer_t *code, uint8_t bank, uint8_t last_byte)
{
    enum { SLOT = 2, SLOT_REGISTER = SEGA_MAPPER_ADDRESS + 1 + SLOT };
    plant_ram(code, SLOT_REGISTER, 1, bank);
    send_command(code, CODE_WRITE << 14);
    EMIT(code, 0x21, WORD(SLOT * CARTRIDGE_BANK_SIZE));        /* ld hl,the slot */
    EMIT(code, 0x01, PORT_DATA, 0, 0x3E, VDP_VRAM_SIZE / 256); /* ld bc,data; ld a,pages */
    EMIT(code, 0xED, 0xB3, 0x3D, 0x20, 0xFB);                  /* otir; dec a; jr nz,the otir */
    plant_ram(code, SLOT_REGISTER, 1, SLOT);
    plant_ram(code, SLOT_REGISTER - CONSOLE_RAM_SIZE, 1, last_byte);
}

void stub_plant(const setup_t *from, const setup_t *to, uint8_t vram_bank, writer_t *code)
{
    const console_contents_t *old = setup_contents(from), *new = setup_contents(to);
    plant_cartridge_ram(code, old->cartridge_ram, new->cartridge_ram);
    plant_runs(code, plant_ram, CONSOLE_RAM_ADDRESS, old->ram, new->ram, sizeof old->ram);
    if (vram_bank)
        copy_vram(code, vram_bank, new->ram[CONSOLE_RAM_SIZE - 1]);
    else
        plant_runs(code, plant_video, CODE_WRITE << 14, old->vram, new->vram, sizeof old->vram);
    plant_runs(code, plant_video, CODE_CRAM << 14, old->cram, new->cram, sizeof old->cram);
    if (from->switches & ~to->switches & QUIRK_BIT(QUIRK_BOOT_REGISTERS))
        plant_registers(code, new);
}

static bool is_conditional_relative_jump(uint8_t opcode)
{
    return opcode == 0x10 || (opcode & 0xE7) == 0x20;
}

bool stub_resume(const setup_t *setup, writer_t *code)
{
    enum { Z80_JR = 0x18 };
    console_t *console = allocate(1, sizeof *console);
    setup_power_on(setup, console);
    unsigned next = 0;
    bool movable = true;
    for (bool jumped = false; movable && !jumped && next < Z80_JP_SIZE;) {
        console_trace_t trace;
        console->cpu.pc = (uint16_t)next;
        console_step(console, NULL, NULL, &trace);
        movable = trace.byte_count > 0 && !is_conditional_relative_jump(trace.bytes[0]);
        jumped = trace.bytes[0] == Z80_JR || trace.bytes[0] == Z80_JP;
        if (!jumped)
            write_bytes(code, trace.bytes, (size_t)trace.byte_count);
        next = jumped ? console->cpu.pc : next + (unsigned)trace.byte_count;
    }
    free(console);
    EMIT(code, Z80_JP, WORD(next));
    return movable && next >= Z80_JP_SIZE;
}
