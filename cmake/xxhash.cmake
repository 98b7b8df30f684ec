# xxHash has no CMake package. This file is installed too, for the users of the static library.
find_library(GHOSTSIM_XXHASH_LIBRARY xxhash)
if(GHOSTSIM_XXHASH_LIBRARY AND NOT TARGET ghostsim::xxhash)
    add_library(ghostsim::xxhash UNKNOWN IMPORTED)
    set_target_properties(ghostsim::xxhash PROPERTIES IMPORTED_LOCATION ${GHOSTSIM_XXHASH_LIBRARY})
endif()
