#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <utility>

namespace ghostsim::scenarios {

/// Threads that work while their owner watches, and that can be asked to stop.
class Workers {
public:
    /// `go_on` is called on the owner's thread several times a second. False asks for a stop.
    Workers(unsigned jobs, std::function<bool()> go_on) : jobs_(jobs), go_on_(std::move(go_on)) {}

    /// Calls `work` with each number below `count`, in ascending order of their starts, until a
    /// stop is asked for. Returns when every call has. An exception stops the rest, and is passed
    /// on.
    void for_each(std::uint64_t count, const std::function<void(std::uint64_t)>& work);

    void stop() { is_stopping_ = true; }
    [[nodiscard]] bool is_stopping() const { return is_stopping_; }

private:
    unsigned jobs_;
    std::function<bool()> go_on_;
    std::atomic<bool> is_stopping_ = false;
};

}  // namespace ghostsim::scenarios
