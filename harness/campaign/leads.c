#include "harness/campaign/leads.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/core/input.h"

enum { OLDEST_ONE_IN = 4, FARTHEST_ONE_IN = 3, RIVALS = 16 };

static void forget_one(leads_t *leads)
{
    lead_t *least = leads->items;
    for (lead_t *lead = least; lead < leads->items + leads->count; lead++)
        if (lead->reach < least->reach)
            least = lead;
    free(least->bytes);
    free(least->news);
    memmove(least, least + 1, (size_t)(leads->items + --leads->count - least) * sizeof *least);
}

void leads_add(leads_t *leads, const target_t *target, const void *input, feature_list_t news,
               size_t reach)
{
    if (!target->kind->sequel || news.count == 0)
        return;
    if (leads->count == MOST_LEADS)
        forget_one(leads);
    lead_t lead = {.bytes = allocate(target->kind->max_encoded_size, 1),
                   .news = allocate(news.count, sizeof *news.items),
                   .news_count = news.count,
                   .reach = reach};
    lead.size = input_encode(target, input, lead.bytes);
    lead.bytes = reallocate(lead.bytes, lead.size + 1, 1);
    memcpy(lead.news, news.items, news.count * sizeof *news.items);
    leads->items[leads->count++] = lead;
}

static lead_t *open_lead(leads_t *leads, bool oldest)
{
    for (size_t i = 0; i < leads->count; i++) {
        lead_t *lead = &leads->items[oldest ? i : leads->count - 1 - i];
        if (!lead->used_up)
            return lead;
    }
    return NULL;
}

static lead_t *far_lead(leads_t *leads, rng_t *rng)
{
    lead_t *best = NULL;
    for (int i = 0; i < RIVALS; i++) {
        lead_t *lead = &leads->items[rng_below(rng, (uint32_t)leads->count)];
        if (!best || lead->reach > best->reach)
            best = lead;
    }
    return best;
}

/* Sequels are partly random, so after the last the first is worth another try. */
static bool follow(lead_t *lead, const target_t *target, rng_t *rng, void *input)
{
    input_decode(target, lead->bytes, lead->size, input);
    const feature_list_t news = {lead->news, lead->news_count};
    if (target->kind->sequel(target, rng, news, lead->next_step++, input))
        return true;
    lead->next_step = 0;
    lead->used_up = true;
    return false;
}

bool leads_follow(leads_t *leads, const target_t *target, rng_t *rng, void *input)
{
    if (leads->count == 0)
        return false;
    lead_t *lead = rng_one_in(rng, FARTHEST_ONE_IN)
                       ? far_lead(leads, rng)
                       : open_lead(leads, rng_one_in(rng, OLDEST_ONE_IN));
    return lead && follow(lead, target, rng, input);
}
