#include "harness/sega/console/sites.h"

#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/sega/console/hazards.h"
#include "harness/sega/console/phase_counter.h"
#include "harness/sega/console/slice.h"
#include "models/common/util.h"

/* What goes on without a longer pause than this is one span, and is stepped through once. */
enum { LONGEST_PAUSE = 2 };

static const register_trigger_t triggers[] = {
    {QUIRK_MASK_COLLISION, REG_MODE0, MODE0_MASK, 0, "masks the left column"},
    {QUIRK_SPRITE_ZOOM, REG_MODE1, MODE1_ZOOM, 0, "zooms the sprites"},
    {QUIRK_ZOOM_WIDTH_LIMIT, REG_MODE1, MODE1_ZOOM, 0, "zooms the sprites"},
    {QUIRK_TALL_MODES, REG_MODE1, MODE1_M1 | MODE1_M3, 0, "asks for a tall picture"},
    {QUIRK_TEXT_MODE, REG_MODE1, MODE1_M1, 0, "sets M1"},
    {QUIRK_TALL_TEXT_MODE, REG_MODE1, MODE1_M1, 0, "sets M1"},
    {QUIRK_TMS_MODES, REG_MODE0, MODE0_MODE4, MODE0_MODE4, "leaves Mode 4"},
    {QUIRK_MODE5, REG_MODE1, MODE1_MODE5, 0, "sets the Mode 5 bit"},
    {QUIRK_VRAM, REG_MODE1, MODE1_DISPLAY, 0, "turns the display on"},
};

static const quirk_set_t of_masked_sprites =
    QUIRK_BIT(QUIRK_MASK_COLLISION) | QUIRK_BIT(QUIRK_MASK_OVERLAP);
static const quirk_set_t of_port_accesses =
    QUIRK_BIT(QUIRK_WRITE_LOADS_BUFFER) | QUIRK_BIT(QUIRK_ADDRESS_LATCH) |
    QUIRK_BIT(QUIRK_CODE2_CRAM) | QUIRK_BIT(QUIRK_REGISTER_MIRROR) | QUIRK_BIT(QUIRK_LOST_WRITES) |
    QUIRK_BIT(QUIRK_PAD_PORT_BIT5) | QUIRK_BIT(QUIRK_PAD_PORT_MIRRORS) |
    QUIRK_BIT(QUIRK_MEMORY_CONTROL) | QUIRK_BIT(QUIRK_OPEN_BUS) |
    QUIRK_BIT(QUIRK_PIN_CONTROL_MIRRORS) | QUIRK_BIT(QUIRK_GENESIS_PAD);

const register_trigger_t *register_trigger_of(quirk_t quirk)
{
    for (size_t i = 0; i < COUNT_OF(triggers); i++)
        if (triggers[i].quirk == quirk)
            return &triggers[i];
    return NULL;
}

/* The trigger, if it is what the switch's sites go by. */
static const register_trigger_t *mode_trigger(quirk_t quirk)
{
    bool has_other_sites = QUIRK_BIT(quirk) & (of_masked_sprites | QUIRKS_OF_POWER_ON);
    return has_other_sites ? NULL : register_trigger_of(quirk);
}

static bool enters_mode(const void *context, const vdp_t *before, const console_t *after,
                        const console_trace_t *trace)
{
    (void)trace;
    const register_trigger_t *trigger = context;
    return (before->regs[trigger->number] & trigger->bits) == trigger->harmless &&
           (after->vdp.regs[trigger->number] & trigger->bits) != trigger->harmless;
}

static bool consults(const void *context, const vdp_t *before, const console_t *after,
                     const console_trace_t *trace)
{
    (void)before, (void)trace;
    return after->vdp.quirks.consulted & *(const quirk_set_t *)context;
}

static bool writes_control_port(const console_trace_t *trace)
{
    for (int i = 0; i < trace->access_count; i++)
        if (access_writes_port(&trace->accesses[i], VDP_CONTROL_PORT))
            return true;
    return false;
}

bool site_is_one_of_a_kind(const char *site)
{
    return !strcmp(site, SITE_HEADER) || !strcmp(site, SITE_PICTURE);
}

void site_name_instruction(char site[VERDICT_WORD_SIZE], console_place_t place)
{
    text_format(site, VERDICT_WORD_SIZE, "%02X:%04X", place.bank, place.address);
}

bool site_instruction(const char *site, console_place_t *place)
{
    char *colon;
    const uint8_t bank = (uint8_t)strtoul(site, &colon, 16);
    const uint16_t address = *colon == ':' ? (uint16_t)strtoul(colon + 1, NULL, 16) : UINT16_MAX;
    *place =
        (console_place_t){address, REGION_ROM, bank,
                          (uint32_t)bank * CARTRIDGE_BANK_SIZE + address % CARTRIDGE_BANK_SIZE};
    return address < CONSOLE_RAM_ADDRESS;
}

static void name_instruction(site_span_t *span, console_place_t place)
{
    span->place = place;
    site_name_instruction(span->site, place);
}

/* A register's value is the first byte of its command, and the log ends with the second. */
static void name_mode_setter(site_memo_t *memo, step_log_t *log, player_t player, int frame,
                             unsigned bits)
{
    size_t first_byte = log->count - 1;
    while (first_byte > 0 && !writes_control_port(&log->steps[--first_byte].trace))
        continue;
    slice_origin_t origin = slice_port_value(log, player, frame, first_byte, (uint8_t)bits);
    memo->place = origin.step->trace.place;
    memo->only_restores = origin.is_older;
}

/* Tiles change as a sprite moves, and between builds; the colour that it is mostly of seldom
   does. 0 if no sprite is under the mask. */
static int masked_sprite_colour(const vdp_t *vdp)
{
    const uint8_t *table = vdp->vram + vdp_sprite_table(vdp->regs);
    const bool tall = vdp->regs[REG_MODE1] & MODE1_TALL_SPRITES;
    const int shift = vdp->regs[REG_MODE0] & MODE0_SHIFT_SPRITES ? 8 : 0;
    int pixels[16] = {0}, most = 0;
    for (int i = 0; i < 64 && table[i] != SPRITE_TERMINATOR; i++) {
        const uint8_t *pair = table + SPRITE_TABLE_PAIRS + 2 * i;
        if (pair[0] - shift >= VDP_MASK_WIDTH || (table[i] >= VDP_HEIGHT && table[i] < 0xF0))
            continue;
        const uint8_t *row =
            vdp->vram + vdp_sprite_tiles(vdp->regs) + (pair[1] & ~(int)tall) * VDP_TILE_SIZE;
        for (int y = 0; y < (tall ? 16 : 8); y++, row += 4)
            for (int x = 0; x < 8; x++)
                pixels[(row[0] >> x & 1) | (row[1] >> x & 1) << 1 | (row[2] >> x & 1) << 2 |
                       (row[3] >> x & 1) << 3]++;
        break;
    }
    pixels[0] = 0;
    for (int colour = 1; colour < 16; colour++)
        most = pixels[colour] > pixels[most] ? colour : most;
    return most;
}

/* Which access of a routine meets a busy slot first is chance, so its entry stands for them all. */
static console_place_t routine_too_fast(player_t *player, int frame)
{
    console_t *console = allocated(malloc(sizeof *console));
    console_trace_t trace = {0};
    player_seek_console(player, frame - 1, console);
    setup_begin_frame(player->setup, frame - 1, console);
    console->vdp.quirks.consulted = 0;
    while (!(console->vdp.quirks.consulted & QUIRK_BIT(QUIRK_LOST_WRITES)) &&
           !console_step(console, NULL, NULL, &trace))
        continue;
    const console_place_t call = console_caller(console);
    if (call.region != REGION_NOTHING)
        trace.place =
            console_locate(console, (uint16_t)(console_peek(console, call.address + 1U) |
                                               console_peek(console, call.address + 2U) << 8));
    free(console);
    return trace.place;
}

static void look_at_frame(site_memo_t *memo, const game_run_t *game_run, quirk_t quirk, int frame)
{
    player_t player = game_run_player(game_run, 0);
    const register_trigger_t *trigger = mode_trigger(quirk);
    const quirk_set_t bit = QUIRK_BIT(quirk);
    step_log_t log = {0};
    *memo = (site_memo_t){.key = memo->key, .place.region = REGION_NOTHING};
    if (bit & of_masked_sprites) {
        console_t *console = allocated(malloc(sizeof *console));
        player_seek_console(&player, frame - 1, console);
        memo->colour = masked_sprite_colour(&console->vdp);
        free(console);
    } else if (quirk == QUIRK_LOST_WRITES && rom_of(game_run)->checks_everything) {
        memo->place = routine_too_fast(&player, frame);
    } else if (trigger && step_log_until(&log, player, frame, enters_mode, trigger)) {
        name_mode_setter(memo, &log, player, frame, trigger->bits);
    } else if (!trigger && step_log_until(&log, player, frame, consults, &bit)) {
        memo->place = log.steps[log.count - 1].trace.place;
    }
    free(log.steps);
}

/* `history` stands for all that the frame and the one before it depended on. */
static void add_span(site_spans_t *spans, const game_run_t *game_run, quirk_t quirk, int frame,
                     uint64_t history)
{
    const uint64_t key = hash_more(history, (int[]){(int)quirk, frame}, 2 * sizeof(int)) | 1;
    site_memo_t *memo = &rom_of(game_run)->site_memos[key / 2 % SITE_MEMOS];
    if (memo->key != key) {
        memo->key = key;
        look_at_frame(memo, game_run, quirk, frame);
    }
    site_span_t span = {.first = frame, .place = memo->place};
    if (memo->colour)
        text_format(span.site, sizeof span.site, "sprite-colour-%d", memo->colour);
    else if (memo->place.region != REGION_NOTHING && !(memo->only_restores && spans->count))
        name_instruction(&span, memo->place);
    if (span.site[0] &&
        (spans->count == 0 || strcmp(spans->items[spans->count - 1].site, span.site) != 0))
        spans->items[spans->count++] = span;
}

void site_spans_find(rom_t *rom, const play_t *input, quirk_t quirk, site_spans_t *spans)
{
    const register_trigger_t *trigger = mode_trigger(quirk);
    spans->count = 0;
    if (!trigger && !(QUIRK_BIT(quirk) & (of_masked_sprites | of_port_accesses)))
        return;
    game_run_t *game_run = rom_run_open(rom, input, &(trial_t){0});
    uint64_t *histories = allocate((size_t)input->frames, sizeof *histories);
    for (player_t player = game_run_player(game_run, 0); player.played < input->frames;) {
        int first = player.played, length = player_advance(&player, NULL);
        const segment_t *segment = player.segment;
        for (int i = 0; i < length; i++) {
            const frame_record_t *record = &segment->frames[i];
            if (trigger ? record->own[trigger->number] & trigger->bits
                        : record->consulted & QUIRK_BIT(quirk))
                histories[first + i] = hash_more(segment->key, &segment->end.hash, 8) | 1;
        }
    }
    /* A mode may be left in one frame and entered by another routine in the next. */
    for (int frame = 1, last = -LONGEST_PAUSE, unbroken = 0;
         frame <= input->frames && spans->count < MAX_SITE_SPANS; frame++) {
        if (!histories[frame - 1])
            continue;
        unbroken = frame - last > LONGEST_PAUSE ? 0 : unbroken + 1;
        if (unbroken <= (trigger ? 2 : 0))
            add_span(spans, game_run, quirk, frame, histories[frame - 1]);
        last = frame;
    }
    free(histories);
    game_run_close(game_run);
}

bool site_of_verdict(rom_t *rom, const play_t *input, const verdict_t *verdict, site_span_t *span)
{
    const switches_t watched = verdict->switches & QUIRKS_OF_WATCH;
    hazard_t hazard;
    if (watched) {
        if (!hazard_behind(rom, input, verdict, (quirk_t)__builtin_ctzll(watched), &hazard))
            return false;
        *span = (site_span_t){(int)hazard.frame + 1, .place = hazard.site};
        return true;
    }
    if (verdict->basis == BASIS_NAMED) {
        *span = (site_span_t){.first = verdict->frame};
        return site_instruction(verdict->site, &span->place) && span->place.offset < rom->file.size;
    }
    site_spans_t spans = {0};
    if (verdict->site[0] && verdict->switches)
        site_spans_find(rom, input, (quirk_t)__builtin_ctzll(verdict->switches), &spans);
    for (size_t i = 0; i < spans.count; i++) {
        if (strcmp(spans.items[i].site, verdict->site) == 0) {
            *span = spans.items[i];
            return true;
        }
    }
    return false;
}

/* By frame, from 0: whether the site is not at work then. Null if it always is. */
static bool *idle_frames(rom_t *rom, const play_t *input, quirk_t quirk, const char *site)
{
    site_spans_t spans;
    site_spans_find(rom, input, quirk, &spans);
    if (spans.count == 1 && strcmp(spans.items[0].site, site) == 0)
        return NULL;
    bool *idle = allocate((size_t)input->frames, sizeof *idle);
    size_t span = 0;
    for (int frame = 1; frame <= input->frames; frame++) {
        span += span + 1 < spans.count && spans.items[span + 1].first == frame;
        idle[frame - 1] = spans.count == 0 || strcmp(spans.items[span].site, site) != 0;
    }
    return idle;
}

void site_narrow(game_run_t *run, switches_t flipped, const char *site)
{
    const quirk_t quirk = (quirk_t)__builtin_ctzll(flipped);
    setup_t *setup = &run->setups[1];
    console_place_t place;
    if (flipped & QUIRKS_OF_WATCH && site_instruction(site, &place))
        setup->only_site = watch_site(quirk, place);
    if (quirk == QUIRK_UNSET_LOCAL)
        setup->spared = phase_counters_of(rom_of(run), run->play);
    if (flipped & (QUIRKS_OF_WATCH | QUIRK_BIT(QUIRK_FRAME_RATE)))
        return;
    setup->idle_frames = run->idle_frames = idle_frames(rom_of(run), run->play, quirk, site);
    setup->idling = flipped;
}

static size_t list_hazards(rom_t *rom, const play_t *play, quirk_t quirk, site_name_t *sites,
                           size_t limit)
{
    hazards_t hazards = {0};
    hazards_find(rom, play, quirk, &hazards);
    const size_t count = MIN((size_t)hazards.count, limit);
    for (size_t i = 0; i < count; i++)
        site_name_instruction(sites[i].text, hazards.entries[i].site);
    return count;
}

size_t rom_list_sites(target_t *target, const void *input, size_t row, site_name_t *sites,
                      size_t limit)
{
    if (QUIRK_BIT(row) & QUIRKS_OF_WATCH)
        return list_hazards(target->state, input, (quirk_t)row, sites, limit);
    site_spans_t spans;
    site_spans_find(target->state, input, (quirk_t)row, &spans);
    size_t count = 0;
    for (size_t i = 0; i < spans.count && count < limit; i++) {
        size_t known = 0;
        while (known < count && strcmp(sites[known].text, spans.items[i].site) != 0)
            known++;
        if (known == count)
            text_format(sites[count++].text, sizeof sites->text, "%s", spans.items[i].site);
    }
    return count;
}
