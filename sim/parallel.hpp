#pragma once

#include <chrono>
#include <future>
#include <vector>

namespace ghostsim::sim {

/// Calls `work` on each of `jobs` threads, and `wait` on this one, several times a second, until
/// they are done. An exception in `work` is thrown on from here.
template <class Work, class Wait>
void in_parallel(unsigned jobs, const Work& work, const Wait& wait) {
    constexpr std::chrono::milliseconds period{200};
    std::vector<std::future<void>> workers;
    workers.reserve(jobs);
    for (unsigned job = 0; job < jobs; ++job) {
        workers.push_back(std::async(std::launch::async, work));
    }
    for (std::future<void>& worker : workers) {
        while (worker.wait_for(period) != std::future_status::ready) {
            wait();
        }
        worker.get();
    }
}

}  // namespace ghostsim::sim
