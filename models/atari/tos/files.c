/* The calls on files and handles. */
#include <string.h>

#include "models/atari/tos/files.h"

enum {
    FIRST_HANDLE = 6, /* those below are the console, the serial port and the printer */
    SERIAL_HANDLE = 2,
    PRINTER_HANDLE = 3,
    CONSOLE_DEVICE = -1, /* then -2 and -3, as Fopen gives them */
    LARGEST_FILE = 64 << 20,
};

static bool is_device(int32_t handle)
{
    return handle >= CONSOLE_DEVICE - 2 && handle < FIRST_HANDLE;
}

static bool is_console(int32_t handle)
{
    return is_device(handle) && handle >= CONSOLE_DEVICE && handle != SERIAL_HANDLE &&
           handle != PRINTER_HANDLE;
}

static tos_handle_t *find_handle(computer_t *st, int32_t number, tos_file_t *file)
{
    if (number < FIRST_HANDLE || number >= FIRST_HANDLE + TOS_MAX_HANDLES)
        return NULL;
    tos_handle_t *handle = &st->tos.files.handles[number - FIRST_HANDLE];
    return handle->path[0] && (!file || tos_find_file(st, handle->path, file) == 0) ? handle : NULL;
}

static int64_t open_handle(computer_t *st, const tos_file_t *file)
{
    for (int i = 0; i < TOS_MAX_HANDLES; i++) {
        tos_handle_t *handle = &st->tos.files.handles[i];
        if (handle->path[0])
            continue;
        *handle = (tos_handle_t){.owner = tos_basepage(st)};
        memcpy(handle->path, file->path, sizeof handle->path);
        return FIRST_HANDLE + i;
    }
    computer_lacks(st, "more than %d open files", TOS_MAX_HANDLES);
    return TOS_NO_RETURN;
}

/* As a word, so that it is no error; or 0. */
static int64_t open_device(computer_t *st, uint32_t text)
{
    static const char *const names[] = {"con:", "aux:", "prn:"};
    for (uint32_t device = 0; device < COUNT_OF(names); device++) {
        uint32_t i = 0;
        while (names[device][i] && (tos_peek(st, text + i, BYTE) | 32) == (uint8_t)names[device][i])
            i++;
        if (!names[device][i])
            return 0xFFFF - device;
    }
    return 0;
}

int64_t tos_fopen(computer_t *st, const int32_t *arguments)
{
    tos_file_t file;
    int64_t result = open_device(st, (uint32_t)arguments[0]);
    if (result || (result = tos_find_named_file(st, (uint32_t)arguments[0], true, &file)))
        return result;
    tos_original(st, &file);
    return arguments[1] & 3 && file.entry.attributes & ST_READ_ONLY ? TOS_DENIED
                                                                    : open_handle(st, &file);
}

int64_t tos_fcreate(computer_t *st, const int32_t *arguments)
{
    tos_file_t file;
    int64_t result = open_device(st, (uint32_t)arguments[0]);
    if (!result)
        result = tos_make_file(st, (uint32_t)arguments[0], (uint8_t)(arguments[1] & 7), &file);
    return result ? result : open_handle(st, &file);
}

int64_t tos_fclose(computer_t *st, const int32_t *arguments)
{
    tos_handle_t *handle = find_handle(st, arguments[0], NULL);
    if (handle)
        *handle = (tos_handle_t){0};
    return handle || is_device(arguments[0]) ? 0 : TOS_BAD_HANDLE;
}

void tos_close_files(computer_t *st, uint32_t owner)
{
    for (int i = 0; i < TOS_MAX_HANDLES; i++)
        if (st->tos.files.handles[i].owner == owner)
            st->tos.files.handles[i] = (tos_handle_t){0};
}

static void read_part(computer_t *st, const tos_file_t *file, uint32_t offset, uint8_t *bytes,
                      uint32_t size)
{
    st_overlay_read(&st->overlay, &st->memory, tos_overlay_owner(st, file), tos_original(st, file),
                    offset, bytes, size);
}

static bool write_part(computer_t *st, tos_file_t *file, uint32_t offset, const uint8_t *bytes,
                       uint32_t size)
{
    if (!tos_change_file(st, file))
        return false;
    if (offset > LARGEST_FILE ||
        !st_overlay_write(&st->overlay, &st->memory, tos_overlay_owner(st, file),
                          tos_original(st, file), offset, bytes, size)) {
        computer_lacks(st, "room for more than 2 MB of written files");
        return false;
    }
    file->change->size = MAX(file->change->size, offset + size);
    return true;
}

static int64_t read_console(computer_t *st, const int32_t *arguments)
{
    if (is_console(arguments[0]))
        return tos_read_line(st, (uint32_t)arguments[2], (uint32_t)arguments[1]);
    computer_lacks(st, "the GEMDOS call Fread (63) from a port");
    return TOS_NO_RETURN;
}

int64_t tos_fread(computer_t *st, const int32_t *arguments)
{
    tos_file_t file;
    tos_handle_t *handle = find_handle(st, arguments[0], &file);
    if (!handle)
        return is_device(arguments[0]) ? read_console(st, arguments) : TOS_BAD_HANDLE;
    uint32_t left = file.entry.size - MIN(handle->position, file.entry.size);
    uint32_t count = MIN((uint32_t)arguments[1], left);
    uint8_t bytes[ST_BLOCK_SIZE];
    for (uint32_t done = 0; done < count; done++) {
        if (done % sizeof bytes == 0)
            read_part(st, &file, handle->position + done, bytes, MIN(count - done, ST_BLOCK_SIZE));
        tos_poke(st, (uint32_t)arguments[2] + done, BYTE, bytes[done % sizeof bytes]);
    }
    handle->position += count;
    return count;
}

int64_t tos_fwrite(computer_t *st, const int32_t *arguments)
{
    tos_file_t file;
    tos_handle_t *handle = find_handle(st, arguments[0], &file);
    uint32_t count = (uint32_t)arguments[1], from = (uint32_t)arguments[2];
    if (!handle) {
        for (uint32_t i = 0; is_console(arguments[0]) && i < (uint16_t)count; i++)
            tos_print(st, (uint8_t)tos_peek(st, from + i, BYTE), false);
        return is_device(arguments[0]) ? (int64_t)count : TOS_BAD_HANDLE;
    }
    uint8_t bytes[ST_BLOCK_SIZE];
    for (uint32_t done = 0, part; done < count; done += part, handle->position += part) {
        part = MIN(count - done, ST_BLOCK_SIZE);
        for (uint32_t i = 0; i < part; i++)
            bytes[i] = (uint8_t)tos_peek(st, from + done + i, BYTE);
        if (!write_part(st, &file, handle->position, bytes, part))
            return TOS_NO_RETURN;
    }
    return count;
}

int64_t tos_fseek(computer_t *st, const int32_t *arguments)
{
    tos_file_t file;
    tos_handle_t *handle = find_handle(st, arguments[1], &file);
    if (!handle)
        return is_device(arguments[1]) ? 0 : TOS_BAD_HANDLE;
    if ((uint32_t)arguments[2] > 2)
        return TOS_NO_FUNCTION;
    int64_t position =
        arguments[0] + (int64_t[]){0, handle->position, file.entry.size}[arguments[2]];
    if (position < 0 || position > file.entry.size)
        return TOS_OUT_OF_RANGE;
    return handle->position = (uint32_t)position;
}

static int64_t delete_file(computer_t *st, tos_file_t *file)
{
    if (file->entry.attributes & ST_READ_ONLY || !tos_change_file(st, file))
        return TOS_DENIED;
    file->change->deleted = true;
    st_overlay_drop(&st->overlay, tos_overlay_owner(st, file));
    return 0;
}

int64_t tos_fdelete(computer_t *st, const int32_t *arguments)
{
    tos_file_t file;
    int64_t result = tos_find_named_file(st, (uint32_t)arguments[0], false, &file);
    return result < 0 ? result : delete_file(st, &file);
}

int64_t tos_frename(computer_t *st, const int32_t *arguments)
{
    tos_file_t from, to;
    if (tos_find_named_file(st, (uint32_t)arguments[2], false, &to) == 0)
        return TOS_DENIED;
    int64_t result = tos_find_named_file(st, (uint32_t)arguments[1], true, &from);
    if (result == 0 && from.entry.attributes & ST_READ_ONLY)
        return TOS_DENIED;
    if (result < 0 || (result = tos_make_file(st, (uint32_t)arguments[2], 0, &to)) < 0)
        return result;
    uint8_t bytes[ST_BLOCK_SIZE];
    for (uint32_t done = 0, part; done < from.entry.size; done += part) {
        part = MIN(from.entry.size - done, ST_BLOCK_SIZE);
        read_part(st, &from, done, bytes, part);
        if (!write_part(st, &to, done, bytes, part))
            return TOS_NO_RETURN;
    }
    return delete_file(st, &from);
}

int64_t tos_fattrib(computer_t *st, const int32_t *arguments)
{
    tos_file_t file;
    int64_t result = tos_find_named_file(st, (uint32_t)arguments[0], true, &file);
    if (result < 0 || !arguments[1] || !tos_change_file(st, &file))
        return result < 0 ? result : file.entry.attributes;
    return file.change->attributes = (uint8_t)(arguments[2] & ~(ST_FOLDER | ST_LABEL));
}

int64_t tos_fdatime(computer_t *st, const int32_t *arguments)
{
    if (!find_handle(st, arguments[1], NULL))
        return TOS_BAD_HANDLE;
    if (!arguments[2])
        tos_poke(st, (uint32_t)arguments[0], LONG, TOS_TIME << 16 | TOS_DATE);
    return 0;
}

/* C libraries point one device at another as they start. */
int64_t tos_fforce(computer_t *st, const int32_t *arguments)
{
    if (!is_device(arguments[1]))
        computer_lacks(st, "the GEMDOS call Fforce (70) on to a file");
    return 0;
}
