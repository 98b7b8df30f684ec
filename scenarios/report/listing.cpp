#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/properties/property_names.hpp>
#include <ghostsim/scenarios/bundled.hpp>
#include <ghostsim/scenarios/metrics.hpp>
#include <ghostsim/scenarios/promises.hpp>
#include <ghostsim/scenarios/protocols.hpp>
#include <ghostsim/scenarios/report/json_values.hpp>
#include <ghostsim/scenarios/report/listing.hpp>
#include <ghostsim/scenarios/report/wording.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>
#include <ghostsim/scenarios/starter.hpp>

namespace ghostsim::report {
namespace {

/// Objects that all have the same keys.
using Rows = std::vector<Json>;

struct Subject {
    const Protocol* protocol;
};

template <class Items, class ToRow>
Rows rows_of(const Items& items, ToRow to_row) {
    Rows rows;
    rows.reserve(items.size());
    for (const auto& item : items) {
        rows.push_back(to_row(item));
    }
    return rows;
}

Rows protocol_rows(const Subject& /*subject*/) {
    return rows_of(scenarios::all_protocols(), [](const Protocol* protocol) {
        return Json{{"name", protocol->name}, {"summary", protocol->summary}};
    });
}

Rows property_rows(const Subject& /*subject*/) {
    return rows_of(properties::all_properties(), [](const properties::PropertyInfo& property) {
        return Json{{"name", property.name}, {"holds_when", property.holds_when}};
    });
}

Rows promise_rows(const Subject& subject) {
    return rows_of(properties::all_properties(), [&](const properties::PropertyInfo& property) {
        const scenarios::Promise promise = scenarios::promise_of(*subject.protocol, property.name);
        return Json{{"name", property.name},
                    {"promise", name_of(promise.kind)},
                    {"under_a_crash", promise.is_made() && subject.protocol->survives_crashes},
                    {"why_not", promise.why}};
    });
}

Rows mutant_rows(const Subject& subject) {
    return rows_of(subject.protocol->switches, [](const SwitchInfo& rule) {
        return Json{{"id", rule.id},
                    {"name", rule.mutant},
                    {"kind", rule.kind == SwitchKind::repair ? "repair" : "guard"},
                    {"turns_off", rule.summary}};
    });
}

Rows probe_rows(const Subject& subject) {
    return rows_of(subject.protocol->probes,
                   [](std::string_view name) { return Json{{"name", name}}; });
}

/// As a scenario would have it.
Json option_value(OptionKind kind, std::int64_t value) {
    constexpr std::int64_t million = 1'000'000;
    switch (kind) {
        case OptionKind::flag:
            return value != 0;
        case OptionKind::duration:
            return scaled(value, million).dump() + "s";
        case OptionKind::distance:
            return scaled(value, metre);
        case OptionKind::fraction:
            return scaled(value, million);
        case OptionKind::count:
            break;
    }
    return value;
}

Rows option_rows(const Subject& subject) {
    return rows_of(subject.protocol->options, [](const OptionInfo& option) {
        return Json{{"name", option.name},
                    {"default", option_value(option.kind, option.fallback)},
                    {"min", option_value(option.kind, option.least)},
                    {"max", option_value(option.kind, option.most)},
                    {"summary", option.summary}};
    });
}

/// The part of a step's schema that describes its long form, or an empty object.
Json long_form_of(const Json& schema, const Json& definitions) {
    constexpr std::string_view prefix = "#/definitions/";
    if (const std::string name = schema.value("$ref", "");
        name.starts_with("#/definitions/step.")) {
        return long_form_of(definitions.at(name.substr(prefix.size())), definitions);
    }
    if (schema.contains("properties")) {
        return schema;
    }
    for (const Json& form : schema.value("anyOf", Json::array())) {
        if (form.contains("properties")) {
            return form;
        }
    }
    return Json::object();
}

Rows step_rows(const Subject& /*subject*/) {
    const Json definitions = Json::parse(scenarios::scenario_schema()).at("definitions");
    return rows_of(scenarios::all_steps(), [&](const scenarios::StepInfo& step) {
        const Json form = long_form_of(
            definitions.at("step").at("properties").at(std::string(step.name)), definitions);
        const Json required = form.value("required", Json::array());
        const Json fields = form.value("properties", Json::object());
        Json optional = Json::array();
        for (const auto& field : fields.items()) {
            if (!contains(required, Json(field.key()))) {
                optional.push_back(field.key());
            }
        }
        return Json{{"name", step.name},
                    {"summary", step.summary},
                    {"required", required},
                    {"optional", optional}};
    });
}

Rows scenario_rows(const Subject& /*subject*/) {
    Rows rows;
    for (const scenarios::BundledFile& file : scenarios::bundled_files()) {
        if (file.is_scenario()) {
            const Json root = Json::parse(file.text, nullptr, true, /*ignore_comments=*/true);
            rows.push_back({{"scenario", file.name()}, {"name", root.value("name", "")}});
        }
    }
    return rows;
}

Rows metric_rows(const Subject& /*subject*/) {
    return rows_of(scenarios::metric_catalogue(), [](const scenarios::Metric& metric) {
        return Json{{"name", metric.name}, {"summary", metric.summary}};
    });
}

Rows event_rows(const Subject& /*subject*/) {
    return rows_of(all_events(), [](const EventInfo& event) {
        Json fields = Json::array();
        for (std::string_view keys : {event.name_key, event.peer_key, event.other_keys,
                                      event.entity_key, event.route_key}) {
            while (!keys.empty()) {
                const std::string_view key = keys.substr(0, keys.find(' '));
                fields.push_back(key);
                keys.remove_prefix(std::min(keys.size(), key.size() + 1));
            }
        }
        return Json{{"name", event.name}, {"fields", fields}};
    });
}

struct Topic {
    std::string_view name;
    Rows (*rows)(const Subject&);
};

constexpr auto topics = std::to_array<Topic>({
    {"protocols", protocol_rows},
    {"properties", property_rows},
    {"promises", promise_rows},
    {"mutants", mutant_rows},
    {"probes", probe_rows},
    {"options", option_rows},
    {"steps", step_rows},
    {"scenarios", scenario_rows},
    {"metrics", metric_rows},
    {"events", event_rows},
});

const Protocol* protocol_named(const std::optional<std::string>& name) {
    std::vector<std::string_view> known;
    for (const Protocol* protocol : scenarios::all_protocols()) {
        if (!name || protocol->name == *name) {
            return protocol;
        }
        known.push_back(protocol->name);
    }
    throw InputError(fmt::format("there is no protocol \"{}\"; choose from: {}", name.value_or(""),
                                 fmt::join(known, ", ")));
}

std::string cell_text(const Json& value) {
    if (value.is_array()) {
        return fmt::format("{}", fmt::join(value.get<std::vector<std::string>>(), ", "));
    }
    return value.is_string() ? printable(value.get<std::string>()) : value.dump();
}

std::string table_text(const Rows& rows) {
    if (rows.empty()) {
        return {};
    }
    std::vector<std::vector<std::string>> lines(1);
    for (const auto& column : rows.front().items()) {
        lines.front().push_back(column.key());
    }
    for (const Json& row : rows) {
        std::ranges::transform(row, std::back_inserter(lines.emplace_back()), cell_text);
    }
    std::vector<std::size_t> widths(lines.front().size());
    for (const std::vector<std::string>& cells : lines) {
        for (std::size_t column = 0; column < widths.size(); ++column) {
            widths[column] = std::max(widths[column], cells[column].size());
        }
    }
    std::string text;
    for (const std::vector<std::string>& cells : lines) {
        for (std::size_t column = 0; column < widths.size(); ++column) {
            text += fmt::format("{:<{}}  ", cells[column], widths[column]);
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

}  // namespace

std::vector<std::string> list_topics() {
    std::vector<std::string> names(topics.size());
    std::ranges::transform(topics, names.begin(), &Topic::name);
    return names;
}

std::string listing(std::string_view topic, const ListOptions& options) {
    const auto* const found = std::ranges::find(topics, topic, &Topic::name);
    if (found == topics.end()) {
        throw InputError(fmt::format("cannot list \"{}\"; choose from: {}", topic,
                                     fmt::join(list_topics(), ", ")));
    }
    const Rows rows = found->rows({.protocol = protocol_named(options.protocol)});
    return options.format == ListFormat::json ? json_line(rows) : table_text(rows);
}

}  // namespace ghostsim::report
