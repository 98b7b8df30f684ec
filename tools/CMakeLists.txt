file(GLOB sources CONFIGURE_DEPENDS cli/*.[ch]pp)
add_executable(ghostsim ${sources})
ghostsim_configure(ghostsim)
ghostsim_use_precompiled(ghostsim common)
set_target_properties(ghostsim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(ghostsim PRIVATE ghostsim::scenarios CLI11::CLI11)
target_compile_definitions(ghostsim PRIVATE
    GHOSTSIM_VERSION="${PROJECT_VERSION}"
    GHOSTSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
