#pragma once

#include <vector>

#include <ghostsim/property.hpp>
#include <ghostsim/protocol.hpp>

namespace ghostsim::api {

/// What a program adds to ghostsim's own protocols and properties.
struct Registry {
    /// The first becomes the default.
    std::vector<Protocol> protocols{};
    std::vector<Property> properties{};
};

/// The whole of the `ghostsim` program. Returns its exit status.
int run_command_line(int argc, char** argv, const Registry& registry);

}  // namespace ghostsim::api
