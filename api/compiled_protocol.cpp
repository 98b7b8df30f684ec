#include <algorithm>
#include <array>
#include <climits>
#include <utility>

#include <fmt/format.h>

#include <ghostsim/api/compiled_protocol.hpp>
#include <ghostsim/api/names.hpp>
#include <ghostsim/api/node.hpp>
#include <ghostsim/model/input_error.hpp>
#include <ghostsim/model/kit/cluster.hpp>
#include <ghostsim/model/kit/host.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/properties/property_names.hpp>

namespace ghostsim::api::detail {
namespace {

constexpr std::string_view base_name = "base";

struct Model {
    using Body = detail::Body;
    using Role = std::variant<Node>;
    static constexpr std::string_view manager = base_name;
    static constexpr bool tells_of_creation = true;

    static Duration silence_timeout(const kit::Settings& /*settings*/) {
        return std::chrono::seconds(10);
    }
};

template <class Step>
bool takes(const NodeType& type) {
    return std::get<Hook<const Step&>>(type.on_step) != nullptr;
}

}  // namespace

CompiledProtocol::CompiledProtocol(Protocol declared) : declared_(std::move(declared)) {
    add_node(declared_.server_);
    for (const NodeType& type : declared_.nodes_) {
        add_node(type);
        nodes_.emplace_back(type.name);
    }
    if (!contains(nodes_, base_name)) {
        nodes_.push_back(base_name);
    }
    std::ranges::sort(nodes_);
    if (takes<Offload>(declared_.server_)) {
        steps_.emplace_back("offload");
    }
    if (takes<Teleport>(declared_.server_)) {
        steps_.emplace_back("teleport");
    }
    message_names_ = names_in(messages_, &Receiver::message);
    probes_.assign(declared_.probes_.begin(), declared_.probes_.end());
    add_timers();
    add_rules_and_options();
    add_waivers();
    check();
    tables_ = {.name = declared_.name_,
               .summary = declared_.summary_,
               .built_in_nodes = nodes_,
               .switches = switches_,
               .options = options_,
               .messages = message_names_,
               .timers = timer_names_,
               .callbacks = {&kit::callback::on_timer, 1},
               .probes = probes_,
               .waivers = waivers_,
               .survives_crashes = declared_.has_crashes_,
               .steps = steps_,
               .trials = trials_,
               .is_added = true};
    tables_.make_cluster = [this](const ClusterSetup& setup) {
        return std::make_unique<kit::ModelCluster<Model>>(
            setup, tables_, timers_, [this](ghostsim::NodeId node, const kit::Settings& settings) {
                return Node(*this, type_of(node, settings));
            });
    };
}

const NodeType* CompiledProtocol::type_of(ghostsim::NodeId node,
                                          const kit::Settings& settings) const {
    if (const NodeType* type =
            find_by(declared_.nodes_, &NodeType::name, settings.world->names.of(node))) {
        return type;
    }
    return settings.is_app(node) || node == settings.front ? &declared_.server_ : nullptr;
}

void CompiledProtocol::add_node(const NodeType& type) {
    for (const Receiver& receiver : type.receivers) {
        // Two types of one name are both listed, and so fail the check of the names.
        const Receiver* known = find_by(messages_, &Receiver::message, receiver.message);
        if (known == nullptr || known->write != receiver.write) {
            messages_.push_back(receiver);
        }
    }
    if (takes<Call>(type) && !contains(steps_, std::string_view("call"))) {
        steps_.emplace_back("call");
    }
}

void CompiledProtocol::add_timers() {
    // In the order of TimerKind.
    constexpr std::array uses{kit::TimerUse::patience, kit::TimerUse::timeout,
                              kit::TimerUse::housekeeping};
    timers_.assign(kit::common_timers.begin(), kit::common_timers.end());
    for (const auto& [name, kind] : declared_.timers_) {
        timers_.push_back({name, uses.at(index_of(kind))});
    }
    timer_names_ = names_in(timers_, &kit::TimerInfo::name);
}

void CompiledProtocol::add_rules_and_options() {
    for (const auto& [name, summary, kind] : declared_.rules_) {
        switches_.push_back(
            {name, name, kind == Rule::guard ? SwitchKind::guard : SwitchKind::repair, summary});
    }
    for (const auto& [name, summary, range] : declared_.options_) {
        if (range.least < 0 || range.usual < range.least || range.most < range.usual) {
            fail(fmt::format(R"(the option "{}" needs 0 <= least <= usual <= most)", name));
        }
        options_.push_back({name, range.is_duration ? OptionKind::duration : OptionKind::count,
                            range.usual, range.least, range.most, summary});
        trials_.push_back({name, 75, {range.least, range.usual, range.most}});
    }
}

// A property that no fact could break is not among those that are said to hold.
void CompiledProtocol::add_waivers() {
    for (const auto& [property, why] : declared_.waivers_) {
        if (find_by(properties::all_properties(), &properties::PropertyInfo::name, property) ==
            nullptr) {
            fail(fmt::format(R"(it waives "{}", which is no property)", property));
        }
        waivers_.push_back({property, "", why});
    }
    std::vector<std::string_view> judged{"single-real",     "subsequence-order", "entity-survival",
                                         "state-preserved", "engine-assertion",  "progress"};
    if (contains(steps_, std::string_view("call"))) {
        judged.insert(judged.end(), {"call-once", "call-order"});
    }
    if (has_ghosts()) {
        judged.emplace_back("ghost-convergence");
    }
    if (has_routes()) {
        judged.emplace_back("base-route");
    }
    for (const properties::PropertyInfo& property : properties::built_in_properties) {
        if (!contains(judged, property.name)) {
            waivers_.insert(waivers_.begin(),
                            {property.name, "", "the model has nothing of the kind", false});
        }
    }
}

void CompiledProtocol::check() const {
    const std::string owner = "protocol " + declared_.name_;
    check_names(nodes_, owner, "node");
    check_names(message_names_, owner, "message");
    check_names(timer_names_, owner, "timer");
    check_names(names_in(switches_, &SwitchInfo::id), owner, "rule");
    check_names(names_in(options_, &OptionInfo::name), owner, "config option");
    check_names(probes_, owner, "probe");
    for (const std::string_view node : nodes_) {
        // Generated CellApps have capitals, and must sort first.
        if (node.front() < 'a' || node == "cell" || node == "client") {
            fail(fmt::format(R"(the node "{}" needs a name that begins with a small letter, and )"
                             R"(is neither "cell" nor "client")",
                             node));
        }
    }
    constexpr std::size_t messages_max = sizeof(sim::MessageKinds) * CHAR_BIT;
    if (messages_.empty() || messages_.size() > messages_max) {
        fail(fmt::format("its nodes must list from 1 to {} messages", messages_max));
    }
    if (switches_.size() > Switches().size()) {
        fail(fmt::format("it has more than {} guards and repairs", Switches().size()));
    }
}

void CompiledProtocol::fail(std::string_view why) const {
    throw InputError(fmt::format("protocol {}: {}", declared_.name_, why));
}

}  // namespace ghostsim::api::detail
