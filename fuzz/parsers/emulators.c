/* The parsers of what other emulators answer. */
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "fuzz/parsers/parsers.h"
#include "harness/atari/emulators/debugger.h"
#include "harness/sega/export/blastem.h"
#include "models/common/util.h"

/* The socket does not block, so at the end of the input Hatari seems to have fallen silent. */
static void parse_hatari_answers(const uint8_t *bytes, size_t size)
{
    int ends[2];
    insist(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0, "there are sockets");
    send(ends[1], bytes, size, 0);
    problem_t problem = {0};
    debugger_t debugger = {.state = DEBUGGER_STOPPED, .problem = &problem, .channel = ends[0]};
    while (outcome(debugger_resume(&debugger), &problem))
        debugger_read_long(&debugger, debugger.pc);
    debugger_close(&debugger);
    close(ends[1]);
}

static void parse_screenshot(const uint8_t *bytes, size_t size)
{
    static uint32_t pixels[ATARI_WIDTH * ATARI_HEIGHT];
    screenshot_decode(bytes, size,
                      &(picture_t){.width = ATARI_WIDTH, .height = ATARI_HEIGHT, .pixels = pixels});
}

static void parse_blastem_answers(const uint8_t *bytes, size_t size)
{
    static const uint16_t cells[] = {0, 0, 0x1FFF};
    uint8_t values[COUNT_OF(cells)];
    problem_t problem = {0};
    char *text = strndup((const char *)bytes, size);
    const blastem_run_t run = {.cells = cells, .cell_count = COUNT_OF(cells)};
    outcome(blastem_parse(text, &run, values, &problem), &problem);
    free(text);
}

const parser_t emulator_parsers[] = {
    {.name = "hatari-answers", .parse = parse_hatari_answers},
    {.name = "screenshot", .parse = parse_screenshot},
    {.name = "blastem-answers", .parse = parse_blastem_answers},
    {0},
};
