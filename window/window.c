#include "window/window.h"

#include "window/controls.h"

enum { SCALE = 3, SECONDS_BACK = 3, HURRIED_FRAMES = 4, LONGEST_CATCHING_UP = 3 /* frames */ };

typedef struct {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    int width, height; /* of the texture */
} window_t;

static bool window_open(window_t *window, const picture_t *picture, problem_t *problem)
{
    if (SDL_Init(SDL_INIT_VIDEO | SDL_INIT_GAMECONTROLLER) != 0)
        return problem_set(problem, "cannot open a window: %s; play needs a desktop",
                           SDL_GetError());
    /* With no display, SDL falls back on drivers that show nothing. */
    const char *driver = SDL_GetCurrentVideoDriver();
    if (strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0)
        return problem_set(problem,
                           "cannot open a window: there is no display; play needs a desktop");
    if (SDL_CreateWindowAndRenderer(SCALE * picture->width, SCALE * picture->height,
                                    SDL_WINDOW_RESIZABLE, &window->window, &window->renderer) != 0)
        return problem_set(problem, "cannot open a window: %s", SDL_GetError());
    return true;
}

static void window_show(window_t *window, const picture_t *picture)
{
    if (picture->width != window->width || picture->height != window->height) {
        if (window->texture)
            SDL_DestroyTexture(window->texture);
        window->width = picture->width;
        window->height = picture->height;
        window->texture =
            SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                              picture->width, picture->height);
        SDL_RenderSetLogicalSize(window->renderer, picture->width, picture->height);
    }
    SDL_UpdateTexture(window->texture, NULL, picture->pixels,
                      picture->width * (int)sizeof *picture->pixels);
    SDL_RenderClear(window->renderer);
    SDL_RenderCopy(window->renderer, window->texture, NULL, NULL);
    SDL_RenderPresent(window->renderer);
}

static void window_name(const window_t *window, const char *title, int seconds, const char *state)
{
    char name[256];
    text_format(name, sizeof name, "%s - %d:%02d%s", title, seconds / 60, seconds % 60, state);
    text_make_safe(name);
    if (strcmp(name, SDL_GetWindowTitle(window->window)) != 0)
        SDL_SetWindowTitle(window->window, name);
}

/* Gives when the frame after is due. The clock decides when frames are shown, never what they are.
 */
static Uint64 wait_for_frame(Uint64 due, int frames_a_second)
{
    const Uint64 second = SDL_GetPerformanceFrequency(), now = SDL_GetPerformanceCounter();
    const Uint64 frame = second / (Uint64)frames_a_second;
    if (now < due)
        SDL_Delay((Uint32)((due - now) * 1000 / second));
    return (now > due + LONGEST_CATCHING_UP * frame ? now : due) + frame;
}

static void follow_player(window_t *window, recorder_t *recorder, const game_t *game,
                          const char *title)
{
    const int rate = game->rules.frames_a_second;
    devices_t devices = {0};
    bool stopped = false;
    for (Uint64 due = 0;; due = wait_for_frame(due, rate)) {
        const wishes_t wishes = devices_read(&devices, game->format);
        if (wishes.steps_back)
            recorder_go_back(recorder, wishes.steps_back * SECONDS_BACK * rate);
        if (wishes.quits)
            return;
        stopped ^= wishes.toggles_clock;
        bool is_full = false;
        for (int left = stopped ? 0 : wishes.hurries ? HURRIED_FRAMES : 1; left > 0; left--)
            is_full = !recorder_advance(recorder, wishes.held);
        window_show(window, &recorder->picture);
        window_name(window, title, recorder->played / rate,
                    is_full    ? " - a play can be no longer; closing the window saves it"
                    : !stopped ? ""
                    : format_has_keyboard(game->format) ? " - stopped; End goes on"
                                                        : " - stopped; P goes on");
    }
}

bool window_play(recorder_t *recorder, const game_t *game, const char *title, problem_t *problem)
{
    window_t window = {0};
    const bool opened = window_open(&window, &recorder->picture, problem);
    if (opened) {
        text_print_line(stderr, "%s",
                        format_has_keyboard(game->format) ? KEYBOARD_HELP : CONTROLS_HELP);
        follow_player(&window, recorder, game, title);
    }
    SDL_Quit();
    return opened;
}
