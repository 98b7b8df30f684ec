#include <ghostsim/api/enrolment.hpp>
#include <ghostsim/tools/cli/console.hpp>
#include <ghostsim/tools/cli/program.hpp>

namespace ghostsim::api {

int run_command_line(int argc, char** argv, const Registry& registry) {
    try {
        const detail::Enrolment enrolment(registry);
        return static_cast<int>(cli::run_program(argc, argv));
    } catch (const InputError& error) {
        cli::print_error(error.what());
        return static_cast<int>(cli::ExitStatus::bad_input);
    }
}

}  // namespace ghostsim::api
