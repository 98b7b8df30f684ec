#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include <ghostsim/model/bigworld/mercury/addressed_channels.hpp>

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
};

/// The half of an entity that stays put, and knows where the real is.
struct Base {
    /// A later login reuses the entity's id, so what is destroyed keeps its versions and counters.
    enum class Phase : std::uint8_t { living, being_destroyed, destroyed, loading };

    Channel channel;
    /// The cell mailbox's address.
    NodeId mailbox = no_node;
    /// While there is no cell entity.
    Shared<CellData> cell_data;
    Shared<CellData> cell_backup;
    std::uint32_t last_request = 0;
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
    Proxy proxy;

    [[nodiscard]] bool exists() const { return phase <= Phase::being_destroyed; }
    [[nodiscard]] bool has_cell() const { return channel.peer() != no_node && !is_get_pending; }
    /// Where a call through the cell mailbox goes: along the channel, whatever its address
    /// (BASE-8).
    [[nodiscard]] NodeId route() const { return mailbox == no_node ? no_node : channel.peer(); }
};

struct BaseApp {
    AddressedChannels channels;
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

}  // namespace ghostsim::bigworld
