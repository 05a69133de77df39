/* An opcode's fields choose a pattern, in which capitals stand for what the fields and operands
   say:

   Y Z  the register in the middle or low field    P Q  a pair, with SP or AF as the fourth
   C    a condition                                H    HL, IX or IY
   A    an arithmetic operation                    B W  a byte or a word
   J    where a relative jump leads                T    a restart's address */
#include "models/z80/z80_disassemble.h"

#include <stdio.h>
#include <string.h>

#include "models/common/util.h"

enum { MEMORY = 6 };

typedef struct {
    z80_text_t result;
    z80_instruction_t instruction;
    const char *index; /* "ix" or "iy"; or null */
    int displacement, y, z;
    uint16_t next;
} disassembly_t;

static void put(disassembly_t *it, const char *text)
{
    const size_t used = strlen(it->result.text);
    snprintf(it->result.text + used, sizeof it->result.text - used, "%s", text);
}

static void put_hex(disassembly_t *it, int digits, int value)
{
    char text[16];
    snprintf(text, sizeof text, "$%0*X", digits, (uint16_t)value);
    put(it, text);
}

/* Beside (IX+d), H and L are themselves. */
static void put_register(disassembly_t *it, int number, bool beside_memory)
{
    static const char *const names[] = {"b", "c", "d", "e", "h", "l", "(hl)", "a"};
    if (it->index && number == MEMORY) {
        put(it, "(");
        put(it, it->index);
        put(it, it->displacement < 0 ? "-" : "+");
        put_hex(it, 2, it->displacement < 0 ? -it->displacement : it->displacement);
        put(it, ")");
        return;
    }
    if (it->index && !beside_memory && (number == 4 || number == 5))
        put(it, it->index);
    put(it, names[number]);
}

static void put_pattern(disassembly_t *it, const char *pattern)
{
    static const char *const conditions[] = {"nz", "z", "nc", "c", "po", "pe", "p", "m"};
    static const char *const operations[] = {"add a,", "adc a,", "sub ", "sbc a,",
                                             "and ",   "xor ",   "or ",  "cp "};
    const char *hl = it->index ? it->index : "hl";
    const bool has_memory =
        (strchr(pattern, 'Y') && it->y == MEMORY) || (strchr(pattern, 'Z') && it->z == MEMORY);
    for (; *pattern; pattern++) {
        const char *pairs[] = {"bc", "de", hl, *pattern == 'P' ? "sp" : "af"};
        if (*pattern == 'Y' || *pattern == 'Z')
            put_register(it, *pattern == 'Y' ? it->y : it->z, has_memory);
        else if (*pattern == 'P' || *pattern == 'Q')
            put(it, pairs[it->y >> 1]);
        else if (*pattern == 'C' || *pattern == 'A')
            put(it, (*pattern == 'C' ? conditions : operations)[it->y]);
        else if (*pattern == 'B' || *pattern == 'W')
            put_hex(it, *pattern == 'B' ? 2 : 4, it->instruction.operand);
        else if (*pattern == 'J')
            put_hex(it, 4, it->next + it->instruction.operand);
        else if (*pattern == 'T')
            put_hex(it, 2, it->y * 8);
        else
            put(it, *pattern == 'H' ? hl : (char[]){*pattern, '\0'});
    }
}

/* By the low field and then the middle one. A row of fewer than eight repeats itself. */
typedef const char *const pattern_rows_t[8][8];

static const char *pattern_in(pattern_rows_t rows, const disassembly_t *it)
{
    const char *const *row = rows[it->z];
    return row[it->y % (row[2] ? 8 : row[1] ? 2 : 1)];
}

static const char *plain_pattern(const disassembly_t *it, int quarter)
{
    static pattern_rows_t first = {
        {"nop", "ex af,af'", "djnz J", "jr J", "jr nz,J", "jr z,J", "jr nc,J", "jr c,J"},
        {"ld P,W", "add H,P"},
        {"ld (bc),a", "ld a,(bc)", "ld (de),a", "ld a,(de)", "ld (W),H", "ld H,(W)", "ld (W),a",
         "ld a,(W)"},
        {"inc P", "dec P"},
        {"inc Y"},
        {"dec Y"},
        {"ld Y,B"},
        {"rlca", "rrca", "rla", "rra", "daa", "cpl", "scf", "ccf"}};
    static pattern_rows_t last = {
        {"ret C"},    {"pop Q", "ret", "pop Q", "exx", "pop Q", "jp (H)", "pop Q", "ld sp,H"},
        {"jp C,W"},   {"jp W", "", "out (B),a", "in a,(B)", "ex (sp),H", "ex de,hl", "di", "ei"},
        {"call C,W"}, {"push Q", "call W", "push Q", "", "push Q", "", "push Q", ""},
        {"AB"},       {"rst T"}};
    if (quarter == 1)
        return it->y == MEMORY && it->z == MEMORY ? "halt" : "ld Y,Z";
    return quarter == 2 ? "AZ" : pattern_in(quarter == 0 ? first : last, it);
}

static const char *extended_pattern(const disassembly_t *it, int quarter)
{
    static pattern_rows_t rows = {{"in Y,(c)"},
                                  {"out (c),Y"},
                                  {"sbc hl,P", "adc hl,P"},
                                  {"ld (W),P", "ld P,(W)"},
                                  {"neg"},
                                  {"retn", "reti"},
                                  {"im 0", "im 0", "im 1", "im 2", "im 0", "im 0", "im 1", "im 2"},
                                  {"ld i,a", "ld r,a", "ld a,i", "ld a,r", "rrd", "rld", "", ""}};
    static const char *const blocks[4][4] = {{"ldi", "cpi", "ini", "outi"},
                                             {"ldd", "cpd", "ind", "outd"},
                                             {"ldir", "cpir", "inir", "otir"},
                                             {"lddr", "cpdr", "indr", "otdr"}};
    if (quarter == 2 && it->y >= 4 && it->z < 4)
        return blocks[it->y - 4][it->z];
    if (quarter == 1 && it->y == MEMORY && it->z < 2)
        return it->z ? "out (c),0" : "in f,(c)";
    return quarter == 1 ? pattern_in(rows, it) : "";
}

/* With an index, all but BIT also copy their result to the register. */
static void put_bit_operation(disassembly_t *it, int quarter)
{
    static const char *const shifts[] = {"rlc ", "rrc ", "rl ",  "rr ",
                                         "sla ", "sra ", "sll ", "srl "};
    static const char *const bits[] = {"", "bit ", "res ", "set "};
    put(it, quarter ? bits[quarter] : shifts[it->y]);
    if (quarter)
        put(it, (char[]){(char)('0' + it->y), ',', '\0'});
    put_register(it, it->index ? MEMORY : it->z, true);
    if (it->index && it->z != MEMORY && quarter != 1) {
        put(it, ",");
        put_register(it, it->z, true);
    }
}

z80_text_t z80_disassemble(const uint8_t *bytes, size_t size, uint16_t address)
{
    uint8_t code[4] = {0};
    memcpy(code, bytes, MIN(size, sizeof code));
    disassembly_t it = {.instruction = z80_decode(bytes, size)};
    const uint8_t op = (uint8_t)it.instruction.opcode;
    const uint8_t prefix = (uint8_t)(it.instruction.opcode >> 8);
    it.index = code[0] == 0xDD ? "ix" : code[0] == 0xFD ? "iy" : NULL;
    it.displacement = code[2] - (code[2] & 0x80) * 2;
    it.y = op >> 3 & 7;
    it.z = op & 7;
    it.next = (uint16_t)(address + it.instruction.length);
    if (prefix == 0xCB)
        put_bit_operation(&it, op >> 6);
    else
        put_pattern(&it, (prefix == 0xED ? extended_pattern : plain_pattern)(&it, op >> 6));
    const bool has_name = it.result.text[0];
    for (int i = 0; !has_name && i < it.instruction.length; i++) {
        put(&it, i ? "," : "db ");
        put_hex(&it, 2, code[i]);
    }
    return it.result;
}
