#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <ghostsim/model/handoff/downlink.hpp>

namespace ghostsim::handoff {

/// What the gateway keeps of one entity (RH-1, RH-30).
struct Record {
    /// None once it was destroyed, and while it is being loaded.
    NodeId owner = no_node;
    bool is_loading = false;
    Epoch epoch = 0;
    /// The last attempt that it heard of, and that attempt's target while it is open.
    Sid sid = 0;
    NodeId target = no_node;
    /// One that came ahead of its Hold.
    std::optional<std::pair<NodeId, Claim>> early_claim;
    /// RH-F7
    DataVersion handoff_version = 0;
    Entry handoff_entry;

    /// What waits for the attempt to end, and under RH-31 all that is not known to be applied.
    std::vector<Input> queue;
    std::uint32_t last_input = 0;
    /// Others' writes, while it is being loaded.
    std::vector<kit::Call> writes;
    Downlink downlink;

    [[nodiscard]] bool is_held() const { return target != no_node || is_loading; }
};

struct Gateway {
    /// By EntityId.
    std::vector<Record> records;
    Shared<kit::Map> map;
    std::vector<NodeId> dead;
    sim::Untracked<std::map<NodeId, Time>> last_heard;

    void start(const Turn& turn);
    void create_entities(const Turn& turn);
    void on_message(NodeId from, const Message& message, const Turn& turn);
    void on_timer(sim::TimerId timer, const Turn& turn);
    void on_channel_closed(NodeId region, const Turn& turn);
    Refusal perform(const Action& action, const Turn& turn);

    [[nodiscard]] bool has_cast_out(NodeId node) const { return contains(dead, node); }
    void describe(std::vector<EntityView>& views, NodeId self) const;
};

// routing.cpp
void reroute(Record& record, EntityId id, NodeId owner, const Turn& turn);
void post_input(Record& record, EntityId id, decltype(Input::content) content, const Turn& turn);
void release_queue(Record& record, EntityId id, const Turn& turn);
void pass_write(Record& record, EntityId id, const kit::Call& call, const Turn& turn);
void tell_client(const Record& record, EntityId id, Body body, const Turn& turn);
void on_hold(Record& record, EntityId id, NodeId from, const Hold& hold, const Turn& turn);
void on_claim(Record& record, EntityId id, NodeId from, const Claim& claim, const Turn& turn);
void on_route(Record& record, EntityId id, const Route& route, const Turn& turn);
void abort_attempt(Record& record, EntityId id, const Turn& turn);

// recovery.cpp
void check_silence(Gateway& gateway, const Turn& turn);
void declare_dead(Gateway& gateway, NodeId region, std::string_view why, const Turn& turn);
void on_loaded(Gateway& gateway, EntityId id, const Loaded& row, const Turn& turn);

}  // namespace ghostsim::handoff
