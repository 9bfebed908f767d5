include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/kuhn)

install(DIRECTORY include/ TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(TARGETS kuhn kuhn_gpu EXPORT kuhn-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT kuhn-targets NAMESPACE kuhn:: DESTINATION ${package_dir})

write_basic_package_version_file(kuhn-config-version.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES cmake/kuhn-config.cmake ${PROJECT_BINARY_DIR}/kuhn-config-version.cmake
  DESTINATION ${package_dir})
