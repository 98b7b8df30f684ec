#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include <ghostsim/traces/sequence/messages.hpp>
#include <ghostsim/traces/sequence/notes.hpp>
#include <ghostsim/traces/sequence/rows.hpp>

namespace ghostsim::traces::sequence {
namespace {

std::string counted(std::string_view text, std::size_t count) {
    return count == 1 ? std::string(text) : fmt::format("{} x {}", text, count);
}

/// Such a note names its message, but neither its entity nor a change of role.
bool is_about_a_message(const Fact& fact) {
    return info_of(fact.event).name_key == "message";
}

bool has_several_entities(const Selection& selection) {
    std::set<EntityId> entities;
    for (const Moment& moment : selection.moments) {
        if (moment.is_drawn && moment.fact != nullptr && moment.fact->entity != no_entity) {
            entities.insert(moment.fact->entity);
        }
    }
    return entities.size() > 1;
}

class RowWriter {
public:
    explicit RowWriter(const Selection& selection)
        : selection_(&selection),
          names_(&selection.trace->names),
          messages_(fold_messages(selection)),
          names_entities_(has_several_entities(selection)) {}

    std::vector<Row> write() && {
        for (std::size_t index = 0; index < selection_->moments.size(); ++index) {
            const Moment& moment = selection_->moments[index];
            const std::size_t row_count = rows_.size();
            if (moment.is_drawn && moment.violation != nullptr) {
                add_violation(*moment.violation);
            } else if (moment.is_drawn) {
                add_fact(moment, messages_.of_moment[index]);
            }
            if (rows_.size() > row_count) {
                rows_.back().row.moment = index;
            }
        }
        std::vector<Row> rows;
        for (CountedRow& entry : rows_) {
            if (entry.count > 0) {
                entry.row.text = counted(entry.row.text, entry.count);
                rows.push_back(std::move(entry.row));
            }
        }
        return rows;
    }

private:
    struct CountedRow {
        Row row;
        std::size_t count = 1;
    };

    [[nodiscard]] std::string with_entity(const Fact& fact, std::string_view text) const {
        return names_entities_ && fact.entity != no_entity
                   ? fmt::format("{}: {}", names_->of(fact.entity), text)
                   : std::string(text);
    }

    void add_violation(const Violation& violation) {
        rows_.push_back({{.t = violation.t,
                          .node = violation.node,
                          .entity = violation.entity,
                          .text = describe(violation),
                          .tone = Tone::violation}});
    }

    void add_fact(const Moment& moment, std::size_t message_index) {
        const Fact& fact = *moment.fact;
        if (selection_->entity != no_entity && fact.entity == no_entity &&
            is_about_a_message(fact)) {
            return;
        }
        if (message_index == no_message) {
            add_note(fact, 1);
            return;
        }
        const Message& message = messages_.all[message_index];
        if (message.count == 0) {
            return;
        }
        if (&moment == message.send || &moment == message.receive) {
            add_arrow_end(fact, message, message_index);
        } else if (&moment == message.setback) {
            // It stays below the arrow that it explains.
            repeatable_notes_.erase({fact.node, fact.entity});
            add_note(fact, message.count);
        } else if (message.count == 1) {
            // The drops and resends of a run are summed beside its arrow instead.
            add_note(fact, 1);
        }
    }

    void add_arrow_end(const Fact& fact, const Message& message, std::size_t arrow) {
        Row row{.kind = fact.event == Event::send ? Row::Kind::send : Row::Kind::receive,
                .t = fact.t,
                .node = fact.node,
                .peer = fact.peer,
                .entity = fact.entity,
                .arrow = arrow,
                .text = with_entity(fact, fact.name.empty() ? "a message" : fact.name),
                .is_paired = message.send != nullptr && message.receive != nullptr};
        if (message.count > 1 && message.drops + message.resends > 0) {
            row.aside = fmt::format("{} dropped, {} resent", message.drops, message.resends);
        }
        rows_.push_back({std::move(row), message.count});
    }

    void add_note(const Fact& fact, std::size_t count) {
        const std::optional<Note> note = note_for(fact, *names_);
        if (!note) {
            return;
        }
        // A note that repeats on a node, with no change of role in between, is drawn once.
        auto& repeatable = repeatable_notes_[{fact.node, fact.entity}];
        const bool may_repeat = is_about_a_message(fact) || fact.event == Event::script_error;
        if (!may_repeat) {
            repeatable.clear();
        } else if (const auto [earlier, is_first] =
                       repeatable.try_emplace(note->text, rows_.size());
                   !is_first) {
            count += std::exchange(rows_[std::exchange(earlier->second, rows_.size())].count, 0);
        }
        rows_.push_back({{.t = fact.t,
                          .node = fact.node,
                          .entity = fact.entity,
                          .text = may_repeat ? with_entity(fact, note->text) : note->text,
                          .tone = note->tone},
                         count});
    }

    const Selection* selection_;
    const Names* names_;
    Messages messages_;
    bool names_entities_;
    std::vector<CountedRow> rows_;
    std::map<std::pair<NodeId, EntityId>, std::map<std::string, std::size_t>> repeatable_notes_;
};

}  // namespace

std::vector<Row> rows_of(const Selection& selection) {
    return RowWriter(selection).write();
}

}  // namespace ghostsim::traces::sequence
