# The program behind `twinbeam play`. Without SDL2, as on a server, all the rest is built.
pkg_check_modules(SDL2 IMPORTED_TARGET sdl2)
if(SDL2_FOUND)
  add_executable(twinbeam-play window/main.c window/window.c window/controls.c window/keyboard.c)
  target_link_libraries(twinbeam-play PRIVATE twinbeam_harness PkgConfig::SDL2)
  target_compile_options(twinbeam-play PRIVATE ${TWINBEAM_WARNINGS})
  install(TARGETS twinbeam-play DESTINATION lib/twinbeam COMPONENT play)
endif()
