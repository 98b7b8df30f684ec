// two_phase_commit MANAGERS JOBS: prints the states, the transitions, the seconds by the wall
// clock, the CPU seconds, and the peak resident bytes.

#include <chrono>
#include <ctime>

#include <fmt/format.h>
#include <sys/resource.h>

#include <ghostsim/tools/peers/arguments.hpp>
#include <ghostsim/tools/peers/two_phase_commit.hpp>

int main(int argc, char** argv) {
    using namespace ghostsim;
    using peers::count_from;
    using peers::TwoPhaseCommit;
    if (argc != 3 || count_from(argv[1], TwoPhaseCommit::manager_count_max) == 0 ||
        count_from(argv[2], 1024) == 0) {
        fmt::print(stderr, "Usage: two_phase_commit MANAGERS JOBS\n");
        return 2;
    }
    const auto start = std::chrono::steady_clock::now();
    const sim::Exploration found =
        sim::explore(TwoPhaseCommit(static_cast<unsigned>(count_from(argv[1]))),
                     {.jobs = static_cast<unsigned>(count_from(argv[2]))});
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("{} {} {:.4f} {:.4f} {}\n", found.counts.states, found.counts.transitions,
               elapsed.count(), static_cast<double>(std::clock()) / CLOCKS_PER_SEC,
               usage.ru_maxrss * 1024);
    return found.end == sim::Exploration::End::exhausted ? 0 : 1;
}
