#include "harness/atari/emulators/setup.h"

#include <string.h>

#include "harness/atari/emulators/session.h"
#include "harness/base/memory.h"
#include "harness/base/pinned.h"
#include "harness/game/base_build.h"
#include "models/common/util.h"

enum {
    MEGABYTE = 1 << 20,
    MAX_FILE_SIZE = 32 * MEGABYTE, /* symbols and debugging data included */
    MAX_TOS_SIZE = MEGABYTE,
    MIN_TOS_SIZE = 192 << 10,
    OPCODE_BRANCH = 0x60,         /* with which every TOS starts */
    SYSTEM_RAM = 0x1100 + 0x8000, /* below a program and in the screen, even with no TOS */

    DEFAULT_TICKS = 250,
    DEFAULT_VBLS = 500,
    LONG_PLAY = 4, /* times the default */
    MAX_SPRITE_SIZE = 96,
    LASTING_TICKS = 10,
    LASTING_VBLS = 50,
};

const option_t setup_options[] = {
    GAME_BASE_OPTION,
    {"machine", OPTION_TEXT, "ste|stf", "the machine for --base (default ste)"},
    {"tos", OPTION_FILE, "FILE", "the TOS image, if it needs one"},
    {"stf-tos", OPTION_FILE, "FILE", "another TOS image for the STf"},
    {"memory", OPTION_NUMBER, "MB", "1, 2 or 4 megabytes of RAM (default 1)"},
    {"tick", OPTION_TEXT, "PLACE", "the instruction that follows the wait for a screen flip"},
    {"joystick", OPTION_TEXT, "PLACE", "the byte that holds the joystick"},
    {"by-vbl", OPTION_FLAG, NULL, "compare by VBL, not by tick (inexact)"},
    {"by-keyboard", OPTION_FLAG, NULL, "send the joystick through the keyboard port (inexact)"},
    {"ticks", OPTION_NUMBER, "N", "how long a play lasts (default 250, or 500 with --by-vbl)"},
    {"lasting", OPTION_NUMBER, "N", "how many ticks must differ to make a bug (default 10)"},
    {"clean-ram", OPTION_FLAG, NULL, "free RAM always starts as zeros"},
    {"guard", OPTION_TEXT, "G", "sprites that overhang the screen by more pixels are hidden"},
    {"guard-variable", OPTION_TEXT, "PLACE", "a word to set to G on both sides"},
    {"sprite-size", OPTION_TEXT, "WxH", "the size of the largest sprite (default 32x32)"},
    {0},
};

static bool load_side(hatari_side_t *side, const hatari_setup_t *setup, problem_t *problem)
{
    side->is_disk = floppy_is_named(side->path);
    side->file = side->is_disk ? floppy_read(side->path, &side->file_size, problem)
                               : pinned_read(side->path, MAX_FILE_SIZE, &side->file_size, problem);
    if (!side->file)
        return false;
    if (!side->is_disk)
        return prg_parse(&side->prg, side->file, side->file_size, side->path, problem);
    if (!disk_parse(&side->disk, side->file, side->file_size, side->path, problem))
        return false;
    if (!side->tos)
        return problem_set(problem, "%s: a disk needs TOS to boot; " GET_EMUTOS, side->path);
    if (side->disk.start == DISK_BOOT_SECTOR && session_boot_sector_returns(setup, side, problem))
        disk_parse_past_boot(&side->disk, side->file, side->file_size, side->path, problem);
    if (problem_is_set(problem))
        return false;
    char *origin = text_new("%s: %s", side->path, side->disk.name);
    bool parsed = !side->disk.program || prg_parse(&side->prg, side->disk.program,
                                                   side->disk.program_size, origin, problem);
    free(origin);
    return parsed;
}

static bool check_fit(const hatari_side_t *side, const hatari_setup_t *setup, problem_t *problem)
{
    uint32_t size = prg_memory_size(&side->prg);
    return size + SYSTEM_RAM <= (uint32_t)setup->megabytes * MEGABYTE ||
           problem_set(problem, "%s: takes %u KiB, which is too much for %d MB; raise --memory",
                       side->path, size / 1024, setup->megabytes);
}

/* Given a TOS that does not suit the machine, Hatari would quietly emulate another. */
static bool check_tos(const hatari_side_t *side, problem_t *problem)
{
    size_t size = 0;
    uint8_t *image = pinned_read(side->tos, MAX_TOS_SIZE, &size, problem);
    bool plausible = image && size >= MIN_TOS_SIZE && image[0] == OPCODE_BRANCH;
    int version = plausible ? image[2] << 8 | image[3] : 0;
    free(image);
    if (!plausible)
        return problem_set(problem, "%s: not a TOS image; " GET_EMUTOS, side->tos);
    bool suits =
        version == 0x205 || version == 0x206 ||
        (side->machine == ATARI_STF ? version <= 0x104 : version == 0x106 || version == 0x162);
    return suits ||
           problem_set(problem,
                       "%s: TOS %x.%02x does not run on an %s; use 2.06 or EmuTOS's etos256us.img, "
                       "or give an STe's TOS with --tos and an STf's with --stf-tos",
                       side->tos, version >> 8, version & 0xFF, atari_name(side->machine));
}

/* SYMBOL, SYMBOL+N, an offset N, or an address @N. Writes over the text. */
static place_t parse_place(char *text, const prg_t *prg)
{
    place_t place = {text[0] == '@' ? PLACE_ADDRESS : PLACE_OFFSET, 0};
    int64_t number = 0;
    char *plus = strchr(text, '+');
    if (plus)
        *plus = '\0';
    bool known = !plus && text_to_number(text + (text[0] == '@'), &number);
    if (!known)
        known = prg_find_symbol(prg, text, &place.value) &&
                (!plus || text_to_number(plus + 1, &number));
    if (!known || number < 0 || number >= 1 << 24)
        place.kind = PLACE_NONE;
    place.value += (uint32_t)number;
    return place;
}

typedef struct {
    const char *key;
    const char *usual_symbol; /* taken when the option is absent and both sides have it */
    bool is_even;
} place_option_t;

static void check_place(fields_t *settings, const place_option_t *option, const char *text,
                        place_t place, const hatari_side_t *side, const hatari_setup_t *setup)
{
    bool inside = place.kind == PLACE_OFFSET && side->prg.text_size > 0;
    uint32_t limit = inside ? prg_memory_size(&side->prg) : (uint32_t)setup->megabytes * MEGABYTE;
    if (place.kind == PLACE_NONE)
        field_refuse(settings, option->key,
                     "\"%.80s\" is no symbol of %s%s; give a symbol, an offset from the start of "
                     "the text such as 0x1a4, or an address such as @0x70000",
                     text, side->path, side->prg.symbols_size ? "" : ", which has no symbols");
    else if (place.value >= limit)
        field_refuse(settings, option->key, "\"%.80s\" is past the end of %s; correct it", text,
                     inside ? side->path : "RAM");
    else if (option->is_even && place.value % 2)
        field_refuse(settings, option->key, "\"%.80s\" is odd; give an even place", text);
}

/* "NEW,OLD" gives each side its own. Says whether both sides have the place. */
static bool read_places(fields_t *settings, const place_option_t *option,
                        const hatari_setup_t *setup, place_t *first, place_t *second)
{
    const char *given = field_text(settings, option->key, NULL);
    const char *text = given ? given : option->usual_symbol;
    place_t *places[2] = {first, second};
    for (int i = 0; text && i < 2; i++) {
        int length = (int)strcspn(text, ",");
        char *word = text_new("%.*s", length, text);
        *places[i] = parse_place(word, &setup->sides[i].prg);
        free(word);
        if (given)
            check_place(settings, option, given, *places[i], &setup->sides[i], setup);
        if (text[length])
            text += length + 1;
    }
    return first->kind != PLACE_NONE && second->kind != PLACE_NONE;
}

static bool is_forced(fields_t *settings, const char *flag, const char *opposite)
{
    bool forced = field_flag(settings, flag, false);
    if (forced && field_value(settings, opposite))
        field_refuse(settings, flag, "contradicts --%s; give only one", opposite);
    return forced;
}

static void read_pacing(hatari_setup_t *setup, fields_t *settings)
{
    static const place_option_t tick = {"tick", "twinbeam_tick", true};
    static const place_option_t joystick = {"joystick", "twinbeam_joystick", false};
    hatari_side_t *a = &setup->sides[0], *b = &setup->sides[1];
    setup->by_tick = !is_forced(settings, "by-vbl", "tick") &&
                     read_places(settings, &tick, setup, &a->tick, &b->tick);
    setup->by_variable = !is_forced(settings, "by-keyboard", "joystick") &&
                         read_places(settings, &joystick, setup, &a->joystick, &b->joystick);

    int lasting = setup->by_tick ? LASTING_TICKS : LASTING_VBLS;
    if (setup_has_one_machine(setup))
        lasting = setup->by_tick ? 1 : LASTING_TICKS;
    setup->lasting = field_int(settings, "lasting", 1, JOYSTICK_MAX_TICKS, lasting);
    setup->ticks = field_int(settings, "ticks", 1, JOYSTICK_MAX_TICKS,
                             setup->by_tick ? DEFAULT_TICKS : DEFAULT_VBLS);
    setup->longest_ticks = field_value(settings, "ticks") ? setup->ticks : LONG_PLAY * setup->ticks;
    if (setup->ticks < setup->lasting)
        field_refuse(settings, "ticks",
                     "is less than the %d for which a bug must show; raise it, "
                     "or lower --lasting",
                     setup->lasting);
}

static void read_sprite_size(fields_t *settings, int *width, int *height)
{
    char *rest;
    long across = strtol(field_text(settings, "sprite-size", "32x32"), &rest, 10);
    long down = *rest == 'x' ? strtol(rest + 1, &rest, 10) : across;
    if (*rest || MIN(across, down) < 1 || MAX(across, down) > MAX_SPRITE_SIZE)
        field_refuse(settings, "sprite-size", "must be WxH, each from 1 to %d", MAX_SPRITE_SIZE);
    *width = (int)CLAMP(across, 1, MAX_SPRITE_SIZE);
    *height = (int)CLAMP(down, 1, MAX_SPRITE_SIZE);
}

static void read_guard(hatari_setup_t *setup, fields_t *settings)
{
    static const place_option_t variable = {"guard-variable", NULL, true};
    const char *word = json_string_value(field_value(settings, "guard"));
    setup->guard = word && strcmp(word, "none") == 0
                       ? NO_GUARD
                       : field_int(settings, "guard", 0, MAX_SPRITE_SIZE, NO_GUARD);
    int width, height;
    read_sprite_size(settings, &width, &height);
    bool shared = read_places(settings, &variable, setup, &setup->sides[0].guard_variable,
                              &setup->sides[1].guard_variable);
    if (shared && setup->guard == NO_GUARD)
        field_refuse(settings, variable.key, "needs a value to write; give --guard too");
    if (!shared && setup->guard != NO_GUARD) {
        setup->guard_width = MAX(width - setup->guard - 1, 0);
        setup->guard_height = MAX(height - setup->guard - 1, 0);
    }
}

static void read_sides(hatari_setup_t *setup, const target_t *target, fields_t *settings)
{
    static const char *const machines[] = {"ste", "stf", NULL};
    const char *base = game_base_path(settings);
    atari_t machine = (atari_t)field_choice(settings, "machine", machines, ATARI_STE);
    if (!base && field_value(settings, "machine"))
        field_refuse(settings, "machine", "is for --base; without it both machines run");
    if (json_array_size(target->names) > 1)
        problem_set(settings->problem, "%s: one program at a time; to compare two, use --base",
                    target_name(target, 1));
    const char *path = target_name(target, 0);
    setup->sides[0] = (hatari_side_t){.path = path, .machine = machine};
    setup->sides[1] =
        (hatari_side_t){.path = base ? base : path, .machine = base ? machine : ATARI_STF};
    const char *tos = field_text(settings, "tos", NULL);
    const char *stf_tos = field_text(settings, "stf-tos", tos);
    for (hatari_side_t *side = setup->sides; side < setup->sides + 2; side++)
        side->tos = side->machine == ATARI_STF ? stf_tos : tos;
}

bool setup_read(hatari_setup_t *setup, const target_t *target, fields_t *settings,
                problem_t *problem)
{
    read_sides(setup, target, settings);
    setup->clean_ram = field_flag(settings, "clean-ram", false);
    setup->megabytes = field_int(settings, "memory", 1, 4, 1);
    if (setup->megabytes == 3)
        field_refuse(settings, "memory", "must be 1, 2 or 4");
    if (problem_is_set(problem))
        return false;
    for (hatari_side_t *side = setup->sides; side < setup->sides + 2; side++)
        if ((side->tos && !check_tos(side, problem)) || !load_side(side, setup, problem) ||
            !check_fit(side, setup, problem))
            return false;
    read_pacing(setup, settings);
    read_guard(setup, settings);
    return fields_close(settings);
}

void setup_free(hatari_setup_t *setup)
{
    for (hatari_side_t *side = setup->sides; side < setup->sides + 2; side++) {
        free(side->file);
        free(side->disk.program);
    }
}
