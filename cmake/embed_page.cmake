# cmake -DFOLDER=traces/page -DOUTPUT=FILE -P embed_page.cmake
# Writes the source that defines what traces/page/assets.hpp declares.

# define(NAME FILE...) joins the files into one asset.
function(define name)
    set(text "")
    foreach(file ${ARGN})
        file(READ ${file} part)
        string(APPEND text "${part}\n")
    endforeach()
    if(name STREQUAL "script")
        # The modules become one, so their top-level names must differ, and only main.js may act.
        string(REGEX REPLACE "\nimport [^;]*;" "" text "\n${text}")
        string(REPLACE "\nexport " "\n" text "${text}")
    endif()
    string(SHA256 digest "${text}")
    set(source "${source}const Asset ${name}{R\"asset(${text})asset\", \"${digest}\"};\n" PARENT_SCOPE)
endfunction()

file(GLOB styles ${FOLDER}/style/*.css)
file(GLOB modules ${FOLDER}/script/*.js)
list(REMOVE_ITEM modules ${FOLDER}/script/main.js)

set(source "#include <ghostsim/traces/page/assets.hpp>\nnamespace ghostsim::traces::page {\n")
define(markup ${FOLDER}/page.html)
define(style ${styles})
define(script ${modules} ${FOLDER}/script/main.js)
file(WRITE ${OUTPUT} "${source}}\n")
