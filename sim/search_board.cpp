#include <algorithm>
#include <utility>

#include <ghostsim/sim/search_board.hpp>

namespace ghostsim::sim {

SearchBoard::SearchBoard(const Explorable& start, unsigned jobs, std::uint64_t bytes_max)
    : start_(&start), jobs_(jobs), bytes_max_(bytes_max) {
    while (!seen_.has_room_for(jobs_ * insertions_per_pass)) {
        seen_.grow();
    }
}

bool SearchBoard::begin_layer() {
    next_origin_ = 0;
    return layers_.empty() || layers_.back().size() > 0;
}

void SearchBoard::finish_layer() {
    if (!layers_.empty()) {
        finished_layer_bytes_ -= layers_.back().bytes();
        layers_.back().forget_actions();
        finished_layer_bytes_ += layers_.back().bytes();
    }
    finished_layer_bytes_ += growing_layer_.bytes();
    layers_.push_back(std::exchange(growing_layer_, {}));
    ++result_.counts.layers_done;
}

void SearchBoard::end(Exploration::End reason, std::vector<Choice> path) {
    const std::scoped_lock lock(mutex_);
    end_locked(reason, std::move(path));
}

void SearchBoard::end_locked(Exploration::End reason, std::vector<Choice> path) {
    constexpr Exploration::End violated = Exploration::End::violated;
    const bool was_over = is_over_.exchange(true);
    if (!was_over || (reason == violated && result_.end != violated)) {
        result_.end = reason;
        result_.path = std::move(path);
    }
    news_.notify_all();
}

void SearchBoard::report(ExploreCounts& counts, Layer& found) {
    const std::scoped_lock lock(mutex_);
    growing_layer_.take_all(found);
    ExploreCounts& totals = result_.counts;
    totals.states += counts.states;
    totals.transitions += counts.transitions;
    totals.states_at_rest += counts.states_at_rest;
    const std::uint64_t bytes = finished_layer_bytes_ + growing_layer_.bytes() + seen_.bytes();
    totals.bytes = std::max(totals.bytes, bytes);
    counts = {};
    if (bytes > bytes_max_) {
        end_locked(Exploration::End::out_of_memory);
    }
}

SearchBoard::Pass SearchBoard::admit() {
    const std::scoped_lock lock(mutex_);
    while (!is_over_ &&
           !seen_.has_room_for(result_.counts.states + (jobs_ * insertions_per_pass))) {
        if (finished_layer_bytes_ + growing_layer_.bytes() + seen_.bytes_while_growing() >
            bytes_max_) {
            end_locked(Exploration::End::out_of_memory);
        } else {
            // The others give up their passes before they ask for `mutex_`, and get no new ones.
            const std::scoped_lock alone(passes_);
            seen_.grow();
        }
    }
    return Pass(passes_);
}

ExploreCounts SearchBoard::counts() {
    const std::scoped_lock lock(mutex_);
    return result_.counts;
}

void SearchBoard::join() {
    const std::scoped_lock lock(mutex_);
    ++busy_count_;
}

void SearchBoard::share(SharedFork fork) {
    const std::scoped_lock lock(mutex_);
    forks_.push_back(std::move(fork));
    note_demand();
    news_.notify_one();
}

std::optional<SharedFork> SearchBoard::wait_for_fork() {
    std::unique_lock lock(mutex_);
    --busy_count_;
    ++waiting_count_;
    note_demand();
    news_.wait(lock, [&] { return is_over_ || !forks_.empty() || busy_count_ == 0; });
    --waiting_count_;
    std::optional<SharedFork> fork;
    if (is_over_ || forks_.empty()) {
        news_.notify_all();
    } else {
        fork = std::move(forks_.back());
        forks_.pop_back();
        ++busy_count_;
    }
    note_demand();
    return fork;
}

}  // namespace ghostsim::sim
