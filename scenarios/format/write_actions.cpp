#include <ghostsim/model/overloaded.hpp>
#include <ghostsim/scenarios/format/quantities.hpp>
#include <ghostsim/scenarios/format/read.hpp>
#include <ghostsim/scenarios/format/spellings.hpp>
#include <ghostsim/scenarios/format/write.hpp>
#include <ghostsim/sim/expect.hpp>

namespace ghostsim::scenarios::format {
namespace {

std::string party_text(Party party) {
    return in_quotes(party_names.at(index_of(party)));
}

ObjectText& add_cut(ObjectText& fields, const action::Cut& cut) {
    return fields.add(axis_names.at(index_of(cut.axis)), format_metres(cut.at));
}

/// Visits an Action, and gives its fields.
class ActionWriter {
public:
    ActionWriter(const WorldSpec& world, std::uint32_t depth) : world_(&world), depth_(depth) {}

    [[nodiscard]] std::string write(const Action& action) const {
        const std::string_view key = all_actions()[action.index()].info.name;
        return ObjectText().add(key, std::visit(*this, action).str()).str();
    }

    ObjectText operator()(const action::Move& move) const {
        return about(move.entity)
            .add("to", point_text(move.to))
            .add_if(move.speed != 0, "speed", format_metres(move.speed))
            .add_if(move.from != Party::cell, "from", party_text(move.from));
    }

    ObjectText operator()(const action::Set& set) const {
        const EntitySpec& entity = world_->entities.at(index_of(set.entity));
        return about(set.entity)
            .add("property", in_quotes(entity.properties.at(index_of(set.property)).name))
            .add("value", set.value);
    }

    ObjectText operator()(const action::SetVolatile& set) const {
        return about(set.entity).add("value", set.is_volatile ? "true" : "false");
    }

    ObjectText operator()(const action::Call& call) const {
        const Overloaded caller{[](Party party) { return party_text(party); },
                                [&](NodeId app) { return name(app); }};
        return with_script(
            about(call.entity)
                .add("name", in_quotes(call.name))
                .add("from", std::visit(caller, call.from))
                .add_if(call.to != Party::cell, "to", party_text(call.to))
                .add_if(call.via.has_value(), "via", party_text(call.via.value_or(Party::cell))),
            call.script);
    }

    ObjectText operator()(const action::On& on) const {
        return with_script(about(on.entity)
                               .add("callback", in_quotes(on.callback))
                               .add_if(on.is_lasting, "always", "true"),
                           on.script);
    }

    ObjectText operator()(const action::Teleport& teleport) const {
        const bool is_by_mailbox = teleport.near != no_entity;
        return about(teleport.entity)
            .add_if(is_by_mailbox, "near", name(teleport.near))
            .add_if(is_by_mailbox && teleport.app != no_node, "app", name(teleport.app))
            .add_if(teleport.to.has_value(), "to", point_text(teleport.to.value_or(Point{})))
            .add_if(teleport.from != Party::cell, "from", party_text(teleport.from));
    }

    ObjectText operator()(const action::CreateCellEntity& create) const {
        const bool is_near = create.near != no_entity;
        return about(create.entity)
            .add_if(is_near, "near", name(create.near))
            .add_if(!is_near && create.space != no_space, "space", name(create.space))
            .add_if(create.at.has_value(), "at", point_text(create.at.value_or(Point{})));
    }

    template <class What>
        requires(sizeof(What) == sizeof(EntityId))
    ObjectText operator()(const What& lone) const {
        return about(lone.entity);
    }

    ObjectText operator()(const action::Save& save) const {
        return about(save.entity).add_if(save.from != Party::base, "from", party_text(save.from));
    }

    ObjectText operator()(const action::Board& board) const {
        return about(board.entity).add("vehicle", name(board.vehicle));
    }

    ObjectText operator()(const action::SetAoiRadius& set) const {
        return about(set.entity).add("radius", format_metres(set.radius));
    }

    template <class Rule>
        requires requires(Rule rule) { rule.other; }
    ObjectText operator()(const Rule& rule) const {
        return about(rule.entity)
            .add("other", name(rule.other))
            .add_if(!rule.value, "value", "false");
    }

    ObjectText operator()(const action::MakeNoise& noise) const {
        return about(noise.entity).add("range", format_metres(noise.range));
    }

    ObjectText operator()(const action::Give& give) const {
        return about(give.entity)
            .add("to", name(give.other))
            .add_if(give.amount != 1, "amount", std::to_string(give.amount));
    }

    ObjectText operator()(const action::Request& request) const {
        return about(request.entity).add("takes", duration_text(request.takes));
    }

    ObjectText operator()(const action::HotUpdate& /*update*/) const { return {}; }

    ObjectText operator()(const action::AddTimer& timer) const {
        return about(timer.entity)
            .add("after", duration_text(timer.after))
            .add_if(timer.every != Duration{}, "every", duration_text(timer.every));
    }

    ObjectText operator()(const action::Controller& controller) const {
        return about(controller.entity)
            .add("slot", std::to_string(controller.slot))
            .add("state", controller.state ? std::to_string(*controller.state) : "null");
    }

    ObjectText operator()(const action::Offload& offload) const {
        return about(offload.entity).add("to", name(offload.to));
    }

    ObjectText operator()(const action::Ghost& ghost) const {
        return about(ghost.entity).add("on", name(ghost.on));
    }

    ObjectText operator()(const action::Unghost& unghost) const {
        return about(unghost.entity).add("on", name(unghost.on));
    }

    ObjectText operator()(const action::AddCell& add) const {
        ObjectText fields = about(add.space, add.app);
        fields.add_if(add.split != no_node, "split", name(add.split));
        return add.cut ? add_cut(fields, *add.cut) : fields;
    }

    ObjectText operator()(const action::RemoveCell& remove) const {
        return about(remove.space, remove.app);
    }

    ObjectText operator()(const action::MoveBorder& move) const {
        ObjectText fields = about(move.space, move.app);
        add_cut(fields, move.to);
        if (move.edge) {
            fields.add("edge", in_quotes(side_names.at(index_of(*move.edge))));
        }
        return fields;
    }

    ObjectText operator()(const action::ShutDownSpace& shut_down) const {
        return ObjectText().add("space", name(shut_down.space));
    }

    ObjectText operator()(const action::Crash& crash) const {
        return about(crash.node)
            .add_if(!crash.is_reported, "detect", in_quotes(detection_names.back()))
            .add_if(crash.keeps_in_flight, "in_flight", in_quotes(in_flight_names.back()));
    }

    ObjectText operator()(const action::Restart& restart) const { return about(restart.node); }
    ObjectText operator()(const action::Pause& pause) const { return about(pause.node); }
    ObjectText operator()(const action::Resume& resume) const { return about(resume.node); }
    ObjectText operator()(const action::Retire& retire) const { return about(retire.node); }
    ObjectText operator()(const action::ShutDownServer& /*shut_down*/) const { return {}; }

    ObjectText operator()(const action::Slow& slow) const {
        return about(slow.node).add("by", duration_text(slow.by));
    }

    ObjectText operator()(const action::Drift& drift) const {
        return about(drift.node).add("by", millionths_text(drift.by));
    }

private:
    [[nodiscard]] ObjectText about(NodeId node) const {
        return ObjectText().add("node", name(node));
    }

    template <class Id>
    [[nodiscard]] std::string name(Id id) const {
        return name_text(id, world_->names);
    }

    [[nodiscard]] ObjectText about(EntityId entity) const {
        return ObjectText().add("entity", name(entity));
    }

    [[nodiscard]] ObjectText about(SpaceId space, NodeId app) const {
        return ObjectText().add("space", name(space)).add("app", name(app));
    }

    [[nodiscard]] ObjectText with_script(ObjectText fields, ScriptId id) const {
        if (id != no_script && !world_->scripts.at(index_of(id)).empty()) {
            sim::expect(depth_ < depth_max, "no script holds itself");
            const ActionWriter inner(*world_, depth_ + 1);
            fields.add("do", list_text(world_->scripts[index_of(id)],
                                       [&](const Action& action) { return inner.write(action); }));
        }
        return fields;
    }

    const WorldSpec* world_;
    std::uint32_t depth_;
};

}  // namespace

std::string action_text(const Action& action, const WorldSpec& world) {
    return ActionWriter(world, 0).write(action);
}

}  // namespace ghostsim::scenarios::format
