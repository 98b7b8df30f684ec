# tools/fuzz-inputs builds these, with clang.
foreach(input scenario log offload_stream)
    add_executable(${input}_fuzzer EXCLUDE_FROM_ALL ${CMAKE_CURRENT_SOURCE_DIR}/${input}_fuzzer.cpp)
    ghostsim_configure(${input}_fuzzer)
    target_link_libraries(${input}_fuzzer PRIVATE ghostsim::scenarios ghostsim::bigworld)
    target_link_options(${input}_fuzzer PRIVATE -fsanitize=fuzzer)
endforeach()
