/* A game on a libretro core. The input is the joypad; both sides start from the same RAM.

   Two right emulators need not keep a game in step: they cut frames at different lines, and start
   at different cycles. So the core gets the presses with each of a few delays, and a game that
   parts from itself on our own console when a few cycles go missing is no evidence. */
#include <string.h>

#include "harness/base/memory.h"
#include "harness/targets/libretro/core_side.h"
#include "harness/targets/patch/game_export.h"
#include "harness/targets/sega/view.h"
#include "models/common/util.h"

enum { GATE_RUNS = 10, SHRINK_LIMIT = 60, PROBE_INPUTS = 64 };
enum { STOLEN_CYCLES = 37, OTHER_R = 0x55 };

static const int press_delays[] = {1, 0, 2, -1};

extern const target_kind_t rom_kind;

typedef struct {
    game_t game; /* first, for the functions that this kind shares with rom_kind */
    core_side_t core;

    /* The last input, and the core's pictures under each delay that has been tried. */
    rom_input_t input;
    bool loaded, failed;
    buttons_t *buttons;
    frame_record_t *theirs[COUNT_OF(press_delays)];

    console_contents_t contents;
    console_t console;
    vdp_frame_t canvas;
    core_picture_t picture;
} bench_t;

typedef struct {
    frame_record_t *frames;
    int count; /* up to any mode that we do not draw */
    quirk_set_t consulted;
} footage_t;

static bool claims(const char *name, const json_t *settings)
{
    return json_object_get(settings, "core") && rom_kind.claims(name, settings);
}

static bool open_bench(target_t *target, fields_t *settings, problem_t *problem)
{
    bool opened = rom_kind.open(target, settings, problem);
    bench_t *bench = target->state = reallocate(target->state, 1, sizeof *bench);
    memset(&bench->core, 0, sizeof *bench - offsetof(bench_t, core));
    if (!opened || !core_side_open(&bench->core, target, settings, problem))
        return false;
    bench->game.pair = bench->core.pair;
    target->is_game = false;
    target->with_parts = 0;
    target->gate_runs = GATE_RUNS;
    target->shrink_limit = SHRINK_LIMIT;
    text_append(target->title, sizeof target->title, " on the %s", target->sides[1]);
    return true;
}

static void forget_input(bench_t *bench)
{
    for (size_t i = 0; i < COUNT_OF(press_delays); i++) {
        free(bench->theirs[i]);
        bench->theirs[i] = NULL;
    }
    free(bench->buttons);
}

static void close_bench(target_t *target)
{
    bench_t *bench = target->state;
    forget_input(bench);
    core_process_stop(&bench->core.process);
    rom_kind.close(target);
}

static void keep_only_presses(rom_input_t *input)
{
    memset(input->fills, 0, sizeof input->fills);
    input->poke_count = 0;
    input->r = 0;
    rom_input_reset_registers(input);
}

/* After the first, the fixed probes vary only the power-on contents. */
static void generate(const target_t *target, rng_t *rng, uint64_t index, void *input)
{
    rom_generate(target, rng, index ? index + PROBE_INPUTS : 0, input);
    keep_only_presses(input);
}

static void mutate(const target_t *target, rng_t *rng, const void *donor, void *input)
{
    rom_mutate(target, rng, donor, input);
    keep_only_presses(input);
}

static bool import(const target_t *target, const char *path, void *input, problem_t *problem)
{
    return rom_kind.import(target, path, input, problem);
}

/* A core lets us set its RAM and nothing else. */
static void load_input(bench_t *bench, const rom_input_t *input)
{
    if (bench->loaded &&
        memcmp((const void *)&bench->input, (const void *)input, sizeof *input) == 0)
        return;
    forget_input(bench);
    memcpy(&bench->input, input, sizeof *input);
    bench->loaded = true;
    bench->failed = false;
    bench->buttons = rom_input_buttons(input);
    uint8_t ram[CONSOLE_RAM_SIZE];
    rom_input_contents(input, &bench->contents);
    memcpy(ram, bench->contents.ram, sizeof ram);
    console_clean_contents(&bench->contents);
    memcpy(bench->contents.ram, ram, sizeof ram);
}

static void power_on(bench_t *bench, switches_t flipped)
{
    const sega_pair_t *pair = &bench->core.pair;
    console_power_on(&bench->console, bench->game.file.cartridge, pair->quirks[0] ^ flipped,
                     pair->pal, &bench->contents);
}

static void play_frame(bench_t *bench, int index, const console_probe_t *probe)
{
    console_hold_buttons(&bench->console, bench->buttons[index]);
    console_run_frame(&bench->console, &bench->canvas, probe);
    core_picture_from_vdp(&bench->core.process.geometry, &bench->canvas, &bench->picture);
}

static footage_t film_ours(bench_t *bench, switches_t flipped, bool jolted, uint8_t *features)
{
    console_t *console = &bench->console;
    footage_t footage = {.frames = allocate(bench->input.frames, sizeof(frame_record_t))};
    const console_probe_t probe = {.edges = features, .edge_mask = EDGE_COUNT - 1};
    power_on(bench, flipped);
    if (jolted)
        z80_set_r(&console->cpu, OTHER_R);
    for (int i = 0; i < bench->input.frames; i++) {
        console->cpu.cycle += jolted ? STOLEN_CYCLES : 0;
        play_frame(bench, i, &probe);
        footage.frames[i].picture = core_picture_hash(&bench->picture);
        footage.count += !console->vdp.events;
    }
    footage.consulted = console->vdp.quirks.consulted;
    return footage;
}

static bool run_core(target_t *target, size_t delay, int first_picture, int picture_count)
{
    bench_t *bench = target->state;
    const int frames = bench->input.frames;
    buttons_t *buttons = allocate(frames, sizeof *buttons);
    for (int i = MAX(press_delays[delay], 0); i < frames + MIN(press_delays[delay], 0); i++)
        buttons[i] = bench->buttons[i - press_delays[delay]];
    console_t *fresh = allocate(1, sizeof *fresh);
    console_power_on(fresh, bench->game.file.cartridge, bench->core.pair.quirks[0], false,
                     &bench->contents);
    const core_request_t request = {
        bench->game.file.image,
        bench->game.file.size,
        fresh->cells,
        buttons,
        {.frames = frames, .first_picture = first_picture, .picture_count = picture_count}};
    bool ran = core_process_run(&bench->core.process, &request, &target->failure);
    free(fresh);
    free(buttons);
    return ran;
}

/* After a crash or a hang no other delay is run, so the process keeps its account of it. */
static const frame_record_t *film_theirs(target_t *target, size_t delay)
{
    bench_t *bench = target->state;
    const core_process_t *process = &bench->core.process;
    if (bench->theirs[delay])
        return bench->theirs[delay];
    frame_record_t *frames = bench->theirs[delay] = allocate(bench->input.frames, sizeof *frames);
    bool ran = run_core(target, delay, 0, 0);
    for (int i = 0; ran && i < process->outcome.frames_done; i++)
        frames[i].picture = process->job->hashes[i];
    bench->failed = !ran || core_side_failed(&bench->core, NULL);
    return frames;
}

/* Only a lasting difference in the picture has a severity. One that the end of the input cuts short
   has only a frame. */
static difference_t judge_pictures(const bench_t *bench, const footage_t *ours,
                                   const frame_record_t *others)
{
    judge_t judge = {.sides = {ours->frames, others},
                     .frames = ours->count,
                     .frames_a_second = game_frames_a_second(&bench->game),
                     .lasting = bench->game.lasting,
                     .enough = SEVERITY_BUG};
    judge_advance(&judge, ours->count);
    difference_t difference = judge_difference(&judge);
    if (difference.severity == SEVERITY_BUG)
        return difference;
    bool cut_short = judge.episode.differing && judge.episode.last == ours->count;
    return (difference_t){.symptom = "", .frame = cut_short ? judge.episode.first : 0};
}

/* A frame or two more, won only by delaying the end of the game, excuses nothing. */
static bool agrees_better(const difference_t *a, const difference_t *b)
{
    if (a->frame == 0 || abs(a->frame - b->frame) > JUDGE_LAG_FRAMES)
        return a->frame == 0 || a->frame > b->frame;
    return a->severity != b->severity ? a->severity > b->severity : a->frame > b->frame;
}

/* Under the delay that keeps the core in step longest. */
static difference_t judge_core(target_t *target, const footage_t *ours, size_t *best_delay)
{
    bench_t *bench = target->state;
    difference_t best = judge_pictures(bench, ours, film_theirs(target, 0));
    size_t delays = bench->input.press_count ? COUNT_OF(press_delays) : 1;
    for (size_t delay = 1; delay < delays && best.frame && !bench->failed; delay++) {
        difference_t other = judge_pictures(bench, ours, film_theirs(target, delay));
        if (agrees_better(&other, &best)) {
            best = other;
            *best_delay = delay;
        }
    }
    return best;
}

static bool hangs_on_timing(bench_t *bench, const footage_t *ours, int frame)
{
    footage_t jolted = film_ours(bench, 0, true, NULL);
    difference_t own = judge_pictures(bench, ours, jolted.frames);
    free(jolted.frames);
    return own.severity && own.frame <= frame + JUDGE_LAG_FRAMES;
}

static picture_t their_picture(target_t *target, size_t delay, int frame, int *first_kept)
{
    static const core_picture_t black = {.height = VDP_HEIGHT};
    core_process_t *process = &((bench_t *)target->state)->core.process;
    if (*first_kept == 0 || frame >= *first_kept + CORE_MAX_PICTURES) {
        *first_kept = frame;
        run_core(target, delay, frame, CORE_MAX_PICTURES);
    }
    const core_picture_t *picture = frame <= process->outcome.frames_done
                                        ? core_process_picture(process, frame - *first_kept)
                                        : &black;
    return sega_picture(picture->pixels[0], picture->height);
}

static void show(target_t *target, const trial_t *trial, size_t delay)
{
    bench_t *bench = target->state;
    viewer_t *viewer = trial->viewer;
    int first_kept = 0;
    power_on(bench, trial->flipped);
    for (int frame = 1; frame <= bench->input.frames; frame++) {
        play_frame(bench, frame - 1, NULL);
        const uint64_t hashes[2] = {core_picture_hash(&bench->picture),
                                    bench->theirs[delay][frame - 1].picture};
        bool wanted = frame >= viewer->first_picture && frame <= viewer->last_picture;
        picture_t pictures[2] = {{0}};
        if (wanted) {
            pictures[0] = sega_picture(bench->picture.pixels[0], bench->picture.height);
            pictures[1] = their_picture(target, delay, frame, &first_kept);
        }
        viewer->show(viewer, frame, hashes, wanted ? pictures : NULL);
        picture_free(&pictures[0]);
        picture_free(&pictures[1]);
    }
}

static void name_timing(const trial_t *trial, int frame)
{
    verdict_t verdict = verdict_make(SEVERITY_NOTE, "drift", frame, -1);
    verdict_add_cause(&verdict, "game-timing");
    if (trial->named)
        verdicts_add(trial->named, &verdict);
}

static difference_t compare_with_core(target_t *target, const footage_t *ours, const trial_t *trial)
{
    bench_t *bench = target->state;
    size_t delay = 0;
    difference_t difference = judge_core(target, ours, &delay);
    if (bench->failed) {
        core_side_failed(&bench->core, trial->named);
        difference.severity = SEVERITY_NONE;
        for (delay = COUNT_OF(press_delays) - 1; !bench->theirs[delay];)
            delay--;
    } else if (difference.severity && !trial->flipped &&
               hangs_on_timing(bench, ours, difference.frame)) {
        name_timing(trial, difference.frame);
        difference.severity = SEVERITY_NONE;
    }
    if (trial->viewer && !problem_is_set(&target->failure))
        show(target, trial, delay);
    return difference;
}

static difference_t compare(target_t *target, const void *input, const trial_t *trial)
{
    bench_t *bench = target->state;
    load_input(bench, input);
    footage_t ours = film_ours(bench, trial->flipped, false, trial->features);
    difference_t difference;
    if (trial->against_a) {
        footage_t plain = film_ours(bench, 0, false, NULL);
        difference = judge_pictures(bench, &plain, ours.frames);
        free(plain.frames);
    } else {
        difference = compare_with_core(target, &ours, trial);
    }
    target->counts.drawn_twice += ours.count;
    difference.consulted = ours.consulted;
    free(ours.frames);
    return difference;
}

static void describe(target_t *target, const void *input, const verdict_t *verdict, story_t *story)
{
    bench_t *bench = target->state;
    compare(target, input, &(trial_t){0});
    core_side_tell(&bench->core, target, verdict, story);
    if (bench->failed)
        return;
    story_say(story, STORY_WHAT,
              "From frame %d the picture on the %s stays different from that on our %s.",
              verdict->frame, target->sides[1], target->sides[0]);
    if (verdict->severity == SEVERITY_NOTE)
        story_say(story, STORY_WHAT,
                  "The game also takes another course on our own console when a few cycles go "
                  "missing or R starts elsewhere, so this says nothing against the core.");
}

const target_kind_t rom_core_kind = {
    .name = ROM_CORE_KIND,
    .settings =
        (const option_t[]){
            CORE_OPTIONS, SEGA_PAL_OPTION, ROM_MAPPER_OPTION, ROM_LENGTH_OPTIONS, {0}},
    .claims = claims,
    .open = open_bench,
    .close = close_bench,
    .input_size = sizeof(rom_input_t),
    .max_encoded_size = ROM_MAX_ENCODED_SIZE,
    .generate = generate,
    .mutate = mutate,
    .encode = rom_encode,
    .decode = rom_decode,
    .to_json = rom_to_json,
    .from_json = rom_from_json,
    .import = import,
    .compare = compare,
    .operation_name = "presses",
    .measure = rom_measure,
    .passes = rom_passes,
    .describe = describe,
    .survey = rom_survey,
    .export_case = game_export,
};
