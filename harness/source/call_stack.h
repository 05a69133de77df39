/* The calls that a program is inside, on any machine whose stack grows down. It is kept by watching
   the program branch, so it needs no frame pointer and no debug information.

       call_stack_unwind(&stack, to, sp);                          after a jump or a return
       call_stack_enter(&stack, (call_t){BY_CALL, from, to, next, sp});     after a call
       json_t *frames = call_stack_to_json(&stack, at, 0, false, &map, name_place);

   Addresses are those of the program's source_map_t. */
#ifndef HARNESS_SOURCE_CALL_STACK_H
#define HARNESS_SOURCE_CALL_STACK_H

#include "harness/source/source_map.h"

enum { CALL_STACK_DEPTH = 48 };

/* A routine that leaves by a jump to another, a tail jump, stays in the stack. */
typedef enum { BY_CALL, BY_JUMP, BY_INTERRUPT } call_kind_t;

typedef struct {
    call_kind_t kind;
    uint32_t from, to;   /* for an interrupt, `from` is the instruction that has to wait */
    uint32_t returns_to; /* unless it is a jump */
    uint32_t sp;         /* on entry */
    uint32_t own;        /* whatever else the machine needs to name `from` */
} call_t;

/* All zero is the empty stack. One that is too deep loses its middle. */
typedef struct {
    call_t calls[CALL_STACK_DEPTH]; /* the outermost first */
    size_t depth;
    bool has_gap;
} call_stack_t;

void call_stack_enter(call_stack_t *stack, call_t call);
/* Leaves the routines that are over, now that the program has branched to `to` with this `sp`. */
void call_stack_unwind(call_stack_t *stack, uint32_t to, uint32_t sp);

/* An instruction's place as the machine writes it, such as "02:81A3", as a JSON string. */
typedef json_t *place_namer_t(uint32_t address, uint32_t own);

/* {frames, lead, advice}. The frames are {place, function, file, line, text, left_by}, with what is
   unknown left out, from the instruction `at` outwards; `jumps` says that it is a jump. `lead` is
   the first in the author's own code, and `advice` says how to get source lines if the map has
   none. */
json_t *call_stack_to_json(const call_stack_t *stack, uint32_t at, uint32_t own, bool jumps,
                           const source_map_t *map, place_namer_t *name_place);

#endif
