#include <algorithm>
#include <atomic>
#include <csignal>
#include <iostream>
#include <utility>

#include <unistd.h>

#include <ghostsim/tools/cli/monitor.hpp>

namespace ghostsim::cli {
namespace {

// A signal handler can reach nothing but a global. The signal may land on any thread.
std::atomic<bool> is_stop_requested = false;

void request_stop(int /*signal*/) {
    is_stop_requested = true;
}

void on_stop_signals(void (*handler)(int)) {
    std::signal(SIGINT, handler);
    std::signal(SIGTERM, handler);
}

}  // namespace

Monitor::Monitor() : is_terminal_(isatty(STDERR_FILENO) != 0) {
    on_stop_signals(request_stop);
}

Monitor::~Monitor() {
    on_stop_signals(SIG_DFL);
    clear_line();
}

bool Monitor::go_on(std::chrono::duration<double> elapsed, std::string_view progress) {
    if (is_stop_requested) {
        if (!std::exchange(has_stopped_, true)) {
            on_stop_signals(SIG_DFL);
            clear_line();
            std::cerr << "Stopping, and keeping what was found. Another Ctrl-C quits at once.\n";
        }
    } else if (is_terminal_) {
        clear_line();
        std::cerr << progress;
    } else if (elapsed >= next_line_) {
        std::cerr << progress << '\n';
        next_line_ += std::min<std::chrono::seconds>(next_line_, std::chrono::minutes(1));
    }
    return !has_stopped_;
}

void Monitor::clear_line() const {
    if (is_terminal_) {
        std::cerr << "\r\x1b[K";
    }
}

}  // namespace ghostsim::cli
