#include "harness/sega/emulators/core_side.h"

#include <string.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/base/pinned.h"

enum { DEFAULT_TIMEOUT_MS = 1000, LONGEST_TIMEOUT_MS = 600000, MAX_CORE_OPTIONS = 256 };
enum { MAX_CORE_SIZE = 1 << 30 };
enum { PANEL_FRAMES = 30, GREY = 0x15 };

#define QUIRKS_OF_UNDRAWN_MODES                                                                    \
    (QUIRK_BIT(QUIRK_MODE5) | QUIRK_BIT(QUIRK_TMS_MODES) | QUIRK_BIT(QUIRK_TEXT_MODE) |            \
     QUIRK_BIT(QUIRK_TALL_TEXT_MODE))

typedef struct {
    scene_cartridge_t cartridge;
    script_t script;
} core_probe_t;

static sega_machine_t read_machine_setting(fields_t *settings)
{
    return sega_field_machine(settings, "machine", "sms2");
}

quirk_set_t core_unknown_quirks(sega_machine_t machine)
{
    quirk_set_t unknown = 0;
    for (quirk_t quirk = 0; quirk < QUIRK_COUNT; quirk++)
        if ((quirk_table[quirk].unknown_on & machine.model) ||
            quirk_table[quirk].evidence == EVIDENCE_DISPUTED)
            unknown |= QUIRK_BIT(quirk);
    return unknown;
}

quirk_set_t core_blind_spots(sega_machine_t machine)
{
    return QUIRKS_OF_POWER_ON | QUIRKS_OF_UNDRAWN_MODES | QUIRKS_OF_LOW_STATUS_BITS |
           quirks_of_timing() | core_unknown_quirks(machine);
}

sega_machine_t core_machine_of(const target_t *target)
{
    problem_t problem = {0};
    fields_t settings = fields_of_options(target->settings, &problem);
    return read_machine_setting(&settings);
}

static void read_process(core_process_t *process, fields_t *settings)
{
    field_require(settings, "core");
    process->path = field_text(settings, "core", "");
    process->options = field_texts(settings, "core-option", MAX_CORE_OPTIONS);
    process->timeout_ms =
        field_int(settings, "core-timeout", 1, LONGEST_TIMEOUT_MS, DEFAULT_TIMEOUT_MS);
    for (size_t i = 0; i < json_array_size(process->options); i++) {
        const char *option = json_string_value(json_array_get(process->options, i));
        if (option[0] == '=' || !strchr(option, '='))
            field_refuse(settings, "core-option", "\"%.60s\" must be KEY=VALUE", option);
    }
    if (!file_exists(process->path))
        field_refuse(settings, "core", "there is no file %s; give a libretro core", process->path);
}

static void read_machine(core_side_t *side, target_t *target, fields_t *settings)
{
    for (const char *const *key = (const char *const[]){"pair", "opt-in", NULL}; *key; key++)
        if (field_value(settings, *key))
            field_refuse(settings, *key, "does not go with a core; say --machine instead");
    sega_machine_t machine = read_machine_setting(settings);
    sega_pair_open(&side->pair, target, settings);
    for (int i = 0; i < 2; i++) {
        side->pair.machines[i] = machine;
        side->pair.quirks[i] = sega_machine_quirks(machine);
    }
    sega_machine_title(machine, target->sides[0], sizeof target->sides[0]);
    target->flippable = QUIRKS_ALL & ~core_blind_spots(machine);
}

core_request_t core_scene_request(const scene_cartridge_t *cartridge)
{
    return (core_request_t){.rom = cartridge->rom,
                            .rom_size = CART_SIZE,
                            .plan = {.frames = cartridge->frames + 1,
                                     .cue_cell = CELL_PROGRESS,
                                     .cue_value = PROGRESS_CUED,
                                     .first_picture = 1,
                                     .picture_count = cartridge->frames}};
}

bool core_side_play(core_side_t *side, const scene_cartridge_t *cartridge, problem_t *problem)
{
    const core_request_t request = core_scene_request(cartridge);
    return core_process_run(&side->process, &request, problem);
}

static bool run_probe(core_side_t *side, core_probe_t *probe, const scene_t *scene,
                      core_plan_t plan, problem_t *problem)
{
    const core_process_t *process = &side->process;
    script_from_scene(&probe->script, scene, side->pair.pal);
    if (!scene_cartridge_fill(&probe->cartridge, &probe->script, (keeping_t){0}, problem))
        return false;
    core_request_t request = core_scene_request(&probe->cartridge);
    request.plan.frames = plan.frames;
    request.plan.measures = plan.measures;
    if (!core_process_run(&side->process, &request, problem))
        return false;
    if (process->ending != CORE_FINISHED)
        return problem_set(problem, "%s: it %s (%s) %s; mend that first", process->path,
                           process->ending == CORE_HUNG ? "hangs" : "crashes", process->last_words,
                           process->outcome.loaded ? "on a plain test card" : "as it starts");
    return process->outcome.cued ||
           problem_set(problem,
                       "%s: a test cartridge does not start on it; give a core that plays "
                       "the Master System, with its BIOS off",
                       process->path);
}

/* Tile n is solid grey n. */
static void make_test_card(scene_t *scene)
{
    enum { GREYS = 4, BAND_ROWS = VDP_HEIGHT / 8 / TEST_CARD_BANDS };
    *scene = scene_default;
    scene->frames = 2;
    memset(scene->cram, 0, sizeof scene->cram);
    for (int grey = 1; grey < GREYS; grey++) {
        scene_tile_t *tile = &scene->tiles[scene->tile_count++];
        tile->number = (uint16_t)grey;
        for (int i = 0; i < VDP_TILE_SIZE; i++)
            tile->bytes[i] = grey >> i % TILE_ROW_SIZE & 1 ? 0xFF : 0;
        scene->cram[grey] = (uint8_t)(grey * GREY);
    }
    for (int band = 0; band < TEST_CARD_BANDS; band++)
        scene->patches[scene->patch_count++] = (scene_patch_t){
            0, (uint8_t)(band * BAND_ROWS), VDP_COLUMNS, BAND_ROWS, test_card_greys[band]};
}

static bool measure_picture(core_side_t *side, core_probe_t *probe, problem_t *problem)
{
    core_process_t *process = &side->process;
    scene_t card;
    make_test_card(&card);
    if (!run_probe(side, probe, &card, (core_plan_t){.frames = PANEL_FRAMES}, problem))
        return false;
    if (process->outcome.ram[CELL_VERDICT] == WRONG_STANDARD)
        return problem_set(problem, "%s: it runs at %s Hz; %s --pal, or set its region option",
                           process->path, side->pair.pal ? "60" : "50",
                           side->pair.pal ? "leave out" : "add");
    if (!run_probe(side, probe, &card, (core_plan_t){.frames = 2, .measures = true}, problem))
        return false;
    side->shows_test_card = process->outcome.measured;
    if (side->shows_test_card)
        process->geometry = process->outcome.geometry;
    return true;
}

static bool refuse_picture(const core_process_t *process, const char *fault, problem_t *problem)
{
    const char *options = process->outcome.picture_options;
    return problem_set(problem, "%s: %s; turn off its filters and cropping with --core-option%s%s",
                       process->path, fault, *options ? ": see " : "", options);
}

/* mask-collision also accounts for an overlap under the mask. Unless the core flags a lone sprite
   there, that would be too much to claim of it, and mask-overlap is left to explain. */
static bool probe_masked_column(core_side_t *side, core_probe_t *probe, target_t *target,
                                problem_t *problem)
{
    core_process_t *process = &side->process;
    scene_t scene = scene_default;
    scene.frames = 2;
    scene.regs[REG_MODE0] |= MODE0_MASK;
    scene.sprites[scene.sprite_count++] = scene_default_sprite;
    scene.sprites[0].x = 0;
    if (!run_probe(side, probe, &scene, (core_plan_t){.frames = 2}, problem))
        return false;
    unsigned flags = 0;
    for (int line = 0; line < VDP_HEIGHT; line++)
        flags |= process->outcome.ram[CELL_LINES + line];
    if (!(flags & STATUS_COLLISION) && !(side->pair.quirks[0] & QUIRK_BIT(QUIRK_MASK_COLLISION)))
        target->flippable &= ~QUIRK_BIT(QUIRK_MASK_COLLISION);
    int missing = process->geometry.width - process->outcome.last_width;
    process->geometry.crops_mask = missing == VDP_MASK_WIDTH * process->geometry.scale_x;
    return true;
}

/* A rebuilt core is another program, which an earlier search says nothing about. */
static bool add_to_hash(const char *path, target_t *target, problem_t *problem)
{
    size_t size;
    uint8_t *bytes = pinned_read(path, MAX_CORE_SIZE, &size, problem);
    if (bytes)
        target->hash = hash_more(target->hash, bytes, size);
    free(bytes);
    return !problem_is_set(problem);
}

bool core_side_start(core_side_t *side, const char *path, target_t *target, fields_t *settings,
                     problem_t *problem)
{
    read_process(&side->process, settings);
    side->process.path = path ? path : side->process.path;
    read_machine(side, target, settings);
    target->slow = target->b_is_foreign = true;
    side->process.geometry = (core_geometry_t){.scale_x = 1, .scale_y = 1};
    core_probe_t *probe = allocate(1, sizeof *probe);
    bool usable = !problem_is_set(problem) && add_to_hash(side->process.path, target, problem) &&
                  scene_cartridge_load(&probe->cartridge, problem) &&
                  measure_picture(side, probe, problem) &&
                  probe_masked_column(side, probe, target, problem);
    free(probe);
    text_format(target->sides[1], sizeof target->sides[1], "%.58s core",
                side->process.outcome.name);
    return usable;
}

bool core_side_open(core_side_t *side, target_t *target, fields_t *settings, problem_t *problem)
{
    const core_process_t *process = &side->process;
    if (!core_side_start(side, NULL, target, settings, problem))
        return false;
    if (!side->shows_test_card)
        return refuse_picture(
            process, "its picture does not hold our test card, 256x192 or a multiple", problem);
    return process->geometry.crops_mask || process->outcome.last_width == process->geometry.width ||
           refuse_picture(process,
                          "masking the left column changes its width, and not by that column",
                          problem);
}

bool core_side_failed(const core_side_t *side, verdicts_t *named)
{
    const core_process_t *process = &side->process;
    bool hung = process->ending == CORE_HUNG;
    if (process->ending != CORE_FINISHED && named)
        verdicts_add_bug(named, hung ? "core-hang" : "core-crash", hung ? "hang" : "crash",
                         process->outcome.frames_done + 1, -1);
    return process->ending != CORE_FINISHED;
}

void core_side_tell_failure(const core_side_t *side, const target_t *target, story_t *story)
{
    const core_process_t *process = &side->process;
    char when[48] = "while it loads the cartridge";
    if (process->outcome.cued)
        text_format(when, sizeof when, "in frame %d", process->outcome.frames_done + 1);
    else if (process->outcome.loaded)
        text_format(when, sizeof when, "while the cartridge sets the scene up");
    if (process->ending == CORE_HUNG)
        story_say(story, STORY_WHAT, "The %s hangs %s: retro_run() has not returned after %d ms.",
                  target->sides[1], when, process->timeout_ms);
    else
        story_say(story, STORY_WHAT, "The %s crashes %s: %s.", target->sides[1], when,
                  process->last_words);
}

void core_side_tell(const core_side_t *side, const target_t *target, const verdict_t *verdict,
                    story_t *story)
{
    if (core_side_failed(side, NULL))
        core_side_tell_failure(side, target, story);
    for (quirk_t quirk = 0; quirk < QUIRK_COUNT; quirk++)
        if (verdict->switches & QUIRK_BIT(quirk))
            story_say(story, STORY_WHAT, "As a %s, this core %s %s.", target->sides[0],
                      side->pair.quirks[0] & QUIRK_BIT(quirk) ? "lacks" : "wrongly has",
                      quirk_table[quirk].name);
    story_say(story, STORY_ADVICE,
              "`twinbeam export` makes this case a file to run in your debugger, and on a console, "
              "which has the last word over our model.");
}
