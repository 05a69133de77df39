/* Reads a password off a program's comparisons. Two probe keys are typed in turn, and whatever one
   instruction compares both with is the next letter. Letters may be scan codes or ASCII, checked as
   they come or after Return, and one to four at a time. */
#ifndef HARNESS_ATARI_COMPUTER_PASSWORD_H
#define HARNESS_ATARI_COMPUTER_PASSWORD_H

#include "harness/atari/computer/script.h"

enum { PASSWORD_LETTERS = 16 };

typedef struct {
    int length; /* 0 for none */
    controls_t keys[PASSWORD_LETTERS];
} password_t;

/* Leaves the machine as it stands. A screen that echoes keys may want a certain number of them
   before it compares any, which takes longer to find. */
password_t password_find(computer_machine_t *machine, bool echoes);
st_script_t password_script(const password_t *password, bool presses_return);

#endif
