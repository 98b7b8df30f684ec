#pragma once

#include <string>

namespace ghostsim::sim {

using Bytes = std::string;

/// A value that rides in the state for the driver's sake, such as a message id. It is left out of
/// the serialisation, so two states that differ only here are equal.
template <class T>
struct Untracked {
    T value{};
};

}  // namespace ghostsim::sim
