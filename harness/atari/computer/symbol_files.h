/* Finds the symbols and source lines of each program that a user has handed over. */
#ifndef HARNESS_ATARI_COMPUTER_SYMBOL_FILES_H
#define HARNESS_ATARI_COMPUTER_SYMBOL_FILES_H

#include "harness/atari/computer/software.h"
#include "models/atari/computer.h"

/* Without a `given` file, it looks in the programs and in ELF files beside `path`. A file counts
   only for a program whose code it holds. The computer has run for long enough to unpack. */
bool symbol_files_load(atari_software_t *software, const char *path, const char *given,
                       const computer_t *st, problem_t *problem);

#endif
