#include "harness/atari/emulators/record.h"

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "models/common/util.h"

/* How much later than one side the other may end and still count as ending with it. */
enum { ENDING_SLACK_TICKS = 4, ENDING_SLACK_VBLS = 100 };

static rect_t inside_guard(const hatari_setup_t *setup)
{
    return (rect_t){setup->guard_width, setup->guard_height, ATARI_WIDTH - 2 * setup->guard_width,
                    ATARI_HEIGHT - 2 * setup->guard_height};
}

static uint64_t hash_area(const picture_t *picture, rect_t area)
{
    uint64_t hash = 0;
    for (int y = area.y; y < area.y + area.height; y++)
        hash = hash_more(hash, &picture->pixels[y * ATARI_WIDTH + area.x],
                         (size_t)area.width * sizeof *picture->pixels);
    return hash;
}

static rect_t differing_area(const picture_t pictures[2], rect_t within)
{
    int left = ATARI_WIDTH, top = ATARI_HEIGHT, right = 0, bottom = 0;
    for (int y = within.y; y < within.y + within.height; y++)
        for (int x = within.x; x < within.x + within.width; x++)
            if (pictures[0].pixels[y * ATARI_WIDTH + x] !=
                pictures[1].pixels[y * ATARI_WIDTH + x]) {
                left = MIN(left, x);
                top = MIN(top, y);
                right = MAX(right, x + 1);
                bottom = y + 1;
            }
    return (rect_t){left, top, right - left, bottom - top};
}

static void note_moment(moment_t *moment, const hatari_setup_t *setup, const picture_t pictures[2])
{
    rect_t inside = inside_guard(setup);
    for (int i = 0; i < 2; i++) {
        moment->hashes[i] = hash_picture(&pictures[i]);
        moment->guarded_hashes[i] = hash_area(&pictures[i], inside);
    }
    if (moment->guarded_hashes[0] != moment->guarded_hashes[1])
        moment->area = differing_area(pictures, inside);
}

/* A side that has ended keeps its last picture. Says whether both are still running. */
static bool take_pictures(session_t *const sessions[2], int tick, picture_t pictures[2])
{
    bool first = session_picture_of(sessions[0], tick, &pictures[0]);
    return session_picture_of(sessions[1], tick, &pictures[1]) && first;
}

static void show(viewer_t *viewer, int tick, const moment_t *moment, const picture_t pictures[2])
{
    bool wanted = tick >= viewer->first_picture && tick <= viewer->last_picture;
    viewer->show(viewer, tick, moment->hashes, wanted ? pictures : NULL);
}

/* Gives a side that is still running the time to end as the other did. */
static void note_endings(record_t *record, const hatari_setup_t *setup,
                         session_t *const sessions[2])
{
    int slack = setup->by_tick ? ENDING_SLACK_TICKS : ENDING_SLACK_VBLS;
    for (int i = 0; i < 2; i++)
        if (sessions[!i]->ending.kind != ENDING_NONE)
            session_reach_tick(sessions[i], sessions[!i]->ending.tick + slack);
    for (int i = 0; i < 2; i++)
        record->endings[i] = sessions[i]->ending;
}

record_t *record_play(const hatari_setup_t *setup, const steering_t *play, viewer_t *viewer,
                      problem_t *problem)
{
    record_t *record = allocate(1, sizeof *record);
    session_t *sessions[2];
    picture_t pictures[2];
    for (int i = 0; i < 2; i++) {
        sessions[i] = session_open(setup, &setup->sides[i], play, problem);
        pictures[i] = picture_new(ATARI_WIDTH, ATARI_HEIGHT);
    }
    int ticks = steering_ticks(play);
    bool running = true;
    for (int tick = 1; tick <= ticks + DRIFT_TICKS && (running || viewer); tick++) {
        moment_t *moment = &record->moments[tick];
        if (!take_pictures(sessions, tick, pictures) && running) {
            running = false;
            note_endings(record, setup, sessions);
        }
        note_moment(moment, setup, pictures);
        for (int i = 0; i < 2; i++)
            moment->vbls[i] = sessions[i]->tick_vbls[tick];
        record->recorded += running;
        if (viewer && tick <= ticks)
            show(viewer, tick, moment, pictures);
    }
    record->ticks = MIN(record->recorded, ticks);
    for (int i = 0; i < 2; i++) {
        session_close(sessions[i]);
        picture_free(&pictures[i]);
    }
    return record;
}
