/* A gate's checks as JUnit XML, which CI services show as tests. */
#ifndef HARNESS_GATE_JUNIT_H
#define HARNESS_GATE_JUNIT_H

#include "harness/gate/gate.h"

bool junit_save(const char *path, const gate_t *gate, problem_t *problem);
/* Removes an earlier run's report, so that a gate that does not finish leaves none. Any other file
   stays: it may yet turn out to be an input. */
void junit_withdraw(const char *path, problem_t *problem);

#endif
