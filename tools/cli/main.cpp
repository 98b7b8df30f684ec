#include <ghostsim/tools/cli/program.hpp>

int main(int argc, char** argv) {
    return static_cast<int>(ghostsim::cli::run_program(argc, argv));
}
