#pragma once

#include <exception>
#include <string>
#include <utility>
#include <vector>

#include <ghostsim/api/node.hpp>
#include <ghostsim/context.hpp>
#include <ghostsim/model/kit/host.hpp>

namespace ghostsim::api::detail {

struct Snapshot {
    ghostsim::EntityId id = ghostsim::no_entity;
    kit::Avatar avatar;
    std::uint64_t digest = 0;
    std::string bytes;
};

/// One turn of a user's node. steps.cpp takes steps to their code, and context.cpp is what that
/// code can call. Their code is never entered from within itself.
class Handler final : public Context, public kit::Host {
public:
    Handler(Node& node, const Turn& turn) : Host(turn), node_(node), turn_(turn) {}

    /// Runs one of the user's handlers. `subject` is blamed if it throws.
    template <class UserHook, class... Arguments>
    void enter(ghostsim::EntityId subject, UserHook hook, const Arguments&... arguments) {
        is_inside_ = true;
        try {
            hook(node_.state_, *this, arguments...);
        } catch (const std::exception& error) {
            report_failure(subject, error);
        }
        catch_up();
    }

    Refusal perform(const Action& action) override;

    [[nodiscard]] NodeId self() const override;
    [[nodiscard]] Duration now() const override;
    [[nodiscard]] NodeId node(std::string_view name) const override;
    [[nodiscard]] std::vector<NodeId> cell_apps() const override;
    [[nodiscard]] std::vector<EntityId> entities() const override;
    [[nodiscard]] NodeId first_host(EntityId entity) const override;
    [[nodiscard]] bool is_real(EntityId entity) const override;
    [[nodiscard]] Entity copy_of(EntityId entity) const override;
    Entity lose(EntityId entity, NodeId to, Cause cause) override;
    void gain(const Entity& entity, NodeId from, Cause cause) override;
    void apply(const Call& call) override;
    void apply(const Destroy& destroy) override;
    void apply(const Move& move) override;
    void apply(const Set& set) override;
    void apply(const Teleport& teleport) override;
    void refuse(std::string_view why) override;
    void arm(std::string_view timer, EntityId entity, Duration after) override;
    void cancel(std::string_view timer, EntityId entity) override;
    [[nodiscard]] bool keeps(std::string_view rule) const override;
    [[nodiscard]] Duration duration(std::string_view option) const override;
    [[nodiscard]] std::int64_t count(std::string_view option) const override;
    void reach(std::string_view probe) override;
    void report(const Fact& fact) override;

private:
    void post(NodeId to, EntityId entity, std::string_view name, std::any message) override;

    kit::Avatar* find_real(ghostsim::EntityId id) override;
    std::vector<ghostsim::EntityId> reals() override;
    Refusal perform_own(const Action& action) override;
    void on_changed(ghostsim::EntityId id) override;

    template <class Step>
    [[nodiscard]] bool takes() const;
    template <class Step>
    Refusal take(const Step& step);
    Refusal offload(const action::Offload& order);
    Refusal teleport(const action::Teleport& order);
    Refusal call(const action::Call& order);
    void follow_border(ghostsim::EntityId id);
    /// With what had to wait until the user's handler returned.
    void catch_up();
    void report_failure(ghostsim::EntityId subject, const std::exception& error) const;

    // These throw if the user's code has passed something else. `function` is for the message.
    [[nodiscard]] kit::Avatar& real(EntityId entity, std::string_view function) const;
    void check(NodeId id, std::string_view function) const;
    void check(EntityId id, std::string_view function) const;
    [[nodiscard]] std::size_t timer_named(std::string_view name) const;
    [[nodiscard]] std::int64_t option_named(std::string_view name, OptionKind kind) const;

    Node& node_;
    const Turn& turn_;
    bool is_inside_ = false;
    bool is_placing_ = false;
    /// Of the step that the user's code is taking.
    Refusal* refusal_ = nullptr;
    std::vector<std::pair<ghostsim::EntityId, ScriptId>> scripts_;
    /// Those that the user's code has changed, which may now be across a border.
    std::vector<ghostsim::EntityId> unplaced_;
};

}  // namespace ghostsim::api::detail
