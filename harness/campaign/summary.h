/* What a campaign's folder holds, for scripts and for people. */
#ifndef HARNESS_CAMPAIGN_SUMMARY_H
#define HARNESS_CAMPAIGN_SUMMARY_H

#include "harness/store/store_writer.h"

/* Adds the folder's figures and findings to a result. Whatever depends on the clock is under the
   key "timing". */
bool summary_to_json(const store_writer_t *writer, json_t *result, problem_t *problem);
/* What is new, in sentences; then the older findings, a line each; then how far the search got. */
void summary_print(const store_writer_t *writer);
/* The sentences under a finding's heading, as an array of indented lines. */
json_t *finding_story_lines(const finding_t *finding);
/* Says why a clean result means little, if the target knows of a reason. */
void summary_print_caution(const target_t *target);
/* Accounts for every run with an unexplained difference, if there was one. */
void summary_print_unexplained(const search_stats_t *total);

#endif
