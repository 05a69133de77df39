#include "harness/source/call_stack.h"

#include <string.h>

#include "harness/source/source_text.h"

/* Routines that jump to each other for ever, as states do, count once each. */
static void forget_earlier_round(call_stack_t *stack, call_t jump)
{
    for (size_t i = stack->depth; i-- > 0 && stack->calls[i].sp == jump.sp;) {
        if (stack->calls[i].to == jump.to) {
            stack->depth = i + 1;
            return;
        }
    }
    stack->calls[stack->depth++] = jump;
}

void call_stack_enter(call_stack_t *stack, call_t call)
{
    /* An interrupt may come while a routine has its return address in a register. */
    while (call.kind == BY_CALL && stack->depth > 0 && stack->calls[stack->depth - 1].sp <= call.sp)
        stack->depth--;
    stack->has_gap &= stack->depth >= CALL_STACK_DEPTH / 2;
    if (stack->depth == CALL_STACK_DEPTH) {
        call_t *middle = &stack->calls[CALL_STACK_DEPTH / 2];
        memmove(middle - 1, middle, CALL_STACK_DEPTH / 2 * sizeof call);
        stack->depth--;
        stack->has_gap = true;
    }
    if (call.kind == BY_JUMP)
        forget_earlier_round(stack, call);
    else
        stack->calls[stack->depth++] = call;
}

void call_stack_unwind(call_stack_t *stack, uint32_t to, uint32_t sp)
{
    size_t entered = stack->depth;
    while (entered > 0 && stack->calls[entered - 1].kind == BY_JUMP)
        entered--;
    /* A helper that makes its caller's frame returns with the stack deeper than it was. */
    if (entered > 0 && stack->calls[entered - 1].returns_to == to &&
        (stack->calls[entered - 1].kind == BY_CALL || stack->calls[entered - 1].sp < sp)) {
        stack->depth = entered - 1;
        return;
    }
    while (stack->depth > 0 && stack->calls[stack->depth - 1].sp < sp)
        stack->depth--;
}

/* A name from before the routine's entry is another routine's: this one is static, and unlisted. */
static const source_name_t *function_at(const source_map_t *map, uint32_t at, const call_t *entry)
{
    const source_name_t *name = source_map_name(map, at);
    if (!name || at - name->address >= SOURCE_FURTHEST_IN_CODE)
        return NULL;
    return entry && name->address < entry->to && entry->to <= at ? NULL : name;
}

static bool is_library_name(const char *name)
{
    static const char *const starts[] = {"_", "SMS_", "GG_", "UNSAFE_", "PSG", "l_", "asm_", "mem"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (text_starts_with(name, starts[i]))
            return true;
    return false;
}

/* Gives how sure we are that it is the author's own code. */
static int describe_frame(json_t *frame, const source_map_t *map, uint32_t at, const call_t *entry,
                          bool jumps)
{
    const source_name_t *name = function_at(map, at, entry);
    const source_line_t *line = source_map_line(map, at);
    const char *function =
        name ? name->text + (map->is_from_c && !map->has_bare_names && name->text[0] == '_') : NULL;
    if (function)
        json_object_set_new(frame, "function", json_string(function));
    const int by_name = !function || !map->is_from_c || !is_library_name(function);
    if (!line)
        return by_name;
    source_text_t source = source_text_of(map, line);
    /* SDCC counts a last call that it has made a jump towards the closing brace. */
    if (jumps && strcmp(source.text, "}") == 0 && line > map->lines && line[-1].number > 0 &&
        name && line[-1].address >= name->address)
        source = source_text_of(map, --line);
    json_object_update_new(frame,
                           json_pack("{s:s, s:i, s:s*}", "file", source.file, "line", line->number,
                                     "text", source.text[0] ? source.text : NULL));
    return !source.is_in_project ? by_name : source.text[0] ? 3 : 2;
}

json_t *call_stack_to_json(const call_stack_t *stack, uint32_t at, uint32_t own, bool jumps,
                           const source_map_t *map, place_namer_t *name_place)
{
    static const char *const kinds[] = {"call", "jump", "interrupt"};
    json_t *frames = json_array();
    int lead = 0, surest = -1;
    bool is_interrupted = false;
    for (size_t i = stack->depth + 1; i-- > 0;) {
        const call_t *left = i < stack->depth ? &stack->calls[i] : NULL;
        const bool is_before_gap = stack->has_gap && i == CALL_STACK_DEPTH / 2 - 1;
        const uint32_t address = left ? left->from : at;
        json_t *frame =
            json_pack("{s:o, s:s*}", "place", name_place(address, left ? left->own : own),
                      "left_by", left ? kinds[left->kind] : NULL);
        const int sureness = describe_frame(frame, map, address,
                                            i > 0 && !is_before_gap ? &stack->calls[i - 1] : NULL,
                                            left ? left->kind == BY_JUMP : jumps);
        if (is_before_gap)
            json_object_set_new(frame, "skips_callers", json_true());
        is_interrupted |= left && left->kind == BY_INTERRUPT; /* which did not ask for it */
        if (sureness > surest && !is_interrupted) {
            surest = sureness;
            lead = (int)json_array_size(frames);
        }
        json_array_append_new(frames, frame);
    }
    const bool has_advice = map->advice && *map->advice && !source_map_has_lines(map);
    return json_pack("{s:o, s:i, s:s*}", "frames", frames, "lead", lead, "advice",
                     has_advice ? map->advice : NULL);
}
