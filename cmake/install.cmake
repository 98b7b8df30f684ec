include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS ghostsim COMPONENT runtime)
install(FILES README.md TYPE DOC COMPONENT runtime)
install(DIRECTORY docs TYPE DOC COMPONENT runtime PATTERN build EXCLUDE)
install(FILES scenarios/scenario.schema.json
    DESTINATION ${CMAKE_INSTALL_DATADIR}/ghostsim
    COMPONENT runtime)

install(TARGETS ghostsim_archive EXPORT ghostsim-targets
    ARCHIVE COMPONENT development
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY api/include/ghostsim TYPE INCLUDE COMPONENT development)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ghostsim)
install(EXPORT ghostsim-targets
    NAMESPACE ghostsim::
    DESTINATION ${package_folder}
    COMPONENT development)
math(EXPR fmt_next_major "${fmt_VERSION_MAJOR} + 1")
# In a folder of their own, or find_package would take the build tree for a package.
set(generated ${PROJECT_BINARY_DIR}/package)
configure_file(cmake/ghostsim-config.cmake.in ${generated}/ghostsim-config.cmake @ONLY)
# Every later release keeps the API.
write_basic_package_version_file(${generated}/ghostsim-config-version.cmake
    COMPATIBILITY AnyNewerVersion)
install(FILES ${generated}/ghostsim-config.cmake ${generated}/ghostsim-config-version.cmake
    cmake/xxhash.cmake
    DESTINATION ${package_folder}
    COMPONENT development)
