#include <algorithm>

#include <ghostsim/scenarios/campaign/workers.hpp>
#include <ghostsim/sim/parallel.hpp>

namespace ghostsim::scenarios {

void Workers::for_each(std::uint64_t count, const std::function<void(std::uint64_t)>& work) {
    std::atomic<std::uint64_t> next = 0;
    const auto take_turns = [&] {
        try {
            // A number that is claimed is always worked on: Search relies on it.
            while (!is_stopping_) {
                const std::uint64_t number = next++;
                if (number >= count) {
                    return;
                }
                work(number);
            }
        } catch (...) {
            stop();
            throw;
        }
    };

    sim::in_parallel(static_cast<unsigned>(std::min<std::uint64_t>(jobs_, count)), take_turns, [&] {
        if (!go_on_()) {
            stop();
        }
    });
}

}  // namespace ghostsim::scenarios
