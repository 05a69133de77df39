/* Triage as one HTML file that needs nothing else. */
#ifndef HARNESS_TRIAGE_PAGE_H
#define HARNESS_TRIAGE_PAGE_H

#include "harness/triage/triage.h"

bool page_save(const char *path, const triage_t *triage, problem_t *problem);

#endif
