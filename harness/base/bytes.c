#include "harness/base/bytes.h"

#include <string.h>

#include "models/common/util.h"

bool reader_at_end(const reader_t *reader)
{
    return reader->position >= reader->size;
}

void read_bytes(reader_t *reader, void *bytes, size_t size)
{
    size_t present = MIN(size, reader->size - reader->position);
    if (present > 0)
        memcpy(bytes, reader->bytes + reader->position, present);
    memset((uint8_t *)bytes + present, 0, size - present);
    reader->position += present;
}

uint8_t read_u8(reader_t *reader)
{
    return reader_at_end(reader) ? 0 : reader->bytes[reader->position++];
}

uint16_t read_u16(reader_t *reader)
{
    uint8_t low = read_u8(reader);
    return (uint16_t)(low | read_u8(reader) << 8);
}

uint32_t read_u32(reader_t *reader)
{
    uint16_t low = read_u16(reader);
    return low | (uint32_t)read_u16(reader) << 16;
}

void write_bytes(writer_t *writer, const void *bytes, size_t size)
{
    size_t fitting = MIN(size, writer->capacity - writer->size);
    if (fitting > 0)
        memcpy(writer->bytes + writer->size, bytes, fitting);
    writer->size += fitting;
}

void write_u8(writer_t *writer, unsigned value)
{
    if (writer->size < writer->capacity)
        writer->bytes[writer->size++] = (uint8_t)value;
}

void write_u16(writer_t *writer, unsigned value)
{
    write_u8(writer, value);
    write_u8(writer, value >> 8);
}

void write_u32(writer_t *writer, uint32_t value)
{
    write_u16(writer, value);
    write_u16(writer, value >> 16);
}

uint16_t read_be16(reader_t *reader)
{
    return __builtin_bswap16(read_u16(reader));
}

uint32_t read_be32(reader_t *reader)
{
    return __builtin_bswap32(read_u32(reader));
}

void write_be16(writer_t *writer, unsigned value)
{
    write_u16(writer, __builtin_bswap16((uint16_t)value));
}

void write_be32(writer_t *writer, uint32_t value)
{
    write_u32(writer, __builtin_bswap32(value));
}
