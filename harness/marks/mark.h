/* Adds to the known findings. */
#ifndef HARNESS_MARKS_MARK_H
#define HARNESS_MARKS_MARK_H

#include "harness/marks/known.h"

typedef struct {
    const char *folder, *case_path;
    decision_t decision;
    json_t *play;             /* a CASE_PLAY to keep beside it; or null */
    char id[VERDICT_ID_SIZE]; /* filled in: its id among the known findings */
} marking_t;

/* Copies the case into the folder, beside any earlier ones of its fault, and gives all of them the
   decision. It proves nothing: the gate does that. */
bool mark_case(marking_t *marking, problem_t *problem);
/* The command line that does so, for people to copy. `options` may be empty. The caller frees it.
 */
char *mark_command_line(const char *folder, const char *case_path, known_state_t state,
                        const char *options);

#endif
