#include "models/m68k/disassemble.h"

#include <stdarg.h>
#include <stdio.h>

#include "models/m68k/access.h"

enum {
    TO_MEMORY_MODES = 0x1F4,
    FROM_MEMORY_MODES = 0x7EC,
    UNIMMEDIATE_DATA_MODES = 0x7FD,
    NO_OPERAND = 0,
};

/* In a form, a capital stands for something in the instruction:

     S       the size in bits 6 and 7    B W L   a size that is not shown
     E M     the operand, and a move's destination
     D A     the register in bits 9 to 11        X Y     a data or address register in bits 0 to 2
     I       an immediate     Q  one from 1 to 8     K  MOVEQ's     T  a trap's
     C       the condition    R  a branch's target   P  DBcc's      O  a displacement
     H G     a shift's name, from bit 3 or 9         F  fetches a register list, and U shows it */
typedef struct {
    uint16_t mask, bits, modes;
    const char *form;
} opcode_form_t;

/* The first that fits counts. */
static const opcode_form_t forms[] = {
    {0xFFFF, 0x003C, NO_OPERAND, "ori BI,ccr"},
    {0xFFFF, 0x007C, NO_OPERAND, "ori WI,sr"},
    {0xFFFF, 0x023C, NO_OPERAND, "andi BI,ccr"},
    {0xFFFF, 0x027C, NO_OPERAND, "andi WI,sr"},
    {0xFFFF, 0x0A3C, NO_OPERAND, "eori BI,ccr"},
    {0xFFFF, 0x0A7C, NO_OPERAND, "eori WI,sr"},
    {0xFF00, 0x0000, DATA_ALTERABLE_MODES, "oriS I,E"},
    {0xFF00, 0x0200, DATA_ALTERABLE_MODES, "andiS I,E"},
    {0xFF00, 0x0400, DATA_ALTERABLE_MODES, "subiS I,E"},
    {0xFF00, 0x0600, DATA_ALTERABLE_MODES, "addiS I,E"},
    {0xFF00, 0x0A00, DATA_ALTERABLE_MODES, "eoriS I,E"},
    {0xFF00, 0x0C00, DATA_ALTERABLE_MODES, "cmpiS I,E"},
    {0xFFC0, 0x0800, UNIMMEDIATE_DATA_MODES, "btst BI,E"},
    {0xFFC0, 0x0840, DATA_ALTERABLE_MODES, "bchg BI,E"},
    {0xFFC0, 0x0880, DATA_ALTERABLE_MODES, "bclr BI,E"},
    {0xFFC0, 0x08C0, DATA_ALTERABLE_MODES, "bset BI,E"},
    {0xF1F8, 0x0108, NO_OPERAND, "movep.w O(Y),D"},
    {0xF1F8, 0x0148, NO_OPERAND, "movep.l O(Y),D"},
    {0xF1F8, 0x0188, NO_OPERAND, "movep.w D,O(Y)"},
    {0xF1F8, 0x01C8, NO_OPERAND, "movep.l D,O(Y)"},
    {0xF1C0, 0x0100, DATA_MODES, "btst BD,E"},
    {0xF1C0, 0x0140, DATA_ALTERABLE_MODES, "bchg D,E"},
    {0xF1C0, 0x0180, DATA_ALTERABLE_MODES, "bclr D,E"},
    {0xF1C0, 0x01C0, DATA_ALTERABLE_MODES, "bset D,E"},
    {0xF1C0, 0x2040, ANY_MODE, "movea.l LE,A"},
    {0xF1C0, 0x3040, ANY_MODE, "movea.w WE,A"},
    {0xF000, 0x1000, DATA_MODES, "move.b BE,M"},
    {0xF000, 0x2000, ANY_MODE, "move.l LE,M"},
    {0xF000, 0x3000, ANY_MODE, "move.w WE,M"},
    {0xFFC0, 0x40C0, DATA_ALTERABLE_MODES, "move sr,E"},
    {0xFFC0, 0x44C0, DATA_MODES, "move WE,ccr"},
    {0xFFC0, 0x46C0, DATA_MODES, "move WE,sr"},
    {0xFF00, 0x4000, DATA_ALTERABLE_MODES, "negxS E"},
    {0xFF00, 0x4200, DATA_ALTERABLE_MODES, "clrS E"},
    {0xFF00, 0x4400, DATA_ALTERABLE_MODES, "negS E"},
    {0xFF00, 0x4600, DATA_ALTERABLE_MODES, "notS E"},
    {0xFF00, 0x4A00, DATA_ALTERABLE_MODES, "tstS E"},
    {0xFFC0, 0x4AC0, DATA_ALTERABLE_MODES, "tas E"},
    {0xFFC0, 0x4800, DATA_ALTERABLE_MODES, "nbcd E"},
    {0xFFF8, 0x4840, NO_OPERAND, "swap X"},
    {0xFFC0, 0x4840, CONTROL_MODES, "pea E"},
    {0xFFF8, 0x4880, NO_OPERAND, "ext.w X"},
    {0xFFF8, 0x48C0, NO_OPERAND, "ext.l X"},
    {0xFFC0, 0x4880, TO_MEMORY_MODES, "movem.w FU,E"},
    {0xFFC0, 0x48C0, TO_MEMORY_MODES, "movem.l FU,E"},
    {0xFFC0, 0x4C80, FROM_MEMORY_MODES, "movem.w FE,U"},
    {0xFFC0, 0x4CC0, FROM_MEMORY_MODES, "movem.l FE,U"},
    {0xFFFF, 0x4AFC, NO_OPERAND, "illegal"},
    {0xFFF0, 0x4E40, NO_OPERAND, "trap T"},
    {0xFFF8, 0x4E50, NO_OPERAND, "link Y,#O"},
    {0xFFF8, 0x4E58, NO_OPERAND, "unlk Y"},
    {0xFFF8, 0x4E60, NO_OPERAND, "move Y,usp"},
    {0xFFF8, 0x4E68, NO_OPERAND, "move usp,Y"},
    {0xFFFF, 0x4E70, NO_OPERAND, "reset"},
    {0xFFFF, 0x4E71, NO_OPERAND, "nop"},
    {0xFFFF, 0x4E72, NO_OPERAND, "stop WI"},
    {0xFFFF, 0x4E73, NO_OPERAND, "rte"},
    {0xFFFF, 0x4E75, NO_OPERAND, "rts"},
    {0xFFFF, 0x4E76, NO_OPERAND, "trapv"},
    {0xFFFF, 0x4E77, NO_OPERAND, "rtr"},
    {0xFFC0, 0x4E80, CONTROL_MODES, "jsr E"},
    {0xFFC0, 0x4EC0, CONTROL_MODES, "jmp E"},
    {0xF1C0, 0x4180, DATA_MODES, "chk WE,D"},
    {0xF1C0, 0x41C0, CONTROL_MODES, "lea E,A"},
    {0xF0F8, 0x50C8, NO_OPERAND, "dbC X,P"},
    {0xF0C0, 0x50C0, DATA_ALTERABLE_MODES, "sC E"},
    {0xF100, 0x5000, ALTERABLE_MODES, "addqS Q,E"},
    {0xF100, 0x5100, ALTERABLE_MODES, "subqS Q,E"},
    {0xFF00, 0x6000, NO_OPERAND, "bra R"},
    {0xFF00, 0x6100, NO_OPERAND, "bsr R"},
    {0xF000, 0x6000, NO_OPERAND, "bC R"},
    {0xF100, 0x7000, NO_OPERAND, "moveq K,D"},
    {0xF1C0, 0x80C0, DATA_MODES, "divu WE,D"},
    {0xF1C0, 0x81C0, DATA_MODES, "divs WE,D"},
    {0xF1F8, 0x8100, NO_OPERAND, "sbcd X,D"},
    {0xF1F8, 0x8108, NO_OPERAND, "sbcd -(Y),-(A)"},
    {0xF100, 0x8000, DATA_MODES, "orS E,D"},
    {0xF100, 0x8100, MEMORY_ALTERABLE_MODES, "orS D,E"},
    {0xF1C0, 0x90C0, ANY_MODE, "suba.w WE,A"},
    {0xF1C0, 0x91C0, ANY_MODE, "suba.l LE,A"},
    {0xF138, 0x9100, NO_OPERAND, "subxS X,D"},
    {0xF138, 0x9108, NO_OPERAND, "subxS -(Y),-(A)"},
    {0xF100, 0x9000, ANY_MODE, "subS E,D"},
    {0xF100, 0x9100, MEMORY_ALTERABLE_MODES, "subS D,E"},
    {0xF1C0, 0xB0C0, ANY_MODE, "cmpa.w WE,A"},
    {0xF1C0, 0xB1C0, ANY_MODE, "cmpa.l LE,A"},
    {0xF138, 0xB108, NO_OPERAND, "cmpmS (Y)+,(A)+"},
    {0xF100, 0xB000, ANY_MODE, "cmpS E,D"},
    {0xF100, 0xB100, DATA_ALTERABLE_MODES, "eorS D,E"},
    {0xF1C0, 0xC0C0, DATA_MODES, "mulu WE,D"},
    {0xF1C0, 0xC1C0, DATA_MODES, "muls WE,D"},
    {0xF1F8, 0xC100, NO_OPERAND, "abcd X,D"},
    {0xF1F8, 0xC108, NO_OPERAND, "abcd -(Y),-(A)"},
    {0xF1F8, 0xC140, NO_OPERAND, "exg D,X"},
    {0xF1F8, 0xC148, NO_OPERAND, "exg A,Y"},
    {0xF1F8, 0xC188, NO_OPERAND, "exg D,Y"},
    {0xF100, 0xC000, DATA_MODES, "andS E,D"},
    {0xF100, 0xC100, MEMORY_ALTERABLE_MODES, "andS D,E"},
    {0xF1C0, 0xD0C0, ANY_MODE, "adda.w WE,A"},
    {0xF1C0, 0xD1C0, ANY_MODE, "adda.l LE,A"},
    {0xF138, 0xD100, NO_OPERAND, "addxS X,D"},
    {0xF138, 0xD108, NO_OPERAND, "addxS -(Y),-(A)"},
    {0xF100, 0xD000, ANY_MODE, "addS E,D"},
    {0xF100, 0xD100, MEMORY_ALTERABLE_MODES, "addS D,E"},
    {0xF8C0, 0xE0C0, MEMORY_ALTERABLE_MODES, "G.w E"},
    {0xF020, 0xE000, NO_OPERAND, "HS Q,X"},
    {0xF020, 0xE020, NO_OPERAND, "HS D,X"},
    {0, 0, 0, NULL},
};

typedef struct {
    const uint8_t *bytes;
    uint32_t address;
    unsigned opcode, registers;
    int size;
    m68k_text_t result;
} m68k_disassembly_t;

static void put(m68k_disassembly_t *it, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
static void put(m68k_disassembly_t *it, const char *format, ...)
{
    const size_t used = strlen(it->result.text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(it->result.text + used, sizeof it->result.text - used, format, arguments);
    va_end(arguments);
}

static uint32_t take(m68k_disassembly_t *it, int size)
{
    const uint32_t value =
        load_big_endian(it->bytes + it->result.length, size == LONG ? LONG : WORD);
    it->result.length += size == LONG ? LONG : WORD;
    return value & size_mask(size);
}

static void put_address(m68k_disassembly_t *it, uint32_t address)
{
    it->result.operand = address & M68K_ADDRESS_MASK;
    put(it, "$%06X", it->result.operand);
}

static void put_operand(m68k_disassembly_t *it, unsigned mode, unsigned reg)
{
    const uint32_t pc = it->address + it->result.length;
    if (mode <= ADDRESS_REG) {
        put(it, "%c%u", "da"[mode], reg);
    } else if (mode <= PREDECREMENT) {
        put(it, "%s(a%u)%s", mode == PREDECREMENT ? "-" : "", reg,
            mode == POSTINCREMENT ? "+" : "");
    } else if (mode == DISPLACED) {
        put(it, "%d(a%u)", (int16_t)take(it, WORD), reg);
    } else if (mode == INDEXED || reg == PC_INDEXED) {
        const uint32_t word = take(it, WORD);
        if (mode == INDEXED) {
            put(it, "%d(a%u", (int8_t)word, reg);
        } else {
            put_address(it, pc + extend(word, BYTE));
            put(it, "(pc");
        }
        put(it, ",%c%u.%c)", "da"[word >> 15], word >> 12 & 7, "wl"[word >> 11 & 1]);
    } else if (reg == IMMEDIATE) {
        put(it, "#$%X", take(it, it->size));
    } else if (reg == ABSOLUTE_LONG) {
        put_address(it, take(it, LONG));
    } else {
        put_address(it, (reg == PC_DISPLACED ? pc : 0) + extend(take(it, WORD), WORD));
        put(it, reg == PC_DISPLACED ? "(pc)" : ".w");
    }
}

/* Below a predecremented address, the list's bits are in the other order. */
static bool is_listed(const m68k_disassembly_t *it, unsigned reg)
{
    return it->registers >> (mode_of(it->opcode) == PREDECREMENT ? 15 - reg : reg) & 1;
}

static void put_registers(m68k_disassembly_t *it)
{
    const char *separator = "";
    for (unsigned first = 0, last = 0; first < 16; first = ++last) {
        if (!is_listed(it, first))
            continue;
        while (last % 8 < 7 && is_listed(it, last + 1))
            last++;
        put(it, "%s%c%u", separator, "da"[first / 8], first % 8);
        if (last > first)
            put(it, "-%c%u", "da"[last / 8], last % 8);
        separator = "/";
    }
}

static void put_number(m68k_disassembly_t *it, char letter)
{
    const unsigned opcode = it->opcode;
    if (letter == 'I')
        put_operand(it, OTHER, IMMEDIATE);
    else if (letter == 'O')
        put(it, "%d", (int16_t)take(it, WORD));
    else if (letter == 'R' && opcode & 0xFF)
        put_address(it, it->address + 2 + extend(opcode, BYTE));
    else if (letter == 'R' || letter == 'P')
        put_address(it, it->address + 2 + extend(take(it, WORD), WORD));
    else
        put(it, "#%d",
            letter == 'K'   ? (int8_t)opcode
            : letter == 'T' ? (int)(opcode & 15)
                            : (int)((upper_register(opcode) + 7) % 8 + 1));
}

static void put_letter(m68k_disassembly_t *it, char letter)
{
    static const char conditions[16][3] = {"t",  "f",  "hi", "ls", "cc", "cs", "ne", "eq",
                                           "vc", "vs", "pl", "mi", "ge", "lt", "gt", "le"};
    static const char shifts[4][4] = {"as", "ls", "rox", "ro"};
    const unsigned opcode = it->opcode;
    if (letter == 'S') {
        it->size = 1 << (opcode >> 6 & 3);
        put(it, ".%c", "bwl"[opcode >> 6 & 3]);
    } else if (strchr("BWL", letter)) {
        it->size = letter == 'B' ? BYTE : letter == 'W' ? WORD : LONG;
    } else if (strchr("EXY", letter)) {
        put_operand(it, letter == 'E' ? opcode >> 3 & 7 : letter == 'Y', opcode & 7);
    } else if (strchr("MDA", letter)) {
        put_operand(it, letter == 'M' ? opcode >> 6 & 7 : letter == 'A', upper_register(opcode));
    } else if (strchr("IORPKTQ", letter)) {
        put_number(it, letter);
    } else if (strchr("HG", letter)) {
        put(it, "%s%c", shifts[opcode >> (letter == 'H' ? 3 : 9) & 3], "rl"[opcode >> 8 & 1]);
    } else if (letter == 'C') {
        put(it, "%s", conditions[opcode >> 8 & 15]);
    } else if (letter == 'F') {
        it->registers = take(it, WORD);
    } else if (letter == 'U') {
        put_registers(it);
    } else {
        put(it, "%c", letter);
    }
}

static bool has_mode(unsigned modes, unsigned mode, unsigned reg)
{
    return modes >> (mode == OTHER ? OTHER + reg : mode) & 1;
}

static bool fits(const opcode_form_t *form, unsigned opcode)
{
    const unsigned mode = opcode >> 3 & 7, size = opcode >> 6 & 3;
    if ((opcode & form->mask) != form->bits ||
        (form->modes && !has_mode(form->modes, mode, opcode & 7)))
        return false;
    if (strchr(form->form, 'S'))
        return size < 3 && !(form->modes && size == 0 && mode == ADDRESS_REG);
    return !strchr(form->form, 'M') ||
           has_mode(DATA_ALTERABLE_MODES, opcode >> 6 & 7, upper_register(opcode));
}

m68k_text_t m68k_disassemble(const uint8_t bytes[M68K_LONGEST_INSTRUCTION], uint32_t address)
{
    m68k_disassembly_t it = {bytes, address, .size = WORD};
    it.opcode = take(&it, WORD);
    const opcode_form_t *form = forms;
    while (form->form && !fits(form, it.opcode))
        form++;
    if (!form->form)
        put(&it, "dc.w $%04X", it.opcode);
    for (const char *letter = form->form; letter && *letter; letter++)
        put_letter(&it, *letter);
    it.result.jumps = form->bits == 0x6000 || form->bits == 0x4EC0;
    return it.result;
}
