#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include <ghostsim/model/bigworld/mercury/addressed_channels.hpp>
#include <ghostsim/model/bigworld/vitals.hpp>

namespace ghostsim::bigworld {

/// The part of a Base that can own a client (BASE-11 to BASE-14).
struct Proxy {
    /// Of the newest connection that it has heard of.
    Sequence connection = 0;
    /// While that is open.
    std::optional<Channel> client;
    /// The client has asked to log in; and has been sent its player.
    bool has_asked = false;
    bool is_attached = false;
    bool are_entities_enabled = false;
    bool has_told_script = false;
    bool cell_has_witness = false;
    /// The `enableWitness` requests that the real has yet to answer.
    std::uint32_t unanswered = 0;
    Time last_heard{};
    /// When the newest input was sent.
    Time last_input{};
    Time last_sent_to_client{};
    Time last_sent_to_cell{};

    /// After an offload in the original design, until the client has connected again (BASE-38).
    [[nodiscard]] bool awaits_client() const { return client && client->peer() == no_node; }
};

/// The half of an entity that stays put, and knows where the real is.
struct Base {
    /// A later login reuses the entity's id, so what is destroyed keeps its versions and counters.
    enum class Phase : std::uint8_t { living, being_destroyed, destroyed, loading, offloaded };
    /// What the backup said, from a BaseApp's death until every real has answered (FIX-49).
    enum class Doubt : std::uint8_t { none, had_cell, was_creating, had_no_cell, was_lost };

    Channel channel;
    /// The cell mailbox's address.
    NodeId mailbox = no_node;
    /// While there is no cell entity.
    Shared<CellData> cell_data;
    Shared<CellData> cell_backup;
    /// Otherwise `cell_backup` is only what the cell entity was created from.
    bool has_heard_backup = false;
    SpaceId space = no_space;
    /// Of a creation or a restore, and where the last creation was asked for.
    std::uint32_t last_request = 0;
    NodeId asked = no_node;
    DeathNumber asked_after = 0;
    /// It waits for a restore target, or for the restored real (FIX-43).
    bool is_restoring = false;
    /// Meanwhile no real is to be believed.
    bool is_seeking_target = false;
    Doubt doubt = Doubt::none;
    /// The number of the last BaseApp death that it has come through (FIX-57).
    DeathNumber epoch = 0;
    /// Of one that was offloaded: where to, and whether the Base is known to be there.
    NodeId heir = no_node;
    bool has_heir_confirmed = false;
    bool is_create_pending = false;
    bool is_get_pending = false;
    bool is_destroy_pending = false;
    bool has_overflowed_window = false;
    Phase phase = Phase::living;
    std::vector<Property> properties;
    /// BASE-18. A pending id is 0 here.
    DatabaseId database_id = 0;
    bool has_written = false;
    /// The saves that wait for the real's properties.
    std::vector<Save> open_saves;
    /// Those that the database has yet to answer.
    std::uint32_t open_writes = 0;
    Proxy proxy;

    [[nodiscard]] bool exists() const { return phase <= Phase::being_destroyed; }
    /// A restored Base starts just below its channel's floor, and only its real raises it.
    [[nodiscard]] bool has_heard_real() const {
        return !precedes(channel.version(), channel.creation_version());
    }
    [[nodiscard]] bool has_cell() const { return channel.peer() != no_node && !is_get_pending; }
    /// Where a call through the cell mailbox goes: along the channel, whatever its address
    /// (BASE-8).
    [[nodiscard]] NodeId route() const { return mailbox == no_node ? no_node : channel.peer(); }
};

/// Something that waits until other processes have got all that was sent to them before.
struct Confirmation {
    enum class Purpose : std::uint8_t { save, new_hash, offload, farewell, exit };

    Purpose purpose{};
    EntityId entity = no_entity;
    Save save;
    std::uint32_t hash = 0;
    NodeId source = no_node;
    std::uint32_t request = 0;
    std::vector<NodeId> awaiting;
};

/// A BaseApp's part in keeping copies of Bases.
struct Backups {
    /// Every one that the manager may be using or is about to, oldest first (BASE-29).
    std::vector<Shared<BackupHash>> hashes;
    /// By owner and entity.
    std::map<std::pair<NodeId, EntityId>, Shared<BaseImage>> held;
    /// Of the Bases that left here and have no other backup yet (BASE-35).
    std::map<EntityId, Shared<BaseImage>> offloaded;
    std::vector<Confirmation> confirmations;
    std::uint32_t last_request = 0;
};

/// A BaseApp's part in another's death.
struct Succession {
    /// By EntityId: each Base's first BaseApp, followed through the deaths since.
    std::vector<NodeId> homes;
    DeathNumber last_death = 0;
    /// While it has yet to answer the roll call: the survivors, and their last markers (FIX-49).
    std::vector<NodeId> survivors;
    std::map<NodeId, DeathNumber> marks;
};

struct BaseApp {
    enum class Phase : std::uint8_t { running, offloading, dismissed, leaving, saving, stopped };

    AddressedChannels channels;
    Vitals vitals;
    Phase phase = Phase::running;
    Tick offloading_since = 0;
    /// Mailboxes may name the heirs by now, so no Base may begin here (FIX-55).
    bool has_said_farewell = false;
    /// Of the CellAppMgr's numbering, and each CellApp's last (FIX-52).
    DeathNumber last_death = 0;
    std::map<NodeId, DeathNumber> cell_app_deaths;
    Backups backups;
    Succession succession;
    /// By EntityId. The list never changes once it is made, so references to a Base stay good.
    std::vector<std::optional<Base>> bases;
    /// Those whose channel waits for a delayed send.
    std::vector<EntityId> unsent;
    /// Those with an open connection or an overflowed window, which need the tick.
    std::set<EntityId> ticking;
    /// Those that this round of archiving has yet to visit, next last, and the time between two.
    std::vector<EntityId> unarchived;
    Duration archive_pause{};
};

/// One handler's turn with one Base.
class BaseTurn : public Context {
public:
    /// The entity must have a Base.
    BaseTurn(BaseApp& state, EntityId entity, const Context& context)
        : Context(context), app(state), id(entity), base(*state.bases[index_of(entity)]) {}

    BaseApp& app;
    EntityId id;
    Base& base;
};

template <class Visit>
void for_each_base(BaseApp& app, const Context& context, const Visit& visit) {
    for (std::size_t index = 0; index < app.bases.size(); ++index) {
        if (const std::optional<Base>& base = app.bases[index]; base && base->exists()) {
            visit(BaseTurn(app, id_at<EntityId>(index), context));
        }
    }
}

}  // namespace ghostsim::bigworld
