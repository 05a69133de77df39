#include "harness/game/segment.h"

#include <stdlib.h>

static bool holds_for(const segment_t *segment, const setup_t *setup, uint8_t counter)
{
    if ((segment->switches ^ setup->switches) & segment->consulted ||
        (segment->used_video && segment->video_hash != setup->video_hash) ||
        (segment->touched_counter && segment->first_counter != counter))
        return false;
    for (size_t i = 0; i < segment->read_count; i++)
        if (segment->reads[i].value != setup_cell(setup, segment->reads[i].cell))
            return false;
    return true;
}

const segment_t *segment_find(segment_cache_t *cache, uint64_t key, const setup_t *setup,
                              uint8_t counter)
{
    segment_t **set = cache->sets[key % SEGMENT_SETS];
    for (int way = 0; way < SEGMENT_WAYS && set[way]; way++) {
        if (set[way]->key == key && holds_for(set[way], setup, counter)) {
            set[way]->last_used = ++cache->clock;
            return set[way];
        }
    }
    return NULL;
}

static void segment_free(segment_t *segment)
{
    if (!segment)
        return;
    free(segment->reads);
    free(segment->edges);
    if (segment->discard)
        segment->discard(segment->end.state);
    free(segment);
}

void segment_add(segment_cache_t *cache, segment_t *segment)
{
    segment_t **set = cache->sets[segment->key % SEGMENT_SETS];
    int oldest = 0;
    for (int way = 1; way < SEGMENT_WAYS && set[oldest]; way++)
        if (!set[way] || set[way]->last_used < set[oldest]->last_used)
            oldest = way;
    segment_free(set[oldest]);
    set[oldest] = segment;
    cache->added++;
    segment->last_used = ++cache->clock;
}

void segment_cache_free(segment_cache_t *cache)
{
    for (int set = 0; set < SEGMENT_SETS; set++)
        for (int way = 0; way < SEGMENT_WAYS; way++)
            segment_free(cache->sets[set][way]);
    *cache = (segment_cache_t){0};
}
