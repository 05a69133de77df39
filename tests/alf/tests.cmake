add_cartridge(alf_unmasked "${PROJECT_SOURCE_DIR}/corpus/alf/alf.asm"
              "${PROJECT_BINARY_DIR}/tests/alf-unmasked.sms" --equ NO_MASK)
add_dependencies(alf_game_test alf_unmasked)
