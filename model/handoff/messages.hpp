#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include <ghostsim/model/handoff/rules.hpp>
#include <ghostsim/model/kit/atlas.hpp>
#include <ghostsim/model/kit/plain_client.hpp>
#include <ghostsim/sim/wide_variant.hpp>

namespace ghostsim::handoff {

using kit::Avatar;
using kit::is;
using kit::Shared;

/// Numbers an attempt (RH-10). It rises, also across a hard rollback.
using Sid = std::uint64_t;
using Epoch = std::uint32_t;
/// Numbers a client's logins. 0 is logged out.
using Session = std::uint32_t;

/// RH-33: the epoch above the counter.
using DataVersion = std::int64_t;
constexpr DataVersion data_version(Epoch epoch, std::int64_t counter) {
    return (DataVersion{epoch} << 32U) + counter;
}

/// RH-5. The avatar has the groups from pose to interaction.
struct Player {
    Avatar avatar;
    Session session = 0;
    Epoch epoch = 0;
    Sid last_sid = 0;
    /// RH-31
    std::uint32_t last_input = 0;
    std::uint32_t inventory_version = 0;

    [[nodiscard]] DataVersion version() const { return data_version(epoch, avatar.version); }
};

struct Inventory {
    /// Only its owner changes these two.
    std::uint32_t version = 0;
    std::int64_t spent = 0;
    std::int64_t received = 0;
};

/// Where a handoff put a player.
struct Entry {
    SpaceId space = no_space;
    Point at;
};

struct Square {
    SpaceId space = no_space;
    Distance column = 0;
    Distance row = 0;

    friend auto operator<=>(const Square&, const Square&) = default;
};

/// What others may know of an entity.
struct Sighting {
    struct Value {
        PropertyId id{};
        kit::Property property;
    };

    EntityId entity = no_entity;
    NodeId owner = no_node;
    DataVersion version = 0;
    SpaceId space = no_space;
    Point at;
    std::vector<Value> values;

    [[nodiscard]] Sighting without_values() const { return {entity, owner, version, space, at}; }
    [[nodiscard]] std::uint32_t size() const {
        std::size_t bytes = 0;
        for (const Value& value : values) {
            bytes += value.property.value.size();
        }
        return static_cast<std::uint32_t>(bytes);
    }
};

// Between a client and the gateway, which passes them to or from a region.
struct Presence {
    static constexpr std::string_view name = "presence";
    Session session = 0;
};
struct Preload {
    static constexpr std::string_view name = "preload";
    Sid sid = 0;
    Entry entry;
};
struct Done {
    static constexpr std::string_view name = "done";
    Sid sid = 0;
};
struct Begin {
    static constexpr std::string_view name = "begin";
    Sid sid = 0;
};
struct Stay {
    static constexpr std::string_view name = "stay";
    Sid sid = 0;
};
struct Arrived {
    static constexpr std::string_view name = "arrived";
    Sid sid = 0;
};
struct Switched {
    static constexpr std::string_view name = "switched";
    Sid sid = 0;
};
/// The client has no entity for now, and drops all that it sees.
struct Reconnect {
    static constexpr std::string_view name = "reconnect";
};

/// A client's input, or a call of the services behind the gateway. Numbered under RH-31.
struct Input {
    static constexpr std::string_view name = "input";
    std::uint32_t number = 0;
    std::variant<std::monostate, kit::Call, kit::Steer, Presence> content;
};
struct Applied {
    static constexpr std::string_view name = "applied";
    std::uint32_t number = 0;
};
/// Another region's call.
struct Write {
    static constexpr std::string_view name = "write";
    kit::Call call;
};

// The handoff.
struct Hold {
    static constexpr std::string_view name = "hold";
    Sid sid = 0;
    NodeId target = no_node;
};
struct Resume {
    static constexpr std::string_view name = "resume";
};
struct Snapshot {
    static constexpr std::string_view name = "snapshot";
    Sid sid = 0;
    Shared<Player> player;
    /// Of a teleport.
    EntityId near = no_entity;
    std::optional<Point> to;
    std::uint32_t config_version = 0;
    std::uint32_t map_version = 0;
    /// Its source has lost its cell, so a full region takes it too.
    bool is_evacuee = false;
    std::uint32_t bytes = 0;

    [[nodiscard]] std::uint32_t size() const { return bytes; }
};
struct Takeover {
    static constexpr std::string_view name = "takeover";
    Sid sid = 0;
    Entry entry;
};
struct Reject {
    static constexpr std::string_view name = "reject";
    Sid sid = 0;
    bool is_full = false;
};
struct Room {
    static constexpr std::string_view name = "room";
};
struct Release {
    static constexpr std::string_view name = "release";
    Sid sid = 0;
    std::vector<Input> ring;
};
struct Route {
    static constexpr std::string_view name = "route";
    Sid sid = 0;
    NodeId target = no_node;
    DataVersion version = 0;
    Entry entry;
};
struct Claim {
    static constexpr std::string_view name = "claim";
    Sid sid = 0;
    DataVersion version = 0;
    Entry entry;
};
struct Abort {
    static constexpr std::string_view name = "abort";
    Sid sid = 0;
};
struct Decision {
    static constexpr std::string_view name = "decision";
    Sid sid = 0;
    bool is_commit = false;
};
struct Lock {
    static constexpr std::string_view name = "lock";
    Sid sid = 0;
};
struct LockReply {
    static constexpr std::string_view name = "lockReply";
    Sid sid = 0;
    bool is_granted = false;
};
struct Unlock {
    static constexpr std::string_view name = "unlock";
};

// Deaths.
struct Gone {
    static constexpr std::string_view name = "gone";
};
struct Heartbeat {
    static constexpr std::string_view name = "heartbeat";
};
struct Kill {
    static constexpr std::string_view name = "kill";
};
struct Obituary {
    static constexpr std::string_view name = "regionDied";
    NodeId dead = no_node;
};
struct Restore {
    static constexpr std::string_view name = "restore";
    Shared<Player> player;
    Inventory inventory;
};

// Storage.
struct Save {
    static constexpr std::string_view name = "save";
    std::uint64_t id = 0;
    Shared<Player> player;
};
struct Saved {
    static constexpr std::string_view name = "saved";
    std::uint64_t id = 0;
    bool is_stored = false;
};
struct Commit {
    static constexpr std::string_view name = "commitAssets";
    Epoch epoch = 0;
    EntityId receiver = no_entity;
    std::int64_t amount = 0;
    Inventory inventory;
};
struct Committed {
    static constexpr std::string_view name = "assetsCommitted";
    std::int64_t received = 0;
};
struct Fetch {
    static constexpr std::string_view name = "fetchInventory";
    Epoch epoch = 0;
};
struct Fetched {
    static constexpr std::string_view name = "inventory";
    Inventory inventory;
};
struct Load {
    static constexpr std::string_view name = "load";
    Epoch epoch = 0;
};
struct Loaded {
    static constexpr std::string_view name = "loaded";
    Shared<Player> player;
    Inventory inventory;
};

// Interest, between regions or with the AOI service.
struct Subscribe {
    static constexpr std::string_view name = "subscribe";
    std::vector<Square> squares;
};
struct Unsubscribe {
    static constexpr std::string_view name = "unsubscribe";
};
struct Enter {
    static constexpr std::string_view name = "enter";
    Shared<Sighting> seen;
    [[nodiscard]] std::uint32_t size() const { return seen->size(); }
};
struct Update {
    static constexpr std::string_view name = "update";
    Shared<Sighting> seen;
    [[nodiscard]] std::uint32_t size() const { return seen->size(); }
};
struct Leave {
    static constexpr std::string_view name = "leave";
};

// A view, on its way to the client of the message's entity.
struct ViewEnter {
    static constexpr std::string_view name = "viewEnter";
    Session session = 0;
    Shared<Sighting> seen;
    [[nodiscard]] std::uint32_t size() const { return seen->size(); }
};
struct ViewUpdate {
    static constexpr std::string_view name = "viewUpdate";
    Session session = 0;
    Shared<Sighting> seen;
    [[nodiscard]] std::uint32_t size() const { return seen->size(); }
};
struct ViewLeave {
    static constexpr std::string_view name = "viewLeave";
    Session session = 0;
    EntityId other = no_entity;
};
/// All that a region shows a player that has just come to it, nearest first.
struct Crossing {
    static constexpr std::string_view name = "crossing";
    Session session = 0;
    std::vector<Shared<Sighting>> seen;

    [[nodiscard]] std::uint32_t size() const {
        constexpr std::uint32_t pose = 20;
        std::uint32_t bytes = 0;
        for (const Shared<Sighting>& each : seen) {
            bytes += pose + each->size();
        }
        return bytes;
    }
};

// A hot update.
struct PauseHandoffs {
    static constexpr std::string_view name = "pauseHandoffs";
};
struct Reload {
    static constexpr std::string_view name = "reload";
};
struct Ready {
    static constexpr std::string_view name = "ready";
};
struct ResumeHandoffs {
    static constexpr std::string_view name = "resumeHandoffs";
};

struct Catalogue {
    using Kinds = boost::mp11::mp_list<
        Presence, Preload, Done, Begin, Stay, Arrived, Switched, Reconnect, Input, Applied, Write,
        Hold, Resume, Snapshot, Takeover, Reject, Room, Release, Route, Claim, Abort, Decision,
        Lock, LockReply, Unlock, Gone, Heartbeat, Kill, Obituary, Restore, Save, Saved, Commit,
        Committed, Fetch, Fetched, Load, Loaded, Subscribe, Unsubscribe, Enter, Update, Leave,
        ViewEnter, ViewUpdate, ViewLeave, Crossing, PauseHandoffs, Reload, Ready, ResumeHandoffs,
        kit::CallToBase, kit::CallToClient, kit::MapUpdate, kit::LoadReport>;
};
using Body = sim::WideVariant<Catalogue>;
using Message = kit::Message<Body>;
using Turn = kit::Turn<Body>;

inline void report_discard(NodeId from, EntityId id, std::string_view name, std::uint64_t call,
                           const Turn& turn) {
    turn.report({.event = Event::discard, .entity = id, .peer = from, .name = name, .id = call});
}

inline void discard(NodeId from, EntityId id, const Input& input, const Turn& turn) {
    const auto* call = std::get_if<kit::Call>(&input.content);
    report_discard(from, id, Input::name, call == nullptr ? 0 : call->id, turn);
}

inline void forward(NodeId to, EntityId id, const kit::Call& call, const Turn& turn) {
    turn.report(
        {.event = Event::forward, .entity = id, .peer = to, .name = Write::name, .id = call.id});
    turn.send(to, id, Write{call});
}

}  // namespace ghostsim::handoff
