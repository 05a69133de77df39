add_cartridge(alf_unmasked "${PROJECT_SOURCE_DIR}/corpus/alf/alf.asm"
              "${PROJECT_BINARY_DIR}/tests/sega/alf-unmasked.sms" --equ NO_MASK)
add_dependencies(sega_alf_game_test alf_unmasked)
