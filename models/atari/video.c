#include "models/atari/video.h"

#include "models/common/util.h"

enum {
    SYNC_50HZ = 2,
    ADDRESS_BITS = 0x3FFFFE,
    CYCLES_PER_BYTE = 2,
    COUNTER_LAG = 4,

    EVENT_VBL = 0,
    EVENT_FIRST_LINE,
    EVENTS_PER_LINE = 3,
    EVENT_RELOAD = EVENT_FIRST_LINE + EVENTS_PER_LINE * TWINBEAM_HEIGHT,
    EVENT_END,
};

typedef struct {
    int lines, line_cycles, first_line;
    int cycles[EVENTS_PER_LINE];
} timing_t;

static const timing_t timings[] = {{313, 512, 63, {56, 80, 400}}, {263, 508, 34, {52, 76, 396}}};

static int64_t time_of(const st_video_t *video, int event)
{
    const timing_t *timing = &timings[video->is_60hz];
    if (event == EVENT_VBL)
        return video->frame_start + (video->shifter.is_ste ? 68 : 64);
    if (event >= EVENT_RELOAD)
        return video->frame_start +
               (timing->lines - (event == EVENT_RELOAD ? 3 : 0)) * timing->line_cycles;
    event -= EVENT_FIRST_LINE;
    return video->frame_start +
           (timing->first_line + event / EVENTS_PER_LINE) * timing->line_cycles +
           timing->cycles[event % EVENTS_PER_LINE];
}

void st_video_reset(st_video_t *video, bool is_ste)
{
    *video = (st_video_t){.shifter.is_ste = is_ste, .sync = SYNC_50HZ};
    video->event_at = time_of(video, EVENT_VBL);
}

static void fetch_line(st_video_t *video, st_line_t *line)
{
    shifter_next_line(&video->shifter, &line->shifter);
    line->stride = (uint16_t)((video->shifter.counter - line->shifter.address) & ADDRESS_BITS);
    line->resolution = video->resolution;
    video->fetch_size = (uint8_t)(line->stride - 2 * video->shifter.linewidth);
    video->fetch_end = video->event_at + SCREEN_LINE_BYTES * CYCLES_PER_BYTE;
}

static void end_frame(st_video_t *video)
{
    video->frame++;
    video->frame_start = video->event_at;
    video->is_60hz = !(video->sync & SYNC_50HZ);
    video->switching_frames = video->switches >= 2 ? (uint8_t)(video->switching_frames + 1) : 0;
    video->switches = 0;
    video->event = EVENT_VBL;
}

st_video_event_t st_video_step(st_video_t *video, st_line_t *line)
{
    int event = video->event++;
    st_video_event_t kind = ST_VIDEO_OTHER;
    if (event == EVENT_END) {
        end_frame(video);
    } else if (event == EVENT_VBL || event == EVENT_RELOAD) {
        shifter_begin_frame(&video->shifter);
        video->vbl_pending |= event == EVENT_VBL;
    } else {
        kind = (st_video_event_t)((event - EVENT_FIRST_LINE) % EVENTS_PER_LINE);
        if (kind == ST_VIDEO_FETCH)
            fetch_line(video, line);
    }
    video->event_at = time_of(video, video->event);
    return kind;
}

int st_video_next_line(const st_video_t *video)
{
    bool is_displayed = video->event >= EVENT_FIRST_LINE && video->event < EVENT_RELOAD;
    return is_displayed ? (video->event - EVENT_FIRST_LINE) / EVENTS_PER_LINE : -1;
}

int64_t st_video_time_of(const st_video_t *video, st_video_event_t event, int count)
{
    int first = EVENT_FIRST_LINE + (int)event;
    int passed = (video->event - first + EVENTS_PER_LINE - 1) / EVENTS_PER_LINE;
    int index = first + (passed + count - 1) * EVENTS_PER_LINE;
    return time_of(video, index < EVENT_RELOAD ? index : EVENT_END);
}

int64_t st_video_next_blank(const st_video_t *video)
{
    return time_of(video, video->event == EVENT_VBL ? EVENT_VBL : EVENT_END);
}

void st_video_take_hbl(st_video_t *video, int64_t now)
{
    int line_cycles = timings[video->is_60hz].line_cycles;
    video->hbl_at = now + line_cycles - (now - video->frame_start) % line_cycles;
}

bool st_video_opens_borders(const st_video_t *video)
{
    return video->switching_frames >= 3;
}

/* The shifter's counter is already at the next line. This is how far behind the real one is. */
static uint32_t counter_lag(const st_video_t *video, int64_t now)
{
    int64_t cycles = video->fetch_end + COUNTER_LAG - now;
    if (cycles <= 0)
        return 0;
    return (uint32_t)MIN(cycles / CYCLES_PER_BYTE, video->fetch_size) +
           2u * video->shifter.linewidth;
}

uint8_t st_video_read(const st_video_t *video, uint32_t address, int64_t now)
{
    if (address == ST_SYNC)
        return video->sync | 0xFC;
    if (address == ST_RESOLUTION)
        return video->resolution | (video->shifter.is_ste ? 0 : 0xFC);
    shifter_t live = video->shifter;
    live.counter = (live.counter - counter_lag(video, now)) & ADDRESS_BITS;
    return shifter_read(&live, address);
}

/* In both registers, bit 1 changes the length of a line. */
static void set_mode(st_video_t *video, uint8_t *mode, uint8_t value)
{
    if ((*mode ^ value) & 2 && video->switches < UINT8_MAX)
        video->switches++;
    *mode = value & 3;
}

void st_video_write(st_video_t *video, uint32_t address, uint8_t value, int64_t now)
{
    shifter_t *shifter = &video->shifter;
    if (address == ST_SYNC || address == ST_RESOLUTION) {
        set_mode(video, address == ST_SYNC ? &video->sync : &video->resolution, value);
        return;
    }
    shifter->counter -= counter_lag(video, now);
    shifter_write(shifter, address, value);
    shifter->counter = (shifter->counter + counter_lag(video, now)) & ADDRESS_BITS;
}

static void draw_medium(const st_line_t *line, uint8_t pixels[TWINBEAM_WIDTH])
{
    for (int x = 0; x < TWINBEAM_WIDTH; x++) {
        int at = 2 * x + line->shifter.dropped;
        const uint8_t *planes = line->bytes + at / 16 * 4 + at / 8 % 2;
        int bit = 7 - at % 8;
        pixels[x] = (uint8_t)((planes[0] >> bit & 1) | (planes[2] >> bit & 1) << 1);
    }
}

void st_line_draw(const st_line_t *line, uint8_t pixels[TWINBEAM_WIDTH])
{
    if (line->resolution != ST_LOW_RESOLUTION) {
        draw_medium(line, pixels);
        return;
    }
    shifter_line_t fetched = line->shifter;
    fetched.address = 0;
    shifter_draw_line(&fetched, line->bytes, pixels);
}
