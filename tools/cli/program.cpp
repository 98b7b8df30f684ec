#include <csignal>
#include <exception>
#include <new>

#include <fmt/format.h>

#include <ghostsim/tools/cli/command_line.hpp>
#include <ghostsim/tools/cli/console.hpp>
#include <ghostsim/tools/cli/program.hpp>

namespace ghostsim::cli {

ExitStatus run_program(int argc, char** argv) {
    // Past a limit on file size, a write should fail and be cleaned up, as on a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        return parse_and_execute(argc, argv);
    } catch (const InputError& error) {
        print_error(error.what());
        return ExitStatus::bad_input;
    } catch (const std::bad_alloc&) {
        print_error("out of memory");
        return ExitStatus::inconclusive;
    } catch (const std::exception& error) {
        print_error(fmt::format(
            "internal error: {}\nThis is a bug in ghostsim, not a finding about the protocol. "
            "Please report it, with the command and its input.",
            error.what()));
        return ExitStatus::own_bug;
    }
}

}  // namespace ghostsim::cli
