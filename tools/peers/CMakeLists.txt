# ghostsim's side of the comparisons with ns-3 and SPIN. tools/bench builds the other side.
foreach(program token_passing two_phase_commit)
    add_executable(${program} EXCLUDE_FROM_ALL ${CMAKE_CURRENT_SOURCE_DIR}/${program}.cpp)
    ghostsim_configure(${program})
    target_link_libraries(${program} PRIVATE ghostsim::sim)
endforeach()
