ghostsim_library(cli FOLDER cli PUBLIC ghostsim::scenarios PRIVATE CLI11::CLI11)
target_compile_definitions(ghostsim_cli PRIVATE GHOSTSIM_VERSION="${PROJECT_VERSION}")

add_executable(ghostsim cli/main.cpp)
ghostsim_configure(ghostsim)
ghostsim_use_precompiled(ghostsim common)
set_target_properties(ghostsim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
ghostsim_use_mimalloc(ghostsim)
target_link_libraries(ghostsim PRIVATE ghostsim::cli)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT GHOSTSIM_INSTALL)
    set_target_properties(ghostsim PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

add_subdirectory(peers)
