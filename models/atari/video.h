/* The beam: when the shifter fetches each line, and when the processor and the MFP hear of it. A
   frame is a fixed list of events, which the caller steps through as their times come. */
#ifndef MODELS_ATARI_VIDEO_H
#define MODELS_ATARI_VIDEO_H

#include "models/atari/shifter.h"

enum {
    ST_CYCLES_PER_SECOND = 8021247,
    ST_LINE_BYTES = SCREEN_LINE_BYTES + GROUP_BYTES,
    ST_SYNC = 0xFF820A,
    ST_RESOLUTION = 0xFF8260,
};

typedef enum { ST_LOW_RESOLUTION, ST_MEDIUM_RESOLUTION, ST_HIGH_RESOLUTION } st_resolution_t;

/* One line as it was displayed. */
typedef struct {
    shifter_line_t shifter;
    uint16_t stride; /* bytes to the next line, by the registers as this one began */
    uint8_t resolution;
    uint8_t bytes[ST_LINE_BYTES]; /* from shifter.address; only a scrolled line shows the last 8 */
} st_line_t;

typedef struct {
    st_line_t lines[TWINBEAM_HEIGHT];
} st_frame_t;

typedef enum {
    ST_VIDEO_FETCH, /* a displayed line begins */
    ST_VIDEO_DISPLAY_ON,
    ST_VIDEO_DISPLAY_OFF, /* these two as the MFP sees them, a little late */
    ST_VIDEO_OTHER,
} st_video_event_t;

typedef struct {
    shifter_t shifter;
    uint8_t sync, resolution;
    bool is_60hz; /* this frame */
    bool vbl_pending;
    uint32_t frame;
    int event; /* the next */
    int64_t frame_start, event_at, hbl_at;
    int64_t fetch_end; /* of the last line that began */
    uint8_t fetch_size;
    uint8_t switches, switching_frames; /* of frequency, or to high resolution and back */
} st_video_t;

void st_video_reset(st_video_t *video, bool is_ste);
/* Makes the event that is due at `event_at`. A fetch fills in all of `line` but its bytes. */
st_video_event_t st_video_step(st_video_t *video, st_line_t *line);
/* The displayed line that the next event belongs to; or -1. */
int st_video_next_line(const st_video_t *video);
/* When such an event comes for the `count`th time from now, or else when the frame ends. */
int64_t st_video_time_of(const st_video_t *video, st_video_event_t event, int count);
/* The next VBL, or the end of the frame. */
int64_t st_video_next_blank(const st_video_t *video);
void st_video_take_hbl(st_video_t *video, int64_t now);
/* Programs do that by switching modes in mid-frame, frame after frame. It is not modelled. */
bool st_video_opens_borders(const st_video_t *video);

/* All events up to `now` have been made. */
uint8_t st_video_read(const st_video_t *video, uint32_t address, int64_t now);
void st_video_write(st_video_t *video, uint32_t address, uint8_t value, int64_t now);

/* Palette indices. Medium resolution gives every second pixel. */
void st_line_draw(const st_line_t *line, uint8_t pixels[TWINBEAM_WIDTH]);

#endif
