/* Does a campaign's runs on other machines, as rounds of shards that GNU parallel hands out. */
#ifndef HARNESS_HOSTS_HOSTS_H
#define HARNESS_HOSTS_HOSTS_H

#include "harness/campaign/campaign.h"

/* Whether the programs that it needs are here. */
bool hosts_check(problem_t *problem);
bool hosts_run(campaign_t *campaign, problem_t *problem);

#endif
