/* Discoveries, and how many of their sequels have been tried. Most turns go to the newest, so that
   a long approach is made a step after another. The rest go to the oldest, so that none waits for
   ever, and to those that got far, which are never given up. */
#ifndef HARNESS_CAMPAIGN_LEADS_H
#define HARNESS_CAMPAIGN_LEADS_H

#include "harness/core/target.h"

enum { MOST_LEADS = 256 };

typedef struct {
    uint8_t *bytes; /* the input, encoded */
    size_t size;
    uint16_t *news;
    size_t news_count, reach, next_step;
    bool used_up; /* each sequel has been tried */
} lead_t;

/* Starts as zeros. */
typedef struct {
    lead_t items[MOST_LEADS];
    size_t count;
} leads_t;

/* `reach` counts all the input's features. Does nothing without news, or for a kind without
   sequels. When full, it forgets the lead of least reach. */
void leads_add(leads_t *leads, const target_t *target, const void *input, feature_list_t news,
               size_t reach);
/* Makes a sequel in `input`; or gives false, and may have spoilt it. */
bool leads_follow(leads_t *leads, const target_t *target, rng_t *rng, void *input);

#endif
