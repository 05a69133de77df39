/* A gate's checks as JUnit XML, which CI services show as tests. */
#ifndef HARNESS_CAMPAIGN_JUNIT_H
#define HARNESS_CAMPAIGN_JUNIT_H

#include "harness/campaign/gate.h"

bool junit_save(const char *path, const gate_t *gate, problem_t *problem);

#endif
