#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <tuple>

#include <ghostsim/properties/checker.hpp>
#include <ghostsim/properties/version_window.hpp>

namespace ghostsim::properties {

/// Follows every ghost from version to version. Lifespans may run in any order (BUF-11), so a
/// ghost may begin at any version that exists. Ghost messages that change no version are unseen.
class SubsequenceOrder {
public:
    static constexpr std::string_view property = "subsequence-order";
    static constexpr EventSet events{Event::real_gain,    Event::update,       Event::haunt_add,
                                     Event::haunt_remove, Event::ghost_create, Event::ghost_update,
                                     Event::ghost_delete};

    void on(const Fact& fact, const Census& census, const Report& report);
    void anticipate(std::span<const EntityId> entities) const;

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.histories_);
    }

private:
    static constexpr std::size_t endings_max = 64;

    /// The real gave up a haunt at this version, and no ghost has ended there yet.
    struct Ending {
        NodeId node = no_node;
        std::int64_t version = no_version;
    };

    struct History {
        VersionWindow window;
        /// Oldest first.
        Few<Ending, 2> endings;
        /// Endings up to this version may have been dropped to keep the list short.
        std::int64_t forgotten_version = no_version;
        bool logs_haunts = false;
    };

    static void on_gain(History& history, const Fact& fact, const Census& census,
                        const Report& report);
    static void on_haunt_remove(History& history, const Fact& fact, const Census& census);
    static void on_ghost_delete(History& history, const Fact& fact, const Census& census,
                                const Report& report);

    Ledger<EntityId, History> histories_;
};

}  // namespace ghostsim::properties
