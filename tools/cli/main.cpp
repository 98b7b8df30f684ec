#ifdef GHOSTSIM_HAS_MIMALLOC
#include <mimalloc.h>
#endif

#include <ghostsim/tools/cli/program.hpp>

int main(int argc, char** argv) {
#ifdef GHOSTSIM_HAS_MIMALLOC
    // A large world is read at random, and finding a small page costs as much as the read.
    mi_option_enable(mi_option_large_os_pages);
#endif
    return static_cast<int>(ghostsim::cli::run_program(argc, argv));
}
