#include "models/atari/drive.h"

#include <string.h>

#include "models/common/util.h"

static char *append_capitals(char *name, const char *letters, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *name++ = (char)(letters[i] >= 'a' && letters[i] <= 'z' ? letters[i] - 32 : letters[i]);
    return name;
}

static size_t without_padding(const char *letters, size_t count)
{
    while (count && letters[count - 1] == ' ')
        count--;
    return count;
}

void st_short_name(char name[ST_NAME_SIZE], const char *letters, uint32_t length)
{
    const char *first_dot = memchr(letters, '.', length), *last_dot = memrchr(letters, '.', length);
    size_t stem = first_dot ? (size_t)(first_dot - letters) : length;
    size_t ending = last_dot ? (size_t)(letters + length - last_dot - 1) : 0;
    memset(name, 0, ST_NAME_SIZE);
    name = append_capitals(name, letters, without_padding(letters, MIN(stem, 8)));
    ending = ending ? without_padding(last_dot + 1, MIN(ending, 3)) : 0;
    if (ending)
        append_capitals(name, last_dot, 1 + ending);
}

static int find_block(const st_overlay_t *overlay, uint8_t owner, uint32_t offset)
{
    for (int i = 0; i < ST_STORE_BLOCKS; i++)
        if (overlay->owners[i] == owner && (!owner || overlay->places[i] == offset / ST_BLOCK_SIZE))
            return i;
    return -1;
}

static void read_original(st_bytes_t original, uint32_t offset, uint8_t *bytes, uint32_t size)
{
    memset(bytes, 0, size);
    if (offset < original.size)
        memcpy(bytes, original.bytes + offset, MIN(size, original.size - offset));
}

void st_overlay_read(const st_overlay_t *overlay, const st_memory_t *memory, uint8_t owner,
                     st_bytes_t original, uint32_t offset, uint8_t *bytes, uint32_t size)
{
    for (uint32_t part; size; offset += part, bytes += part, size -= part) {
        part = MIN(size, ST_BLOCK_SIZE - offset % ST_BLOCK_SIZE);
        int block = owner ? find_block(overlay, owner, offset) : -1;
        if (block < 0)
            read_original(original, offset, bytes, part);
        else
            memcpy(bytes, memory->store[block] + offset % ST_BLOCK_SIZE, part);
    }
}

bool st_overlay_write(st_overlay_t *overlay, st_memory_t *memory, uint8_t owner,
                      st_bytes_t original, uint32_t offset, const uint8_t *bytes, uint32_t size)
{
    for (uint32_t part; size; offset += part, bytes += part, size -= part) {
        part = MIN(size, ST_BLOCK_SIZE - offset % ST_BLOCK_SIZE);
        int block = find_block(overlay, owner, offset);
        if (block < 0) {
            block = find_block(overlay, 0, 0);
            if (block < 0)
                return false;
            overlay->owners[block] = owner;
            overlay->places[block] = (uint16_t)(offset / ST_BLOCK_SIZE);
            read_original(original, offset - offset % ST_BLOCK_SIZE, st_memory_store(memory, block),
                          ST_BLOCK_SIZE);
        }
        memcpy(st_memory_store(memory, block) + offset % ST_BLOCK_SIZE, bytes, part);
    }
    return true;
}

void st_overlay_drop(st_overlay_t *overlay, uint8_t owner)
{
    for (int i = 0; i < ST_STORE_BLOCKS; i++)
        if (overlay->owners[i] == owner)
            overlay->owners[i] = 0;
}

bool st_drive_find_sector(const st_drive_t *drive, uint32_t track, uint32_t side, uint32_t sector,
                          uint32_t *offset)
{
    if (track > UINT8_MAX || side >= drive->sides || sector < 1 ||
        sector > drive->sectors_per_track)
        return false;
    *offset =
        ((track * drive->sides + side) * drive->sectors_per_track + sector - 1) * ST_SECTOR_SIZE;
    return *offset < drive->floppy.size;
}
