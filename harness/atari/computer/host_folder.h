/* A folder of the host as a program's drive. The program's own text never reaches the host: it only
   chooses among names that were listed here. Links, devices and names that start with a dot are not
   listed, and nothing is ever written. */
#ifndef HARNESS_ATARI_COMPUTER_HOST_FOLDER_H
#define HARNESS_ATARI_COMPUTER_HOST_FOLDER_H

#include "harness/atari/formats/file_tree.h"

/* Reads an unread file's bytes, or lists an unread folder. */
void host_folder_read(atari_file_t *file);

#endif
