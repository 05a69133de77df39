if(SDL2_FOUND)
  add_executable(window_pads_test window/pads.c "${PROJECT_SOURCE_DIR}/window/controls.c"
                 "${PROJECT_SOURCE_DIR}/window/keyboard.c")
  target_link_libraries(window_pads_test PRIVATE twinbeam_harness PkgConfig::CMOCKA PkgConfig::SDL2)
  register_test(window.pads window_pads_test)
endif()
