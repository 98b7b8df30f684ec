#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/traces/phrase.hpp>
#include <ghostsim/traces/sentence.hpp>
#include <ghostsim/traces/sequence/links.hpp>
#include <ghostsim/traces/sequence/messages.hpp>
#include <ghostsim/traces/sequence/notes.hpp>
#include <ghostsim/traces/sequence/rows.hpp>

namespace ghostsim::traces::sequence {
namespace {

/// What travels on the arrow, in order: "ghostHistoryEvent", "ghostPositionUpdate x 57".
std::vector<std::string> load_of(const Message& last) {
    std::vector<std::string> names;
    for (const Message* message = &last; message != nullptr; message = message->companion) {
        const Fact& fact = *(message->send != nullptr ? message->send : message->receive)->fact;
        names.emplace_back(fact.name.empty() ? "a message" : fact.name) +=
            message->count == 1 ? "" : fmt::format(" x {}", message->count);
    }
    std::ranges::reverse(names);
    return names;
}

std::string link_words(const Fact& fact, std::string_view links) {
    const bool is_cut = fact.event == Event::link_cut;
    if (fact.name == reason::hold) {
        return fmt::format("messages {} are {}", links, is_cut ? "held back" : "no longer held");
    }
    return is_cut ? fmt::format("a partition begins: nothing passes {}", links)
                  : fmt::format("the partition heals: messages pass again {}", links);
}

class RowWriter {
public:
    explicit RowWriter(const Focus& focus)
        : focus_(&focus), names_(&focus.selection.trace->names), messages_(fold_messages(focus)) {}

    std::vector<Row> write() && {
        const std::vector<Moment>& moments = focus_->selection.moments;
        for (moment_ = 0; moment_ < moments.size(); ++moment_) {
            const Moment& moment = moments[moment_];
            if (moment.is_drawn && moment.violation != nullptr) {
                add_violation(*moment.violation);
            } else if (moment.is_drawn) {
                add_fact(moment);
            }
        }
        std::erase_if(drafts_, [](const Draft& draft) { return draft.count == 0; });
        names_entities_ = has_several_entities();
        std::vector<Row> rows;
        rows.reserve(drafts_.size());
        for (Draft& draft : drafts_) {
            put_in_words(draft);
            rows.push_back(std::move(draft.row));
        }
        return rows;
    }

private:
    /// A row before it has words, which most never need.
    struct Draft {
        Row row;
        const Fact* fact = nullptr;
        /// How many like notes it stands for.
        std::size_t count = 1;
    };
    using Likeness = std::tuple<Event, std::string_view, NodeId>;

    Row& add(const Fact& fact, Mark mark, std::size_t count = 1) {
        drafts_.push_back({{.mark = mark,
                            .t = fact.t,
                            .node = fact.node,
                            .entity = fact.entity,
                            .moment = moment_},
                           &fact,
                           count});
        return drafts_.back().row;
    }

    void add_violation(const Violation& violation) {
        drafts_.push_back({{.mark = Mark::violation,
                            .t = violation.t,
                            .node = violation.node,
                            .entity = violation.entity,
                            .text = describe(violation),
                            .moment = moment_}});
    }

    void add_fact(const Moment& moment) {
        const Fact& fact = *moment.fact;
        if (fact.event == Event::link_cut || fact.event == Event::link_heal) {
            add_link(fact);
            return;
        }
        if (focus_->is_about_entities_only && fact.entity == no_entity &&
            is_about_a_message(fact)) {
            return;
        }
        const std::size_t index = messages_.of_moment[moment_];
        if (index == no_message) {
            add_note(fact, index);
            return;
        }
        const Message& message = messages_.all[index];
        if (message.count == 0 || !message.has_own_arrow || &moment == message.setback) {
            return;
        }
        if (&moment == message.send || &moment == message.receive) {
            add_arrow_end(fact, index);
        } else if (message.count == 1) {
            // The drops and resends of a run are summed at its send instead.
            add_note(fact, index);
        }
    }

    /// One step cuts many links, and makes one row.
    void add_link(const Fact& fact) {
        const Fact* const last = drafts_.empty() ? nullptr : drafts_.back().fact;
        if (last == nullptr || std::tuple(last->event, last->name, last->t) !=
                                   std::tuple(fact.event, fact.name, fact.t)) {
            add(fact, fact.event == Event::link_cut ? Mark::cut : Mark::heal).node = no_node;
        }
        drafts_.back().row.links.emplace_back(fact.node, fact.peer);
    }

    void add_arrow_end(const Fact& fact, std::size_t index) {
        const Message& message = messages_.all[index];
        const bool is_send = fact.event == Event::send;
        const bool is_set_back = !is_send && message.setback != nullptr;
        Row& row =
            add(fact, is_set_back ? note_for(*message.setback->fact, nullptr)->mark : Mark::none);
        row.kind = is_send ? Row::Kind::send : Row::Kind::receive;
        row.peer = fact.peer;
        row.arrow = index;
        row.is_paired = message.send != nullptr && message.receive != nullptr;
        if (is_set_back) {
            row.moment = message.setback - focus_->selection.moments.data();
        }
    }

    void add_note(const Fact& fact, std::size_t arrow) {
        const std::optional<Note> note = note_for(fact, focus_->violation);
        if (!note) {
            return;
        }
        // A note that repeats on a node, with nothing weightier in between, is drawn once.
        auto& repeatable = repeatable_notes_[{fact.node, fact.entity}];
        std::size_t count = 1;
        if (!note->is_routine && !is_about_a_message(fact) && fact.event != Event::script_error) {
            repeatable.clear();
        } else if (const auto [earlier, is_first] =
                       repeatable.try_emplace({fact.event, fact.name, fact.peer}, drafts_.size());
                   !is_first) {
            count +=
                std::exchange(drafts_[std::exchange(earlier->second, drafts_.size())].count, 0);
        }
        Row& row = add(fact, note->mark, count);
        if (note->mark == Mark::drop) {
            row.peer = fact.peer;
            row.arrow = arrow;
        }
    }

    [[nodiscard]] bool has_several_entities() const {
        EntityId first = no_entity;
        return std::ranges::any_of(drafts_, [&first](const Draft& draft) {
            first = first == no_entity ? draft.row.entity : first;
            return draft.row.entity != no_entity && draft.row.entity != first;
        });
    }

    void put_in_words(Draft& draft) const {
        Row& row = draft.row;
        if (draft.fact == nullptr) {
            return;
        }
        if (!row.links.empty()) {
            row.text = link_words(*draft.fact, describe_links(row.links, *names_));
            return;
        }
        Fact fact = *draft.fact;
        if (!names_entities_ && is_about_a_message(fact)) {
            fact.entity = no_entity;
        }
        if (row.kind == Row::Kind::note) {
            row.text = sentence(fact, *names_) +
                       (draft.count > 1 ? fmt::format(" ({} times)", draft.count) : "");
            return;
        }
        const Message& message = messages_.all[row.arrow];
        const std::vector<std::string> load = load_of(message);
        const std::string whole_load = fmt::format("{}", fmt::join(load, ", "));
        fact.name = whole_load;
        row.label = load.front() + (load.size() > 1 ? fmt::format(" +{}", load.size() - 1) : "");
        row.load = fill_in("{name}{for}", fact, *names_);
        row.text = sentence(fact, *names_);
        row.add_remark(fate_in_words(row, message));
    }

    static std::string fate_in_words(const Row& row, const Message& message) {
        if (row.mark != Mark::none) {
            return fmt::format(" and {} {}", row.mark == Mark::store ? "stores" : "discards",
                               message.count == 1 ? "it" : "them");
        }
        if (row.kind == Row::Kind::send && message.count > 1 &&
            message.drops + message.resends > 0) {
            return fmt::format(" ({} dropped, {} resent)", message.drops, message.resends);
        }
        return "";
    }

    const Focus* focus_;
    const Names* names_;
    Messages messages_;
    std::size_t moment_ = 0;
    bool names_entities_ = false;
    std::vector<Draft> drafts_;
    std::map<std::pair<NodeId, EntityId>, std::map<Likeness, std::size_t>> repeatable_notes_;
};

}  // namespace

std::vector<Row> rows_of(const Focus& focus) {
    return RowWriter(focus).write();
}

}  // namespace ghostsim::traces::sequence
