/* Access that comes too fast for a Master System's video chip.

   The chip has one address, one byte buffer and one request, and uses whatever they hold when the
   next free slot of the line comes. Here every request is served at once, and what it changed is
   kept. If the next access comes before the slot, a machine that loses writes takes the request
   back and serves it again. So a program that keeps its distance never consults the switch.

   Times are in half dots from the start of the line. */
#include "models/sega/vdp_memory.h"

enum {
    HALF_DOTS_PER_CYCLE = 3,
    HALF_DOTS_PER_LINE = HALF_DOTS_PER_CYCLE * VDP_CYCLES_PER_LINE,
    SLOT_LEAD = 4, /* A request needs this long to reach a slot. */

    /* How long after its slot a request can still be */
    JOINED_UNTIL = 4,     /* joined by another, */
    COMMANDED_UNTIL = 7,  /* left waiting by a control byte, */
    READ_UNTIL = 9,       /* overtaken by a data read, */
    DISTURBED_UNTIL = 10, /* or changed by a data write or a first control byte. */
    /* The last of those limits on the SMS1's die, for each of the two. */
    DIE_WRITE_UNTIL = 11,
    DIE_UNTIL = 12,
};

/* In dots: 2, 4; 24 to 248 every 32; 278 to 284 and 310 to 318 every 2. */
static int first_slot_from(int time)
{
    int dot = (time + 1) / 2, even = (dot + 1) & ~1;
    if (dot <= 4)
        return 2 * even;
    if (dot <= 248)
        return 2 * (24 + (dot + 7) / 32 * 32);
    if (dot <= 284)
        return 2 * MAX(even, 278);
    if (dot <= 318)
        return 2 * MAX(even, 310);
    return 2 * MAX(even, HALF_DOTS_PER_LINE / 2 + 2);
}

static int lateness(const vdp_t *vdp, int cycle)
{
    return HALF_DOTS_PER_CYCLE * cycle - vdp->request.slot;
}

static void forget_request(vdp_t *vdp)
{
    vdp->request = (vdp_request_t){0};
}

static void serve(vdp_t *vdp, bool writing)
{
    if (writing)
        vdp_store(vdp, vdp->buffer_or_written);
    else
        vdp_fetch(vdp);
}

static void serve_for_now(vdp_t *vdp, bool writing)
{
    vdp_request_t *request = &vdp->request;
    int address = vdp->address, entry = address % VDP_CRAM_SIZE;
    request->address = (uint16_t)address;
    request->writing = writing;
    request->to_cram = writing && vdp_writes_cram(vdp);
    if (!writing) {
        request->old = vdp->buffer;
        request->old_written = vdp->buffer_or_written;
        request->old_unwritten = vdp->unwritten.in_buffer;
    } else if (request->to_cram) {
        request->old = vdp->cram[entry];
        request->old_unwritten = vdp->unwritten.cram >> entry & 1;
    } else {
        request->old = vdp->vram[address];
        request->old_unwritten = vdp_is_unwritten(vdp, address);
    }
    /* Owners compare and share states on this line, and the state now holds that byte. */
    if (request->old_unwritten && vdp->line == vdp_lines_per_frame(vdp) - 1)
        vdp->unwritten.used |= vdp->unwritten.watch & UNWRITTEN_FETCH;
    serve(vdp, writing);
}

static void take_back(vdp_t *vdp, int cycle, bool harms)
{
    const vdp_request_t *request = &vdp->request;
    int address = vdp->address = request->address, entry = address % VDP_CRAM_SIZE;
    if (harms)
        vdp->too_fast = (uint8_t)(cycle - request->cycle);
    if (!request->writing) {
        vdp->buffer = request->old;
        vdp->buffer_or_written = request->old_written;
        vdp->unwritten.in_buffer = request->old_unwritten;
    } else if (request->to_cram) {
        vdp->cram[entry] = request->old;
        vdp->unwritten.cram |= (uint32_t)request->old_unwritten << entry;
        vdp->unwritten.coloured_rows = 0;
    } else {
        vdp_put_vram(vdp, address, request->old);
        if (request->old_unwritten) {
            vdp->unwritten.vram[address / VDP_TILE_SIZE] |= vdp_byte_bit(address);
            vdp_forget_clean_rows(vdp);
        }
    }
}

void vdp_request(vdp_t *vdp, bool writing, int cycle)
{
    if (!vdp_slots_are_scarce(vdp)) {
        forget_request(vdp);
        serve(vdp, writing);
        return;
    }
    int slot = first_slot_from(HALF_DOTS_PER_CYCLE * cycle + SLOT_LEAD);
    vdp->request = (vdp_request_t){.waits = true, .slot = (int16_t)slot, .cycle = (int16_t)cycle};
    serve_for_now(vdp, writing);
}

/* Whether the request is still open to an access that can reach it for that long. */
static bool is_open(vdp_t *vdp, int cycle, int until)
{
    int late = lateness(vdp, cycle);
    return late <= until && vdp_has(vdp, QUIRK_LOST_WRITES) &&
           (late <= DISTURBED_UNTIL || vdp_has(vdp, QUIRK_LOST_WRITES_AT_26));
}

/* A second request has met the first, which was taken back. */
static void request_again(vdp_t *vdp, bool first_writes, bool second_writes, int cycle)
{
    if (lateness(vdp, cycle) <= JOINED_UNTIL) {
        vdp->request.cycle = (int16_t)cycle;
        serve_for_now(vdp, first_writes);
    } else {
        serve(vdp, first_writes);
        vdp_request(vdp, second_writes, cycle);
    }
}

bool vdp_write_too_soon(vdp_t *vdp, uint8_t value, int cycle)
{
    if (!is_open(vdp, cycle, vdp->request.writing ? DIE_WRITE_UNTIL : DIE_UNTIL))
        return false;
    int late = lateness(vdp, cycle);
    take_back(vdp, cycle, true);
    if (late == DIE_UNTIL) {
        serve(vdp, true);
        return false;
    }
    vdp->buffer_or_written = value;
    request_again(vdp, true, late == DIE_WRITE_UNTIL, cycle);
    return true;
}

bool vdp_read_too_soon(vdp_t *vdp, uint8_t *value, int cycle)
{
    if (!is_open(vdp, cycle, READ_UNTIL))
        return false;
    take_back(vdp, cycle, true);
    *value = vdp_read_buffer(vdp);
    request_again(vdp, vdp->request.writing, false, cycle);
    return true;
}

void vdp_first_byte_too_soon(vdp_t *vdp, int cycle)
{
    const vdp_request_t *request = &vdp->request;
    if (!is_open(vdp, cycle, DIE_UNTIL) || !vdp_has(vdp, QUIRK_ADDRESS_LATCH))
        return;
    take_back(vdp, cycle, request->writing && vdp->first_byte != (request->address & 0xFF));
    vdp->address = (uint16_t)((vdp->address & 0xFF00) | vdp->first_byte);
    if (lateness(vdp, cycle) <= COMMANDED_UNTIL) {
        vdp->first_byte_unused = false;
        serve_for_now(vdp, request->writing);
    } else {
        serve(vdp, request->writing);
        forget_request(vdp);
    }
}

bool vdp_command_too_soon(vdp_t *vdp, uint8_t value, int cycle)
{
    const vdp_request_t *request = &vdp->request;
    if (!is_open(vdp, cycle, COMMANDED_UNTIL))
        return false;
    take_back(vdp, cycle, request->writing);
    vdp_take_command(vdp, value);
    if (vdp->code == CODE_READ)
        request_again(vdp, request->writing, false, cycle);
    else
        serve_for_now(vdp, request->writing);
    return true;
}

void vdp_carry_request_over(vdp_t *vdp)
{
    vdp->request.slot -= HALF_DOTS_PER_LINE;
    vdp->request.cycle -= VDP_CYCLES_PER_LINE;
    if (lateness(vdp, 0) > DIE_UNTIL)
        forget_request(vdp);
}
