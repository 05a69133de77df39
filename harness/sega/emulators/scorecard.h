/* Plays one kept case, whatever pair it was found on, with a core as side B. */
#ifndef HARNESS_SEGA_EMULATORS_SCORECARD_H
#define HARNESS_SEGA_EMULATORS_SCORECARD_H

#include "harness/sega/emulators/core_side.h"

typedef enum { SCORE_AGREES, SCORE_DIFFERS, SCORE_NOT_JUDGED, SCORE_KINDS } score_kind_t;

typedef struct {
    bool applies; /* the file is a case, of a scene or a game */
    score_kind_t kind;
    char detail[256];
    char sides[2][64];
} score_t;

/* `settings` are those of CORE_OPTIONS, as typed. */
bool score_case(const char *path, json_t *settings, score_t *score, problem_t *problem);

#endif
