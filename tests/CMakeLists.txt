find_package(Catch2 REQUIRED)
find_package(rapidcheck REQUIRED)

# Optimising the tests' own code would take longer than it saves.
add_compile_options(-O0)

ghostsim_precompile(tests HEADERS <ghostsim/tests/support/catch.hpp> LIBRARIES Catch2::Catch2)

add_library(ghostsim_test_main STATIC support/main.cpp)
ghostsim_configure(ghostsim_test_main)
target_link_libraries(ghostsim_test_main PUBLIC Catch2::Catch2 rapidcheck)
target_compile_definitions(ghostsim_test_main PUBLIC GHOSTSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# One program per source folder, linked to no more than that folder may use.
function(ghostsim_tests folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    if(NOT sources)
        return()
    endif()
    add_executable(test_${folder} ${sources})
    ghostsim_configure(test_${folder})
    ghostsim_use_precompiled(test_${folder} tests)
    ghostsim_use_mimalloc(test_${folder})
    target_link_libraries(test_${folder} PRIVATE ghostsim_test_main ${ARGN})
    add_test(NAME ${folder} COMMAND test_${folder})
    # Without optimisation, a generated run takes many times as long.
    set_tests_properties(${folder} PROPERTIES ENVIRONMENT
        "RC_PARAMS=seed=1 max_success=$<IF:$<CONFIG:Release>,100,25>")
endfunction()

ghostsim_tests(sim ghostsim::sim)
ghostsim_tests(model ghostsim::bigworld)
ghostsim_tests(properties ghostsim::properties)
ghostsim_tests(traces ghostsim::traces nlohmann_json::nlohmann_json)
ghostsim_tests(scenarios ghostsim::scenarios nlohmann_json::nlohmann_json)

# These search for minutes, and would for hours without optimisation. Those tagged [long] are run by
# hand.
if(CMAKE_BUILD_TYPE STREQUAL "Release")
    add_test(NAME thorough COMMAND test_scenarios [thorough])
endif()

ghostsim_tests(tools ghostsim::api ghostsim::scenarios
    nlohmann_json::nlohmann_json pugixml::pugixml)
add_dependencies(test_tools ghostsim)
target_compile_definitions(test_tools PRIVATE GHOSTSIM_PROGRAM_DIR="$<TARGET_FILE_DIR:ghostsim>")

add_subdirectory(fuzzers)

# docs/logs.md shows it, and test_tools checks what it logs.
add_executable(logging_example ${PROJECT_SOURCE_DIR}/docs/examples/logging/engine.cpp)
ghostsim_configure(logging_example)
add_dependencies(test_tools logging_example)
target_compile_definitions(test_tools PRIVATE
    GHOSTSIM_LOGGING_EXAMPLE="$<TARGET_FILE:logging_example>")
