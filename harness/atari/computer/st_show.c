/* The pictures of a play on our ST. */
#include "harness/atari/computer/st_run.h"
#include "harness/base/memory.h"

/* Two of these may take turns on one machine. */
typedef struct {
    st_run_t *run;
    snapshot_t snapshot; /* after the last frame that it gave */
    const mending_t *mending;
    int mends_from;
} shown_side_t;

static picture_t next_picture(shown_side_t *side, int frame)
{
    computer_machine_t *machine = side->run->machine;
    player_t player = st_run_player(side->run);
    if (side->snapshot.state) {
        computer_machine_restore(machine, &side->snapshot);
        computer_machine_discard(&side->snapshot);
    } else {
        player_seek(&player, frame - 1);
    }
    computer_machine_run(machine, player.controls[frame - 1], NULL);
    side->snapshot = computer_machine_save(machine);
    if (side->mending && frame >= side->mends_from)
        ghost_mend(side->mending, &machine->frame);
    return picture_of_st_frame(&machine->frame);
}

static void show_sides(shown_side_t sides[2], int frames, viewer_t *viewer)
{
    for (int frame = 1; frame <= frames; frame++) {
        const bool is_wanted = frame >= viewer->first_picture && frame <= viewer->last_picture;
        picture_t pictures[2] = {{0}};
        uint64_t hashes[2];
        for (int side = 0; side < 2; side++) {
            hashes[side] = sides[side].run->records[frame - 1].picture;
            if (is_wanted)
                pictures[side] = next_picture(&sides[side], frame);
        }
        viewer->show(viewer, frame, hashes, is_wanted ? pictures : NULL);
        picture_free(&pictures[0]);
        picture_free(&pictures[1]);
    }
}

void st_show(st_target_t *atari, const play_t *play, const verdict_t *verdict, viewer_t *viewer)
{
    const bool has_junk = verdict && verdict_has_cause(verdict, CAUSE_ST_JUNK);
    mending_t *mending = allocate(1, sizeof *mending);
    ghost_t ghost = {0};
    int machine = 0;
    if (has_junk || (verdict && verdict_has_cause(verdict, CAUSE_FOLD))) {
        st_run_t *run = st_run_of_verdict(atari, play, verdict, &ghost);
        machine = run->side;
        if (ghost.frame)
            ghost_find(st_run_player(run), ghost.frame, &ghost, mending);
        st_run_free(run);
    }
    shown_side_t sides[2] = {
        {.run = st_run_play(atari, machine, play, has_junk ? ST_JUNK : 0, NULL)},
        {.run = st_run_play(atari, has_junk || ghost.frame ? machine : 1, play, 0, NULL),
         .mending = mending,
         .mends_from = ghost.damage.frame}};
    show_sides(sides, play->frames, viewer);
    for (int side = 0; side < 2; side++) {
        if (sides[side].snapshot.state)
            computer_machine_discard(&sides[side].snapshot);
        st_run_free(sides[side].run);
    }
    free(mending);
}

st_frame_t *st_frames_of_ghost(const st_run_t *run, ghost_t *ghost)
{
    mending_t *mending = allocate(1, sizeof *mending);
    st_frame_t *frames = allocate(2, sizeof *frames);
    player_t player = st_run_player(run);
    ghost_find(player, ghost->frame, ghost, mending);
    player_seek(&player, ghost->frame - 1);
    computer_machine_run(run->machine, player.controls[ghost->frame - 1], NULL);
    frames[0] = frames[1] = run->machine->frame;
    ghost_mend(mending, &frames[1]);
    free(mending);
    return frames;
}
