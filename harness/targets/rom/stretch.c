#include "harness/targets/rom/stretch.h"

#include <stdlib.h>

static bool holds_for(const stretch_t *stretch, const setup_t *setup, uint8_t r)
{
    if ((stretch->quirks.enabled ^ setup->quirks) & stretch->quirks.consulted ||
        (stretch->video_uses && stretch->video_hash != setup->video_hash) ||
        (stretch->touched_r && stretch->first_r != r))
        return false;
    for (size_t i = 0; i < stretch->read_count; i++)
        if (stretch->reads[i].value != setup_cell(setup, stretch->reads[i].cell))
            return false;
    return true;
}

const stretch_t *stretch_find(stretch_cache_t *cache, uint64_t key, const setup_t *setup, uint8_t r)
{
    stretch_t **set = cache->sets[key % STRETCH_SETS];
    for (int way = 0; way < STRETCH_WAYS && set[way]; way++) {
        if (set[way]->key == key && holds_for(set[way], setup, r)) {
            set[way]->last_used = ++cache->clock;
            return set[way];
        }
    }
    return NULL;
}

static void stretch_free(stretch_t *stretch)
{
    if (!stretch)
        return;
    free(stretch->reads);
    free(stretch->edges);
    free(stretch->end.bytes);
    free(stretch);
}

void stretch_add(stretch_cache_t *cache, stretch_t *stretch)
{
    stretch_t **set = cache->sets[stretch->key % STRETCH_SETS];
    int oldest = 0;
    for (int way = 1; way < STRETCH_WAYS && set[oldest]; way++)
        if (!set[way] || set[way]->last_used < set[oldest]->last_used)
            oldest = way;
    stretch_free(set[oldest]);
    set[oldest] = stretch;
    stretch->last_used = ++cache->clock;
}

void stretch_cache_free(stretch_cache_t *cache)
{
    for (int set = 0; set < STRETCH_SETS; set++)
        for (int way = 0; way < STRETCH_WAYS; way++)
            stretch_free(cache->sets[set][way]);
    *cache = (stretch_cache_t){0};
}

uint8_t stretch_last_r(const stretch_t *stretch, uint8_t r)
{
    if (stretch->touched_r)
        return stretch->last_r;
    return (uint8_t)((r & 0x80) | ((r + stretch->last_r - stretch->first_r) & 0x7F));
}
