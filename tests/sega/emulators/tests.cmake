add_library(test_core MODULE sega/emulators/core.c)
set_target_properties(test_core PROPERTIES PREFIX "")
target_link_libraries(test_core PRIVATE twinbeam_models)
