#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include <ghostsim/model/bigworld/client_view.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

/// Visits the body of a message about one entity.
class Viewer {
public:
    Viewer(ClientView& view, EntityId player, EntityId subject, const Context& context)
        : view_(&view), player_(player), subject_(subject), context_(&context) {}

    std::optional<Message> answer;

    void operator()(const CreateBasePlayer& create) {
        take(create.portrait->properties);
        answer = Message(player_, EnableEntities{});
    }

    // AOI-21
    void operator()(const ResetEntities& /*reset*/) {
        ClientView::Copy own{.properties = std::move(view_->copies[player_].properties)};
        std::erase_if(own.properties, [&](const Property& property) {
            return !is_on_base(context_->settings().spec_of(player_, property.id).domain);
        });
        view_->copies = {{player_, std::move(own)}};
        context_->report({.event = Event::view_reset, .entity = player_});
        answer = Message(player_, EnableEntities{});
    }

    // BASE-26
    void operator()(const RestoreClient& /*restore*/) {
        (*this)(ResetEntities{});
        answer = Message(player_, RestoreClientAck{});
    }

    // AOI-7
    void operator()(const EnterAoi& /*enter*/) {
        view_->copies[subject_] = {};
        report(Event::view_enter);
        answer = Message(player_, RequestEntityUpdate{subject_});
    }

    void operator()(const CreateCellPlayer& create) { paint(*create.portrait); }
    void operator()(const CreateClientEntity& create) { paint(*create.portrait); }
    void operator()(const UpdateEntity& update) { take(update.properties); }
    void operator()(const SetVehicle& set) { view_->copies[subject_].vehicle = set.vehicle; }

    void operator()(const LeaveAoi& /*leave*/) {
        view_->copies.erase(subject_);
        report(Event::view_leave);
    }

    // AOI-24
    void operator()(const ForcedPosition& forced) {
        view_->copies[subject_].space = forced.space;
        view_->copies[subject_].vehicle = forced.vehicle;
        move(view_->copies[subject_], forced.position, forced.sent);
        answer = Message(player_, AckPhysicsCorrection{});
    }

    // What is unreliable can come at any time, so it counts only if it is the latest (CHAN-11).
    void operator()(const AvatarUpdate& update) {
        const auto found = view_->copies.find(subject_);
        if (found == view_->copies.end() || !found->second.position) {
            return;
        }
        ClientView::Copy& copy = found->second;
        const bool is_latest = update.sent > copy.position_sent ||
                               (update.is_reliable && update.sent == copy.position_sent);
        if (is_latest && (subject_ != player_ || copy.vehicle != no_entity)) {
            move(copy, update.position, update.sent);
        }
    }

    void operator()(const CallClientMethod& method) {
        context_->report({.event = Event::view_call,
                          .entity = subject_,
                          .name = context_->name_of(method.call),
                          .id = method.call.id,
                          .other = player_});
    }

    void operator()(const auto& /*other*/) {}

private:
    void report(Event event, std::optional<Point> at = std::nullopt) const {
        context_->report({.event = event, .entity = subject_, .other = player_, .at = at});
    }

    void paint(const Portrait& portrait) {
        ClientView::Copy& copy = view_->copies[subject_];
        copy.space = portrait.space;
        copy.position = portrait.position;
        copy.position_sent = portrait.sent;
        copy.vehicle = portrait.vehicle;
        report(Event::view_create, portrait.position);
        take(portrait.properties);
    }

    void take(const std::vector<Property>& properties) {
        std::vector<Property>& held = view_->copies[subject_].properties;
        for (const Property& property : properties) {
            Property* old = find_by(held, &Property::id, property.id);
            (old == nullptr ? held.emplace_back() : *old) = property;
        }
        context_->report_copies(subject_, properties, place::client, player_);
    }

    void move(ClientView::Copy& copy, Point position, Time sent) const {
        copy.position_sent = sent;
        if (std::exchange(copy.position, position) != position) {
            report(Event::view_move, position);
        }
    }

    ClientView* view_;
    EntityId player_;
    EntityId subject_;
    const Context* context_;
};

}  // namespace

std::optional<Message> apply_to_view(ClientView& view, EntityId player, const Message& message,
                                     const Context& context) {
    Viewer viewer(view, player, message.entity, context);
    message.body.visit(viewer);
    return std::move(viewer.answer);
}

}  // namespace ghostsim::bigworld
