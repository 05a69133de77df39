#include "harness/sega/console/segment.h"

#include <stdlib.h>

static bool holds_for(const segment_t *segment, const setup_t *setup, uint8_t r)
{
    if ((segment->quirks.enabled ^ setup->quirks) & segment->quirks.consulted ||
        (segment->video_uses && segment->video_hash != setup->video_hash) ||
        (segment->touched_r && segment->first_r != r))
        return false;
    for (size_t i = 0; i < segment->read_count; i++)
        if (segment->reads[i].value != setup_cell(setup, segment->reads[i].cell))
            return false;
    return true;
}

const segment_t *segment_find(segment_cache_t *cache, uint64_t key, const setup_t *setup, uint8_t r)
{
    segment_t **set = cache->sets[key % SEGMENT_SETS];
    for (int way = 0; way < SEGMENT_WAYS && set[way]; way++) {
        if (set[way]->key == key && holds_for(set[way], setup, r)) {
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
    free(segment->end.bytes);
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
    segment->last_used = ++cache->clock;
}

void segment_cache_free(segment_cache_t *cache)
{
    for (int set = 0; set < SEGMENT_SETS; set++)
        for (int way = 0; way < SEGMENT_WAYS; way++)
            segment_free(cache->sets[set][way]);
    *cache = (segment_cache_t){0};
}

uint8_t segment_last_r(const segment_t *segment, uint8_t r)
{
    if (segment->touched_r)
        return segment->last_r;
    return (uint8_t)((r & 0x80) | ((r + segment->last_r - segment->first_r) & 0x7F));
}
