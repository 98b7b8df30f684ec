#include <ghostsim/scenarios/report/listing.hpp>
#include <ghostsim/tools/cli/commands.hpp>
#include <ghostsim/tools/cli/console.hpp>

namespace ghostsim::cli {

ExitStatus execute(const ListCommand& command) {
    const auto format = command.is_json ? report::ListFormat::json : report::ListFormat::table;
    print_result(report::listing(command.topic, {.protocol = command.protocol, .format = format}));
    return ExitStatus::pass;
}

}  // namespace ghostsim::cli
