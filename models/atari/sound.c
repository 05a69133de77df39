#include "models/atari/sound.h"

#include "models/atari/video.h"
#include "models/common/util.h"

enum {
    START = 0xFF8903, /* each of these three is three odd bytes */
    COUNTER = 0xFF8909,
    END = 0xFF890F,
    PAST_END = 0xFF8915,
    MODE = 0xFF8921,

    PLAY = 1,
    LOOP = 2,
    MONO = 0x80,
    FASTEST_RATE = 50066,
    ADDRESS_BITS = 0x3FFFFE,
    QUEUE_SIZE = 8, /* a pass begins by filling the chip's queue, and so ends that much early */
    MICROWIRE_BITS = 16,
    MICROWIRE_BIT_CYCLES = 8,
};

void ym_select(ym_t *ym, uint8_t number)
{
    ym->selected = number;
    ym->readable = number < sizeof ym->registers ? ym->registers[number] : 0xFF;
}

void ym_write(ym_t *ym, uint8_t value)
{
    static const uint8_t bits[16] = {8, 4, 8, 4, 8, 4, 5, 8, 5, 5, 5, 8, 8, 4, 8, 8};
    if (ym->selected >= sizeof ym->registers)
        return;
    ym->readable = value;
    ym->registers[ym->selected] = (uint8_t)(value & ((1 << bits[ym->selected]) - 1));
}

void st_sound_reset(st_sound_t *sound)
{
    *sound = (st_sound_t){.due_at = INT64_MAX, .microwire_mask = 0x7FF};
}

static int64_t bytes_per_second(const st_sound_t *sound)
{
    return (sound->mode & MONO ? 1 : 2) * FASTEST_RATE >> (3 - (sound->mode & 3));
}

static int64_t cycles_for(const st_sound_t *sound, int64_t bytes)
{
    return bytes * ST_CYCLES_PER_SECOND / bytes_per_second(sound);
}

static uint32_t bytes_fetched(const st_sound_t *sound, int64_t now)
{
    int64_t bytes = (now - sound->pass_began) * bytes_per_second(sound) / ST_CYCLES_PER_SECOND;
    return (uint32_t)MIN(bytes, sound->pass_size);
}

static void time_pass(st_sound_t *sound, uint32_t fetched, int64_t now)
{
    sound->pass_began = now - cycles_for(sound, fetched);
    sound->due_at = sound->pass_began + cycles_for(sound, sound->pass_size);
}

static void begin_pass(st_sound_t *sound, mfp_t *mfp, uint32_t fetched, int64_t now)
{
    sound->pass_start = sound->start;
    sound->pass_size = ((sound->end - sound->start - 2) & ADDRESS_BITS) + 2;
    time_pass(sound, MIN(fetched, sound->pass_size), now);
    mfp_set_pin(mfp, MFP_PIN_SOUND, false);
}

static void end_pass(st_sound_t *sound, mfp_t *mfp)
{
    sound->due_at = INT64_MAX;
    mfp_count_event(mfp, MFP_TIMER_A);
    mfp_set_pin(mfp, MFP_PIN_SOUND, true);
}

void st_sound_catch_up(st_sound_t *sound, mfp_t *mfp, int64_t now)
{
    while (sound->due_at <= now) {
        int64_t ended = sound->due_at;
        end_pass(sound, mfp);
        if (sound->control & LOOP)
            begin_pass(sound, mfp, 0, ended);
        else
            sound->control = 0;
    }
}

static int address_shift(uint32_t address)
{
    return 16 - 4 * (int)((address - START) % 6);
}

static uint16_t read_microwire(const st_sound_t *sound, uint32_t address, int64_t now)
{
    int64_t left = MAX(sound->microwire_done - now + MICROWIRE_BIT_CYCLES - 1, 0);
    int sent = MICROWIRE_BITS - (int)(left / MICROWIRE_BIT_CYCLES);
    uint32_t mask = sound->microwire_mask;
    return (uint16_t)(address < ST_MICROWIRE_MASK ? (uint32_t)sound->microwire_data << sent
                                                  : mask << sent | mask >> (MICROWIRE_BITS - sent));
}

uint8_t st_sound_read(const st_sound_t *sound, uint32_t address, int64_t now)
{
    if (address >= ST_MICROWIRE_DATA && address < ST_MICROWIRE_MASK + 2)
        return (uint8_t)(read_microwire(sound, address, now) >> (address & 1 ? 0 : 8));
    if (address == ST_SOUND_CONTROL || address == MODE)
        return address == MODE ? sound->mode : sound->control;
    if (!(address & 1) || address >= PAST_END)
        return 0;
    uint32_t value = address >= END ? sound->end : sound->start;
    if (address >= COUNTER && address < END && sound->control & PLAY)
        value = (sound->pass_start + bytes_fetched(sound, now)) & ADDRESS_BITS;
    return (uint8_t)(value >> address_shift(address));
}

static void set_control(st_sound_t *sound, mfp_t *mfp, uint8_t value, int64_t now)
{
    bool was_playing = sound->control & PLAY;
    sound->control = value & (PLAY | LOOP);
    if (was_playing && !(value & PLAY))
        end_pass(sound, mfp);
    else if (sound->control == PLAY && !was_playing && sound->start == sound->end)
        sound->control = 0;
    else if (!was_playing && value & PLAY)
        begin_pass(sound, mfp, QUEUE_SIZE, now);
}

static void write_microwire(st_sound_t *sound, uint32_t address, uint8_t value, int64_t now)
{
    uint16_t *word = address < ST_MICROWIRE_MASK ? &sound->microwire_data : &sound->microwire_mask;
    if (now < sound->microwire_done)
        return;
    *word = (uint16_t)(address & 1 ? (*word & 0xFF00) | value : (*word & 0xFF) | value << 8);
    if (address == ST_MICROWIRE_DATA + 1)
        sound->microwire_done = now + MICROWIRE_BITS * MICROWIRE_BIT_CYCLES;
}

void st_sound_write(st_sound_t *sound, mfp_t *mfp, uint32_t address, uint8_t value, int64_t now)
{
    if (address == ST_SOUND_CONTROL) {
        set_control(sound, mfp, value, now);
    } else if (address == MODE) {
        uint32_t fetched = sound->control & PLAY ? bytes_fetched(sound, now) : 0;
        bool changes = sound->mode != (value & (MONO | 3));
        sound->mode = value & (MONO | 3);
        if (changes && sound->control & PLAY)
            time_pass(sound, fetched, now);
    } else if (address >= ST_MICROWIRE_DATA && address < ST_MICROWIRE_MASK + 2) {
        write_microwire(sound, address, value, now);
    } else if (address & 1 && address < PAST_END && (address < COUNTER || address >= END)) {
        uint32_t *place = address < COUNTER ? &sound->start : &sound->end;
        int shift = address_shift(address);
        *place = ((*place & ~(0xFFu << shift)) | (uint32_t)value << shift) & ADDRESS_BITS;
    }
}
