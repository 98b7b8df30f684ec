#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/scenarios/format/quantities.hpp>
#include <ghostsim/scenarios/format/read_process_steps.hpp>
#include <ghostsim/scenarios/format/references.hpp>
#include <ghostsim/scenarios/format/spellings.hpp>

namespace ghostsim::scenarios::format {

NodeId read_lone_node(const Json& json, const StepContext& context) {
    if (!json.is(Json::Kind::object)) {
        return read_node(json, *context.world);
    }
    allow_keys(json, {"node"});
    return read_node(json.at("node"), *context.world);
}

Action read_crash(const Json& json, StepContext& context) {
    if (!json.is(Json::Kind::object)) {
        return read_node_only<action::Crash>(json, context);
    }
    allow_keys(json, {"node", "detect", "in_flight"});
    action::Crash crash{read_node(json.at("node"), *context.world)};
    if (const Json* detect = json.find("detect")) {
        crash.is_reported = read_choice(*detect, "detection", detection_names) == 0;
    }
    if (const Json* in_flight = json.find("in_flight")) {
        crash.keeps_in_flight = read_choice(*in_flight, "fate", in_flight_names) == 1;
    }
    return crash;
}

Action read_slow(const Json& json, StepContext& context) {
    allow_keys(json, {"node", "by"});
    return action::Slow{read_node(json.at("node"), *context.world),
                        read_duration(json.at("by"), {}, lag_max)};
}

Action read_drift(const Json& json, StepContext& context) {
    allow_keys(json, {"node", "by"});
    return action::Drift{read_node(json.at("node"), *context.world),
                         read_millionths(json.at("by"), -drift_max, drift_max)};
}

Action read_shut_down_server(const Json& json, StepContext& /*context*/) {
    if (json.is(Json::Kind::object)) {
        allow_keys(json, {});
    } else if (!json.is(Json::Kind::flag) || !read_flag(json)) {
        json.fail_type("true");
    }
    return action::ShutDownServer{};
}

}  // namespace ghostsim::scenarios::format
