#include "window/controls.h"

enum { STICK_THRESHOLD = SDL_JOYSTICK_AXIS_MAX / 2 };

/* By place, so that the keys lie together in any layout. */
static controls_t control_of_key(const play_format_t *format, int key)
{
    static const controls_t controls[SDL_NUM_SCANCODES] = {
        [SDL_SCANCODE_UP] = CONTROL_UP,       [SDL_SCANCODE_W] = CONTROL_UP,
        [SDL_SCANCODE_DOWN] = CONTROL_DOWN,   [SDL_SCANCODE_S] = CONTROL_DOWN,
        [SDL_SCANCODE_LEFT] = CONTROL_LEFT,   [SDL_SCANCODE_A] = CONTROL_LEFT,
        [SDL_SCANCODE_RIGHT] = CONTROL_RIGHT, [SDL_SCANCODE_D] = CONTROL_RIGHT,
        [SDL_SCANCODE_Z] = CONTROL_FIRE,      [SDL_SCANCODE_SPACE] = CONTROL_FIRE,
        [SDL_SCANCODE_X] = CONTROL_FIRE_2,
    };
    return key == SDL_SCANCODE_RETURN ? format->pause : controls[key];
}

static controls_t for_pad(const play_format_t *format, int pad, controls_t controls)
{
    return pad == 0 ? controls : format->second_pad ? controls << format->second_pad : 0;
}

static controls_t control_of_button(const play_format_t *format, int pad, int button)
{
    static const controls_t controls[UINT8_MAX + 1] = {
        [SDL_CONTROLLER_BUTTON_DPAD_UP] = CONTROL_UP,
        [SDL_CONTROLLER_BUTTON_DPAD_DOWN] = CONTROL_DOWN,
        [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = CONTROL_LEFT,
        [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = CONTROL_RIGHT,
        [SDL_CONTROLLER_BUTTON_A] = CONTROL_FIRE,
        [SDL_CONTROLLER_BUTTON_B] = CONTROL_FIRE_2,
    };
    return button == SDL_CONTROLLER_BUTTON_START ? format->pause
                                                 : for_pad(format, pad, controls[button]);
}

static controls_t control_of_axis(SDL_GameController *pad, SDL_GameControllerAxis axis,
                                  controls_t low, controls_t high)
{
    const int place = SDL_GameControllerGetAxis(pad, axis);
    return place < -STICK_THRESHOLD ? low : place > STICK_THRESHOLD ? high : 0;
}

static void read_pad(SDL_GameController *pad, int number, const play_format_t *format,
                     wishes_t *wishes)
{
    for (int button = 0; button < SDL_CONTROLLER_BUTTON_MAX; button++)
        if (SDL_GameControllerGetButton(pad, (SDL_GameControllerButton)button))
            wishes->held |= control_of_button(format, number, button);
    wishes->held |=
        for_pad(format, number,
                control_of_axis(pad, SDL_CONTROLLER_AXIS_LEFTX, CONTROL_LEFT, CONTROL_RIGHT) |
                    control_of_axis(pad, SDL_CONTROLLER_AXIS_LEFTY, CONTROL_UP, CONTROL_DOWN));
    wishes->hurries |= SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER);
}

/* The first place that holds this pad, which may be null; or PADS. */
static int place_of(const devices_t *devices, const SDL_GameController *pad)
{
    int place = 0;
    while (place < PADS && devices->pads[place] != pad)
        place++;
    return place;
}

static void hold_key(const devices_t *devices, const play_format_t *format, int key,
                     wishes_t *wishes)
{
    if (format_has_keyboard(format))
        wishes->held =
            controls_with(format, wishes->held, keyboard_control(&devices->keyboard, format, key));
    else
        wishes->held |= control_of_key(format, key);
}

static void take_key(devices_t *devices, SDL_KeyboardEvent event, const play_format_t *format,
                     wishes_t *wishes)
{
    const bool types = format_has_keyboard(format);
    const SDL_Keycode key = event.repeat ? SDLK_UNKNOWN : event.keysym.sym;
    wishes->steps_back += key == (types ? SDLK_PAGEUP : SDLK_BACKSPACE);
    wishes->toggles_clock ^= key == (types ? SDLK_END : SDLK_p);
    wishes->quits |= key == (types ? SDLK_F12 : SDLK_ESCAPE);
    devices->keyboard.arrows += key == SDLK_F11;
    hold_key(devices, format, event.keysym.scancode, wishes);
}

static void take_event(devices_t *devices, const SDL_Event *event, const play_format_t *format,
                       wishes_t *wishes)
{
    if (event->type == SDL_QUIT) {
        wishes->quits = true;
    } else if (event->type == SDL_KEYDOWN) {
        take_key(devices, event->key, format, wishes);
    } else if (event->type == SDL_MOUSEMOTION) {
        devices->keyboard.owed[0] += event->motion.xrel;
        devices->keyboard.owed[1] += event->motion.yrel;
    } else if (event->type == SDL_CONTROLLERBUTTONDOWN) {
        const int pad = place_of(devices, SDL_GameControllerFromInstanceID(event->cbutton.which));
        wishes->held |= control_of_button(format, pad, event->cbutton.button);
        wishes->steps_back += event->cbutton.button == SDL_CONTROLLER_BUTTON_LEFTSHOULDER;
    } else if (event->type == SDL_CONTROLLERDEVICEADDED && place_of(devices, NULL) < PADS) {
        SDL_GameController *pad = SDL_GameControllerOpen(event->cdevice.which);
        if (place_of(devices, pad) == PADS)
            devices->pads[place_of(devices, NULL)] = pad;
    }
}

wishes_t devices_read(devices_t *devices, const play_format_t *format)
{
    wishes_t wishes = {0};
    for (SDL_Event event; SDL_PollEvent(&event);)
        take_event(devices, &event, format, &wishes);
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    for (int key = 0; key < SDL_NUM_SCANCODES; key++)
        if (keys[key])
            hold_key(devices, format, key, &wishes);
    const bool types = format_has_keyboard(format);
    wishes.hurries = keys[types ? SDL_SCANCODE_PAGEDOWN : SDL_SCANCODE_TAB];
    if (types)
        wishes.held |= keyboard_mouse(&devices->keyboard, format, SDL_GetMouseState(NULL, NULL));
    for (int number = 0; number < PADS; number++) {
        SDL_GameController **pad = &devices->pads[number];
        if (*pad && !SDL_GameControllerGetAttached(*pad)) {
            SDL_GameControllerClose(*pad);
            *pad = NULL;
        }
        if (*pad)
            read_pad(*pad, number, format, &wishes);
    }
    return wishes;
}
