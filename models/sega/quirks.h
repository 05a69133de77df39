/* The named differences between the Sega machines. A machine is a set of these switches. */
#ifndef MODELS_SEGA_QUIRKS_H
#define MODELS_SEGA_QUIRKS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* When two sets of switches explain a difference equally well, the earlier one wins. */
typedef enum {
    QUIRK_MASK_COLLISION,
    QUIRK_MASK_OVERLAP,
    QUIRK_LINE_192_COLLISION,
    QUIRK_COLLISION_TIMING,
    QUIRK_TOP_BORDER_COLLISION,
    QUIRK_OVERFLOW_DISPLAY_OFF,
    QUIRK_SPRITE_ZOOM,
    QUIRK_ZOOM_WIDTH_LIMIT,
    QUIRK_STATUS_BLANKING_BITS,
    QUIRK_STATUS_SPRITE_NUMBER,
    QUIRK_WRITE_LOADS_BUFFER,
    QUIRK_ADDRESS_LATCH,
    QUIRK_CODE2_CRAM,
    QUIRK_REGISTER_MIRROR,
    QUIRK_TALL_MODES,
    QUIRK_TEXT_MODE,
    QUIRK_TALL_TEXT_MODE,
    QUIRK_ADDRESS_MASKS,
    QUIRK_GAP_PATTERN,
    QUIRK_GAP_SPRITE_ATTRIBUTES,
    QUIRK_LOST_WRITES,
    QUIRK_LOST_WRITES_AT_26,
    QUIRK_TMS_MODES,
    QUIRK_MODE5,

    /* The console around the video chip, and what only a Z80 can find of that chip. */
    QUIRK_PAD_PORT_BIT5,
    QUIRK_PAD_PORT_MIRRORS,
    QUIRK_MEMORY_CONTROL,
    QUIRK_OPEN_BUS,
    QUIRK_PIN_CONTROL_MIRRORS,
    QUIRK_INTERRUPT_BUS_BYTE,
    QUIRK_COUNTER_TIMING,
    QUIRK_GENESIS_PAD,
    QUIRK_SIX_BUTTON_PAD,
    QUIRK_FRAME_RATE, /* whoever powers the console on looks at this one */

    /* Every console has these. A twin without one shows whether it does harm: see watch.h. */
    QUIRK_STACK_OVERFLOW,
    QUIRK_INTERRUPT_RACE,
    QUIRK_UNSET_LOCAL,

    /* Power-on. With the switch on, that part starts as the BIOS leaves it. */
    QUIRK_RAM,
    QUIRK_VRAM,
    QUIRK_BOOT_REGISTERS,
    QUIRK_REFRESH_SEED,
    QUIRK_COUNT
} quirk_t;

typedef uint64_t quirk_set_t;

#define QUIRK_BIT(quirk) ((quirk_set_t)1 << (quirk))
#define QUIRKS_ALL (QUIRK_BIT(QUIRK_COUNT) - 1)
#define QUIRKS_OF_VDP (QUIRK_BIT(QUIRK_PAD_PORT_BIT5) - 1)
#define QUIRKS_OF_WATCH (QUIRK_BIT(QUIRK_RAM) - QUIRK_BIT(QUIRK_STACK_OVERFLOW))
#define QUIRKS_OF_POWER_ON (QUIRKS_ALL & ~(QUIRK_BIT(QUIRK_RAM) - 1))

typedef struct {
    quirk_set_t enabled;
    quirk_set_t consulted; /* The owner may clear this at any time. */
} quirks_t;

/* Ask only when the answer can change state or output. A model that has consulted none of the
   switches in which two machines differ is then both of them, and may go on as either. */
static inline bool has_quirk(quirks_t *quirks, quirk_t quirk)
{
    quirks->consulted |= QUIRK_BIT(quirk);
    return quirks->enabled & QUIRK_BIT(quirk);
}

/* Bits, so that a row can list several. */
typedef enum { MACHINE_SMS1 = 1, MACHINE_SMS2 = 2, MACHINE_PBC = 4 } machine_model_t;

typedef enum {
    EVIDENCE_DIE,
    EVIDENCE_DIE_READ,
    EVIDENCE_EMULATORS,
    EVIDENCE_DOCUMENTS,
    EVIDENCE_DISPUTED,
} evidence_t;

typedef struct {
    const char *name;
    const char *summary; /* What a machine with the switch on does. */
    const char *source;
    const char *advice;    /* To the author of a game that it breaks. */
    unsigned machines;     /* Those that have it. */
    unsigned unknown_on;   /* When fuzzing these copy the other side, unless the user opts in. */
    unsigned suspected_on; /* Those of unknown_on that get it when the user opts in. */
    evidence_t evidence;
    bool timing; /* It depends on the cycle within a line, which emulators seldom follow. */
} quirk_info_t;

/* A known difference that has no switch. */
typedef struct {
    const char *behaviour;
    const char *reason;
} quirk_omission_t;

extern const quirk_info_t quirk_table[QUIRK_COUNT];
extern const quirk_omission_t quirk_omissions[];
extern const size_t quirk_omission_count;

/* QUIRK_COUNT if no switch has that name. Case does not matter. */
quirk_t quirk_find(const char *name, size_t length);
quirk_set_t quirks_of_timing(void);
const char *evidence_name(evidence_t evidence);
const char *evidence_meaning(evidence_t evidence);

/* A console, and the switches that the user has changed on it. */
typedef struct {
    machine_model_t model;
    quirk_set_t added, removed;
} sega_machine_t;

/* Reads "sms2", "sms2+mask-overlap" or "pbc+no-mask-collision+sprite-zoom". Returns NULL, or the
   start of the word that is wrong; that word ends at the next '+'. */
const char *sega_machine_parse(const char *text, sega_machine_t *machine);
const char *machine_model_name(machine_model_t model);  /* "pbc" */
const char *machine_model_title(machine_model_t model); /* "Power Base Converter" */
/* The known behaviour of one machine on its own. */
quirk_set_t sega_machine_quirks(sega_machine_t machine);
/* The two sides when fuzzing: they differ only in what is known, opted in or changed by name. */
void sega_machine_pair_quirks(const sega_machine_t pair[2], quirk_set_t opted_in,
                              quirk_set_t sides[2]);

#endif
