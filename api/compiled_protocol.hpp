#pragma once

#include <string_view>
#include <vector>

#include <ghostsim/model/kit/context.hpp>
#include <ghostsim/protocol.hpp>

namespace ghostsim::api::detail {

/// A user's declarations, checked and laid out as the tables of a built-in protocol.
class CompiledProtocol {
public:
    /// Throws InputError. The user's properties must be in place.
    explicit CompiledProtocol(Protocol declared);
    CompiledProtocol(const CompiledProtocol&) = delete;
    CompiledProtocol& operator=(const CompiledProtocol&) = delete;

    [[nodiscard]] const ghostsim::Protocol& tables() const { return tables_; }
    [[nodiscard]] const std::vector<kit::TimerInfo>& timers() const { return timers_; }
    /// In the order of `tables().messages`.
    [[nodiscard]] const std::vector<Receiver>& messages() const { return messages_; }
    [[nodiscard]] bool has_ghosts() const { return declared_.has_ghosts_; }
    [[nodiscard]] bool has_routes() const { return declared_.has_routes_; }

    /// Null for a node that the protocol does not model, such as a client.
    [[nodiscard]] const NodeType* type_of(ghostsim::NodeId node,
                                          const kit::Settings& settings) const;

private:
    void add_node(const NodeType& type);
    void add_timers();
    void add_rules_and_options();
    void add_waivers();
    void check() const;
    [[noreturn]] void fail(std::string_view why) const;

    Protocol declared_;
    std::vector<std::string_view> nodes_;
    std::vector<std::string_view> steps_{"move", "set", "destroy", "add_timer", "cancel_timers"};
    std::vector<Receiver> messages_;
    std::vector<std::string_view> message_names_;
    std::vector<kit::TimerInfo> timers_;
    std::vector<std::string_view> timer_names_;
    std::vector<SwitchInfo> switches_;
    std::vector<OptionInfo> options_;
    std::vector<Trial> trials_;
    std::vector<std::string_view> probes_;
    std::vector<Waiver> waivers_;
    ghostsim::Protocol tables_{};
};

}  // namespace ghostsim::api::detail
