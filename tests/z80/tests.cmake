# libz80ex is under the GPL, so only these tests link it.
target_link_libraries(z80_lockstep_test PRIVATE z80ex)
target_link_libraries(z80_disassemble_test PRIVATE z80ex_dasm)
