#include <algorithm>
#include <cmath>

#include <ghostsim/sim/explore.hpp>
#include <ghostsim/sim/parallel.hpp>
#include <ghostsim/sim/search_worker.hpp>

namespace ghostsim::sim {
namespace {

Exploration search_with(unsigned jobs, const Explorable& start, const ExploreLimits& limits) {
    SearchBoard board(start, jobs, limits.bytes);
    const auto watch = [&] {
        if (limits.on_progress && !limits.on_progress(board.counts())) {
            board.end(Exploration::End::stopped);
        }
    };
    while (board.begin_layer()) {
        in_parallel(jobs, [&] { work_on_layer(board); }, watch);
        if (board.is_over()) {
            break;
        }
        board.finish_layer();
    }
    return board.take_result();
}

}  // namespace

double ExploreCounts::collision_odds() const {
    const auto count = static_cast<double>(states);
    return -std::expm1(-std::ldexp(count * (count - 1), -65));
}

Exploration explore(const Explorable& start, const ExploreLimits& limits) {
    Exploration found = search_with(std::max(limits.jobs, 1U), start, limits);
    if (found.end == Exploration::End::violated && limits.jobs > 1) {
        // Which violation comes first, and by which path, was a race between the threads.
        if (Exploration alone = search_with(1, start, limits); alone.end == found.end) {
            return alone;
        }
    }
    return found;
}

}  // namespace ghostsim::sim
