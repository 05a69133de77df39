/* Triage in the terminal: a line a finding, by group, and what they add up to. */
#ifndef HARNESS_TRIAGE_LISTING_H
#define HARNESS_TRIAGE_LISTING_H

#include "harness/triage/triage.h"

void listing_print(FILE *stream, const triage_t *triage);

#endif
