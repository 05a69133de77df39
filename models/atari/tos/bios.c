/* TRAP #13. */
#include "models/atari/tos/internal.h"

enum { PRINTER, SERIAL, CONSOLE, MIDI, KEYBOARD, RAW_CONSOLE };

static int64_t bconstat(computer_t *st, const int32_t *arguments)
{
    return arguments[0] == CONSOLE ? tos_key_waiting(st, arguments) : 0;
}

static int64_t bconin(computer_t *st, const int32_t *arguments)
{
    if (arguments[0] == CONSOLE)
        return tos_read_key(st, arguments);
    computer_lacks(st, "the BIOS call Bconin (2) on device %d", arguments[0]);
    return TOS_NO_RETURN;
}

static int64_t bconout(computer_t *st, const int32_t *arguments)
{
    if (arguments[0] == CONSOLE || arguments[0] == RAW_CONSOLE)
        tos_print(st, (uint8_t)arguments[1], arguments[0] == RAW_CONSOLE);
    else if (arguments[0] == KEYBOARD)
        tos_poke(st, ACIA_KEYBOARD_DATA, BYTE, (uint32_t)arguments[1]);
    return arguments[0] == PRINTER ? 0 : -1;
}

static int64_t bcostat(computer_t *st, const int32_t *arguments)
{
    (void)st;
    return arguments[0] == PRINTER ? 0 : -1;
}

bool tos_has_floppy(computer_t *st, const char *call)
{
    if (!st->drive->floppy.bytes)
        computer_lacks(st, "a floppy for %s to read", call);
    return st->drive->floppy.bytes;
}

int64_t tos_transfer_sectors(computer_t *st, bool writes, uint32_t buffer, uint32_t offset,
                             uint32_t count)
{
    uint8_t bytes[ST_SECTOR_SIZE];
    for (; count; count--, offset += ST_SECTOR_SIZE) {
        if (offset >= st->drive->floppy.size)
            return TOS_NO_SECTOR;
        computer_read_sector(st, offset, bytes);
        for (uint32_t i = 0; i < ST_SECTOR_SIZE; i++, buffer++) {
            if (writes)
                bytes[i] = (uint8_t)tos_peek(st, buffer, BYTE);
            else
                tos_poke(st, buffer, BYTE, bytes[i]);
        }
        if (writes)
            computer_write_sector(st, offset, bytes);
    }
    return 0;
}

static int64_t rwabs(computer_t *st, const int32_t *arguments)
{
    if (!arguments[1] || !tos_has_floppy(st, "Rwabs"))
        return 0;
    if ((uint32_t)arguments[4] > 1)
        return TOS_NO_DEVICE;
    return tos_transfer_sectors(st, arguments[0] & 1, (uint32_t)arguments[1],
                                (uint16_t)arguments[3] * ST_SECTOR_SIZE, (uint16_t)arguments[2]);
}

static uint32_t little_word(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8;
}

static int64_t getbpb(computer_t *st, const int32_t *arguments)
{
    uint8_t boot[ST_SECTOR_SIZE];
    if (!tos_has_floppy(st, "Getbpb") || (uint32_t)arguments[0] > 1)
        return 0;
    computer_read_sector(st, 0, boot);
    uint32_t cluster = boot[13], root = little_word(boot + 17) / 16, table = little_word(boot + 22);
    uint32_t data = 1 + 2 * table + root;
    if (!cluster)
        return 0;
    const uint32_t words[] = {ST_SECTOR_SIZE,
                              cluster,
                              cluster * ST_SECTOR_SIZE,
                              root,
                              table,
                              1 + table,
                              data,
                              (little_word(boot + 19) - data) / cluster,
                              0};
    for (uint32_t i = 0; i < COUNT_OF(words); i++)
        tos_poke(st, BPB + WORD * i, WORD, words[i]);
    return BPB;
}

static int64_t setexc(computer_t *st, const int32_t *arguments)
{
    uint32_t vector = LONG * (uint16_t)arguments[0], old = tos_peek(st, vector, LONG);
    if (arguments[1] >= 0)
        tos_poke(st, vector, LONG, (uint32_t)arguments[1]);
    return old;
}

static int64_t tickcal(computer_t *st, const int32_t *arguments)
{
    (void)arguments;
    return tos_peek(st, TIMR_MS, WORD);
}

static int64_t drvmap(computer_t *st, const int32_t *arguments)
{
    (void)arguments;
    return tos_peek(st, DRVBITS, LONG);
}

void tos_bios(computer_t *st)
{
    static const tos_call_t calls[] = {
        {.name = "Getmpb"},        {"Bconstat", "w", bconstat},
        {"Bconin", "w", bconin},   {"Bconout", "ww", bconout},
        {"Rwabs", "wlwww", rwabs}, {"Setexc", "wl", setexc},
        {"Tickcal", "", tickcal},  {"Getbpb", "w", getbpb},
        {"Bcostat", "w", bcostat}, {"Mediach", "", tos_give_zero},
        {"Drvmap", "", drvmap},    {"Kbshift", "w", tos_kbshift},
    };
    tos_dispatch(st, "BIOS", calls, COUNT_OF(calls), 0);
}
