# A relocatable installation: libraries, headers, a CMake package and a pkg-config file.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(crashcam_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/crashcam)

install(TARGETS crashcam crashcam_static EXPORT crashcam
        RUNTIME COMPONENT runtime
        LIBRARY COMPONENT runtime NAMELINK_COMPONENT development
        ARCHIVE COMPONENT development
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(CRASHCAM_RECORDER)
  install(TARGETS crashcam_command COMPONENT runtime)
  install(FILES docs/crashcam.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT runtime)
endif()
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/crashcam COMPONENT runtime)
install(DIRECTORY include/ TYPE INCLUDE COMPONENT development)
install(EXPORT crashcam NAMESPACE crashcam:: FILE crashcam-targets.cmake DESTINATION ${crashcam_package_dir}
        COMPONENT development)

write_basic_package_version_file(crashcam-config-version.cmake COMPATIBILITY AnyNewerVersion)
file(RELATIVE_PATH crashcam_package_to_bin ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/crashcam ${CMAKE_INSTALL_FULL_BINDIR})
configure_file(cmake/crashcam-config.cmake.in crashcam-config.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/crashcam-config.cmake ${PROJECT_BINARY_DIR}/crashcam-config-version.cmake
              cmake/crashcam-game.cmake cmake/crashcam-copy.cmake
        DESTINATION ${crashcam_package_dir} COMPONENT development)

file(RELATIVE_PATH crashcam_pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM crashcam_system_libraries REPLACE "(.+)\\.lib" "-l\\1" OUTPUT_VARIABLE crashcam_pc_private)
list(JOIN crashcam_pc_private " " crashcam_pc_private)
configure_file(cmake/crashcam.pc.in crashcam.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/crashcam.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT development)
