# ghostsim::ghostsim, the one target for users: all the folders' objects in one archive, behind the
# headers of api/include.
get_property(parts GLOBAL PROPERTY GHOSTSIM_LIBRARIES)
list(TRANSFORM parts REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>")
add_library(ghostsim_archive STATIC ${parts})
add_library(ghostsim::ghostsim ALIAS ghostsim_archive)
set_target_properties(ghostsim_archive PROPERTIES
    LINKER_LANGUAGE CXX
    OUTPUT_NAME ghostsim
    EXPORT_NAME ghostsim)
target_compile_features(ghostsim_archive INTERFACE cxx_std_20)
target_include_directories(ghostsim_archive SYSTEM INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/api/include>)
target_link_libraries(ghostsim_archive PRIVATE
    fmt::fmt pugixml::pugixml Threads::Threads ghostsim::xxhash)
