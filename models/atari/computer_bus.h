/* What the parts of the computer call in each other. */
#ifndef MODELS_ATARI_COMPUTER_BUS_H
#define MODELS_ATARI_COMPUTER_BUS_H

#include <stddef.h>

#include "models/atari/computer.h"
#include "models/common/util.h"

/* computer.c */
/* Brings every device up to the processor's time. */
void computer_catch_up(computer_t *st);
/* Only the first outcome counts. */
void computer_stop(computer_t *st, st_outcome_kind_t kind, int code);
void computer_lacks(computer_t *st, const char *format, ...) __attribute__((format(printf, 2, 3)));
st_site_t computer_site(const computer_t *st);
void computer_read_sector(const computer_t *st, uint32_t offset, uint8_t bytes[ST_SECTOR_SIZE]);
void computer_write_sector(computer_t *st, uint32_t offset, const uint8_t bytes[ST_SECTOR_SIZE]);

/* computer_bus.c. A size is 1 or 2. */
m68k_bus_t computer_cpu_bus(computer_t *st);
blitter_memory_t computer_blitter_bus(computer_t *st);
uint16_t computer_read_ram(computer_t *st, uint32_t address, int size, st_agent_t agent);
void computer_write_ram(computer_t *st, uint32_t address, int size, uint16_t value,
                        st_agent_t agent);
void computer_fetch_line(computer_t *st, st_line_t *line);

/* computer_io.c, from $FF8000 up. False is a bus error. */
bool computer_read_io(computer_t *st, uint32_t address, int size, uint16_t *value);
bool computer_write_io(computer_t *st, uint32_t address, int size, uint16_t value);

#endif
