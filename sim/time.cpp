#include <fmt/format.h>

#include <ghostsim/sim/time.hpp>

namespace ghostsim::sim {

std::string format_time(Time time) {
    return fmt::format("{:.3f} s", std::chrono::duration<double>(time).count());
}

}  // namespace ghostsim::sim
