#pragma once

#include <stdexcept>

namespace ghostsim::sim {

/// Guards against ghostsim's own mistakes, in every build. A modelled engine's assertions are
/// facts instead.
inline void expect(bool holds, const char* belief) {
    if (!holds) [[unlikely]] {
        throw std::logic_error(belief);
    }
}

}  // namespace ghostsim::sim
