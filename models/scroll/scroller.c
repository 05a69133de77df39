#include "models/scroll/scroller.h"

int design_stride(const design_t *design)
{
    return design->left_margin + VISIBLE_COLUMNS + design->right_margin;
}

uint32_t design_memory(const design_t *design, const rules_t *rules, int machine)
{
    return design->buffers * (machine == TWINBEAM_STE ? strip_size(design, rules)
                                                      : TWINBEAM_HEIGHT * SCREEN_LINE_BYTES);
}

void show_address(twinbeam_st_t *st, int when, uint32_t address)
{
    bool base = when == TWINBEAM_NOW;
    st->write(st, when, base ? TWINBEAM_BASE_HIGH : TWINBEAM_COUNTER_HIGH,
              (uint8_t)(address >> 16));
    st->write(st, when, base ? TWINBEAM_BASE_MID : TWINBEAM_COUNTER_MID, (uint8_t)(address >> 8));
    st->write(st, when, base ? TWINBEAM_BASE_LOW : TWINBEAM_COUNTER_LOW, (uint8_t)address);
}

bool scroller_shows(const twinbeam_st_t *st, const twinbeam_frame_t *frame,
                    const twinbeam_sprite_t *sprite)
{
    const rules_t *rules = &((const scroller_t *)st->state)->rules;
    return sprite_is_shown(rules_window(rules, frame_camera(frame)), sprite,
                           rules->machines[st->machine].guard);
}

static void start(twinbeam_st_t *st)
{
    scroller_t *scroller = st->state;
    for (int i = 0; i < scroller->design.buffers; i++)
        scroller->strips[i] = (strip_t){
            .address = st->ram_start + i * strip_size(&scroller->design, &scroller->rules)};
}

static void run_frame(twinbeam_st_t *st, const twinbeam_frame_t *frame)
{
    (st->machine == TWINBEAM_STE ? strip_frame : software_frame)(st, frame);
}

const twinbeam_scroller_t builtin_scroller = {
    .version = TWINBEAM_SCROLLER_VERSION,
    .state_size = sizeof(scroller_t),
    .start = start,
    .frame = run_frame,
};
