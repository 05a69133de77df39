/* Empties a gate's folder of what gates wrote. Whatever else is there stays, with the folders that
   hold it. */
#ifndef HARNESS_STORE_CLEAR_H
#define HARNESS_STORE_CLEAR_H

/* Sets the findings aside in STORE_PREVIOUS, and removes the fixed findings, the lost inputs and
   the survey's picture. */
void clear_results(const char *folder);

#endif
