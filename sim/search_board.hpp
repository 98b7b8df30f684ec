#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <vector>

#include <ghostsim/sim/fingerprints.hpp>
#include <ghostsim/sim/layer.hpp>
#include <ghostsim/sim/state_pool.hpp>

namespace ghostsim::sim {

/// A state with choices that have yet to be followed.
struct Fork {
    /// Where a choice leads. It is made ahead of its turn, while its fingerprint is fetched.
    struct Successor {
        OwnedState state;
        std::uint64_t fingerprint = 0;
        std::uint32_t code = 0;
        bool is_violation = false;
    };

    /// Null once the last choice has been applied.
    OwnedState state;
    /// From the origin.
    std::size_t way_length = 0;
    /// All of them actions, or none.
    std::vector<Choice> choices;
    std::size_t applied_count = 0;
    std::vector<Successor> successors;
    std::size_t followed_count = 0;
};

/// A fork that one thread hands to another.
struct SharedFork {
    Fork fork;
    std::size_t origin = 0;
    std::vector<Choice> way;
};

/// What the threads of a search share.
class SearchBoard {
public:
    /// Held by a thread while it uses the fingerprints. Between two calls of `admit`, it may insert
    /// no more than `insertions_per_pass`.
    using Pass = std::shared_lock<std::shared_mutex>;
    static constexpr std::uint64_t insertions_per_pass = 1024;

    SearchBoard(const Explorable& start, unsigned jobs, std::uint64_t bytes_max);

    // While no thread works:

    /// False if the last layer is empty, so that there is nothing to go on from.
    bool begin_layer();
    void finish_layer();
    Exploration take_result() { return std::move(result_); }

    // At any time. The caller must hold no pass.

    /// The first reason stands, but a violation is never lost.
    void end(Exploration::End reason, std::vector<Choice> path = {});
    /// Adds to the totals and to the last layer, and empties both arguments.
    void report(ExploreCounts& counts, Layer& found);
    /// Makes room for the fingerprints of every thread's next pass, or else ends the search.
    Pass admit();
    [[nodiscard]] ExploreCounts counts();

    /// A thread counts as busy from this call on, except while it waits for a fork.
    void join();
    void share(SharedFork fork);
    /// Nothing once no thread is busy, or the search is over.
    std::optional<SharedFork> wait_for_fork();

    // Without a lock:

    [[nodiscard]] bool is_over() const { return is_over_.load(std::memory_order_relaxed); }
    [[nodiscard]] bool wants_fork() const { return wants_fork_.load(std::memory_order_relaxed); }
    /// Returns the first of them, which may be beyond the last origin.
    std::size_t claim_origins(std::size_t count) { return next_origin_.fetch_add(count); }
    [[nodiscard]] const Explorable& start() const { return *start_; }
    [[nodiscard]] std::size_t finished_layer_count() const { return layers_.size(); }
    [[nodiscard]] const Layer& finished_layer(std::size_t depth) const { return layers_[depth]; }
    [[nodiscard]] Fingerprints& seen() { return seen_; }

private:
    static constexpr std::size_t cache_line_bytes = 64;

    void end_locked(Exploration::End reason, std::vector<Choice> path = {});
    void note_demand() { wants_fork_ = waiting_count_ > forks_.size(); }

    // Read all the time, and seldom written.
    const Explorable* start_;
    unsigned jobs_;
    std::uint64_t bytes_max_;
    Fingerprints seen_;
    std::deque<Layer> layers_;
    std::atomic<bool> is_over_ = false;
    std::atomic<bool> wants_fork_ = false;

    alignas(cache_line_bytes) std::atomic<std::size_t> next_origin_ = 0;
    std::shared_mutex passes_;

    /// Guards all that follows.
    std::mutex mutex_;
    Layer growing_layer_;
    std::uint64_t finished_layer_bytes_ = 0;
    Exploration result_;
    std::vector<SharedFork> forks_;
    std::size_t busy_count_ = 0;
    std::size_t waiting_count_ = 0;
    std::condition_variable news_;
};

}  // namespace ghostsim::sim
