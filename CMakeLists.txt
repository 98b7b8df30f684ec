cmake_minimum_required(VERSION 3.25)
project(ghostsim VERSION 0.1.0 LANGUAGES CXX)

option(GHOSTSIM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GHOSTSIM_INSTALL "Install the program and the library" ${PROJECT_IS_TOP_LEVEL})
option(GHOSTSIM_WARNINGS_AS_ERRORS "Stop the build at a warning" OFF)
option(GHOSTSIM_MIMALLOC "Link the program with mimalloc, if that is installed" ON)
option(GHOSTSIM_PRECOMPILE "Precompile the common third-party headers" OFF)

find_package(Boost 1.81 REQUIRED CONFIG)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
if(GHOSTSIM_MIMALLOC)
    find_package(mimalloc QUIET)
endif()
include(cmake/xxhash.cmake)
if(NOT TARGET ghostsim::xxhash)
    message(FATAL_ERROR "ghostsim needs the xxHash library (Debian: libxxhash-dev).")
endif()

# Within another project, for these folders only. File by file takes several times as long.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT DEFINED CMAKE_UNITY_BUILD)
    set(CMAKE_UNITY_BUILD ON)
endif()

include(cmake/targets.cmake)

ghostsim_library(sim FOLDER sim
    PUBLIC Boost::headers fmt::fmt Threads::Threads
    PRIVATE ghostsim::xxhash)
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
ghostsim_library(api FOLDER api PRIVATE ghostsim::cli ghostsim::kit)
target_include_directories(ghostsim_api PUBLIC api/include)
include(cmake/library.cmake)

if(GHOSTSIM_INSTALL)
    include(cmake/install.cmake)
endif()
include(cmake/bundled.cmake)

if(GHOSTSIM_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

if(PROJECT_IS_TOP_LEVEL AND GHOSTSIM_INSTALL)
    include(cmake/packaging.cmake)
endif()
