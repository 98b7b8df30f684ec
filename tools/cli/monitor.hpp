#pragma once

#include <chrono>
#include <string_view>

namespace ghostsim::cli {

/// While it lives, shows a long command's progress on standard error and listens for Ctrl-C.
class Monitor {
public:
    Monitor();
    Monitor(const Monitor&) = delete;
    Monitor& operator=(const Monitor&) = delete;
    ~Monitor();

    /// To be called several times a second. False once Ctrl-C or SIGTERM has come.
    bool go_on(std::chrono::duration<double> elapsed, std::string_view progress);

    [[nodiscard]] bool has_stopped() const { return has_stopped_; }

private:
    void clear_line() const;

    bool is_terminal_;
    /// A log gets ever fewer lines.
    std::chrono::seconds next_line_{2};
    bool has_stopped_ = false;
};

}  // namespace ghostsim::cli
