# The folders sit at the top of the repository, yet are included as <ghostsim/...>.
set(GHOSTSIM_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${GHOSTSIM_INCLUDE_DIR}/ghostsim)
foreach(folder sim model properties traces scenarios tools tests)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${GHOSTSIM_INCLUDE_DIR}/ghostsim/${folder}
        SYMBOLIC)
endforeach()

function(ghostsim_configure target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_include_directories(${target} PUBLIC ${GHOSTSIM_INCLUDE_DIR})
    set_target_properties(${target} PROPERTIES
        CXX_EXTENSIONS OFF
        CXX_SCAN_FOR_MODULES OFF
        COMPILE_WARNING_AS_ERROR ${GHOSTSIM_WARNINGS_AS_ERRORS})
    # Fused multiply-add rounds differently from machine to machine, which would change digests.
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
        -ffp-contract=off)
endfunction()

# One library per folder. FLAT leaves the subfolders to libraries of their own.
function(ghostsim_library name)
    cmake_parse_arguments(arg "FLAT" "FOLDER" "PUBLIC;PRIVATE" ${ARGN})
    if(arg_FLAT)
        file(GLOB sources CONFIGURE_DEPENDS ${arg_FOLDER}/*.[ch]pp)
    else()
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_FOLDER}/*.[ch]pp)
    endif()
    add_library(ghostsim_${name} STATIC ${sources})
    add_library(ghostsim::${name} ALIAS ghostsim_${name})
    set_target_properties(ghostsim_${name} PROPERTIES LINKER_LANGUAGE CXX)
    ghostsim_configure(ghostsim_${name})
    target_link_libraries(ghostsim_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()
