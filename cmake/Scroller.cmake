# The program compiles users' scrollers against its own copy of the public header.
configure_file(include/twinbeam/scroller.h share/twinbeam/include/twinbeam/scroller.h COPYONLY)
