/* What running MAME and running BlastEm have in common, and the rows that `confirm` prints. */
#ifndef HARNESS_SEGA_EXPORT_EMULATOR_H
#define HARNESS_SEGA_EXPORT_EMULATOR_H

#include "harness/core/exporter.h"

/* One run, in a private folder that is also the emulator's home, so that the user's own settings
   neither matter nor change. Starts as {0}. */
typedef struct {
    char *program, *folder;
} emulator_t;

/* `program` is also the name of its Debian package. Call emulator_close() whatever this gives. */
bool emulator_open(emulator_t *emulator, const char *program, problem_t *problem);
bool emulator_put(const emulator_t *emulator, const char *name, const void *bytes, size_t size,
                  problem_t *problem);
/* Types the file `input`, if any, and leaves what it prints in the file "output". arguments[0] is
   filled in. The exit status is ignored: MAME may crash as it leaves. */
bool emulator_run(const emulator_t *emulator, const char **arguments, const char *input,
                  int seconds, problem_t *problem);
/* Null if it wrote no such file. The caller frees it. */
uint8_t *emulator_get(const emulator_t *emulator, const char *name, size_t *size);
void emulator_close(emulator_t *emulator);

/* Bit 0 is side A and bit 1 side B. Both at once means that the run cannot tell. */
typedef unsigned agreement_t;
enum { AGREES_WITH_B = 2, AGREES_WITH_BOTH = 3 };

const char *confirm_agreement(const target_t *target, agreement_t agreement);
/* Refuses if neither MAME nor BlastEm is there. */
bool confirm_has_sega_emulator(problem_t *problem);

#endif
