/* The ways in which compilers and people leave a routine. */
#include "harness/source/call_stack.h"
#include "tests/unit.h"

#include <string.h>

enum { MAIN = 0x100, DRAW = 0x200, COPY = 0x300, HANDLER = 0x400, TOP = 0xE000 };

static call_stack_t stack;
static source_map_t map;

static json_t *name_place(uint32_t address, uint32_t own)
{
    (void)own;
    return json_sprintf("%X", address);
}

static void call(call_kind_t kind, uint32_t from, uint32_t to, uint32_t sp)
{
    call_stack_enter(&stack, (call_t){kind, from, to, kind == BY_CALL ? from + 3 : from, sp, 0});
}

/* Functions or places, from the inside out, with a '>' before the lead. */
static void expect_frames(uint32_t at, const char *wanted)
{
    json_t *result = call_stack_to_json(&stack, at, 0, false, &map, name_place), *frame;
    char text[512] = "";
    size_t index;
    json_array_foreach (json_object_get(result, "frames"), index, frame) {
        const json_t *name = json_object_get(frame, "function");
        text_append(text, sizeof text, "%s%s%s", index ? " " : "",
                    (json_int_t)index == json_integer_value(json_object_get(result, "lead")) ? ">"
                                                                                             : "",
                    json_string_value(name ? name : json_object_get(frame, "place")));
    }
    json_decref(result);
    assert_string_equal(text, wanted);
}

static int start_in_draw(void **state)
{
    (void)state;
    stack = (call_stack_t){0};
    source_map_free(&map);
    map.is_from_c = true;
    source_map_add_name(&map, MAIN, "_main", NAME_LABEL);
    source_map_add_name(&map, DRAW, "_draw", NAME_LABEL);
    source_map_add_name(&map, COPY, "_SMS_copy", NAME_LABEL);
    source_map_add_name(&map, HANDLER, "_SMS_isr", NAME_LABEL);
    source_map_finish(&map);
    call(BY_CALL, MAIN + 5, DRAW, TOP - 2);
    return 0;
}

static void a_tail_jump_stays_until_the_return(void **state)
{
    (void)state;
    call(BY_JUMP, DRAW + 9, COPY, TOP - 2);
    expect_frames(COPY + 1, "SMS_copy >draw main");
    for (int i = 0; i < 100; i++) {
        call(BY_JUMP, COPY + 4, DRAW, TOP - 2);
        call(BY_JUMP, DRAW + 9, COPY, TOP - 2);
    }
    expect_frames(COPY + 1, "SMS_copy >draw main");
    call_stack_unwind(&stack, MAIN + 8, TOP);
    expect_frames(MAIN + 8, ">main");
}

static void a_helper_may_return_with_a_deeper_stack(void **state)
{
    (void)state;
    call(BY_CALL, DRAW, COPY, TOP - 4);
    call_stack_unwind(&stack, DRAW + 3, TOP - 6);
    expect_frames(DRAW + 3, ">draw main");
}

static void a_dropped_return_address_ends_its_call(void **state)
{
    (void)state;
    call(BY_CALL, DRAW, COPY, TOP - 4);
    call_stack_unwind(&stack, MAIN + 20, TOP);
    expect_frames(MAIN + 20, ">main");
}

static void what_was_interrupted_is_not_to_blame(void **state)
{
    (void)state;
    call(BY_INTERRUPT, DRAW + 2, HANDLER, TOP - 2); /* its return address is in a register */
    expect_frames(HANDLER, ">SMS_isr draw main");
    call_stack_unwind(&stack, DRAW + 2, TOP);
    expect_frames(DRAW + 2, ">draw main");
}

static void an_unlisted_routine_gets_no_name(void **state)
{
    (void)state;
    call(BY_CALL, DRAW + 2, DRAW + 0x40, TOP - 4);
    expect_frames(DRAW + 0x42, ">242 draw main");
}

static void endless_recursion_keeps_both_ends(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < 1000; i++)
        call(BY_CALL, DRAW + 2, DRAW, TOP - 4 - 2 * i);
    assert_true(stack.has_gap && stack.calls[0].from == MAIN + 5);
    assert_int_equal(stack.calls[stack.depth - 1].sp, TOP - 2002);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_tail_jump_stays_until_the_return, start_in_draw),
        cmocka_unit_test_setup(a_helper_may_return_with_a_deeper_stack, start_in_draw),
        cmocka_unit_test_setup(a_dropped_return_address_ends_its_call, start_in_draw),
        cmocka_unit_test_setup(what_was_interrupted_is_not_to_blame, start_in_draw),
        cmocka_unit_test_setup(an_unlisted_routine_gets_no_name, start_in_draw),
        cmocka_unit_test_setup(endless_recursion_keeps_both_ends, start_in_draw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
