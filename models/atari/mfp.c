#include "models/atari/mfp.h"

#include <stddef.h>

#include "models/atari/video.h"
#include "models/common/util.h"

enum {
    TICKS_PER_SECOND = 2457600,
    IDLE_PINS = 0xB1,
    SOFTWARE_END = 8, /* in the vector register: a handler must clear its in-service bit */
    TRANSMITTER_EMPTY = 0x80,
    TRANSMIT_CHANNEL = 10,
};

static const uint8_t pin_channels[8] = {0, 1, 2, 3, 6, 7, 14, 15};

int mfp_timer_channel(mfp_timer_name_t timer)
{
    return (const int[]){13, 8, 5, 4}[timer];
}

void mfp_reset(mfp_t *mfp)
{
    *mfp = (mfp_t){.pins = IDLE_PINS, .due_at = INT64_MAX};
    for (int i = 0; i < MFP_TIMERS; i++)
        mfp->timers[i].count = 256;
}

static int64_t ticks_at(int64_t cycle)
{
    return cycle * TICKS_PER_SECOND / ST_CYCLES_PER_SECOND;
}

/* 0 unless the timer divides the clock. */
static int prescale(const mfp_timer_t *timer)
{
    static const uint8_t prescales[16] = {0, 4, 10, 16, 50, 64, 100, 200};
    return prescales[timer->control];
}

static uint16_t reload(const mfp_timer_t *timer)
{
    return timer->data ? timer->data : 256;
}

static void request(mfp_t *mfp, int channel)
{
    mfp->pending |= mfp->enabled & 1 << channel;
}

static bool is_awaited(const mfp_t *mfp, mfp_timer_name_t timer)
{
    return (mfp->enabled & ~mfp->pending) >> mfp_timer_channel(timer) & 1;
}

static void schedule(mfp_t *mfp)
{
    int64_t first = INT64_MAX;
    for (mfp_timer_name_t i = 0; i < MFP_TIMERS; i++)
        if (prescale(&mfp->timers[i]) && is_awaited(mfp, i))
            first = MIN(first, mfp->timers[i].expiry);
    mfp->due_at = first == INT64_MAX
                      ? first
                      : (first * ST_CYCLES_PER_SECOND + TICKS_PER_SECOND - 1) / TICKS_PER_SECOND;
}

void mfp_catch_up(mfp_t *mfp, int64_t now)
{
    int64_t ticks = ticks_at(now);
    for (mfp_timer_name_t i = 0; i < MFP_TIMERS; i++) {
        mfp_timer_t *timer = &mfp->timers[i];
        int period = prescale(timer) * reload(timer);
        if (period && timer->expiry <= ticks) {
            timer->expiry = ticks + period - (ticks - timer->expiry) % period;
            request(mfp, mfp_timer_channel(i));
        }
    }
    schedule(mfp);
}

static uint16_t live_count(const mfp_timer_t *timer, int64_t now)
{
    int step = prescale(timer);
    return step ? (uint16_t)((timer->expiry - ticks_at(now) + step - 1) / step) : timer->count;
}

static void set_control(mfp_timer_t *timer, uint8_t control, int64_t now)
{
    if (control == timer->control)
        return;
    timer->count = live_count(timer, now);
    timer->control = control;
    timer->expiry = ticks_at(now) + timer->count * prescale(timer);
}

/* A channel fires when its pin, inverted by the edge register, falls. */
static void set_inputs(mfp_t *mfp, uint8_t pins, uint8_t edge)
{
    unsigned fallen = (mfp->pins ^ mfp->edge) & ~(pins ^ edge) & ~mfp->direction;
    mfp->pins = pins;
    mfp->edge = edge;
    for (; fallen; fallen &= fallen - 1)
        request(mfp, pin_channels[__builtin_ctz(fallen)]);
}

void mfp_set_pin(mfp_t *mfp, int pin, bool high)
{
    set_inputs(mfp, (uint8_t)((mfp->pins & ~(1 << pin)) | high << pin), mfp->edge);
}

void mfp_count_event(mfp_t *mfp, mfp_timer_name_t timer)
{
    mfp_timer_t *counter = &mfp->timers[timer];
    if (counter->control == MFP_COUNTS_EVENTS && --counter->count == 0) {
        counter->count = reload(counter);
        request(mfp, mfp_timer_channel(timer));
    }
}

int mfp_events_left(const mfp_t *mfp, mfp_timer_name_t timer)
{
    const mfp_timer_t *counter = &mfp->timers[timer];
    return counter->control == MFP_COUNTS_EVENTS && is_awaited(mfp, timer) ? counter->count : 0;
}

int mfp_acknowledge(mfp_t *mfp, int64_t now)
{
    int channel = 31 - __builtin_clz(mfp->pending & mfp->unmasked);
    mfp_catch_up(mfp, now);
    mfp->pending &= (uint16_t) ~(1 << channel);
    if (mfp->vector & SOFTWARE_END)
        mfp->in_service |= (uint16_t)(1 << channel);
    schedule(mfp);
    return (mfp->vector & 0xF0) + channel;
}

static uint16_t *channel_register(mfp_t *mfp, unsigned offset, int *shift)
{
    uint16_t *const pairs[] = {&mfp->enabled, &mfp->pending, &mfp->in_service, &mfp->unmasked};
    *shift = (offset - MFP_ENABLE) & 2 ? 0 : 8;
    return pairs[(offset - MFP_ENABLE) / 4];
}

uint8_t mfp_read(mfp_t *mfp, unsigned offset, int64_t now)
{
    int shift;
    if (offset < MFP_ENABLE)
        return offset == MFP_PINS ? mfp->pins : offset == MFP_EDGE ? mfp->edge : mfp->direction;
    if (offset < MFP_VECTOR) {
        const uint16_t *channels = channel_register(mfp, offset, &shift);
        return (uint8_t)(*channels >> shift);
    }
    if (offset == MFP_VECTOR)
        return mfp->vector;
    if (offset < MFP_CONTROL_CD)
        return mfp->timers[offset == MFP_CONTROL_B].control;
    if (offset == MFP_CONTROL_CD)
        return (uint8_t)(mfp->timers[MFP_TIMER_C].control << 4 | mfp->timers[MFP_TIMER_D].control);
    if (offset >= MFP_SERIAL)
        return mfp->serial[(offset - MFP_SERIAL) / 2] |
               (offset == MFP_TRANSMITTER ? TRANSMITTER_EMPTY : 0);
    mfp_catch_up(mfp, now);
    return (uint8_t)live_count(&mfp->timers[(offset - MFP_DATA) / 2], now);
}

static void write_channels(mfp_t *mfp, unsigned offset, uint8_t value)
{
    int shift;
    uint16_t *channels = channel_register(mfp, offset, &shift);
    uint16_t written = (uint16_t)((*channels & ~(0xFF << shift)) | value << shift);
    bool only_clears = offset >= MFP_PENDING && offset < MFP_MASK;
    *channels = only_clears ? *channels & written : written;
    mfp->pending &= mfp->enabled;
}

const char *mfp_write(mfp_t *mfp, unsigned offset, uint8_t value, int64_t now)
{
    mfp_catch_up(mfp, now);
    if (offset == MFP_EDGE) {
        set_inputs(mfp, mfp->pins, value);
    } else if (offset == MFP_DIRECTION) {
        mfp->direction = value;
    } else if (offset >= MFP_ENABLE && offset < MFP_VECTOR) {
        write_channels(mfp, offset, value);
    } else if (offset == MFP_VECTOR) {
        mfp->vector = value & 0xF8;
        mfp->in_service = value & SOFTWARE_END ? mfp->in_service : 0;
    } else if (offset == MFP_CONTROL_A || offset == MFP_CONTROL_B) {
        if ((value & 15) > MFP_COUNTS_EVENTS)
            return "the MFP's pulse-width mode";
        set_control(&mfp->timers[offset == MFP_CONTROL_B], value & 15, now);
    } else if (offset == MFP_CONTROL_CD) {
        set_control(&mfp->timers[MFP_TIMER_C], value >> 4 & 7, now);
        set_control(&mfp->timers[MFP_TIMER_D], value & 7, now);
    } else if (offset >= MFP_SERIAL) {
        if (offset == MFP_TRANSMITTER + 2 && mfp->enabled & mfp->unmasked & 1 << TRANSMIT_CHANNEL)
            return "the serial port's interrupts";
        if (offset <= MFP_TRANSMITTER)
            mfp->serial[(offset - MFP_SERIAL) / 2] = value;
    } else if (offset >= MFP_DATA) {
        mfp_timer_t *timer = &mfp->timers[(offset - MFP_DATA) / 2];
        timer->data = value;
        timer->count = timer->control ? timer->count : reload(timer);
    }
    schedule(mfp);
    return NULL;
}
