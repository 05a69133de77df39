/* Combines campaigns. The result depends on neither their order nor how often each is given. */
#ifndef HARNESS_CAMPAIGN_MERGE_H
#define HARNESS_CAMPAIGN_MERGE_H

#include "harness/campaign/keeper.h"

/* Opens the target that all these folders hold, in the build that they hold; or gives null. */
target_t *merge_open_target(const store_t *stores, size_t count, problem_t *problem);
/* The stores may include the keeper's own folder, as it was. */
bool merge(keeper_t *keeper, const store_t *stores, size_t count, problem_t *problem);

#endif
