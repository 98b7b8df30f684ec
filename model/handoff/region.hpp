#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include <ghostsim/model/handoff/interest.hpp>
#include <ghostsim/model/kit/copies.hpp>
#include <ghostsim/model/kit/territory.hpp>

namespace ghostsim::handoff {

enum class Phase : std::uint8_t { idle, preparing, transferring, waiting_ack, active, rollback };

/// The source's side of one attempt. Under RH-34 play goes on during its preload.
struct Attempt {
    Sid sid = 0;
    NodeId target = no_node;
    /// A step or a script asked for it, and no border.
    bool is_ordered = false;
    EntityId near = no_entity;
    std::optional<Point> to;
    /// Under which the player was frozen.
    std::uint32_t map_version = 0;
    bool has_begun = false;
    bool awaits_lock = false;
    bool awaits_done = false;
};

/// The target's side of one attempt, until the player is ACTIVE.
struct Arrival {
    Sid sid = 0;
    NodeId source = no_node;
    bool awaits_release = false;
    bool awaits_client = false;
    bool is_teleport = false;
    std::vector<Input> released;
};

/// A region's cache of an inventory, and the changes that storage has yet to commit (RH-13).
struct Wallet {
    bool is_fetched = false;
    Inventory inventory;
    std::vector<action::Give> queue;
    std::uint32_t open_commits = 0;

    [[nodiscard]] bool is_idle() const { return queue.empty() && open_commits == 0; }
};

/// What a region has sent towards a player's client.
struct View {
    bool needs_crossing = true;
    /// It was frozen, and may have missed news.
    bool is_behind = false;
    Square centre;
    std::map<EntityId, DataVersion> shown;
};

struct Copy {
    Player player;
    Phase phase = Phase::idle;
    /// Otherwise it is frozen.
    bool is_real = true;
    std::optional<Attempt> attempt;
    std::optional<Arrival> arrival;
    /// RH-3, RH-6 and RH-32.
    std::vector<Input> ring;
    std::vector<kit::Call> writes;
    Wallet wallet;
    View view;
    /// The map has changed since it came, so it may leave without having crossed anything.
    bool is_on_old_map = false;
    /// A full region, in whose queue it waits (RH-19).
    NodeId awaited_room = no_node;

    [[nodiscard]] bool is_playing() const { return phase == Phase::idle || phase == Phase::active; }
    static auto* real_of(auto& copy) { return copy.is_real ? &copy.player.avatar : nullptr; }
};

/// A snapshot that waits for the gateway's decision (RH-30).
struct Staged {
    Snapshot snapshot;
    Entry entry;
    Arrival arrival;
    std::vector<kit::Call> writes;
};

struct Region {
    kit::Copies<Copy> copies;
    std::map<EntityId, Staged> staged;
    /// Where each entity went that was handed off from here.
    std::map<EntityId, NodeId> successors;
    /// Snapshots are made one at a time.
    std::vector<EntityId> to_serialize;
    /// The regions that were turned away for want of room.
    std::vector<NodeId> queued_sources;
    kit::Territory territory;
    std::uint32_t reported_load = 0;

    std::uint32_t config_version = 0;
    bool is_paused = false;
    bool owes_ready = false;

    Publisher publisher;
    Hearsay hearsay;
    std::vector<Square> subscribed;

    void start(const Turn& turn);
    void create_entities(const Turn& turn);
    void on_message(NodeId from, const Message& message, const Turn& turn);
    void on_timer(sim::TimerId timer, const Turn& turn);
    Refusal perform(const Action& action, const Turn& turn);

    [[nodiscard]] bool runs(EntityId id) const { return kit::real_in(copies, id) != nullptr; }
    [[nodiscard]] std::optional<PendingWork> pending_work(const kit::RestQuery& query) const {
        return kit::pending_work_in(copies, query);
    }
    void describe(std::vector<EntityView>& views, NodeId self) const {
        kit::describe_copies(views, self, copies);
    }
};

/// One handler's turn on a region. Each group of methods has its own file.
class RegionTurn final : public kit::Host {
public:
    RegionTurn(Region& region, const Turn& turn) : Host(turn), region_(region), turn_(turn) {}

    // region.cpp
    void create(EntityId id, Player player, const Inventory& inventory, std::string_view cause);
    void dispatch(NodeId from, const Message& message);
    void on_timer(sim::TimerId timer);
    /// After every handler.
    void tidy_up();

private:
    Avatar* find_real(EntityId id) override { return kit::real_in(region_.copies, id); }
    std::vector<EntityId> reals() override { return kit::reals_in(region_.copies); }
    Refusal perform_own(const Action& action) override;
    void on_changed(EntityId id) override;
    Copy* find(EntityId id) { return kit::copy_in(region_.copies, id); }
    [[nodiscard]] bool is_full() const;
    void report_phase(EntityId id, Phase phase, Sid sid) const;
    void enter(EntityId id, Copy& copy, Phase phase, Sid sid) const;
    void erase(EntityId id);
    Refusal destroy(EntityId id);
    void on_obituary(NodeId dead);
    void on_map(const Shared<kit::Map>& map);
    void review_all();
    [[nodiscard]] NodeId gateway() const { return turn_.settings().front; }

    // trigger.cpp
    Refusal order_handoff(EntityId id, Attempt attempt);
    Refusal teleport(const action::Teleport& order);
    [[nodiscard]] std::pair<NodeId, bool> destination_of(const Avatar& avatar) const;
    void review(EntityId id);
    void open(EntityId id, Copy& copy, Attempt attempt);
    void send_preload(EntityId id, const Copy& copy) const;
    void begin(EntityId id, Copy& copy) const;
    void cancel(EntityId id, Copy& copy) const;
    void give_up(EntityId id, Copy& copy) const;
    [[nodiscard]] bool uses_lock() const;
    void unlock(EntityId id) const;
    void end_preload(EntityId id, Copy& copy);
    void on_done(EntityId id, Sid sid);
    void on_preload_timeout(EntityId id);
    void on_lock_reply(EntityId id, const LockReply& reply);
    [[nodiscard]] Distance band() const;

    // source.cpp
    Copy* attempt_of(EntityId id, Sid sid);
    void advance(EntityId id, Copy& copy);
    void freeze(EntityId id, Copy& copy);
    [[nodiscard]] std::uint32_t snapshot_size(const Copy& copy) const;
    void start_serializer();
    void stop_serializing(EntityId id);
    void on_takeover(EntityId id, const Takeover& takeover);
    void send_snapshot(EntityId id, Copy& copy);
    void hand_over(EntityId id, Copy& copy, const Entry& entry);
    void fail(EntityId id, Copy& copy);
    void roll_back(EntityId id, Copy& copy);
    void on_reject(NodeId target, EntityId id, const Reject& reject);

    // target.cpp
    [[nodiscard]] bool awaits_release() const;
    [[nodiscard]] Epoch next_epoch(const Player& player) const;
    std::optional<Reject> reason_to_reject(NodeId source, EntityId id, const Snapshot& snapshot);
    void on_snapshot(NodeId source, EntityId id, const Snapshot& snapshot);
    void on_decision(EntityId id, const Decision& decision);
    void take_over(EntityId id, const Staged& staged);
    Arrival* arrival_of(EntityId id, Sid sid);
    void on_release(EntityId id, const Release& release);
    void on_switched(EntityId id, Sid sid);
    void activate_if_ready(EntityId id);
    void on_state_timeout(EntityId id);

    // inputs.cpp
    Refusal call(const action::Call& call);
    void on_input(NodeId from, EntityId id, const Input& input);
    void apply(EntityId id, Copy& copy, const Input& input);
    void set_session(EntityId id, Copy& copy, Session session);
    void on_write(NodeId from, EntityId id, const kit::Call& call);
    void replay(EntityId id, const std::vector<Input>& inputs,
                const std::vector<kit::Call>& writes);

    // storage.cpp
    Refusal give(const action::Give& gift);
    void commit_gifts(EntityId id, Copy& copy);
    void fetch(EntityId id);
    void on_fetched(EntityId id, const Inventory& inventory);
    void on_committed(EntityId id, const Committed& reply);
    Refusal save(EntityId id, kit::Effort effort);
    void on_saved(EntityId id, const Saved& reply) const;

    // views.cpp
    void report_witness(EntityId id) const;
    [[nodiscard]] Shared<Sighting> sighting_of(EntityId id, const Copy& copy, bool is_own) const;
    Shared<Sighting> shown_to(EntityId viewer, const Copy& copy, EntityId id);
    void update_subscriptions();
    void update_view(EntityId viewer, Copy& copy);
    void send_crossing(EntityId viewer, Copy& copy, const std::set<EntityId>& candidates);
    void spread_news();

    Region& region_;
    const Turn& turn_;
    /// The entities of which this handler has changed or heard anything.
    std::set<EntityId> news_;
};

}  // namespace ghostsim::handoff
