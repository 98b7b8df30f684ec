#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/scenarios/format/quantities.hpp>
#include <ghostsim/scenarios/format/read.hpp>
#include <ghostsim/scenarios/format/references.hpp>

namespace ghostsim::scenarios {
namespace format {
namespace {

using Fault = sim::PacketFault;

Step read_step(const Json& json, StepContext& context);

sim::LinkSet read_links(const Json& json, const StepContext& context) {
    sim::LinkSet links;
    links.from = read_node_set(json.at("from"), *context.world);
    links.to = read_node_set(json.at("to"), *context.world);
    return links;
}

Step read_wait(const Json& json, StepContext& /*context*/) {
    return {step::Wait{read_duration(json)}};
}

Step read_until(const Json& json, StepContext& context) {
    return {step::Until{read_pattern(json, context)}};
}

template <class What>
Step read_true(const Json& json, StepContext& /*context*/) {
    if (!json.is(Json::Kind::flag) || !read_flag(json)) {
        json.fail_type("true");
    }
    return {What{}};
}

template <class What>
Step read_links_only(const Json& json, StepContext& context) {
    allow_keys(json, {"from", "to"});
    return {What{read_links(json, context)}};
}

Step read_deliver(const Json& json, StepContext& context) {
    allow_keys(json, {"from", "to", "count", "channel"});
    step::Deliver deliver{.links = read_links(json, context)};
    if (const Json* count = json.find("count"); count != nullptr && !count->is_text("all")) {
        deliver.count = read_integer<std::uint32_t>(*count, 1, packets_max);
    }
    if (const Json* channel = json.find("channel")) {
        deliver.channel =
            channel->is(Json::Kind::null) ? no_entity : read_entity(*channel, *context.world);
    }
    return {std::move(deliver)};
}

Step read_flush(const Json& json, StepContext& context) {
    return {step::Flush{read_node(json, *context.world)}};
}

sim::MessageKinds read_messages(const Json& json, const Protocol& protocol) {
    sim::MessageKinds kinds = 0;
    for (const Json* name : json.one_or_many()) {
        kinds |= sim::MessageKinds{1} << read_choice(*name, "message", protocol.messages);
    }
    if (kinds == 0) {
        json.fail_type("a message or a list of messages");
    }
    return kinds;
}

std::uint32_t read_fault_count(const Json& json) {
    if (json.is_text("all")) {
        return Fault::all;
    }
    if (!json.is(Json::Kind::number)) {
        json.fail_type(R"(a whole number or "all")");
    }
    return read_integer<std::uint32_t>(json, 1, packets_max);
}

template <Fault::Kind kind>
Step read_fault(const Json& json, StepContext& context) {
    Fault fault{.kind = kind};
    if (kind == Fault::Kind::delay) {
        allow_keys(json, {"from", "to", "message", "count", "by"});
        fault.delay = read_duration(json.at("by"));
    } else {
        allow_keys(json, {"from", "to", "message", "count"});
    }
    fault.links = read_links(json, context);
    if (const Json* messages = json.find("message")) {
        fault.messages = read_messages(*messages, *context.protocol);
    }
    if (const Json* count = json.find("count")) {
        fault.count = read_fault_count(*count);
    }
    return {std::move(fault)};
}

std::vector<std::vector<NodeId>> read_sides(const Json& json, const WorldSpec& world) {
    if (!json.is(Json::Kind::list) || json.children.size() < 2) {
        json.fail_type("at least two lists of nodes");
    }
    std::vector<std::vector<NodeId>> sides;
    std::map<NodeId, const Json*> side_of;
    for (const Json* side : json.items()) {
        sides.push_back(read_nodes(*side, world));
        if (sides.back().empty()) {
            side->fail_type("a node or a list of nodes");
        }
        for (const NodeId node : sides.back()) {
            if (side_of.try_emplace(node, side).first->second != side) {
                side->fail(excerpt(world.names.of(node)) + " is on two sides");
            }
        }
    }
    return sides;
}

Step read_partition(const Json& json, StepContext& context) {
    if (!json.is(Json::Kind::object)) {
        return {sim::Partition{.sides = read_sides(json, *context.world)}};
    }
    allow_keys(json, {"between", "one_way", "flap"});
    sim::Partition partition{.sides = read_sides(json.at("between"), *context.world)};
    partition.is_one_way = read_flag_or(json, "one_way", false);
    if (const Json* flap = json.find("flap")) {
        allow_keys(*flap, {"down", "up"});
        partition.flapping = {.down = read_duration(flap->at("down"), Duration{1}),
                              .up = read_duration(flap->at("up"), Duration{1})};
    }
    return {std::move(partition)};
}

Step read_fire(const Json& json, StepContext& context) {
    allow_keys(json, {"node", "timer"});
    return {step::Fire{.node = read_node(json.at("node"), *context.world),
                       .timer = static_cast<std::uint32_t>(
                           read_choice(json.at("timer"), "timer", context.protocol->timers))}};
}

Step read_assert_step(const Json& json, StepContext& context) {
    return {read_assert(json, context)};
}

Step read_try(const Json& json, StepContext& context) {
    Step step = read_step(json, context);
    step.is_optional = true;
    return step;
}

struct StepKind {
    StepInfo info;
    Step (*read)(const Json& json, StepContext& context);
};

// clang-format off
constexpr auto step_kinds = std::to_array<StepKind>({
    {{"wait", "Let time pass"}, read_wait},
    {{"until", "Run until a fact has occurred since the previous step began"}, read_until},
    {{"settle", "Run until the world is at rest"}, read_true<step::Settle>},
    {{"hold", "Stop delivery on some links; nothing is lost"}, read_links_only<step::Hold>},
    {{"release", "Resume delivery on some links"}, read_links_only<step::Release>},
    {{"deliver", "Flush, and hand over what was sent on some links"}, read_deliver},
    {{"flush", "A node sends what it has waiting, which ends its bundles"}, read_flush},
    {{"drop", "Lose the next packets on some links"}, read_fault<Fault::Kind::drop>},
    {{"duplicate", "Double the next packets on some links"}, read_fault<Fault::Kind::duplicate>},
    {{"delay", "Delay the next packets on some links"}, read_fault<Fault::Kind::delay>},
    {{"partition", "Lose everything between groups of nodes"}, read_partition},
    {{"heal", "End partitions, and drops of all packets"}, read_true<step::Heal>},
    {{"fire", "A node's timer is due now"}, read_fire},
    {{"assert", "Check entities, facts or metrics"}, read_assert_step},
    {{"try", "Take a step, or skip it if it cannot apply"}, read_try},
});
// clang-format on

Step read_step(const Json& json, StepContext& context) {
    const Json& member = read_step_member(json);
    const auto is_named = [&](const auto& kind) { return kind.info.name == member.key; };
    if (const auto* kind = std::ranges::find_if(step_kinds, is_named); kind != step_kinds.end()) {
        return kind->read(member, context);
    }
    return {std::ranges::find_if(all_actions(), is_named)->read(member, context)};
}

}  // namespace

const Json& read_step_member(const Json& json) {
    if (!json.is(Json::Kind::object) || json.children.empty()) {
        json.fail_type(R"(a step such as {"wait": "1s"})");
    }
    const auto names = names_of(all_steps(), &StepInfo::name);
    if (json.children.size() > 1) {
        json.last_changed().fail(fmt::format("a step has one key, but this one has {} and {}",
                                             excerpt(json.children[0]->key),
                                             excerpt(json.children[1]->key)));
    }
    read_key_choice(*json.children.front(), "step", names);
    return *json.children.front();
}

std::vector<Step> read_steps(const Json& json, const Protocol& protocol, WorldSpec& world) {
    StepContext context{.protocol = &protocol, .world = &world};
    std::vector<Step> steps;
    for (const Json* item : json.items()) {
        steps.push_back(read_step(*item, context));
    }
    check_pattern_names(context);
    return steps;
}

std::vector<Step> read_shared_steps(const Json& json, const Protocol& protocol, WorldSpec& world,
                                    std::vector<Omissions::Part>& unread) {
    StepContext context{.protocol = &protocol, .world = &world};
    const auto items = json.items();
    std::vector<Step> steps(items.size(), Step{step::Assert{}});
    std::vector<std::vector<const Json*>> names_to_check(items.size());
    const auto attempt = [&](std::size_t index, const auto& read) {
        try {
            read();
        } catch (const InputError& error) {
            steps[index] = {step::Assert{}};
            unread.push_back({index, items[index]->compact(), error.what()});
        }
        context.names_to_check.clear();
    };
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (read_step_member(*items[index]).key != "assert") {
            attempt(index, [&] {
                steps[index] = read_step(*items[index], context);
                names_to_check[index] = context.names_to_check;
            });
        }
    }
    for (std::size_t index = 0; index < items.size(); ++index) {
        context.names_to_check = names_to_check[index];
        if (!context.names_to_check.empty()) {
            attempt(index, [&] { check_pattern_names(context); });
        }
    }
    return steps;
}

}  // namespace format

std::span<const StepInfo> all_steps() {
    static const std::vector<StepInfo> steps = [] {
        std::vector<StepInfo> infos;
        std::ranges::transform(format::step_kinds, std::back_inserter(infos),
                               &format::StepKind::info);
        std::ranges::transform(format::all_actions(), std::back_inserter(infos),
                               &format::ActionKind::info);
        return infos;
    }();
    return steps;
}

}  // namespace ghostsim::scenarios
