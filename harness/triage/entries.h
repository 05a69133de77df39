/* Lists each fault of the sources once, with the facts from the latest look at it. A campaign and
   the gates on its program each hold a part of those. */
#ifndef HARNESS_TRIAGE_ENTRIES_H
#define HARNESS_TRIAGE_ENTRIES_H

#include "harness/triage/triage.h"

/* Fills in the entries, in no order and without their stories. */
void entries_collect(triage_t *triage);

#endif
