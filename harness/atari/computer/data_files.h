/* The files beside a program that are part of its build. Its folder may also hold sources, notes
   and twinbeam's own results, so they are those that it has read, and those of a kind that it
   names: any file that ends in .PI1, if that is somewhere in its memory. */
#ifndef HARNESS_ATARI_COMPUTER_DATA_FILES_H
#define HARNESS_ATARI_COMPUTER_DATA_FILES_H

#include "harness/atari/computer/software.h"
#include "models/atari/computer.h"

/* Reads them, which pins them, and adds them to the software's hash. The computer has run it for
   long enough to unpack. */
void data_files_add(atari_software_t *software, const computer_t *st);

#endif
