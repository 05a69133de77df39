/* Triage as one HTML file that needs nothing else. */
#ifndef HARNESS_REPORT_PAGE_H
#define HARNESS_REPORT_PAGE_H

#include "harness/report/triage.h"

bool page_save(const char *path, const triage_t *triage, problem_t *problem);

#endif
