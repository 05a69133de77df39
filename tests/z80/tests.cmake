# libz80ex is under the GPL, so only this test links it.
target_link_libraries(z80_lockstep_test PRIVATE z80ex)
