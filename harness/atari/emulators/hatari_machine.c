#include "harness/atari/emulators/hatari_machine.h"

#include "harness/base/hash.h"

static uint64_t hash_area(const picture_t *picture, rect_t area)
{
    uint64_t hash = 0;
    for (int y = area.y; y < area.y + area.height; y++)
        hash = hash_more(hash, &picture->pixels[y * ATARI_WIDTH + area.x],
                         (size_t)area.width * sizeof *picture->pixels);
    return hash;
}

void hatari_machine_stop(hatari_machine_t *machine)
{
    session_close(machine->session);
    machine->session = NULL;
    picture_free(&machine->picture);
}

static void power_on(machine_t *machine, const setup_t *setup)
{
    hatari_machine_t *own = (hatari_machine_t *)machine;
    hatari_machine_stop(own);
    const feed_t feed = {setup->controls, setup->frames, setup->play->fills[0]};
    own->session = session_open(own->setup, own->side, feed, own->failure);
    own->picture = picture_new(ATARI_WIDTH, ATARI_HEIGHT);
    own->played = 0;
}

static void run_frame(machine_t *machine, const frame_job_t *job)
{
    hatari_machine_t *own = (hatari_machine_t *)machine;
    const bool running = session_picture_of(own->session, ++own->played, &own->picture);
    if (job->picture)
        *job->picture = picture_clone(&own->picture);
    if (job->record)
        *job->record =
            (frame_record_t){hash_picture(&own->picture),
                             .inner_picture = hash_area(&own->picture, inside_guard(own->setup)),
                             .clock = own->session->tick_vbls[own->played],
                             .stop = running ? STOP_NONE : (uint8_t)own->session->ending.kind};
}

hatari_machine_t hatari_machine(const hatari_setup_t *setup, int side, problem_t *failure)
{
    static const machine_kind_t kind = {power_on, .run_frame = run_frame};
    const hatari_side_t *own = &setup->sides[side];
    const uint64_t identity = hash_more((uint64_t)side, own->file, own->file_size);
    return (hatari_machine_t){{&kind, .identity = identity}, setup, own, .failure = failure};
}
