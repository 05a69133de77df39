/* Little-endian reading and writing for input codecs. Neither can fail: a reader gives zeros past
   its end, so any bytes decode, and a writer drops what does not fit. */
#ifndef HARNESS_BASE_BYTES_H
#define HARNESS_BASE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *bytes;
    size_t size, position;
} reader_t;

typedef struct {
    uint8_t *bytes;
    size_t capacity, size;
} writer_t;

bool reader_at_end(const reader_t *reader);
void read_bytes(reader_t *reader, void *bytes, size_t size);
uint8_t read_u8(reader_t *reader);
uint16_t read_u16(reader_t *reader);
uint32_t read_u32(reader_t *reader);

void write_bytes(writer_t *writer, const void *bytes, size_t size);
void write_u8(writer_t *writer, unsigned value);
void write_u16(writer_t *writer, unsigned value);
void write_u32(writer_t *writer, uint32_t value);

/* Big-endian, for the 68000's files. */
uint16_t read_be16(reader_t *reader);
uint32_t read_be32(reader_t *reader);
void write_be16(writer_t *writer, unsigned value);
void write_be32(writer_t *writer, uint32_t value);

#endif
