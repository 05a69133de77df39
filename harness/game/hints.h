/* What a game's author may say of its variables: set one, hold one, or take one for progress.

       json_t *settings = json_pack("{s:[s], s:[s]}", "set", "level=7", "progress", "level");
       game_read_hints(target, &fields);                       once the game has its machines
       uint32_t level = machine->kind->read_variable(machine, &game->progress.items[0]);

   A variable is a symbol or an address, and ":2" after it makes it two bytes long. */
#ifndef HARNESS_GAME_HINTS_H
#define HARNESS_GAME_HINTS_H

#include "harness/core/target.h"

/* clang-format off */
#define HINT_OPTIONS \
    {"set", OPTION_TEXTS, "VAR=N", "start a variable, by symbol or address, at this value"}, \
    {"hold", OPTION_TEXTS, "VAR=N", "keep a variable at this value"}, \
    {"progress", OPTION_TEXTS, "VAR", "a higher value of this variable is further into the game"}
/* clang-format on */

enum { MAX_HINTS = 8, MAX_PROGRESS_VARIABLES = 8, MAX_VARIABLE_SIZE = 4 };

typedef struct {
    char name[64]; /* as the author wrote it, without the size */
    uint32_t cell;
    int size; /* in bytes, in the machine's own order */
} variable_t;

typedef struct {
    int count;
    variable_t items[MAX_PROGRESS_VARIABLES];
} variables_t;

/* Once the program has written the variable, it reads this value from it, whatever start it gave
   it. Unless the hint is held, that ends when the program works out a new value from it. */
typedef struct {
    variable_t variable;
    uint32_t value;
    bool held;
} hint_t;

typedef struct {
    int count;
    hint_t items[MAX_HINTS];
} hints_t;

/* Reads HINT_OPTIONS, for a game whose machines have read_variable(). */
bool game_read_hints(target_t *target, fields_t *settings);

#endif
