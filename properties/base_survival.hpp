#pragma once

#include <string_view>
#include <tuple>

#include <ghostsim/properties/checker.hpp>

namespace ghostsim::properties {

/// A Base that has been backed up outlives the failure of one BaseApp. After a failure the other
/// Bases count as backed up again once their BaseApp's new hash is in use, or with their next
/// backup.
class BaseSurvival {
public:
    static constexpr std::string_view property = "base-survival";
    static constexpr EventSet events{Event::base_arrive, Event::base_leave,    Event::base_backup,
                                     Event::base_forget, Event::base_rehash,   Event::node_crash,
                                     Event::node_wake,   Event::death_declare, Event::rest,
                                     Event::deadline};

    void on(const Fact& fact, const Census& census, const Report& report);

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.pages_, self.base_apps_);
    }

private:
    struct Copy {
        NodeId holder = no_node;
        /// None once that process has ended.
        NodeId owner = no_node;
        std::uint64_t state = 0;
    };
    struct Page {
        bool is_backed_up = false;
        /// The BaseApp that offloaded it, which keeps a copy until there is a backup (BASE-35).
        NodeId source = no_node;
        /// The digest of its properties when it was last offloaded.
        std::uint64_t offloaded_state = 0;
        /// Those of all offloads since the last backup, whose sources still keep their copies.
        Few<std::uint64_t, 1> source_states;
        Few<Copy, 1> copies;
        /// A process that stood still with this Base while it was restored elsewhere.
        NodeId sleeper = no_node;
    };

    void on_leave(const Fact& fact, const Census& census);
    void on_arrival(const Fact& fact, const Census& census, const Report& report);
    void check_state(const Fact& arrival, const Report& report) const;
    void on_rehash(NodeId owner, const Census& census);
    void on_copy(const Fact& fact, const Census& census);
    void on_process(const Fact& fact, const Census& census, const Report& report);
    void check_at_rest(Time now, const Census& census, const Report& report) const;

    Ledger<EntityId, Page> pages_;
    /// Those that have had a backup hash.
    Few<NodeId, 4> base_apps_;
};

}  // namespace ghostsim::properties
