/* Game pads, through SDL's virtual ones. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "harness/sega/console/console_machine.h"
#include "window/controls.h"

static devices_t devices;

static wishes_t next(void)
{
    return devices_read(&devices, &console_play_format);
}

static SDL_Joystick *plug_in(void)
{
    SDL_Joystick *pad = SDL_JoystickOpen(SDL_JoystickAttachVirtual(
        SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0));
    assert_non_null(pad);
    assert_int_equal(next().held, 0);
    return pad;
}

static void two_pads_come_and_go(void **state)
{
    (void)state;
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    assert_int_equal(SDL_Init(SDL_INIT_GAMECONTROLLER), 0);
    if (SDL_NumJoysticks() > 0)
        skip(); /* a real one would be the first pad */
    SDL_Joystick *first = plug_in(), *second = plug_in();

    SDL_JoystickSetVirtualButton(first, SDL_CONTROLLER_BUTTON_A, 1);
    SDL_JoystickSetVirtualAxis(first, SDL_CONTROLLER_AXIS_LEFTX, -30000);
    SDL_JoystickSetVirtualAxis(first, SDL_CONTROLLER_AXIS_LEFTY, 3000);
    SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_DPAD_UP, 1);
    SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_START, 1);
    SDL_JoystickSetVirtualButton(first, SDL_CONTROLLER_BUTTON_LEFTSHOULDER, 1);
    const controls_t of_first = BUTTON_1 | BUTTON_LEFT;
    assert_int_equal(next().steps_back, 1);
    const wishes_t later = next();
    assert_int_equal(later.held, of_first | BUTTON_UP << SECOND_PAD_SHIFT | BUTTON_PAUSE);
    assert_int_equal(later.steps_back, 0);

    SDL_JoystickDetachVirtual(1);
    assert_int_equal(next().held, of_first);
    SDL_Quit();
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(two_pads_come_and_go)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
