#include <algorithm>
#include <utility>

#include <ghostsim/sim/codec.hpp>
#include <ghostsim/sim/expect.hpp>
#include <ghostsim/sim/hash.hpp>
#include <ghostsim/sim/search_worker.hpp>

namespace ghostsim::sim {
namespace {

/// Neighbours in a layer share their origin, so a thread takes several.
constexpr std::size_t origins_per_claim = 16;

/// Successors are made ahead until they serialise to this much. Large ones would only push each
/// other out of the cache, and take far longer to make than a fingerprint takes to fetch.
constexpr std::size_t bytes_ahead_max = 512;

class Worker {
public:
    explicit Worker(SearchBoard& board) : board_(&board), rebuilt_(board.finished_layer_count()) {}

    void run() {
        board_->join();
        pass_ = board_->admit();
        if (!rebuilt_.empty()) {
            search_from_origins();
        } else if (board_->claim_origins(1) == 0 && !board_->is_over()) {
            OwnedState start = board_->start().clone();
            board_->seen().insert(fingerprint_of(*start));
            enter(std::move(start));
            search();
        }
        report();
        while (std::optional<SharedFork> shared = board_->wait_for_fork()) {
            origin_ = shared->origin;
            way_ = std::move(shared->way);
            next_fork() = std::move(shared->fork);
            ++fork_count_;
            pass_ = board_->admit();
            search();
            report();
        }
    }

private:
    struct Rebuilt {
        std::size_t index = SIZE_MAX;
        OwnedState state;
    };

    void search_from_origins() {
        const std::size_t depth = rebuilt_.size() - 1;
        const Layer& origins = board_->finished_layer(depth);
        while (!board_->is_over()) {
            const std::size_t first = board_->claim_origins(origins_per_claim);
            if (first >= origins.size()) {
                return;
            }
            const std::size_t end = std::min(first + origins_per_claim, origins.size());
            for (origin_ = first; origin_ < end && !board_->is_over(); ++origin_) {
                way_.clear();
                origins.read_actions(origin_, next_fork().choices);
                push_fork(rebuild(depth, origin_));
                search();
            }
        }
    }

    OwnedState rebuild(std::size_t depth, std::size_t index) {
        const Layer& layer = board_->finished_layer(depth);
        OwnedState state = pool_.copy_of(depth == 0 ? board_->start()
                                                    : ancestor(depth - 1, layer.origin_of(index)));
        layer.read_way(index, depth == 0, replayed_);
        for (const Choice choice : replayed_) {
            expect(state->apply(choice) == Explorable::Effect::taken,
                   "the same choices lead to the same state");
        }
        return state;
    }

    const Explorable& ancestor(std::size_t depth, std::size_t index) {
        Rebuilt& rebuilt = rebuilt_[depth];
        if (rebuilt.index != index) {
            pool_.take_back(rebuilt.state);
            rebuilt = {index, rebuild(depth, index)};
        }
        return *rebuilt.state;
    }

    /// The place for one, whose choices the caller fills in.
    Fork& next_fork() {
        if (fork_count_ == forks_.size()) {
            forks_.emplace_back();
        }
        return forks_[fork_count_];
    }

    void push_fork(OwnedState state) {
        Fork& fork = forks_[fork_count_++];
        fork.state = std::move(state);
        fork.way_length = way_.size();
        fork.applied_count = fork.followed_count = 0;
        fork.successors.clear();
    }

    void search() {
        while (fork_count_ > 0 && !board_->is_over()) {
            if (fork_count_ > 1 && board_->wants_fork()) {
                share_oldest_fork();
            } else if (counts_.transitions >= transitions_per_report) {
                report();
                pass_ = board_->admit();
            } else {
                follow(forks_[fork_count_ - 1]);
            }
        }
    }

    /// Goes on until a successor is new, or those that were made ahead are used up.
    void follow(Fork& fork) {
        if (fork.followed_count == fork.successors.size()) {
            make_successors(fork);
        }
        Fork::Successor* next = nullptr;
        while (next == nullptr && fork.followed_count < fork.successors.size()) {
            Fork::Successor& successor = fork.successors[fork.followed_count++];
            ++counts_.transitions;
            if (successor.is_violation || board_->seen().insert(successor.fingerprint)) {
                next = &successor;
            } else {
                pool_.take_back(successor.state);
            }
        }
        if (!fork.state && fork.followed_count == fork.successors.size()) {
            --fork_count_;
        }
        if (next == nullptr) {
            return;
        }
        way_.resize(fork.way_length);
        way_.push_back({next->code, fork.choices.front().is_action});
        if (next->is_violation) {
            end_with_violation();
        } else {
            enter(std::move(next->state));
        }
    }

    void make_successors(Fork& fork) {
        fork.successors.clear();
        fork.followed_count = 0;
        OwnedState next;
        for (std::size_t bytes = 0; fork.state && bytes < bytes_ahead_max;) {
            const Choice choice = fork.choices[fork.applied_count++];
            const bool is_last = fork.applied_count == fork.choices.size();
            // A refusal leaves the copy good for the next choice.
            if (!next) {
                next = is_last ? std::move(fork.state) : pool_.copy_of(*fork.state);
            }
            if (is_last) {
                pool_.take_back(fork.state);
            }
            const Explorable::Effect effect = next->apply(choice);
            if (effect == Explorable::Effect::refused) {
                continue;
            }
            Fork::Successor& successor = fork.successors.emplace_back();
            successor.code = choice.code;
            if (effect == Explorable::Effect::violated) {
                successor.is_violation = true;
                break;
            }
            successor.fingerprint = fingerprint_of(*next);
            board_->seen().prefetch(successor.fingerprint);
            successor.state = std::exchange(next, nullptr);
            bytes += bytes_.size();
        }
        pool_.take_back(next);
    }

    std::uint64_t fingerprint_of(const Explorable& state) {
        bytes_.clear();
        Writer writer(bytes_);
        state.serialise(writer);
        return hash_bytes(bytes_);
    }

    void enter(OwnedState state) {
        ++counts_.states;
        std::vector<Choice>& choices = next_fork().choices;
        choices.clear();
        const Explorable::Standing standing = state->examine(choices);
        if (standing == Explorable::Standing::violated) {
            end_with_violation();
            return;
        }
        counts_.states_at_rest += standing == Explorable::Standing::at_rest ? 1 : 0;

        actions_.clear();
        std::ranges::copy_if(choices, std::back_inserter(actions_), &Choice::is_action);
        if (!actions_.empty()) {
            found_.add(origin_, way_, actions_);
            std::erase_if(choices, [](Choice choice) { return choice.is_action; });
        }
        if (choices.empty()) {
            pool_.take_back(state);
        } else {
            push_fork(std::move(state));
        }
    }

    /// It is likely to have the most behind it.
    void share_oldest_fork() {
        SharedFork shared{std::move(forks_.front()), origin_, way_};
        shared.way.resize(shared.fork.way_length);
        forks_.erase(forks_.begin());
        --fork_count_;
        report();
        board_->share(std::move(shared));
        pass_ = board_->admit();
    }

    void end_with_violation() {
        std::vector<Choice> path = way_;
        std::size_t index = origin_;
        for (std::size_t depth = rebuilt_.size(); depth-- > 0;) {
            board_->finished_layer(depth).read_way(index, depth == 0, replayed_);
            path.insert(path.begin(), replayed_.begin(), replayed_.end());
            index = board_->finished_layer(depth).origin_of(index);
        }
        pass_ = {};
        board_->end(Exploration::End::violated, std::move(path));
    }

    /// Gives up the pass.
    void report() {
        pass_ = {};
        board_->report(counts_, found_);
    }

    /// Each call of `follow` counts a transition for the one fingerprint that it may insert.
    static constexpr std::uint64_t transitions_per_report = SearchBoard::insertions_per_pass - 1;

    SearchBoard* board_;
    SearchBoard::Pass pass_;
    StatePool pool_;
    /// The last state rebuilt in each finished layer.
    std::vector<Rebuilt> rebuilt_;
    std::size_t origin_ = 0;
    /// From that origin to the state at hand.
    std::vector<Choice> way_;
    /// Those beyond the count are kept for their capacity.
    std::vector<Fork> forks_;
    std::size_t fork_count_ = 0;

    /// Since the last report.
    Layer found_;
    ExploreCounts counts_;

    // Kept for their capacity.
    Bytes bytes_;
    std::vector<Choice> replayed_;
    std::vector<Choice> actions_;
};

}  // namespace

void work_on_layer(SearchBoard& board) try { Worker(board).run(); } catch (...) {
    board.end(Exploration::End::stopped);
    throw;
}

}  // namespace ghostsim::sim
