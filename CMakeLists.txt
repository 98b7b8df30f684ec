cmake_minimum_required(VERSION 3.25)
project(ghostsim VERSION 0.1.0 LANGUAGES CXX)

option(GHOSTSIM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GHOSTSIM_WARNINGS_AS_ERRORS "Stop the build at a warning" OFF)
option(GHOSTSIM_PRECOMPILE "Precompile the common third-party headers" OFF)

find_package(Boost 1.81 REQUIRED CONFIG)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

include(cmake/targets.cmake)

ghostsim_library(sim FOLDER sim
    PUBLIC Boost::headers fmt::fmt Threads::Threads
    PRIVATE ${XXHASH_LIBRARY})
ghostsim_library(vocabulary FOLDER model FLAT PUBLIC ghostsim::sim)
ghostsim_library(bigworld FOLDER model/bigworld PUBLIC ghostsim::vocabulary)
ghostsim_library(kit FOLDER model/kit PUBLIC ghostsim::vocabulary)
foreach(rival kbengine epoch handoff)
    ghostsim_library(${rival} FOLDER model/${rival} PUBLIC ghostsim::kit)
endforeach()
ghostsim_library(properties FOLDER properties PUBLIC ghostsim::vocabulary)
ghostsim_library(traces FOLDER traces
    PUBLIC ghostsim::vocabulary
    PRIVATE nlohmann_json::nlohmann_json)
ghostsim_embed_page(ghostsim_traces)
ghostsim_library(scenarios FOLDER scenarios
    PUBLIC ghostsim::properties ghostsim::traces
    PRIVATE ghostsim::bigworld ghostsim::kbengine ghostsim::epoch ghostsim::handoff
        nlohmann_json::nlohmann_json pugixml::pugixml)
add_subdirectory(tools)

if(GHOSTSIM_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
