# Puts the bundled scenarios into the library, so that they run wherever a program is moved to.
# As a script (-DFOLDER=scenarios -DOUTPUT=FILE -P), it writes the source that holds them.

if(CMAKE_SCRIPT_MODE_FILE)
    file(STRINGS ${OUTPUT}.list files ENCODING UTF-8)
    file(WRITE ${OUTPUT}.tmp "#include <ghostsim/scenarios/bundled.hpp>\n"
        "namespace ghostsim::scenarios {\nconst BundledFile embedded_files[] = {\n")
    foreach(file ${files})
        cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${FOLDER} OUTPUT_VARIABLE path)
        file(READ ${file} text)
        file(APPEND ${OUTPUT}.tmp "{\"${path}\", R\"bundled(${text})bundled\"},\n")
    endforeach()
    file(APPEND ${OUTPUT}.tmp
        "};\nstd::span<const BundledFile> bundled_files() { return embedded_files; }\n}\n")
    file(RENAME ${OUTPUT}.tmp ${OUTPUT})
    return()
endif()

block()
    set(folder ${PROJECT_SOURCE_DIR}/scenarios)
    set(source ${PROJECT_BINARY_DIR}/bundled_files.cpp)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS
        ${folder}/library/*.json ${folder}/findings/*.json ${folder}/findings/*.jsonc)
    list(JOIN files "\n" lines)
    # This changes when a file is removed, which no time stamp would show.
    file(CONFIGURE OUTPUT ${source}.list CONTENT "${lines}")
    add_custom_command(OUTPUT ${source}
        COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${source} -P ${CMAKE_CURRENT_LIST_FILE}
        DEPENDS ${files} ${CMAKE_CURRENT_LIST_FILE} ${source}.list
        VERBATIM)
    target_sources(ghostsim_scenarios PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endblock()
