#include <algorithm>
#include <array>
#include <chrono>
#include <iterator>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/traces/causal_order.hpp>
#include <ghostsim/traces/escape.hpp>
#include <ghostsim/traces/sentence.hpp>
#include <ghostsim/traces/sequence/chrome.hpp>
#include <ghostsim/traces/sequence/standing.hpp>

// A node is a process. Its first thread has a slice for each fact, and the others show its roles,
// its health and its cut links.
//
// Perfetto ties a flow to the slice that is open when it reads the flow's event, and joins two such
// events only if id, category and name agree. So no two slices overlap, and each flow event stands
// in the middle of its slice and after it in the file.

namespace ghostsim::traces::sequence {
namespace {

using Nanoseconds = std::chrono::nanoseconds;

/// The facts of one microsecond share at most this much, so that they can be seen.
constexpr Nanoseconds spread_max = std::chrono::microseconds(500);
constexpr Nanoseconds slot_min{4};
/// JSON's numbers are doubles, which hold nanoseconds exactly for about twice as long.
constexpr Duration span_max = std::chrono::days(20);

/// Once it is printable, only two characters are left to escape.
std::string json_string(std::string_view text) {
    std::string json = "\"";
    for (const char letter : printable(text)) {
        if (letter == '"' || letter == '\\') {
            json += '\\';
        }
        json += letter;
    }
    return json + '"';
}

std::string microseconds(Nanoseconds time) {
    return fmt::format("{}.{:03}", time.count() / 1000, time.count() % 1000);
}

struct Slot {
    Nanoseconds start{};
    Nanoseconds length{};

    [[nodiscard]] Nanoseconds middle() const { return start + (length / 2); }
};

/// One after the other, each near its moment's time. Time never runs back, whatever the clocks say.
std::vector<Slot> slots_of(const std::vector<const Moment*>& moments) {
    std::vector<Time> times;
    times.reserve(moments.size());
    for (const Moment* moment : moments) {
        times.push_back(times.empty() ? moment->t() : std::max(times.back(), moment->t()));
    }
    if (times.empty()) {
        return {};
    }
    // Unsigned, since the difference of two times may not fit a signed number.
    if (static_cast<std::uint64_t>(times.back().count()) - times.front().count() >
        static_cast<std::uint64_t>(span_max.count())) {
        throw InputError(
            "a .json file holds 20 days at most. Choose a part with --from and --until");
    }
    const bool is_far = times.front() < Time{} || times.front() > span_max;
    const Time origin = is_far ? times.front() : Time{};

    std::vector<Slot> slots;
    Nanoseconds free_from{};
    for (auto first = times.begin(); first != times.end();) {
        const auto last = std::upper_bound(first, times.end(), *first);
        const Nanoseconds room =
            last == times.end() ? spread_max : std::min<Nanoseconds>(spread_max, *last - *first);
        const Nanoseconds length = std::max(slot_min, room / (last - first));
        free_from = std::max<Nanoseconds>(free_from, *first - origin);
        for (; first != last; ++first, free_from += length) {
            slots.push_back({free_from, length - Nanoseconds(1)});
        }
    }
    return slots;
}

class ChromeWriter {
public:
    explicit ChromeWriter(const Focus& focus)
        : selection_(&focus.selection), names_(&focus.selection.trace->names) {
        for (const Moment& moment : selection_->moments) {
            if (moment.is_drawn) {
                drawn_.push_back(&moment);
                if (moment.fact != nullptr) {
                    facts_.push_back(moment.fact);
                    drawn_nodes_.insert(moment.fact->node);
                    drawn_entities_.insert(moment.fact->entity);
                }
            }
        }
        slots_ = slots_of(drawn_);
    }

    std::string write() && {
        json_ =
            fmt::format(R"({{"displayTimeUnit":"ms","otherData":{{"title":{},"caption":{}}},)"
                        "\n\"traceEvents\":[",
                        json_string(selection_->trace->title), json_string(selection_->caption));
        add_moments();
        add_spans();
        return std::move(json_) + "\n]}\n";
    }

private:
    /// A node and the name of one of its threads. The thread without a name has the facts.
    using Track = std::pair<NodeId, std::string>;

    template <class... Args>
    void add(fmt::format_string<Args...> format, Args&&... args) {
        json_ += json_.back() == '[' ? "\n{" : ",\n{";
        fmt::format_to(std::back_inserter(json_), format, std::forward<Args>(args)...);
        json_ += '}';
    }

    /// Its `pid` and `tid`, which are named on first use. Perfetto wants each tid in one process.
    const std::string& place_of(const Track& track) {
        const auto [place, is_new] = places_.try_emplace(track);
        if (is_new) {
            const auto& [node, name] = track;
            const std::size_t pid = node == no_node ? 1 : index_of(node) + 2;
            place->second =
                fmt::format(R"("pid":{},"tid":{})", pid, names_->nodes.size() + 1 + places_.size());
            add(R"("ph":"M","name":"process_name",{},"args":{{"name":{}}})", place->second,
                json_string(node == no_node ? "the run" : names_->of(node)));
            add(R"("ph":"M","name":"thread_name",{},"args":{{"name":{}}})", place->second,
                json_string(name.empty() ? "facts" : name));
        }
        return place->second;
    }

    void add_slice(const Track& track, Slot slot, std::string_view category, std::string_view name,
                   std::string_view arguments) {
        const std::string& place = place_of(track);
        add(R"("ph":"X",{},"ts":{},"dur":{},"cat":"{}","name":{},"args":{{{}}})", place,
            microseconds(slot.start), microseconds(slot.length), category, json_string(name),
            arguments);
    }

    void add_moments() {
        const std::vector<std::size_t> sends = sends_of(facts_);
        std::vector<Slot> fact_slots;
        for (std::size_t index = 0; index < drawn_.size(); ++index) {
            const Moment& moment = *drawn_[index];
            const Slot slot = slots_[index];
            const auto arguments = [&moment](std::string_view words) {
                return fmt::format(R"("t":{},"what":{})", moment.t().count(), json_string(words));
            };
            if (const Violation* const violation = moment.violation) {
                const std::string words = describe(*violation);
                add_slice({violation->node, ""}, slot, "violation", words, arguments(words));
                add(R"("ph":"i","s":"g",{},"ts":{},"cat":"violation","name":{})",
                    place_of({violation->node, ""}), microseconds(slot.start), json_string(words));
                continue;
            }
            const Fact& fact = *moment.fact;
            const std::string_view event = info_of(fact.event).name;
            add_slice(
                {fact.node, ""}, slot, event,
                fact.name.empty() ? std::string(event) : fmt::format("{} {}", event, fact.name),
                arguments(sentence(fact, *names_)));
            const std::size_t send = sends[fact_slots.size()];
            if (fact.event == Event::receive && send != no_position) {
                add_flow(*facts_[send], fact_slots[send], fact, slot);
            }
            fact_slots.push_back(slot);
        }
    }

    void add_flow(const Fact& send, Slot sent, const Fact& receive, Slot received) {
        const std::string key =
            fmt::format(R"("id":{},"cat":"message","name":{})", ++flow_count_,
                        json_string(send.name.empty() ? "a message" : send.name));
        add(R"("ph":"s",{},"ts":{},{})", place_of({send.node, ""}), microseconds(sent.middle()),
            key);
        add(R"("ph":"f","bp":"e",{},"ts":{},{})", place_of({receive.node, ""}),
            microseconds(received.middle()), key);
    }

    /// Ends what the track shows, and begins to show `name` unless that is empty.
    void show(const Track& track, std::string_view name, Nanoseconds now) {
        auto& [shown, since] = spans_[track];
        if (shown == name) {
            return;
        }
        if (!shown.empty() && now > since) {
            add_slice(track, {since, now - since}, "state", shown, "");
        }
        shown = name;
        since = now;
    }

    void add_spans() {
        if (slots_.empty()) {
            return;
        }
        Nanoseconds now = slots_.front().start;
        std::size_t next = 0;
        for (const Moment* moment = selection_->moments.data(); next < drawn_.size(); ++moment) {
            if (moment == drawn_[next]) {
                now = slots_[next++].start;
            }
            if (moment->fact != nullptr && drawn_nodes_.contains(moment->fact->node)) {
                follow(*moment->fact, now);
            }
        }
        for (const auto& [track, span] : spans_) {
            show(track, "", slots_.back().start + slots_.back().length);
        }
    }

    void follow(const Fact& fact, Nanoseconds now) {
        const auto role_track = [&](EntityId entity) {
            return Track(fact.node, "role for " + names_->of(entity));
        };
        if (fact.event == Event::link_cut || fact.event == Event::link_heal) {
            const std::string_view reason = fact.name.empty() ? "cut" : fact.name;
            show(
                {fact.node, fmt::format("{} of the link to {}", reason,
                                        fact.peer == no_node ? "any node" : names_->of(fact.peer))},
                fact.event == Event::link_cut ? reason : "", now);
        } else if (fact.entity == no_entity) {
            constexpr auto health_names =
                std::to_array<std::string_view>({"", "stands still", "down"});
            Health& health = healths_[fact.node];
            health = health_after(health, fact);
            show({fact.node, "process"}, health_names.at(index_of(health)), now);
        } else if (drawn_entities_.contains(fact.entity)) {
            Role& role = roles_[fact.node][fact.entity];
            if (const Role next = role_after(role, fact); next != std::exchange(role, next)) {
                show(role_track(fact.entity), role == Role::absent ? "" : name_of(role), now);
            }
        }
        if (fact.event == Event::node_crash) {
            for (const auto& [entity, role] : std::exchange(roles_[fact.node], {})) {
                show(role_track(entity), "", now);
            }
        }
    }

    const Selection* selection_;
    const Names* names_;
    std::vector<const Moment*> drawn_;
    /// Those of the drawn moments.
    std::vector<Slot> slots_;
    std::vector<const Fact*> facts_;
    std::set<NodeId> drawn_nodes_;
    std::set<EntityId> drawn_entities_;

    std::map<NodeId, Health> healths_;
    std::map<NodeId, std::map<EntityId, Role>> roles_;
    /// What each track shows, and since when.
    std::map<Track, std::pair<std::string_view, Nanoseconds>> spans_;
    std::map<Track, std::string> places_;
    std::size_t flow_count_ = 0;
    std::string json_;
};

}  // namespace

std::string to_chrome_json(const Focus& focus) {
    return ChromeWriter(focus).write();
}

}  // namespace ghostsim::traces::sequence
