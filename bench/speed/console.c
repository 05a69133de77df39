/* One console against a peer. A core takes turns with ours, a moment each, on the same buttons, so
   that a busy machine slows both alike. */
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/speed/bench.h"
#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/base/process.h"
#include "harness/game/machine.h"
#include "harness/sega/emulators/core_api.h"
#include "harness/sega/formats/rom_file.h"

enum { TURNS = 225, FRAMES_A_TURN = 16, FRAMES = TURNS * FRAMES_A_TURN, FIRST_PAD = 0x3F };
/* Answers to RETRO_ENVIRONMENT_GET_AUDIO_VIDEO_ENABLE. */
enum { VIDEO_ON = 1, SOUND_NOT_EVEN_COMPUTED = 8 };
enum { MAME_SECONDS = 30, MAME_FRAMES_A_SECOND = 60 };

typedef struct {
    console_t console;
    vdp_frame_t picture;
    double seconds;
} ours_t;

/* libretro's callbacks carry no pointer of ours. */
static struct {
    core_api_t api;
    const char *folder;
    buttons_t held;
    size_t pixel_size;
    const void *pixels;
    size_t size;
    double seconds, hashing_seconds;
} peer = {.pixel_size = 2};

static volatile uint64_t last_hash;

static bool answer_environment(unsigned command, void *data)
{
    if (command == RETRO_ENVIRONMENT_SET_PIXEL_FORMAT)
        peer.pixel_size = *(unsigned *)data == RETRO_PIXEL_FORMAT_XRGB8888 ? 4 : 2;
    else if (command == RETRO_ENVIRONMENT_GET_AUDIO_VIDEO_ENABLE)
        *(int *)data = VIDEO_ON | SOUND_NOT_EVEN_COMPUTED;
    else if (command == RETRO_ENVIRONMENT_GET_SYSTEM_DIRECTORY ||
             command == RETRO_ENVIRONMENT_GET_SAVE_DIRECTORY)
        *(const char **)data = peer.folder;
    else
        return false;
    return true;
}

/* The peer is charged for hashing as many bytes as it has pixels for, and not for its padding. */
static void take_frame(const void *pixels, unsigned width, unsigned height, size_t pitch)
{
    (void)pitch;
    if (!pixels)
        return;
    peer.pixels = pixels;
    peer.size = (size_t)width * height * peer.pixel_size;
}

static int16_t read_button(unsigned port, unsigned device, unsigned index, unsigned id)
{
    (void)index;
    return core_api_button(peer.held, port, device, id);
}

static bool start_peer(bench_t *bench, const char *path, const rom_file_t *rom)
{
    problem_t cause = {0};
    peer.folder = bench->folder;
    if (!core_api_open(bench->peer, &peer.api, &cause))
        return problem_set(&bench->problem, "%s: %s", bench->peer, cause.message);
    core_api_start(&peer.api, answer_environment, take_frame, read_button);
    return peer.api.retro_load_game(&(struct retro_game_info){path, rom->image, rom->size, NULL}) ||
           problem_set(&bench->problem, "%s: refuses %s; give a Master System core", bench->peer,
                       path);
}

static void run_peer(buttons_t held)
{
    peer.held = held;
    double start = own_seconds();
    for (int i = 0; i < FRAMES_A_TURN; i++)
        peer.api.retro_run();
    double ran = own_seconds();
    for (int i = 0; i < FRAMES_A_TURN; i++)
        last_hash = hash_bytes(peer.pixels, peer.size);
    peer.seconds += ran - start;
    peer.hashing_seconds += own_seconds() - ran;
}

static void run_ours(ours_t *ours, buttons_t held, bool redraws)
{
    vdp_frame_t *picture = &ours->picture;
    double start = own_seconds();
    console_hold_buttons(&ours->console, held);
    for (int i = 0; i < FRAMES_A_TURN; i++) {
        if (redraws)
            picture->height = 0; /* no line of it can be kept */
        console_run_frame(&ours->console, picture, NULL);
        if (picture->lines_drawn > 0)
            last_hash = hash_bytes(picture->pixels, (size_t)picture->height * VDP_WIDTH);
    }
    ours->seconds += own_seconds() - start;
}

/* As the search plays: with coverage, and no picture. */
static void run_undrawn(ours_t *ours, buttons_t held)
{
    static uint8_t edges[EDGE_COUNT];
    double start = own_seconds();
    console_hold_buttons(&ours->console, held);
    for (int i = 0; i < FRAMES_A_TURN; i++)
        console_run_frame(&ours->console, NULL,
                          &(console_probe_t){.edges = edges, .edge_mask = EDGE_COUNT - 1});
    ours->seconds += own_seconds() - start;
}

static console_rates_t take_turns(const rom_file_t *rom, bool with_peer)
{
    static ours_t drawn, kept, undrawn;
    quirk_set_t quirks = sega_machine_quirks((sega_machine_t){.model = MACHINE_SMS2});
    console_power_on(&drawn.console, rom->cartridge, quirks, false, NULL);
    kept = undrawn = drawn;
    kept.console.watch.on = true;
    kept.console.vdp.unwritten.watch = UNWRITTEN_ANY;
    rng_t rng = rng_stream(1, 0);
    for (int turn = 0; turn < TURNS; turn++) {
        buttons_t held = (buttons_t)rng_next(&rng) & FIRST_PAD;
        run_ours(&drawn, held, true);
        run_ours(&kept, held, false);
        run_undrawn(&undrawn, held);
        if (with_peer)
            run_peer(held);
    }
    console_rates_t rates = {.drawn = FRAMES / drawn.seconds,
                             .kept = FRAMES / kept.seconds,
                             .undrawn = FRAMES / undrawn.seconds};
    if (with_peer) {
        rates.peer = FRAMES / peer.seconds;
        rates.peer_hashed = FRAMES / (peer.seconds + peer.hashing_seconds);
    }
    return rates;
}

/* A core is good for one game in the life of a process. */
static console_rates_t take_turns_in_child(bench_t *bench, const char *path, const rom_file_t *rom)
{
    struct {
        console_rates_t rates;
        problem_t problem;
    } *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    allocated(shared == MAP_FAILED ? NULL : shared);
    pid_t child = fork();
    if (child == 0) {
        if (!bench->peer || start_peer(bench, path, rom))
            shared->rates = take_turns(rom, bench->peer != NULL);
        shared->problem = bench->problem;
        _exit(0);
    }
    waitpid(child, NULL, 0);
    console_rates_t rates = shared->rates;
    bench->problem = shared->problem;
    if (rates.drawn == 0)
        problem_set(&bench->problem, "%s: the peer crashed on it; leave that ROM out", path);
    munmap(shared, sizeof *shared);
    return rates;
}

static double mame_seconds(bench_t *bench, const char *mame, const char *path, int emulated)
{
    char length[16];
    text_format(length, sizeof length, "%d", emulated);
    const char *const argv[] = {mame,     "sg1000m3", "-cart",         path,
                                "-bench", length,     "-noreadconfig", NULL};
    return program_seconds(bench, argv, "/dev/null", 0);
}

/* The difference of two runs leaves MAME's start out. It presses no buttons and hashes nothing. */
static double mame_rate(bench_t *bench, const char *path)
{
    char *mame = process_find("mame");
    if (!mame)
        return problem_set(&bench->problem,
                           "no peer: install the package mame, or add --peer CORE.so");
    double shorter = mame_seconds(bench, mame, path, 1);
    double longer = mame_seconds(bench, mame, path, 1 + MAME_SECONDS);
    free(mame);
    return MAME_SECONDS * MAME_FRAMES_A_SECOND / (longer - shorter);
}

console_rates_t measure_console(bench_t *bench, const char *path)
{
    console_rates_t rates = {0};
    rom_file_t rom;
    char *clean = path_join(bench->folder, "game.sms");
    if (rom_file_load(path, MAPPER_AUTO, &rom, &bench->problem) &&
        file_write(clean, rom.image, rom.size, &bench->problem)) {
        rates = take_turns_in_child(bench, clean, &rom);
        if (!bench->peer)
            rates.peer = rates.peer_hashed = mame_rate(bench, clean);
    }
    rom_file_free(&rom);
    free(clean);
    return rates;
}
