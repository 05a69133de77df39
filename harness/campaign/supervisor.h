/* Does a campaign's runs on this machine: keeps its jobs alive, and collects what they post. */
#ifndef HARNESS_CAMPAIGN_SUPERVISOR_H
#define HARNESS_CAMPAIGN_SUPERVISOR_H

#include "harness/campaign/campaign.h"

/* Whether the plan's fuzzers can run here. */
bool supervisor_check(const plan_t *plan, const target_t *target, problem_t *problem);
bool supervise(campaign_t *campaign, problem_t *problem);

#endif
