#pragma once

#include <stdexcept>

namespace ghostsim {

/// Something that the user gave us is wrong. The message is for them, and means exit status 2.
struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace ghostsim
