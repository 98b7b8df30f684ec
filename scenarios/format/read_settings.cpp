#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/scenarios/format/quantities.hpp>
#include <ghostsim/scenarios/format/read.hpp>
#include <ghostsim/scenarios/format/references.hpp>
#include <ghostsim/scenarios/format/spellings.hpp>
#include <ghostsim/scenarios/protocols.hpp>

namespace ghostsim::scenarios::format {
namespace {

const OptionInfo* find_option(const Json& member, const Protocol& protocol) {
    const auto found = std::ranges::find_if(protocol.options, [&](const OptionInfo& option) {
        return member.key == option.name || member.key == shortest_name(option);
    });
    return found == protocol.options.end() ? nullptr : &*found;
}

std::vector<const Protocol*> owners_of(const Json& member) {
    std::vector<const Protocol*> owners;
    for (const Protocol* protocol : all_protocols()) {
        if (find_option(member, *protocol) != nullptr) {
            owners.push_back(protocol);
        }
    }
    return owners;
}

[[noreturn]] void fail_option(const Json& member, const Protocol& protocol) {
    for (const OptionInfo& option : protocol.options) {
        if (option.name.ends_with("/" + member.key)) {
            member.fail(fmt::format("the engine has several options of this name; did you mean {}?",
                                    in_quotes(option.name)));
        }
    }
    if (const auto owners = owners_of(member); !owners.empty()) {
        member.fail(fmt::format("{} is an option of {}, not of {}", excerpt(member.key),
                                fmt::join(names_of(owners, &Protocol::name), " and "),
                                protocol.name));
    }
    const bool has_section = member.key.find('/') != std::string::npos;
    fail_unknown(member, "option", member.key,
                 names_of(protocol.options, [&](const OptionInfo& option) {
                     return has_section ? option.name : shortest_name(option);
                 }));
}

/// Whether another protocol has that option. Fails unless one that has it takes the value.
bool is_foreign_option(const Json& member) {
    const std::vector<const Protocol*> owners = owners_of(member);
    return std::ranges::any_of(owners, [&](const Protocol* owner) {
        try {
            read_option(member, *find_option(member, *owner));
            return true;
        } catch (const InputError&) {
            if (owner == owners.back()) {
                throw;
            }
            return false;
        }
    });
}

/// The last override of an option that the complaint names, or else the last of any.
const Json& culprit_in(const Json& config, std::string_view complaint) {
    const Json* culprit = nullptr;
    for (const Json* member : config.members()) {
        const std::string_view name =
            std::string_view(member->key).substr(member->key.find('/') + 1);
        if (complaint.find(name) != std::string_view::npos &&
            member->origin->rank > (culprit == nullptr ? 0 : culprit->origin->rank)) {
            culprit = member;
        }
    }
    return culprit == nullptr ? config.last_changed() : *culprit;
}

void read_latency(const Json& json, sim::LinkQuality& quality) {
    if (!json.is(Json::Kind::list)) {
        quality.latency_min = quality.latency_max = read_duration(json);
        return;
    }
    const auto ends = read_tuple(json, 2, "[least, most] or one duration");
    quality.latency_min = read_duration(*ends[0]);
    quality.latency_max = read_duration(*ends[1]);
    if (quality.latency_min > quality.latency_max) {
        json.last_changed().fail(fmt::format("the least latency, {}, is above the most, {}",
                                             duration_text(quality.latency_min),
                                             duration_text(quality.latency_max)));
    }
}

sim::LinkQuality read_quality(const Json& json, sim::LinkQuality quality) {
    if (const Json* latency = json.find("latency")) {
        read_latency(*latency, quality);
    }
    const auto read_chance = [&](std::string_view key, sim::Chance& chance) {
        if (const Json* given = json.find(key)) {
            chance.per_million = static_cast<std::uint32_t>(read_millionths(*given));
        }
    };
    read_chance("drop", quality.drop);
    read_chance("duplicate", quality.duplicate);
    read_chance("reorder", quality.reorder);
    return quality;
}

sim::LinkOverride read_override(const Json& json, const Scenario& scenario) {
    allow_keys(json, {"from", "to", "latency", "drop", "duplicate", "reorder"});
    const auto read_end = [&](std::string_view key) {
        const Json* end = json.find(key);
        return end == nullptr ? sim::NodeSet{.is_everyone = true}
                              : read_node_set(*end, scenario.world);
    };
    sim::LinkOverride link;
    link.links.from = read_end("from");
    link.links.to = read_end("to");
    link.quality = read_quality(json, scenario.network.quality);
    return link;
}

}  // namespace

std::int64_t read_option(const Json& json, const OptionInfo& option) {
    switch (option.kind) {
        case OptionKind::flag:
            return read_flag(json) ? 1 : 0;
        case OptionKind::duration:
            return read_duration(json, Duration{option.least}, Duration{option.most}).count();
        case OptionKind::distance:
            return read_distance(json, option.least, option.most);
        case OptionKind::fraction:
            return read_millionths(json, option.least, option.most);
        case OptionKind::count:
            break;
    }
    return read_signed(json, option.least, option.most);
}

void refuse_stray_options(const Json& root) {
    for (const Json* member : root.members()) {
        // An option of a user's protocol may have the name of one of the file's keys.
        if (const auto owners = owners_of(*member); !owners.empty() && !owners.front()->is_added) {
            member->fail(fmt::format(
                R"(this is an option of the engine: put it in "config", or write config.{})",
                member->key));
        }
    }
}

Config read_config(const Json& json, const Protocol& protocol, std::vector<std::string>* foreign) {
    std::map<const OptionInfo*, const Json*> given;
    for (const Json* member : json.members()) {
        const OptionInfo* option = find_option(*member, protocol);
        if (option == nullptr) {
            if (foreign == nullptr || !is_foreign_option(*member)) {
                fail_option(*member, protocol);
            }
            foreign->push_back(member->key);
            continue;
        }
        const Json*& winner = given[option];
        if (winner != nullptr && winner->origin == member->origin) {
            member->fail("the same option is also given as " + in_quotes(winner->key));
        }
        if (winner == nullptr || winner->origin->rank < member->origin->rank) {
            winner = member;
        }
    }
    Config config;
    for (const auto& [option, value] : given) {
        config.emplace(option->name, read_option(*value, *option));
    }
    try {
        protocol.check_config(config);
    } catch (const InputError& error) {
        culprit_in(json, error.what()).fail(error.what());
    }
    return config;
}

void read_network(const Json& json, Scenario& scenario) {
    allow_keys(json, {"level", "latency", "drop", "duplicate", "reorder", "links"});
    if (const Json* level = json.find("level")) {
        scenario.level = id_at<sim::NetworkLevel>(read_choice(*level, "level", level_names));
    }
    scenario.network.quality = read_quality(json, {});
    if (const Json* links = json.find("links")) {
        for (const Json* link : links->items()) {
            scenario.network.overrides.push_back(read_override(*link, scenario));
        }
    }
}

}  // namespace ghostsim::scenarios::format
