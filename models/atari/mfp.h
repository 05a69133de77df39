/* The MFP 68901: sixteen interrupt channels, eight input pins and four timers. A timer's count is
   worked out when it is wanted. Times are the processor's cycles. */
#ifndef MODELS_ATARI_MFP_H
#define MODELS_ATARI_MFP_H

#include <stdbool.h>
#include <stdint.h>

/* Registers, by their offsets from MFP_BASE. Channels 8 to 15 are in the first of a pair. */
enum {
    MFP_BASE = 0xFFFA00,
    MFP_PINS = 0x01,
    MFP_EDGE = 0x03,
    MFP_DIRECTION = 0x05,
    MFP_ENABLE = 0x07,
    MFP_PENDING = 0x0B,
    MFP_IN_SERVICE = 0x0F,
    MFP_MASK = 0x13,
    MFP_VECTOR = 0x17,
    MFP_CONTROL_A = 0x19,
    MFP_CONTROL_B = 0x1B,
    MFP_CONTROL_CD = 0x1D,
    MFP_DATA = 0x1F, /* A to D */
    MFP_SERIAL = 0x27,
    MFP_TRANSMITTER = 0x2D,
    MFP_END = 0x40,
};

typedef enum { MFP_TIMER_A, MFP_TIMER_B, MFP_TIMER_C, MFP_TIMER_D, MFP_TIMERS } mfp_timer_name_t;
enum { MFP_PIN_BLITTER = 3, MFP_PIN_ACIA, MFP_PIN_FLOPPY, MFP_PIN_SOUND = 7 };
enum { MFP_CHANNEL_TIMER_C = 5, MFP_CHANNEL_ACIA, MFP_COUNTS_EVENTS = 8 };

typedef struct {
    uint8_t control, data;
    uint16_t count; /* 1 to 256; unless it is dividing the clock */
    int64_t expiry; /* if it is, in the MFP's own ticks */
} mfp_timer_t;

typedef struct {
    uint16_t enabled, pending, in_service, unmasked; /* a bit for each channel */
    uint8_t pins, edge, direction, vector, serial[13];
    mfp_timer_t timers[MFP_TIMERS];
    int64_t due_at; /* when a timer next sets a channel pending */
} mfp_t;

void mfp_reset(mfp_t *mfp);
int mfp_timer_channel(mfp_timer_name_t timer);
uint8_t mfp_read(mfp_t *mfp, unsigned offset, int64_t now);
/* Gives the name of what that asks for and the model lacks; or null. */
const char *mfp_write(mfp_t *mfp, unsigned offset, uint8_t value, int64_t now);
void mfp_catch_up(mfp_t *mfp, int64_t now);
void mfp_set_pin(mfp_t *mfp, int pin, bool high);
void mfp_count_event(mfp_t *mfp, mfp_timer_name_t timer);
/* How many more events set the timer's channel pending; 0 if none will. */
int mfp_events_left(const mfp_t *mfp, mfp_timer_name_t timer);

static inline bool mfp_interrupts(const mfp_t *mfp)
{
    unsigned asking = mfp->pending & mfp->unmasked;
    return asking && 1u << (31 - __builtin_clz(asking)) > mfp->in_service;
}

/* The processor takes that interrupt. Gives its vector number. */
int mfp_acknowledge(mfp_t *mfp, int64_t now);

#endif
