# The folders sit at the top of the repository, yet are included as <ghostsim/...>.
set(GHOSTSIM_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${GHOSTSIM_INCLUDE_DIR}/ghostsim)
foreach(folder sim model properties traces scenarios tools api tests)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${GHOSTSIM_INCLUDE_DIR}/ghostsim/${folder}
        SYMBOLIC)
endforeach()

# By default g++ blanks each Fact with `rep stos`, which is slow to start. Tuning asks for no
# instruction that an older processor lacks.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-mtune=skylake GHOSTSIM_CAN_TUNE)

function(ghostsim_configure target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_include_directories(${target} PUBLIC ${GHOSTSIM_INCLUDE_DIR})
    set_target_properties(${target} PROPERTIES
        CXX_EXTENSIONS OFF
        CXX_SCAN_FOR_MODULES OFF
        COMPILE_WARNING_AS_ERROR ${GHOSTSIM_WARNINGS_AS_ERRORS}
        UNITY_BUILD_MODE GROUP)
    # With CMAKE_UNITY_BUILD a folder is compiled as one file, which instantiates each template
    # once. So no two sources of a folder may use one name for different things.
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    list(FILTER sources EXCLUDE REGEX "(empty|support/main)\\.cpp$")
    foreach(source ${sources})
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME folder)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
    endforeach()
    # Fused multiply-add rounds differently from machine to machine, which would change digests.
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
        -ffp-contract=off)
    if(GHOSTSIM_CAN_TUNE)
        target_compile_options(${target} PRIVATE -mtune=skylake)
    endif()
    # Clang 19 blames std::stable_sort's callers for a deprecation inside libstdc++ 12.
    target_compile_options(${target} PRIVATE
        $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
    # g++ 12 takes the payload of a tested std::optional for one that may be unset.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endfunction()

# It replaces malloc, which a linker does not see as a need. The library leaves that to its users.
function(ghostsim_use_mimalloc program)
    if(GHOSTSIM_MIMALLOC AND TARGET mimalloc)
        target_link_libraries(${program} PRIVATE mimalloc)
        target_link_options(${program} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--no-as-needed>)
    endif()
endfunction()

# Parsing library headers is most of the cost of a small file, so it is done once for all targets.
# A missing include can hide behind this, but not from `tools/lint FILE`.
function(ghostsim_precompile name)
    cmake_parse_arguments(arg "" "" "HEADERS;LIBRARIES" ${ARGN})
    if(GHOSTSIM_PRECOMPILE)
        file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
        add_library(ghostsim_precompiled_${name} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
        ghostsim_configure(ghostsim_precompiled_${name})
        target_link_libraries(ghostsim_precompiled_${name} PRIVATE
            Boost::headers fmt::fmt ${arg_LIBRARIES})
        target_precompile_headers(ghostsim_precompiled_${name} PRIVATE
            <algorithm> <array> <bitset> <chrono> <deque> <filesystem> <functional> <map> <memory>
            <optional> <set> <span> <string> <variant> <vector> <fmt/format.h> ${arg_HEADERS})
    endif()
endfunction()

function(ghostsim_use_precompiled target name)
    if(GHOSTSIM_PRECOMPILE)
        target_precompile_headers(${target} REUSE_FROM ghostsim_precompiled_${name})
    endif()
endfunction()

ghostsim_precompile(common
    HEADERS <boost/container/flat_map.hpp> <boost/container/small_vector.hpp>
        <boost/unordered/unordered_flat_map.hpp>)

# One library per folder. FLAT leaves the subfolders to libraries of their own.
function(ghostsim_library name)
    cmake_parse_arguments(arg "FLAT" "FOLDER" "PUBLIC;PRIVATE" ${ARGN})
    if(arg_FLAT)
        file(GLOB sources CONFIGURE_DEPENDS ${arg_FOLDER}/*.[ch]pp)
    else()
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_FOLDER}/*.[ch]pp)
    endif()
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(ghostsim_${name} STATIC ${sources})
    set_property(GLOBAL APPEND PROPERTY GHOSTSIM_LIBRARIES ghostsim_${name})
    add_library(ghostsim::${name} ALIAS ghostsim_${name})
    set_target_properties(ghostsim_${name} PROPERTIES LINKER_LANGUAGE CXX)
    ghostsim_configure(ghostsim_${name})
    ghostsim_use_precompiled(ghostsim_${name} common)
    target_link_libraries(ghostsim_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# Puts the markup, style and script of the .html format into the library. It needs only CMake.
function(ghostsim_embed_page target)
    set(folder ${PROJECT_SOURCE_DIR}/traces/page)
    set(embed ${PROJECT_SOURCE_DIR}/cmake/embed_page.cmake)
    set(source ${PROJECT_BINARY_DIR}/page_assets.cpp)
    file(GLOB_RECURSE assets CONFIGURE_DEPENDS ${folder}/*.html ${folder}/*.css ${folder}/*.js)
    # This changes when an asset is removed, which no time stamp would show.
    file(CONFIGURE OUTPUT ${source}.list CONTENT "${assets}")
    add_custom_command(OUTPUT ${source}
        COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${source} -P ${embed}
        DEPENDS ${assets} ${embed} ${source}.list
        VERBATIM)
    target_sources(${target} PRIVATE ${source})
endfunction()
