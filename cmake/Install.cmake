# cmake --install and the Debian package. The program finds its fuzzers and bundled files beside
# itself, so lib/twinbeam has the shape of the build folder and bin/twinbeam is a link into it.
include(CMakePackageConfigHelpers)
set(package_sources "${PROJECT_SOURCE_DIR}/cmake/package")
set(package_files "${PROJECT_BINARY_DIR}/package")
file(MAKE_DIRECTORY "${package_files}")

install(TARGETS twinbeam twinbeam-libfuzzer twinbeam-afl twinbeam-afl-mutator
        DESTINATION lib/twinbeam)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/twinbeam" DESTINATION lib/twinbeam/share)
file(CREATE_LINK ../lib/twinbeam/twinbeam "${package_files}/twinbeam" SYMBOLIC)
install(FILES "${package_files}/twinbeam" DESTINATION bin)

install(DIRECTORY include/twinbeam DESTINATION include)
# The docs keep the checkout's shape, so that their links and the examples' Makefiles work.
install(DIRECTORY docs examples include DESTINATION share/doc/twinbeam USE_SOURCE_PERMISSIONS
        PATTERN "*.prg" EXCLUDE PATTERN .gitignore EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/twinbeam)
install(FILES LICENSE DESTINATION share/doc/twinbeam RENAME copyright)

# The program writes these two from its own tables, which one built for another machine cannot.
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT "${package_files}/twinbeam.1.gz" "${package_files}/twinbeam.bash"
                     COMMAND twinbeam manual man > twinbeam.1
                     COMMAND gzip -9nf twinbeam.1
                     COMMAND twinbeam manual bash > twinbeam.bash
                     DEPENDS twinbeam WORKING_DIRECTORY "${package_files}" VERBATIM)
  add_custom_target(manual ALL DEPENDS "${package_files}/twinbeam.1.gz")
  install(FILES "${package_files}/twinbeam.1.gz" DESTINATION share/man/man1)
  install(FILES "${package_files}/twinbeam.bash" DESTINATION share/bash-completion/completions
          RENAME twinbeam)
endif()

configure_file("${package_sources}/twinbeam.pc.in" "${package_files}/twinbeam.pc" @ONLY)
install(FILES "${package_files}/twinbeam.pc" DESTINATION share/pkgconfig)
# A project for the 68000 has other pointers than this machine, and may use the package too.
write_basic_package_version_file("${package_files}/twinbeamConfigVersion.cmake"
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES "${package_sources}/twinbeamConfig.cmake" "${package_sources}/Interface.cmake"
              "${package_files}/twinbeamConfigVersion.cmake" DESTINATION share/cmake/twinbeam)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
    GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_CONTACT "The twinbeam authors")
set(CPACK_PACKAGE_DESCRIPTION "twinbeam gives two machines the same input, and turns any disagreement into
the smallest case that shows it, with its cause named. It checks Master System
games, Atari ST programs, scroll engines and emulators.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Beyond its libraries, twinbeam runs AFL++, and a compiler on users' scrollers.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "afl++, gcc, libc6-dev")
set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_SUGGESTS
    "blastem, hatari, mame, openssh-client, parallel, rsync, twinbeam-play")
# The window is a package of its own, so that a server gets no display library.
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_NAME twinbeam)
set(CPACK_DEBIAN_PLAY_PACKAGE_DEPENDS "twinbeam (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_PLAY_DESCRIPTION "The window of twinbeam play, which records a play for twinbeam to search on from.")
include(CPack)
