#include "harness/sega/scene/player.h"

#include <string.h>

_Static_assert(QUIRKS_OF_VDP <= UINT32_MAX, "a line's events are kept in 32 bits");

const scene_chip_t scene_model_chip = {vdp_start_line, vdp_write_control, vdp_write_data,
                                       vdp_read_data, vdp_read_status};

static void send_command(scene_player_t *player, int code, int address)
{
    player->chip->write_control(&player->vdp, (uint8_t)address, 0);
    player->chip->write_control(&player->vdp, (uint8_t)(code << 6 | address >> 8), 0);
}

void scene_player_start(scene_player_t *player, const script_t *script,
                        const scene_machine_t *machine)
{
    player->script = script;
    player->chip = machine->chip;
    player->frame = -1;
    player->next_access = 0;

    vdp_t *vdp = &player->vdp;
    vdp_reset(vdp, machine->quirks, script->pal);
    vdp->renderer = machine->renderer;
    vdp->line--;
    memcpy(vdp->vram, script->vram, sizeof vdp->vram);
    memcpy(vdp->cram, script->cram, sizeof vdp->cram);
    for (int number = 0; number < VDP_REGISTERS; number++)
        send_command(player, CODE_REGISTER, number << 8 | script->regs[number]);
    send_command(player, CODE_READ, 0);
    player->chip->read_status(vdp, 0); /* Mode 5 would take the next byte as a third. */
    send_command(player, CODE_WRITE, 0);
    player->chip->start_line(vdp, NULL);
    player->chip->read_status(vdp, SCENE_STATUS_CYCLE);
}

static uint8_t make_access(scene_player_t *player, const access_t *access)
{
    vdp_t *vdp = &player->vdp;
    switch (access->kind) {
    case ACCESS_WRITE_CONTROL:
        player->chip->write_control(vdp, access->value, access->cycle);
        return 0;
    case ACCESS_WRITE_DATA:
        player->chip->write_data(vdp, access->value, access->cycle);
        return 0;
    case ACCESS_READ_DATA:
        return player->chip->read_data(vdp, access->cycle);
    case ACCESS_READ_STATUS:
        return player->chip->read_status(vdp, access->cycle);
    case ACCESS_READ_INTERRUPT:
        return vdp_irq(vdp);
    default:
        return vdp_v_counter(vdp);
    }
}

static void start_line(scene_player_t *player, vdp_frame_t *frame)
{
    player->chip->start_line(&player->vdp, frame);
    player->frame += player->vdp.line == 0;
}

static inline line_reading_t finish_line(scene_player_t *player)
{
    const script_t *script = player->script;
    vdp_t *vdp = &player->vdp;
    for (; player->next_access < script->access_count; player->next_access++) {
        const access_t *access = &script->accesses[player->next_access];
        if (access->line != vdp->line || access->frame != player->frame)
            break;
        player->readings[player->next_access] = make_access(player, access);
    }
    line_reading_t reading = {.events = (uint32_t)vdp->events, .interrupt = vdp_irq(vdp)};
    reading.status = player->chip->read_status(vdp, SCENE_STATUS_CYCLE);
    return reading;
}

void scene_player_play_frame(scene_player_t *player, vdp_frame_t *frame,
                             line_reading_t lines[VDP_LINES_PAL])
{
    for (int line = 0, count = vdp_lines_per_frame(&player->vdp); line < count; line++) {
        start_line(player, frame);
        lines[line] = finish_line(player);
    }
}

void scene_player_run_to(scene_player_t *player, int frame, int line)
{
    for (start_line(player, NULL); player->frame + 1 < frame || player->vdp.line < line;) {
        finish_line(player);
        start_line(player, NULL);
    }
}
