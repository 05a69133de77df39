/* Who has the bus, and for how long: the processor, the blitter, or nobody until an interrupt. */
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include "models/atari/computer_bus.h"

enum {
    HBL_LEVEL = 2,
    VBL_LEVEL = 4,
    MFP_LEVEL = 6,
    EDGE_TIMER_B = 8,

    BLITTER_TURN_ACCESSES = 64,
    PROCESSOR_TURN_CYCLES = 320, /* its 64 accesses, with the idle cycles usual among them */

    SLICE_CYCLES = 2048, /* between looks at whether the processor only waits */
    LONGEST_WAITING_LOOP = 12,
};

st_site_t computer_site(const computer_t *st)
{
    if (tos_holds(st, st->cpu.instruction))
        return (st_site_t){st->tos.call_pc, st->tos.call_caller};
    return (st_site_t){st->cpu.instruction & M68K_ADDRESS_MASK, m68k_return_address(&st->cpu, 0)};
}

void computer_stop(computer_t *st, st_outcome_kind_t kind, int code)
{
    if (st->outcome.kind == ST_RUNNING)
        st->outcome = (st_outcome_t){
            .kind = kind, .frame = st->video.frame, .code = code, .site = computer_site(st)};
    st->cpu.deadline = 0;
}

void computer_lacks(computer_t *st, const char *format, ...)
{
    if (st->outcome.kind != ST_RUNNING)
        return;
    computer_stop(st, ST_LACKING, 0);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(st->outcome.lack, sizeof st->outcome.lack, format, arguments);
    va_end(arguments);
}

void computer_read_sector(const computer_t *st, uint32_t offset, uint8_t bytes[ST_SECTOR_SIZE])
{
    st_overlay_read(&st->overlay, &st->memory, ST_FLOPPY_OWNER, st->drive->floppy, offset, bytes,
                    ST_SECTOR_SIZE);
}

void computer_write_sector(computer_t *st, uint32_t offset, const uint8_t bytes[ST_SECTOR_SIZE])
{
    if (!st_overlay_write(&st->overlay, &st->memory, ST_FLOPPY_OWNER, st->drive->floppy, offset,
                          bytes, ST_SECTOR_SIZE))
        computer_lacks(st, "room for more than 2 MB of written sectors");
}

void computer_power_on(computer_t *st, const st_setup_t *setup, const st_drive_t *drive)
{
    memset(st, 0, offsetof(computer_t, memory));
    st->setup.is_ste = setup->is_ste;
    st->setup.megabytes = setup->megabytes;
    st->setup.tracks_unwritten = setup->tracks_unwritten;
    st->drive = drive;
    st->hooks = (st_hooks_t){0};
    st->cpu.slack_at = -1;
    st->fdc.due_at = INT64_MAX;
    st->joypad_rows = 0xFF;
    st_memory_reset(&st->memory, (uint32_t)setup->megabytes * ST_MEGABYTE);
    st_video_reset(&st->video, setup->is_ste);
    mfp_reset(&st->mfp);
    ikbd_reset(&st->ikbd);
    st_sound_reset(&st->sound);
    tos_power_on(st);
}

void computer_set_hooks(computer_t *st, const st_hooks_t *hooks)
{
    st->hooks = *hooks;
    st->hooks.reads = hooks->read ? hooks->reads : (st_range_t){0};
    st->hooks.writes = hooks->write ? hooks->writes : (st_range_t){0};
    st_memory_watch(&st->memory, st->hooks.reads, st->hooks.writes);
}

void computer_add_hint(computer_t *st, st_hint_t hint)
{
    st->hints[st->hint_count++] = hint;
    st_memory_hint(&st->memory, hint.range);
}

static st_video_event_t timer_b_event(const computer_t *st)
{
    return st->mfp.edge & EDGE_TIMER_B ? ST_VIDEO_DISPLAY_ON : ST_VIDEO_DISPLAY_OFF;
}

static void step_video(computer_t *st)
{
    st_line_t unwanted, *line = &unwanted;
    int number = st_video_next_line(&st->video);
    if (st->frame && number >= 0)
        line = &st->frame->lines[number];
    st_video_event_t event = st_video_step(&st->video, line);
    if (event == timer_b_event(st))
        mfp_count_event(&st->mfp, MFP_TIMER_B);
    else if (event == ST_VIDEO_FETCH && (st->frame || st->hooks.unwritten))
        computer_fetch_line(st, line);
}

void computer_catch_up(computer_t *st)
{
    int64_t now = st->cpu.cycle;
    while (st->video.event_at <= now)
        step_video(st);
    if (st->mfp.due_at <= now)
        mfp_catch_up(&st->mfp, now);
    if (st->sound.due_at <= now)
        st_sound_catch_up(&st->sound, &st->mfp, now);
    while (st->fdc.due_at <= now)
        fdc_catch_up(st);
    if (st->ikbd.due_at <= now) {
        ikbd_catch_up(&st->ikbd, now);
        mfp_set_pin(&st->mfp, MFP_PIN_ACIA, !ikbd_interrupts(&st->ikbd));
    }
}

/* Until then, nothing but the processor itself can interrupt it or change RAM. */
static int64_t next_disturbance(const computer_t *st)
{
    int64_t at = st_video_next_blank(&st->video);
    at = MIN(at, st->mfp.due_at);
    at = MIN(at, MIN(st->sound.due_at, MIN(st->fdc.due_at, st->ikbd.due_at)));
    int lines = mfp_events_left(&st->mfp, MFP_TIMER_B);
    if (lines) {
        int64_t fires = st_video_time_of(&st->video, timer_b_event(st), lines);
        at = MIN(at, fires);
    }
    if (st->cpu.reg.mask < HBL_LEVEL)
        at = MIN(at, st->video.hbl_at);
    return blitter_busy(&st->blitter) ? MIN(at, st->blit_at) : at;
}

static bool request_interrupt(computer_t *st)
{
    m68k_t *cpu = &st->cpu;
    if (cpu->reg.mask < MFP_LEVEL && mfp_interrupts(&st->mfp)) {
        m68k_interrupt(cpu, MFP_LEVEL, mfp_acknowledge(&st->mfp, cpu->cycle));
    } else if (cpu->reg.mask < VBL_LEVEL && st->video.vbl_pending) {
        st->video.vbl_pending = false;
        m68k_interrupt(cpu, VBL_LEVEL, M68K_AUTOVECTOR + VBL_LEVEL);
    } else if (cpu->reg.mask < HBL_LEVEL && st->video.hbl_at <= cpu->cycle) {
        st_video_take_hbl(&st->video, cpu->cycle);
        m68k_interrupt(cpu, HBL_LEVEL, M68K_AUTOVECTOR + HBL_LEVEL);
    }
    return cpu->interrupt_level;
}

/* Even a hog pauses for each displayed line to be fetched. */
static void run_blitter(computer_t *st)
{
    int64_t limit = BLITTER_TURN_ACCESSES;
    if (st->blitter.control & BLITTER_HOG)
        limit = 1 + (st_video_time_of(&st->video, ST_VIDEO_FETCH, 1) - st->cpu.cycle) /
                        BLITTER_ACCESS_CYCLES;
    blitter_memory_t bus = computer_blitter_bus(st);
    uint32_t accesses = blitter_run(&st->blitter, &bus, (uint32_t)limit);
    st->cpu.cycle +=
        BLITTER_ACCESS_CYCLES * accesses + (st->blitter_has_bus ? 0 : BLITTER_START_CYCLES);
    st->blitter_has_bus = st->blitter.control & BLITTER_HOG;
    st->blit_at = st->cpu.cycle + (st->blitter_has_bus ? 0 : PROCESSOR_TURN_CYCLES);
    mfp_set_pin(&st->mfp, MFP_PIN_BLITTER, blitter_busy(&st->blitter));
}

static void pass_time(computer_t *st, int64_t until)
{
    st->cpu.cycle = (until + 3) & ~INT64_C(3);
}

/* Steps once round a loop. If that changed nothing, every turn until `until` is the same. */
static void skip_waiting_loop(computer_t *st, int64_t until)
{
    m68k_t *cpu = &st->cpu;
    m68k_registers_t before = cpu->reg;
    int64_t start = cpu->cycle;
    uint32_t waits = cpu->waits, depth = cpu->call_depth;
    bool had_slack = cpu->slack_at == start;
    st->has_effects = false;
    cpu->bus.fast_write = 0;
    for (int i = 0; i < LONGEST_WAITING_LOOP; i++) {
        m68k_run(cpu, cpu->cycle + 1);
        if (st->has_effects || cpu->cycle >= until || cpu->reg.mask != before.mask ||
            cpu->reg.pc == before.pc || cpu->stopped || cpu->reg.trace)
            break;
        computer_catch_up(st);
    }
    cpu->bus.fast_write = ST_PAGE_FAST_WRITE;
    if (st->has_effects || cpu->cycle >= until || cpu->cycle == start || cpu->stopped ||
        cpu->reg.trace || cpu->call_depth != depth || had_slack != (cpu->slack_at == cpu->cycle) ||
        memcmp(&before, &cpu->reg, sizeof before) != 0)
        return;
    int64_t turns = (until - cpu->cycle) / (cpu->cycle - start);
    int64_t skipped = turns * (cpu->cycle - start);
    cpu->waits += (uint32_t)turns * (cpu->waits - waits);
    cpu->slack_at += cpu->slack_at > start ? skipped : 0;
    cpu->cycle += skipped;
}

/* Each line is fetched from RAM as it is then, so whoever wants the lines stops at each. */
static void run_processor(computer_t *st, int64_t until, bool *seems_to_wait)
{
    m68k_t *cpu = &st->cpu;
    if (st->hooks.step) {
        st->hooks.step(st->hooks.context, false);
        m68k_run(cpu, cpu->cycle + 1);
        st->hooks.step(st->hooks.context, true);
        return;
    }
    if (*seems_to_wait && !st->hooks.runs_every_loop) {
        *seems_to_wait = false;
        skip_waiting_loop(st, until);
        return;
    }
    uint32_t registers[COUNT_OF(cpu->reg.r)];
    memcpy(registers, cpu->reg.r, sizeof registers);
    int64_t pause = cpu->cycle + SLICE_CYCLES;
    if (st->frame || st->hooks.unwritten) {
        int64_t fetch = st_video_time_of(&st->video, ST_VIDEO_FETCH, 1);
        pause = MIN(pause, fetch);
    }
    m68k_run(cpu, MIN(until, pause));
    *seems_to_wait = cpu->cycle >= pause && memcmp(registers, cpu->reg.r, sizeof registers) == 0;
}

static void advance(computer_t *st, bool *seems_to_wait)
{
    m68k_t *cpu = &st->cpu;
    if (st->outcome.kind != ST_RUNNING) {
        pass_time(st, st_video_next_blank(&st->video));
    } else if (cpu->halted) {
        tos_crash(st, ST_HALTED, cpu->fault.vector);
    } else if (blitter_busy(&st->blitter) && st->blit_at <= cpu->cycle) {
        run_blitter(st);
    } else if (cpu->trace_due || request_interrupt(st)) {
        st->waiting = false;
        m68k_run(cpu, 0);
    } else if (cpu->stopped || st->waiting) {
        pass_time(st, next_disturbance(st));
    } else {
        run_processor(st, next_disturbance(st), seems_to_wait);
    }
}

void computer_run_frame(computer_t *st, const st_input_t *input, st_frame_t *frame)
{
    st->frame = frame;
    st->cpu.bus = computer_cpu_bus(st);
    ikbd_hold(&st->ikbd, input, st->cpu.cycle);
    bool seems_to_wait = false;
    for (uint32_t number = st->video.frame; st->video.frame == number; computer_catch_up(st))
        advance(st, &seems_to_wait);
    if (st_video_opens_borders(&st->video))
        computer_lacks(st, "opened borders (overscan)");
    else if (st->video.resolution < ST_HIGH_RESOLUTION)
        st->high_resolution_frames = 0;
    else if (!st->video.switching_frames && ++st->high_resolution_frames > 2)
        computer_lacks(st, "a monochrome monitor");
    memset(&st->cpu.bus, 0, sizeof st->cpu.bus);
    st->frame = NULL;
}
