# The program compiles users' scrollers against its own copy of the public header.
configure_file(include/twinbeam/scroller.h share/twinbeam/include/twinbeam/scroller.h COPYONLY)

# The code of the program that a scroller's case is exported as.
set(viewer "${PROJECT_SOURCE_DIR}/harness/atari/export/still_viewer.bin")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${viewer}")
file(READ "${viewer}" digits HEX)
embed_bytes(still_viewer "${digits}")
