#include "harness/atari/computer/snapshot.h"

#include <string.h>

#include "harness/base/memory.h"
#include "models/common/util.h"

enum {
    STATE_SIZE = offsetof(computer_t, memory),
    STATE_BLOCKS = (STATE_SIZE + ST_BLOCK_SIZE - 1) / ST_BLOCK_SIZE,
    FIRST_SCENERY_BLOCK = ST_BLOCKS + STATE_BLOCKS, /* the state's come after the memory's */
    ALL_BLOCKS = FIRST_SCENERY_BLOCK + SCENERY_BLOCKS,
    GROUP_BLOCKS = 32,
    GROUPS = (ALL_BLOCKS + GROUP_BLOCKS - 1) / GROUP_BLOCKS,
};

/* A null block or group is all zeros. */
typedef struct {
    size_t users;
    uint8_t bytes[ST_BLOCK_SIZE];
} shared_block_t;

typedef struct {
    size_t users;
    shared_block_t *blocks[GROUP_BLOCKS];
} block_group_t;

struct st_snapshot {
    size_t users;
    block_group_t *groups[GROUPS];
};

static const uint8_t zeros[ST_BLOCK_SIZE];

static shared_block_t *block_of(const st_snapshot_t *snapshot, unsigned index)
{
    const block_group_t *group = snapshot ? snapshot->groups[index / GROUP_BLOCKS] : NULL;
    return group ? group->blocks[index % GROUP_BLOCKS] : NULL;
}

static uint8_t *live_bytes(const st_tracker_t *tracker, unsigned index, size_t *size)
{
    computer_t *st = tracker->st;
    *size = ST_BLOCK_SIZE;
    if (index >= FIRST_SCENERY_BLOCK)
        return tracker->scenery->blocks[index - FIRST_SCENERY_BLOCK];
    if (index < ST_BLOCKS)
        return st->memory.blocks[index];
    size_t start = (size_t)(index - ST_BLOCKS) * ST_BLOCK_SIZE;
    *size = MIN(*size, STATE_SIZE - start);
    return (uint8_t *)st + start;
}

static bool may_differ(const st_tracker_t *tracker, unsigned index)
{
    if (tracker->last && index >= FIRST_SCENERY_BLOCK)
        return tracker->scenery->changed[index - FIRST_SCENERY_BLOCK];
    return !tracker->last || index >= ST_BLOCKS || tracker->st->memory.changed[index];
}

static unsigned block_count(const st_tracker_t *tracker)
{
    return tracker->scenery ? ALL_BLOCKS : FIRST_SCENERY_BLOCK;
}

static void settle(st_tracker_t *tracker, unsigned index)
{
    if (index < ST_BLOCKS)
        st_memory_settle(&tracker->st->memory, index);
    else if (index >= FIRST_SCENERY_BLOCK)
        tracker->scenery->changed[index - FIRST_SCENERY_BLOCK] = false;
}

static void release_block(shared_block_t *block)
{
    if (block && --block->users == 0)
        free(block);
}

/* Gives the snapshot a group of its own to change. */
static block_group_t *own_group(st_tracker_t *tracker, st_snapshot_t *snapshot, unsigned number)
{
    block_group_t *shared = snapshot->groups[number];
    if (shared && shared->users == 1)
        return shared;
    block_group_t *own = allocate(1, sizeof *own);
    tracker->bytes_taken += sizeof *own;
    own->users = 1;
    for (unsigned i = 0; shared && i < GROUP_BLOCKS; i++)
        if ((own->blocks[i] = shared->blocks[i]))
            own->blocks[i]->users++;
    if (shared)
        shared->users--;
    return snapshot->groups[number] = own;
}

static void save_block(st_tracker_t *tracker, st_snapshot_t *snapshot, unsigned index)
{
    size_t size;
    const uint8_t *bytes = live_bytes(tracker, index, &size);
    shared_block_t *old = block_of(snapshot, index);
    if (memcmp(bytes, old ? old->bytes : zeros, size) == 0)
        return;
    shared_block_t *block = allocated(malloc(sizeof *block));
    tracker->bytes_taken += sizeof *block;
    block->users = 1;
    memcpy(block->bytes, bytes, size);
    own_group(tracker, snapshot, index / GROUP_BLOCKS)->blocks[index % GROUP_BLOCKS] = block;
    release_block(old);
}

static void remember(st_tracker_t *tracker, st_snapshot_t *snapshot)
{
    snapshot->users++;
    st_snapshot_free(tracker->last);
    tracker->last = snapshot;
}

st_snapshot_t *st_snapshot_take(st_tracker_t *tracker)
{
    st_snapshot_t *snapshot = allocate(1, sizeof *snapshot);
    tracker->bytes_taken += sizeof *snapshot;
    snapshot->users = 1;
    for (unsigned i = 0; tracker->last && i < GROUPS; i++)
        if ((snapshot->groups[i] = tracker->last->groups[i]))
            snapshot->groups[i]->users++;
    for (unsigned index = 0; index < block_count(tracker); index++) {
        if (!may_differ(tracker, index))
            continue;
        save_block(tracker, snapshot, index);
        settle(tracker, index);
    }
    remember(tracker, snapshot);
    return snapshot;
}

void st_snapshot_restore(st_tracker_t *tracker, st_snapshot_t *snapshot)
{
    computer_t *st = tracker->st;
    for (unsigned index = 0; index < block_count(tracker); index++) {
        const shared_block_t *block = block_of(snapshot, index);
        if (!may_differ(tracker, index) && block == block_of(tracker->last, index))
            continue;
        size_t size;
        uint8_t *bytes = live_bytes(tracker, index, &size);
        memcpy(bytes, block ? block->bytes : zeros, size);
        settle(tracker, index);
    }
    remember(tracker, snapshot);
    if (st->memory.size != (uint32_t)st->setup.megabytes * ST_MEGABYTE)
        st_memory_resize(&st->memory, (uint32_t)st->setup.megabytes * ST_MEGABYTE);
}

void st_snapshot_free(st_snapshot_t *snapshot)
{
    if (!snapshot || --snapshot->users)
        return;
    for (unsigned i = 0; i < GROUPS; i++) {
        block_group_t *group = snapshot->groups[i];
        if (!group || --group->users)
            continue;
        for (unsigned j = 0; j < GROUP_BLOCKS; j++)
            release_block(group->blocks[j]);
        free(group);
    }
    free(snapshot);
}

void st_tracker_close(st_tracker_t *tracker)
{
    st_snapshot_free(tracker->last);
    tracker->last = NULL;
}
