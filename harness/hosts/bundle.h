/* What a shard on another machine needs: the user's files, the corpus, and a script that runs
   `twinbeam fuzz` on them. Users' text appears only inside that script, quoted, so neither ssh nor
   GNU parallel ever expands it. */
#ifndef HARNESS_HOSTS_BUNDLE_H
#define HARNESS_HOSTS_BUNDLE_H

#include "harness/campaign/campaign.h"

/* In the folder that holds the bundle, `sh BUNDLE_SCRIPT FIRST RUNS SECONDS` leaves the shard's
   folder in the file FIRST.tar. No seconds are written as 0. */
#define BUNDLE_NAME "bundle"
#define BUNDLE_SCRIPT BUNDLE_NAME "/shard.sh"

/* Makes the folder BUNDLE_NAME inside `folder`. */
bool bundle_make(const campaign_t *campaign, const char *folder, problem_t *problem);

#endif
