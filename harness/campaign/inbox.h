/* The supervisor's side of the shared state: sets it up, and empties it into the campaign. */
#ifndef HARNESS_CAMPAIGN_INBOX_H
#define HARNESS_CAMPAIGN_INBOX_H

#include "harness/campaign/campaign.h"
#include "harness/search/shared_state.h"

/* Gives null on failure. The caller closes `descriptor`. */
shared_state_t *inbox_open(const campaign_t *campaign, int *descriptor, problem_t *problem);
/* Takes the figures, and in the order of their runs the messages that no job can still get ahead
   of; once the jobs are `gone`, all of them. */
bool inbox_collect(campaign_t *campaign, shared_state_t *shared, bool gone, problem_t *problem);

#endif
