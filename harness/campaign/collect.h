/* Turns samples and counts into findings. Samples come in the order of their runs, whether from
   the jobs here or from the journals of shards elsewhere, so both give the same findings. */
#ifndef HARNESS_CAMPAIGN_COLLECT_H
#define HARNESS_CAMPAIGN_COLLECT_H

#include "harness/campaign/campaign.h"

/* Drops a sample that is not the first of its window. Announces a new finding once it is safe. */
bool collect_sample(campaign_t *campaign, const sample_t *sample, problem_t *problem);
/* For a key that has had a sample. */
void collect_count(campaign_t *campaign, const char *key, uint64_t count);
/* Collects the journal in a shard's folder; the shard began at `milliseconds` into this sitting. */
bool collect_journal(campaign_t *campaign, const char *folder, uint64_t milliseconds,
                     problem_t *problem);

#endif
