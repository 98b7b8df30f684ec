#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include <ghostsim/scenarios/check/logs.hpp>

namespace ghostsim::check {

/// The checkers want an entity's call ids to rise in the order of sending. An engine's need not.
class CallNumbers {
public:
    void renumber(Fact& fact);
    [[nodiscard]] bool knows(std::uint64_t id) const;

private:
    using Renumbered = std::pair<std::uint64_t, std::uint64_t>;

    std::uint64_t next_number(std::uint64_t id);
    [[nodiscard]] const Renumbered* recent_run_of(std::uint64_t id) const;

    std::multimap<std::uint64_t, std::uint64_t> pending_;
    std::vector<Renumbered> recent_runs_;
    std::uint64_t last_number_ = 0;
};

/// What the logs have shown of one entity.
struct Dossier {
    /// They have its creation.
    bool is_born = false;
    /// It has been real, or has run a call.
    bool has_lived = false;
    /// Its Base has asked for a real since the last `real.gain`.
    bool is_asked_for = false;
    /// A message about it was received that no log sends.
    bool has_gap = false;
    /// Of its last `real.lose`, until the next `real.gain`.
    std::optional<std::string_view> parting_cause;
    std::int64_t version_max = no_version;
    /// Those that have a fact about it.
    std::vector<NodeId> nodes;
    CallNumbers calls;

    // What keeps a destroyed entity on the roll.
    std::vector<NodeId> ghosts;
    std::int64_t viewers = 0;
    bool has_base = false;
    bool has_route = false;
    bool has_lasting_books = false;
    bool is_queued = false;
};

/// Numbers the entities of a log, and puts its facts into the words that the checkers expect. The
/// number of an entity that is long gone is used again, so memory follows the living.
class Roll {
public:
    explicit Roll(const Logs& logs);

    /// The record's fact, with ids.
    Fact enter(const Record& record);
    EntityId id_of(const std::optional<std::string>& name);
    /// Frees the id of an entity of which nothing has been left for a while, if there is one.
    std::optional<EntityId> strike_one();

    /// `no_entity` if it is not on the roll.
    [[nodiscard]] EntityId find(const std::optional<std::string>& name) const;
    /// Whether the fact rests on a version, a call, a request or a real that no node has made yet.
    [[nodiscard]] bool is_unfounded(const Record& record, std::span<const Record> step) const;
    [[nodiscard]] const Names& names() const { return names_; }
    [[nodiscard]] const Dossier& operator[](EntityId id) const { return dossiers_[index_of(id)]; }
    Dossier& operator[](EntityId id) { return dossiers_[index_of(id)]; }

private:
    void note_life(Fact& fact, Dossier& dossier) const;
    static void note_ties(const Fact& fact, Dossier& dossier);

    const Logs* logs_;
    Names names_;
    /// Only looked into, so its order cannot leak.
    boost::unordered_flat_map<std::string, EntityId> ids_;
    std::vector<Dossier> dossiers_;
    std::deque<EntityId> departed_;
    std::vector<EntityId> free_ids_;
};

}  // namespace ghostsim::check
