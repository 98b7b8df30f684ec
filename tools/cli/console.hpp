#pragma once

#include <cerrno>
#include <iostream>
#include <string_view>
#include <system_error>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/report/engine_report.hpp>
#include <ghostsim/scenarios/report/wording.hpp>

namespace ghostsim::cli {

/// To standard output, at once. Throws InputError if it does not get there.
inline void print_result(std::string_view text) {
    if (!(std::cout << text << std::flush)) {
        throw InputError("cannot write to standard output: " +
                         std::generic_category().message(errno));
    }
}

inline void print_error(std::string_view message) {
    std::cerr << "ghostsim: " << report::printable(message, "\n") << '\n';
}

}  // namespace ghostsim::cli
