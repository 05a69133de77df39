/* twinbeam margins, for a user's engine. */
#ifndef HARNESS_CLI_MARGINS_OWN_H
#define HARNESS_CLI_MARGINS_OWN_H

#include "harness/cli/command.h"

status_t margins_of_own_engine(invocation_t *invocation, target_t *target, uint64_t seed,
                               uint64_t runs);

#endif
