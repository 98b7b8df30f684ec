#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/compare/variants.hpp>
#include <ghostsim/scenarios/protocols.hpp>

namespace ghostsim::scenarios {
namespace {

constexpr std::size_t variants_max = 1000;

std::vector<std::string> split_values(std::string_view text) {
    std::vector<std::string> values(1);
    int depth = 0;
    bool is_quoted = false;
    bool is_escaped = false;
    for (const char letter : text) {
        if (is_quoted) {
            is_quoted = letter != '"' || is_escaped;
            is_escaped = letter == '\\' && !is_escaped;
        } else if (letter == ',' && depth == 0) {
            values.emplace_back();
            continue;
        } else {
            is_quoted = letter == '"';
            depth += letter == '[' || letter == '{' ? 1 : 0;
            depth -= letter == ']' || letter == '}' ? 1 : 0;
        }
        values.back() += letter;
    }
    return values;
}

/// Without repeats. No name at all leaves the choice to the file.
std::vector<std::optional<std::string>> names_or_default(const std::vector<std::string>& names) {
    std::vector<std::optional<std::string>> distinct;
    for (const std::string& name : names) {
        if (!contains(distinct, std::optional(name))) {
            distinct.emplace_back(name);
        }
    }
    distinct.resize(std::max<std::size_t>(1, distinct.size()));
    return distinct;
}

/// A flag would silently win over the axis.
void check_axes(const VariantChoice& choice) {
    std::set<std::string_view> paths;
    for (const SweepAxis& axis : choice.axes) {
        if (!paths.insert(axis.path).second) {
            throw InputError(fmt::format("--vary {}: that path is varied twice", axis.path));
        }
        if ((axis.path == "protocol" && !choice.protocols.empty()) ||
            (axis.path == "profile" && !choice.profiles.empty()) ||
            (axis.path == "seed" && choice.overrides.seed)) {
            throw InputError(fmt::format("--vary {0} cannot go with --{0}", axis.path));
        }
    }
}

std::vector<std::vector<std::string>> combinations_of(const std::vector<SweepAxis>& axes) {
    std::vector<std::vector<std::string>> combinations(1);
    for (const SweepAxis& axis : axes) {
        if (combinations.size() * axis.values.size() > variants_max) {
            throw InputError(fmt::format("--vary {}: that makes more than {} combinations",
                                         axis.path, variants_max));
        }
        for (const std::vector<std::string>& start : std::exchange(combinations, {})) {
            for (const std::string& value : axis.values) {
                combinations.emplace_back(start).push_back(value);
            }
        }
    }
    return combinations;
}

/// Fails for a part that no other protocol reads either. One that reads it only with other values
/// is no excuse, unless it is the protocol that is varied.
void require_a_reader(const std::vector<Variant>& variants,
                      std::vector<Omissions::Part> Omissions::* parts, bool is_protocol_varied) {
    for (const Variant& variant : variants) {
        for (const Omissions::Part& part : variant.omissions.*parts) {
            const auto reads_it = [&](const Variant& other) {
                return other.scenario.protocol != variant.scenario.protocol &&
                       (is_protocol_varied || other.values == variant.values) &&
                       find_by(other.omissions.*parts, &Omissions::Part::index, part.index) ==
                           nullptr;
            };
            if (std::ranges::none_of(variants, reads_it)) {
                throw InputError(part.why);
            }
        }
    }
}

void require_an_effect(const std::vector<Variant>& variants, const SweepAxis& axis) {
    if (std::ranges::all_of(variants, [&](const Variant& one) { return is_idle_for(axis, one); })) {
        throw InputError(fmt::format(
            "--vary {}: {} has no such option; name a protocol that has it with --protocol",
            axis.path, variants.front().scenario.protocol->name));
    }
}

}  // namespace

SweepAxis parse_axis(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals != std::string_view::npos) {
        SweepAxis axis{std::string(text.substr(0, equals)), split_values(text.substr(equals + 1))};
        if (!contains(axis.values, std::string())) {
            return axis;
        }
    }
    throw InputError(
        fmt::format("--vary {}: expected PATH=V1,V2,..., such as network.drop=0,0.1", text));
}

void VariantChoice::default_to_all() {
    if (protocols.empty()) {
        for (const Protocol* protocol : all_protocols()) {
            protocols.emplace_back(protocol->name);
        }
    }
    if (profiles.empty()) {
        profiles = {"stock", "repaired"};
    }
}

std::vector<Variant> read_variants(std::string_view text, std::string_view source,
                                   const VariantChoice& choice) {
    check_axes(choice);
    const std::vector<std::vector<std::string>> combinations = combinations_of(choice.axes);
    std::vector<Variant> variants;
    Overrides overrides = choice.overrides;
    const auto add = [&](const std::vector<std::string>& values) {
        overrides.varied.clear();
        for (std::size_t axis = 0; axis < values.size(); ++axis) {
            overrides.varied.push_back(fmt::format("{}={}", choice.axes[axis].path, values[axis]));
        }
        Variant& variant = variants.emplace_back(Variant{.values = values});
        variant.scenario = parse_shared_scenario(text, source, overrides, variant.omissions);
    };
    for (const std::optional<std::string>& protocol : names_or_default(choice.protocols)) {
        for (const std::optional<std::string>& profile : names_or_default(choice.profiles)) {
            overrides.protocol = protocol;
            overrides.profile = profile;
            std::ranges::for_each(combinations, add);
        }
    }
    const bool is_protocol_varied = find_by(choice.axes, &SweepAxis::path, "protocol") != nullptr;
    require_a_reader(variants, &Omissions::steps, is_protocol_varied);
    require_a_reader(variants, &Omissions::mutants, is_protocol_varied);
    for (const SweepAxis& axis : choice.axes) {
        require_an_effect(variants, axis);
    }
    for (const EngineFile& file : choice.overrides.engine_files) {
        const auto takes_it = [&](const Variant& variant) {
            return file.protocol.empty() || variant.scenario.protocol->name == file.protocol;
        };
        if (std::ranges::none_of(variants, takes_it)) {
            refuse_engine_file(file, variants.front().scenario.protocol->name);
        }
    }
    return variants;
}

bool is_idle_for(const SweepAxis& axis, const Variant& variant) {
    return std::ranges::any_of(variant.omissions.options, [&](const std::string& key) {
        return axis.path == "config." + key || axis.path == fmt::format("config[\"{}\"]", key);
    });
}

}  // namespace ghostsim::scenarios
