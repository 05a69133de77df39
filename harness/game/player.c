#include "harness/game/player.h"

#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "models/common/util.h"

void setup_prepare(setup_t *setup, const parts_t *kept)
{
    setup->start_hash = play_power_on_hash(setup->play);
    if (setup->machine->kind->prepare)
        setup->machine->kind->prepare(setup->machine, setup, kept);
}

void frame_job_take_picture(const frame_job_t *job, picture_t *picture)
{
    if (job->record)
        job->record->picture = hash_picture(picture);
    if (job->picture)
        *job->picture = *picture;
    else
        picture_free(picture);
}

player_t player_start(segment_cache_t *cache, const setup_t *setup)
{
    return (player_t){cache, setup, setup->controls, setup->frames, .counter = setup->counter};
}

static frame_job_t job_for(const player_t *player, int played)
{
    return (frame_job_t){player->controls[played],
                         .switches = setup_switches(player->setup, played),
                         .stolen_cycles = player->setup->stolen_cycles};
}

/* Brings the machine to the end of so many frames, which are no fewer than have been played. */
static void bring_machine(const player_t *player, int frames)
{
    machine_t *machine = player->setup->machine;
    int played = 0;
    if (player->segment && player->segment->discard) {
        snapshot_t snapshot = player->segment->end;
        snapshot.counter = player->counter;
        machine->kind->restore(machine, player->setup, &snapshot);
        played = player->played;
    } else {
        machine->kind->power_on(machine, player->setup);
    }
    for (; played < frames; played++) {
        const frame_job_t job = job_for(player, played);
        machine->kind->run_frame(machine, &job);
    }
}

static void keep_edges(segment_t *segment, const uint8_t *map)
{
    uint16_t edges[EDGE_COUNT];
    size_t count = 0;
    for (const uint8_t *hit = map; (hit = memchr(hit, 1, (size_t)(map + EDGE_COUNT - hit))); hit++)
        edges[count++] = (uint16_t)(hit - map);
    segment->edges = memcpy(allocate(count, sizeof *edges), edges, count * sizeof *edges);
    segment->edge_count = count;
}

static segment_t *run_segment(const player_t *player, int length, picture_t *pictures)
{
    const setup_t *setup = player->setup;
    machine_t *machine = setup->machine;
    segment_t *segment = allocate(1, sizeof *segment);
    uint8_t edges[EDGE_COUNT] = {0};
    if (machine->kind->save || !player->ran)
        bring_machine(player, player->played);
    for (int i = 0; i < length; i++) {
        frame_job_t job = job_for(player, player->played + i);
        job.record = &segment->frames[i];
        job.picture = pictures ? &pictures[i] : NULL;
        job.edges = edges;
        machine->kind->run_frame(machine, &job);
        segment->held |= job.controls;
        segment->consulted |= job.record->consulted;
        segment->used_video |= job.record->video_uses != 0;
        segment->touched_counter |= job.record->touched_counter;
    }
    segment->switches = setup->switches;
    segment->video_hash = setup->video_hash;
    segment->touched_counter |=
        (segment->consulted & setup->switches & machine->counter_users) != 0;
    segment->first_counter = player->counter;
    if (machine->kind->list_reads)
        segment->reads = machine->kind->list_reads(machine, &segment->read_count);
    for (size_t i = 0; i < segment->read_count; i++)
        segment->reads[i].value = setup_cell(setup, segment->reads[i].cell);
    keep_edges(segment, edges);
    segment->discard = machine->kind->discard;
    if (machine->kind->save)
        segment->end = machine->kind->save(machine);
    return segment;
}

/* Without snapshots, a segment is known by the whole run that it is a part of. */
static uint64_t segment_key(const player_t *player, int length)
{
    const setup_t *setup = player->setup;
    const bool whole = !setup->machine->kind->save;
    const int first = whole ? 0 : player->played, count = whole ? setup->frames : length;
    uint64_t start[4] = {setup->machine->identity, setup->start_hash,
                         setup->counter_series | (uint64_t)setup->stolen_cycles << 8 |
                             (uint64_t)setup->only_site << 32,
                         setup->spared};
    if (whole)
        start[3] = hash_more(setup->switches, (int[]){player->played, length}, 2 * sizeof(int));
    else if (player->segment)
        start[1] = player->segment->end.hash;
    uint64_t key = hash_more(hash_bytes(start, sizeof start), player->controls + first,
                             (size_t)count * sizeof(controls_t));
    if (setup->idle_frames && memchr(setup->idle_frames + first, true, (size_t)count))
        key = hash_more(key ^ setup->idling, setup->idle_frames + first, (size_t)count);
    return key;
}

int player_advance(player_t *player, picture_t pictures[SEGMENT_FRAMES])
{
    const int length = MIN(SEGMENT_FRAMES, player->frames - player->played);
    const uint64_t key = segment_key(player, length);
    const segment_t *found = pictures || player->afresh
                                 ? NULL
                                 : segment_find(player->cache, key, player->setup, player->counter);
    /* A program that stops is run again, so that its machine can say how it did. */
    const bool runs = !found || found->frames[length - 1].stop;
    if (runs) {
        segment_t *segment = run_segment(player, length, pictures);
        segment->key = key;
        segment_add(player->cache, segment);
        found = segment;
    }
    const int mask = player->setup->machine->counter_mask;
    const int counted = player->counter + found->end.counter - found->first_counter;
    player->counter = found->touched_counter
                          ? found->end.counter
                          : (uint8_t)((player->counter & ~mask) | (counted & mask));
    player->segment = found;
    player->ran = runs;
    player->played += length;
    return length;
}

void player_resume_from(player_t *player, snapshot_t snapshot)
{
    segment_t *segment = allocate(1, sizeof *segment);
    segment->end = snapshot;
    segment->discard = player->setup->machine->kind->discard;
    segment->key = ~snapshot.hash; /* the cache owns it, and nothing asks for this key */
    segment_add(player->cache, segment);
    player->segment = segment;
    player->counter = snapshot.counter;
}

void player_seek(player_t *player, int frames)
{
    while (player->setup->machine->kind->save && player->played + SEGMENT_FRAMES <= frames)
        player_advance(player, NULL);
    bring_machine(player, frames);
}

cell_reads_t *player_collect_reads(player_t player, cell_reads_t *reads)
{
    const size_t cells = format_memory_size(player.setup->play->format, true);
    if (!reads) {
        reads = allocated(
            malloc(sizeof *reads + cells * (sizeof *reads->items + sizeof *reads->places)));
        reads->count = 0;
        reads->places = memset(reads->items + cells, 0, cells * sizeof *reads->places);
    }
    while (player.played < player.frames) {
        const int start = player.played;
        player_advance(&player, NULL);
        for (size_t i = 0; i < player.segment->read_count; i++) {
            cell_read_t read = player.segment->reads[i];
            read.frames_before = start;
            if (reads->places[read.cell])
                continue;
            reads->items[reads->count++] = read;
            reads->places[read.cell] = (uint32_t)reads->count;
        }
    }
    return reads;
}

int player_frame_of_read(player_t player, const cell_read_t *read)
{
    machine_t *machine = player.setup->machine;
    player_seek(&player, read->frames_before);
    int played = read->frames_before;
    for (bool found = false; !found && played < player.frames; played++) {
        machine->kind->run_frame(
            machine, &(frame_job_t){player.controls[played], .switches = player.setup->switches});
        size_t count;
        cell_read_t *reads = machine->kind->list_reads(machine, &count);
        for (size_t i = 0; i < count; i++)
            found |= reads[i].cell == read->cell;
        free(reads);
    }
    return played;
}
