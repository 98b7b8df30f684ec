#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/check/merge.hpp>
#include <ghostsim/scenarios/check/post.hpp>

namespace ghostsim::check {
namespace {

/// A log may give all its facts one `handler`.
constexpr std::size_t step_size_max = 16384;
/// How many facts ahead a `send` is looked for, to tell a missing one from a late one.
constexpr std::size_t lookahead_max = 65536;

/// One node's log, as far as it has been merged.
struct Lane {
    NodeId node = no_node;
    Spool::Cursor cursor;
    /// The next step, and the fact after it.
    std::vector<Record> step;
    std::optional<Record> following;
    /// The receipts of `step` before this one wait for nothing.
    std::size_t cleared = 0;
    std::uint64_t steps_done = 0;
    std::uint64_t facts_done = 0;
    std::shared_ptr<const std::vector<std::uint64_t>> past;
    /// By sender, the step that sent the first message to come.
    std::map<NodeId, std::uint64_t> first_heard;

    [[nodiscard]] Time time() const { return step.front().fact.t; }

    void load_step() {
        const auto continues_step = [this](const Fact& fact) {
            return fact.handler != 0 && fact.handler == step.back().fact.handler &&
                   step.size() < step_size_max;
        };
        while (following && (step.empty() || continues_step(following->fact))) {
            step.push_back(std::move(*following));
            following = cursor.next();
        }
    }

    [[nodiscard]] bool will_send(std::uint64_t id, std::size_t lookahead) const {
        const auto is_it = [id](const Record& record) {
            return record.fact.event == Event::send && record.fact.id == id;
        };
        Spool::Cursor ahead = cursor;
        std::optional<Record> next = following;
        for (; next && !is_it(*next) && lookahead > 0; --lookahead) {
            next = ahead.next();
        }
        return (next && is_it(*next)) || std::ranges::any_of(step, is_it);
    }
};

class Merger {
public:
    Merger(const Logs& logs, const Timing& timing, const Preference& preference, Audience& audience)
        : logs_(&logs),
          timing_(timing),
          preference_(preference),
          audience_(&audience),
          post_(logs) {
        const std::size_t count = logs.nodes().size();
        for (std::size_t index = 0; index <= count; ++index) {
            const NodeId node = index < count ? id_at<NodeId>(index) : no_node;
            Lane& lane = lanes_.emplace_back(Lane{node, logs.facts_of(node)});
            lane.following = lane.cursor.next();
            if (node != no_node || timing.is_exact) {
                advance(index);
            }
        }
    }

    void run() {
        while (!queue_.empty()) {
            if (const auto next = timing_.is_exact ? queue_.begin() : pick();
                next != queue_.end()) {
                play(next, SIZE_MAX);
            } else {
                break_deadlock();
            }
        }
        if (!timing_.is_exact) {
            conclude();
        }
    }

private:
    /// Whether it lags, its time, its first fact's index, and its lane.
    using Rank = std::tuple<bool, double, std::uint64_t, std::size_t>;
    using Turn = std::set<Rank>::const_iterator;

    Lane& lane_of(Turn turn) { return lanes_[std::get<3>(*turn)]; }
    Lane& sender_of(const Lane& lane) {
        return lanes_[index_of(lane.step[lane.cleared].fact.peer)];
    }

    void advance(std::size_t index) {
        Lane& lane = lanes_[index];
        // In exact order a handler's facts need not be held together.
        if (timing_.is_exact && lane.following) {
            lane.step.push_back(*std::exchange(lane.following, lane.cursor.next()));
        } else {
            lane.load_step();
        }
        if (lane.step.empty()) {
            return;
        }
        const bool lags = lane.node != no_node && lane.node == preference_.laggard;
        queue_.emplace(lags, timing_.is_exact ? 0 : pace_of(lane), lane.step.front().index, index);
        times_.insert(lane.time());
    }

    [[nodiscard]] double pace_of(const Lane& lane) const {
        if (preference_.clocks != nullptr) {
            return preference_.clocks->common_time(lane.node, lane.time());
        }
        return static_cast<double>(lane.facts_done) /
               static_cast<double>(logs_->log_of(lane.node).size);
    }

    bool is_blocked(Lane& lane) {
        for (; lane.cleared < lane.step.size(); ++lane.cleared) {
            const Fact& fact = lane.step[lane.cleared].fact;
            if (is_traceable(fact) && !sender_of(lane).step.empty() &&
                !timing_.is_earlier(fact.t, sender_of(lane).time()) && post_.may_be_unsent(fact)) {
                return true;
            }
        }
        return false;
    }

    /// A premature step waits, but not for what is known to come later.
    Turn pick() {
        auto premature = queue_.end();
        auto too_late = queue_.end();
        for (auto turn = queue_.begin(); turn != queue_.end(); ++turn) {
            Lane& lane = lane_of(turn);
            if (is_blocked(lane) ||
                (premature != queue_.end() && is_in_vain(lane_of(premature), lane))) {
                continue;
            }
            if (timing_.is_earlier(*times_.begin(), lane.time())) {
                too_late = too_late == queue_.end() ? turn : too_late;
            } else if (!audience_->is_premature(lane.step)) {
                return turn;
            } else if (premature == queue_.end()) {
                premature = turn;
            }
        }
        return premature != queue_.end() ? premature : too_late;
    }

    [[nodiscard]] bool is_in_vain(const Lane& waiting, const Lane& other) const {
        return preference_.clocks != nullptr &&
               preference_.clocks->is_earlier(waiting.node, waiting.time(), other.node,
                                              other.time());
    }

    /// Every lane waits for another, so some wait in a circle.
    void break_deadlock() {
        std::vector<Lane*> circle;
        Lane* member = &lane_of(queue_.begin());
        for (; !contains(circle, member); member = &sender_of(*member)) {
            circle.push_back(member);
        }
        circle.erase(circle.begin(), std::ranges::find(circle, member));
        for (std::size_t lookahead = 16; !circle.empty(); lookahead *= 4) {
            std::erase_if(circle, [&](const Lane* lane) {
                return sender_of(*lane).will_send(lane->step[lane->cleared].fact.id, lookahead);
            });
            if (circle.size() == 1 || (!circle.empty() && lookahead >= lookahead_max)) {
                ++circle.front()->cleared;
                return;
            }
        }
        // Each send exists. So a handler was not atomic, or an id stands for two messages.
        const auto divisible = std::ranges::find_if(
            queue_, [this](const Rank& rank) { return lanes_[std::get<3>(rank)].cleared > 0; });
        if (divisible != queue_.end()) {
            play(divisible, lane_of(divisible).cleared);
        } else {
            audience_->on_paradox(member->step[member->cleared++]);
        }
    }

    void play(Turn turn, std::size_t size_max) {
        const std::size_t index = std::get<3>(*turn);
        Lane& lane = lanes_[index];
        queue_.erase(turn);
        times_.erase(times_.find(lane.time()));
        const std::span step = std::span(lane.step).first(std::min(size_max, lane.step.size()));
        ++lane.steps_done;
        for (const Record& record : step) {
            if (is_traceable(record.fact)) {
                deliver(lane, record);
            }
        }
        for (const Record& record : step) {
            const Stamp stamp{lane.node,   record.fact.t, lane.steps_done, lane.past,
                              ++position_, record.file,   record.line};
            if (record.fact.event == Event::send) {
                post_.send(record.fact, stamp);
            }
            audience_->on(record, stamp);
        }
        lane.facts_done += step.size();
        lane.step.erase(lane.step.begin(), lane.step.begin() + std::ssize(step));
        lane.cleared = 0;
        advance(index);
    }

    void deliver(Lane& lane, const Record& receipt) {
        const NodeId sender = receipt.fact.peer;
        const std::optional<Stamp> sent = post_.receive(receipt.fact);
        const auto [first, is_first] = lane.first_heard.try_emplace(sender, sent ? sent->step : 0);
        if (!sent) {
            report_unsent(receipt);
            return;
        }
        if (is_first && post_.has_older({sender, lane.node}, *sent)) {
            audience_->on_gap(Gap::before_receiver, receipt);
        } else if (sent->step < first->second) {
            audience_->on_gap(Gap::overtaken, receipt);
        }
        audience_->on_delivery(*sent, receipt);
        if (timing_.is_exact || (lane.past && (*lane.past)[index_of(sender)] >= sent->step)) {
            return;
        }
        auto past = lane.past ? *lane.past : std::vector<std::uint64_t>(logs_->nodes().size());
        if (sent->past) {
            std::ranges::transform(past, *sent->past, past.begin(),
                                   [](auto own, auto told) { return std::max(own, told); });
        }
        past[index_of(sender)] = sent->step;
        lane.past = std::make_shared<const std::vector<std::uint64_t>>(std::move(past));
    }

    void report_unsent(const Record& receipt) {
        const NodeLog& sender = logs_->log_of(receipt.fact.peer);
        if (!sender.has_rising_ids) {
            const bool has_ended = lanes_[index_of(receipt.fact.peer)].step.empty();
            audience_->on_gap(has_ended ? Gap::after_sender : Gap::within_sender, receipt);
        } else if (receipt.fact.id > sender.last_id) {
            audience_->on_gap(Gap::after_sender, receipt);
        } else {
            const bool is_before = receipt.fact.id < sender.first_id;
            audience_->on_gap(is_before ? Gap::before_sender : Gap::within_sender, receipt);
        }
    }

    void conclude() {
        Lane& lane = lanes_.back();
        for (; lane.following; lane.following = lane.cursor.next()) {
            const Record& record = *lane.following;
            const Event event = record.fact.event;
            const auto last = logs_->conclusions().find(event);
            if (last == logs_->conclusions().end() ||
                (last->second.record.index == record.index &&
                 (!last->second.is_followed || event == Event::deadline))) {
                audience_->on(record, {.t = record.fact.t, .position = ++position_});
            }
        }
    }

    const Logs* logs_;
    Timing timing_;
    Preference preference_;
    Audience* audience_;
    Post post_;
    /// By node, and then the run's own.
    std::vector<Lane> lanes_;
    /// Both have an entry for each lane that has a step.
    std::set<Rank> queue_;
    std::multiset<Time> times_;
    std::uint64_t position_ = 0;
};

}  // namespace

void merge(const Logs& logs, const Timing& timing, const Preference& preference,
           Audience& audience) {
    Merger(logs, timing, preference, audience).run();
}

}  // namespace ghostsim::check
