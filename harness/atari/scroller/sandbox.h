/* Runs a user's engine, as one machine, in a child process. Only ST RAM and the registers come
   back, so whatever the engine does, the harness lives to report it. */
#ifndef HARNESS_ATARI_SCROLLER_SANDBOX_H
#define HARNESS_ATARI_SCROLLER_SANDBOX_H

#include <sys/types.h>

#include "harness/atari/scroller/plugin.h"
#include "models/atari/machine.h"
#include "models/scroll/world.h"

enum { MAX_STATE_SIZE = 64 << 20 };

typedef enum {
    FAULT_NONE,
    FAULT_SIGNAL, /* `value` is the signal */
    FAULT_EXIT,   /* the engine ended its process */
    FAULT_HANG,
    FAULT_PAST_RAM,    /* `value` is the ST address written */
    FAULT_PAST_STATE,  /* a write past the end of the state */
    FAULT_WROTE_LEVEL, /* a write to what the engine was handed to read */
    FAULT_REGISTER,    /* the machine refused an access; `value` is the refusal_t */
} fault_kind_t;

typedef struct {
    fault_kind_t kind;
    int64_t value;
    /* Offsets in the library, or 0: the instruction that faulted, twice, or the ends of the loop
       that hangs; and the last basic block that was entered. */
    uint32_t first_offset, last_offset, block_offset;
} sandbox_fault_t;

/* What the child read in twinbeam_scroller. */
typedef struct {
    char error[512]; /* why the engine cannot be used; or empty */
    int guard;
    char settings[512];
} declaration_t;

/* The memory that both processes see. */
typedef struct {
    st_machine_t machine;
    declaration_t declaration;
    sandbox_fault_t fault;
    bool is_retiring; /* the engine leaks, so the next run wants a new process */
    uint32_t probe[PROBE_COUNTS + PROBE_BLOCKS];
} exchange_t;

typedef struct {
    const plugin_t *plugin;
    const world_t *world; /* in memory from shared_memory(); read-only in the child */
    int type;             /* of machine */
    machine_rules_t rules;
    art_t *art; /* if not null, shared memory to which loading copies the engine's own level */
    exchange_t *exchange;
    uint8_t *ram;
    uint8_t *moat; /* read-only address space, with the RAM in the middle */
    size_t moat_size;
    pid_t child; /* 0 for none */
    int socket;
    int runs; /* that this child has begun */
} sandbox_t;

/* Zeroed pages that later children share. Release them with munmap(). */
void *shared_memory(size_t size);

sandbox_t *sandbox_new(const plugin_t *plugin, const world_t *world, const rules_t *rules,
                       int type);
void sandbox_free(sandbox_t *sandbox);
/* Loads the engine and reads its declaration, unless a child is running. */
bool sandbox_load(sandbox_t *sandbox, problem_t *problem);

/* Has the child draw the world's current frame. Frame 1 begins a run, from a clean state. */
bool sandbox_begin_frame(sandbox_t *sandbox, problem_t *problem);
sandbox_fault_t sandbox_await(sandbox_t *sandbox, problem_t *problem);

/* The child's side. */
_Noreturn void sandbox_serve(const sandbox_t *sandbox);

#endif
