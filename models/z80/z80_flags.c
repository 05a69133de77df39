/* The tables of flags, which the compiler fills in from these rules. */
#include "models/z80/z80_alu.h"

#define PLAIN(n) (((n) & (FLAG_S | FLAGS_XY)) | ((n) == 0) * FLAG_Z)
/* Bit n of this number is the parity of the nibble n. */
#define LOGIC(n) (PLAIN(n) | (0x6996 >> (((n) ^ (n) >> 4) & 15) & 1 ? 0 : FLAG_PV))
#define INCREMENTED(n) (PLAIN(n) | ((n) % 16 == 0) * FLAG_H | ((n) == 0x80) * FLAG_PV)
#define DECREMENTED(n) (PLAIN(n) | ((n) % 16 == 15) * FLAG_H | ((n) == 0x7F) * FLAG_PV | FLAG_N)
/* It overflows when the carry into bit 7 is not the carry out of it. */
#define CARRIES(n) ((n) % 2 * FLAG_H | ((n) / 8 % 2 != (n) / 16) * FLAG_PV | (n) / 16 * FLAG_C)

#define FOR_4(rule, n) rule(n), rule((n) + 1), rule((n) + 2), rule((n) + 3)
#define FOR_16(rule, n)                                                                            \
    FOR_4(rule, n), FOR_4(rule, (n) + 4), FOR_4(rule, (n) + 8), FOR_4(rule, (n) + 12)
#define FOR_64(rule, n)                                                                            \
    FOR_16(rule, n), FOR_16(rule, (n) + 16), FOR_16(rule, (n) + 32), FOR_16(rule, (n) + 48)
#define FOR_256(rule) FOR_64(rule, 0), FOR_64(rule, 64), FOR_64(rule, 128), FOR_64(rule, 192)

const z80_flag_tables_t z80_flag_tables = {
    .plain = {FOR_256(PLAIN)},
    .logic = {FOR_256(LOGIC)},
    .incremented = {FOR_256(INCREMENTED)},
    .decremented = {FOR_256(DECREMENTED)},
    .carries = {FOR_16(CARRIES, 0), FOR_16(CARRIES, 16)},
};
