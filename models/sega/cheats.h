/* Cheats: variables in work RAM that give the program a value of our choosing.

   The value goes in as the program reads the variable, and not as it writes it or between frames.
   So a game that sets its level and loads it in one breath gets the right one, and an LDIR that
   clears RAM does not spread the value over the rest. */
#ifndef MODELS_SEGA_CHEATS_H
#define MODELS_SEGA_CHEATS_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_CHEATS = 8, MAX_CHEAT_SIZE = 4 };

typedef struct {
    uint16_t cell;
    uint16_t reader; /* the instruction that last read it, or 0 */
    uint8_t size;
    bool held; /* otherwise it ends when the program works out a new value from it */
    uint8_t bytes[MAX_CHEAT_SIZE];
} cheat_t;

typedef struct {
    uint32_t count;
    cheat_t items[MAX_CHEATS];
} cheats_t;

/* There must be room, and the variable must overlap no other. */
void cheats_add(cheats_t *cheats, uint32_t cell, int size, uint32_t value, bool held);

#endif
