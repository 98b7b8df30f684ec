cmake_minimum_required(VERSION 3.25)
project(handoff LANGUAGES CXX)

find_package(ghostsim 0.1 REQUIRED)

add_library(handoff_rules handoff.cpp)
target_link_libraries(handoff_rules PUBLIC ghostsim::ghostsim)

add_executable(handoff main.cpp)
target_link_libraries(handoff PRIVATE handoff_rules)

find_package(Catch2 QUIET)
if(TARGET Catch2::Catch2WithMain)
    enable_testing()
    add_executable(handoff_test handoff_test.cpp)
    target_link_libraries(handoff_test PRIVATE handoff_rules Catch2::Catch2WithMain)
    add_test(NAME handoff COMMAND handoff_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()
