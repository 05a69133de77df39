#include "harness/atari/computer/script.h"

static void add_press(st_script_t *script, int frame, int length, controls_t held)
{
    press_t *last = &script->presses[MAX(script->count - 1, 0)];
    if (held && last->held == held && last->frame + last->length == frame)
        last->length = (uint16_t)(last->length + length);
    else if (held && script->count < SCRIPT_PRESSES)
        script->presses[script->count++] = (press_t){(uint16_t)frame, (uint16_t)length, held};
}

void script_hold(st_script_t *script, controls_t held, int frames)
{
    add_press(script, script->frames + 1, frames, held);
    script->frames += frames;
}

void script_append(st_script_t *script, const st_script_t *more)
{
    for (const press_t *it = more->presses; it < more->presses + more->count; it++)
        add_press(script, script->frames + it->frame, it->length, it->held);
    script->frames += more->frames;
}

void script_run(const st_script_t *script, computer_machine_t *machine, uint8_t *edges)
{
    const press_t *press = script->presses, *end = press + script->count;
    for (int frame = 1; frame <= script->frames; frame++) {
        press += press < end && frame >= press->frame + press->length;
        computer_machine_run(machine, press < end && frame >= press->frame ? press->held : 0,
                             edges);
    }
}
