#include <chrono>
#include <future>
#include <vector>

#include <ghostsim/scenarios/campaign/workers.hpp>

namespace ghostsim::scenarios {

void Workers::for_each(std::uint64_t count, const std::function<void(std::uint64_t)>& work) {
    constexpr std::chrono::milliseconds watch_period{200};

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

    std::vector<std::future<void>> threads;
    for (unsigned job = 0; job < jobs_ && job < count; ++job) {
        threads.push_back(std::async(std::launch::async, take_turns));
    }
    for (std::future<void>& thread : threads) {
        while (thread.wait_for(watch_period) != std::future_status::ready) {
            if (!go_on_()) {
                stop();
            }
        }
        thread.get();
    }
}

}  // namespace ghostsim::scenarios
