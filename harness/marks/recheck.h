/* After a change to the target: which findings are fixed, remain, have split or have returned. */
#ifndef HARNESS_MARKS_RECHECK_H
#define HARNESS_MARKS_RECHECK_H

#include "harness/marks/known.h"
#include "harness/store/store_writer.h"

/* Proves every finding on the writer's target, and brings the folder up to date: each finding moves
   to findings/, fixed/ or unreached/, and what its cases show instead is added. Appends one
   {id, severity, outcome, now} for each that is not fixed as before, where `now` lists the ids that
   it has become. One that is unreached also gets the `command` that settles it. */
bool recheck(store_writer_t *writer, const known_t *known, const char *known_folder,
             json_t *outcomes, problem_t *problem);
void recheck_print(FILE *stream, const json_t *outcomes);
/* The folder that recheck or the gate was last given; or else the default, here if it exists and
   otherwise in the campaign's project. The caller frees it. */
char *recheck_known_folder(const store_t *store);

#endif
