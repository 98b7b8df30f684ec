#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>
#include <optional>

#include <ghostsim/sim/codec.hpp>
#include <ghostsim/sim/expect.hpp>
#include <ghostsim/sim/explore.hpp>
#include <ghostsim/sim/fingerprints.hpp>
#include <ghostsim/sim/hash.hpp>
#include <ghostsim/sim/layer.hpp>
#include <ghostsim/sim/parallel.hpp>

namespace ghostsim::sim {
namespace {

using State = std::unique_ptr<Explorable>;
using End = Exploration::End;

/// Neighbours in a layer share their origin, so a thread takes several.
constexpr std::size_t batch_size = 16;

/// A smaller layer gets one thread, which makes short counterexamples repeatable.
constexpr std::size_t shared_layer_min = 256;

/// Threads would fight over the totals if they added to them after every state.
constexpr std::uint64_t transitions_per_report = 512;

/// What the threads share.
struct Board {
    const Explorable* start;
    std::uint64_t bytes_max;
    Fingerprints seen;
    /// Only the last grows.
    std::deque<Layer> layers;
    std::atomic<std::size_t> next_origin = 0;
    std::atomic<bool> is_over = false;

    std::mutex mutex;
    std::uint64_t layer_bytes = 0;
    Exploration result;

    /// The first reason stands, but a violation is never lost.
    void end(End reason, std::vector<Choice> path = {}) {
        const std::scoped_lock lock(mutex);
        const bool was_over = is_over.exchange(true);
        if (!was_over || (reason == End::violated && result.end != End::violated)) {
            result.end = reason;
            result.path = std::move(path);
        }
    }
};

/// Fills the last layer: takes each action from states of the one before, and then every order of
/// the other choices, depth-first, so that few whole states are alive at a time.
class Worker {
public:
    explicit Worker(Board& board) : board_(&board), rebuilt_(board.layers.size() - 1) {}

    void run() try {
        if (rebuilt_.empty()) {
            search_from(board_->start->clone());
        } else {
            take_batches();
        }
        report();
    } catch (...) {
        board_->end(End::stopped);
        throw;
    }

private:
    struct Rebuilt {
        std::size_t index = SIZE_MAX;
        State state;
    };
    /// A state with choices that have yet to be tried.
    struct Fork {
        State state;
        std::size_t way_length;
        std::size_t choices_left;
    };

    void take_batches() {
        const std::size_t depth = rebuilt_.size() - 1;
        const Layer& origins = board_->layers[depth];
        while (!board_->is_over) {
            const std::size_t first = board_->next_origin.fetch_add(batch_size);
            if (first >= origins.size()) {
                return;
            }
            for (origin_ = first; origin_ < std::min(first + batch_size, origins.size());
                 ++origin_) {
                take_actions(rebuild(depth, origin_), origins.actions_of(origin_));
            }
        }
    }

    const Explorable& rebuild(std::size_t depth, std::size_t index) {
        Rebuilt& rebuilt = rebuilt_[depth];
        if (rebuilt.index != index) {
            const Layer& layer = board_->layers[depth];
            const Explorable& origin =
                depth == 0 ? *board_->start : rebuild(depth - 1, layer.origin_of(index));
            rebuilt = {index, origin.clone()};
            for (const Choice choice : layer.way_to(index)) {
                expect(rebuilt.state->apply(choice) == Explorable::Effect::taken,
                       "the same choices lead to the same state");
            }
        }
        return *rebuilt.state;
    }

    template <class Choices>
    void take_actions(const Explorable& origin, const Choices& actions) {
        State next;
        for (const Choice action : actions) {
            if (board_->is_over) {
                return;
            }
            // A refusal leaves the copy good for the next action.
            next = next ? std::move(next) : origin.clone();
            way_.clear();
            if (take(*next, action)) {
                search_from(std::exchange(next, nullptr));
            }
        }
    }

    void search_from(State first) {
        enter(std::move(first));
        while (!forks_.empty() && !board_->is_over) {
            Fork& fork = forks_.back();
            way_.resize(fork.way_length);
            const Choice choice = untried_.back();
            untried_.pop_back();
            const bool is_last = --fork.choices_left == 0;
            State next = is_last ? std::move(fork.state) : fork.state->clone();
            if (is_last) {
                forks_.pop_back();
            }
            if (take(*next, choice)) {
                enter(std::move(next));
            }
        }
    }

    bool take(Explorable& state, Choice choice) {
        const Explorable::Effect effect = state.apply(choice);
        if (effect == Explorable::Effect::refused) {
            return false;
        }
        way_.push_back(choice);
        if (++counts_.transitions == transitions_per_report) {
            report();
        }
        if (effect == Explorable::Effect::violated) {
            board_->end(End::violated, whole_way());
        }
        return effect == Explorable::Effect::taken;
    }

    void enter(State state) {
        bytes_.clear();
        Writer writer(bytes_);
        state->serialise(writer);
        if (!board_->seen.insert(hash_bytes(bytes_))) {
            return;
        }
        ++counts_.states;
        choices_.clear();
        const Explorable::Standing standing = state->examine(choices_);
        if (standing == Explorable::Standing::violated) {
            board_->end(End::violated, whole_way());
            return;
        }
        counts_.states_at_rest += standing == Explorable::Standing::at_rest ? 1 : 0;

        actions_.clear();
        const std::size_t untried_before = untried_.size();
        std::ranges::copy_if(choices_, std::back_inserter(actions_), &Choice::is_action);
        std::ranges::remove_copy_if(choices_ | std::views::reverse, std::back_inserter(untried_),
                                    &Choice::is_action);
        if (!actions_.empty()) {
            found_.add(origin_, way_, actions_);
            counts_.bytes += Layer::bytes_for(way_.size() + actions_.size());
        }
        if (untried_.size() > untried_before) {
            forks_.push_back({std::move(state), way_.size(), untried_.size() - untried_before});
        }
    }

    [[nodiscard]] std::vector<Choice> whole_way() const {
        std::vector<Choice> way = way_;
        std::size_t index = origin_;
        for (std::size_t depth = rebuilt_.size(); depth-- > 0;) {
            const auto part = board_->layers[depth].way_to(index);
            way.insert(way.begin(), part.begin(), part.end());
            index = board_->layers[depth].origin_of(index);
        }
        return way;
    }

    void report() {
        std::unique_lock lock(board_->mutex);
        board_->layers.back().take_all(found_);
        board_->layer_bytes += counts_.bytes;
        ExploreCounts& totals = board_->result.counts;
        totals.states += counts_.states;
        totals.transitions += counts_.transitions;
        totals.states_at_rest += counts_.states_at_rest;
        totals.bytes = board_->layer_bytes + board_->seen.bytes();
        const bool is_full = totals.bytes > board_->bytes_max;
        lock.unlock();
        counts_ = {};
        if (is_full) {
            board_->end(End::out_of_memory);
        }
    }

    Board* board_;
    /// The last state rebuilt in each finished layer.
    std::vector<Rebuilt> rebuilt_;
    std::size_t origin_ = 0;
    /// From that origin to the state at hand.
    std::vector<Choice> way_;
    std::vector<Fork> forks_;
    /// The forks' choices, next last.
    std::vector<Choice> untried_;

    /// Since the last report.
    Layer found_;
    ExploreCounts counts_;

    // Kept for their capacity.
    Bytes bytes_;
    std::vector<Choice> choices_;
    std::vector<Choice> actions_;
};

}  // namespace

double ExploreCounts::collision_odds() const {
    const auto count = static_cast<double>(states);
    return -std::expm1(-std::ldexp(count * (count - 1), -65));
}

Exploration explore(const Explorable& start, const ExploreLimits& limits) {
    Board board{.start = &start, .bytes_max = limits.bytes};
    const auto watch = [&] {
        std::unique_lock lock(board.mutex);
        const ExploreCounts counts = board.result.counts;
        lock.unlock();
        if (limits.on_progress && !limits.on_progress(counts)) {
            board.end(End::stopped);
        }
    };
    for (std::size_t origin_count = 1; origin_count > 0;
         origin_count = board.layers.back().size()) {
        board.layers.emplace_back();
        board.next_origin = 0;
        in_parallel(
            origin_count < shared_layer_min ? 1 : limits.jobs, [&] { Worker(board).run(); }, watch);
        if (board.is_over) {
            break;
        }
        ++board.result.counts.layers_done;
    }
    return std::move(board.result);
}

}  // namespace ghostsim::sim
