# The Z80 programs that ship with twinbeam, assembled with pasmo.
find_program(PASMO pasmo REQUIRED)

# Further arguments go to pasmo.
function(add_cartridge target source output)
  get_filename_component(folder "${source}" DIRECTORY)
  file(GLOB parts CONFIGURE_DEPENDS "${folder}/*.asm" "${PROJECT_SOURCE_DIR}/corpus/z80/*.asm")
  set(assemble "${PROJECT_SOURCE_DIR}/scripts/assemble-cartridge")
  string(REGEX REPLACE "\\.sms$" ".sym" symbols "${output}")
  add_custom_command(OUTPUT "${output}" "${symbols}"
                     COMMAND "${assemble}" "${source}" "${output}" ${ARGN}
                     DEPENDS "${assemble}" ${parts} VERBATIM)
  add_custom_target(${target} ALL DEPENDS "${output}")
endfunction()

add_cartridge(alf "${PROJECT_SOURCE_DIR}/corpus/alf/alf.asm"
              "${PROJECT_BINARY_DIR}/share/twinbeam/alf.sms")
add_cartridge(testcard "${PROJECT_SOURCE_DIR}/corpus/testcard/testcard.asm"
              "${PROJECT_BINARY_DIR}/share/twinbeam/testcard.sms")
add_cartridge(scene_player "${PROJECT_SOURCE_DIR}/harness/sega/export/player.asm"
              "${PROJECT_BINARY_DIR}/share/twinbeam/scene-player.sms")
add_dependencies(twinbeam_harness alf testcard scene_player)

set(stub "${PROJECT_SOURCE_DIR}/harness/sega/export/bios_stub.asm")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${stub}")
execute_process(COMMAND "${PASMO}" --bin "${stub}" "${PROJECT_BINARY_DIR}/bios_stub.bin"
                COMMAND_ERROR_IS_FATAL ANY)
file(READ "${PROJECT_BINARY_DIR}/bios_stub.bin" digits HEX)
embed_bytes(bios_stub "${digits}")
