#include <algorithm>
#include <iterator>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <ghostsim/traces/trace.hpp>
#include <ghostsim/traces/trace_format.hpp>

namespace ghostsim::traces {
namespace {

// A title may come from a file's name, which need not be UTF-8.
std::string json_string(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// One JSON object, with its keys in the order in which they are added.
class Line {
public:
    void add_json(std::string_view key, std::string_view json) {
        fmt::format_to(std::back_inserter(text_), "{}\"{}\":{}", text_.empty() ? '{' : ',', key,
                       json);
    }
    void add_number(std::string_view key, auto number) { add_json(key, std::to_string(number)); }
    void add_text(std::string_view key, std::string_view text) { add_json(key, json_string(text)); }
    // As a string, since many JSON readers round integers above 2^53.
    void add_digest(std::string_view key, std::uint64_t digest) {
        if (digest != 0) {
            add_json(key, fmt::format("\"{:016x}\"", digest));
        }
    }
    void add_list(std::string_view key, std::vector<std::string> texts) {
        std::ranges::transform(texts, texts.begin(), json_string);
        add_json(key, fmt::format("[{}]", fmt::join(texts, ",")));
    }
    void write(std::ostream& out) const { out << text_ << "}\n"; }

private:
    std::string text_;
};

Line begin_line(Time t, NodeId node, std::string_view event, EntityId entity, const Names& names) {
    Line line;
    line.add_number("t", t.count());
    line.add_text("node", node == no_node ? format::every_node : names.of(node));
    line.add_text("event", event);
    if (entity != no_entity) {
        line.add_text("entity", names.of(entity));
    }
    return line;
}

Line header_line(const Trace& trace) {
    Line line;
    line.add_text("format", format::name);
    line.add_number("version", format::version);
    line.add_text("clock", trace.has_global_clock ? format::global_clock : format::per_node_clock);
    line.add_text("title", trace.title);
    line.add_number("start", trace.start.count());
    if (const Setting& setting = trace.setting; !setting.protocol.empty()) {
        line.add_text("protocol", setting.protocol);
        line.add_text("profile", setting.is_stock ? format::stock_profile : "repaired");
        line.add_text("placement", setting.is_manual ? format::manual_placement : "automatic");
        line.add_number("facts", std::ranges::count_if(trace.facts, is_counted, &Fact::event));
    }
    return line;
}

void add_nodes(Line& line, const Fact& fact, const Names& names) {
    const EventInfo& info = info_of(fact.event);
    if (fact.peer != no_node && !info.peer_key.empty()) {
        line.add_text(info.peer_key, names.of(fact.peer));
    } else if (fact.event == Event::base_route) {
        line.add_json(info.peer_key, "null");
    }
    if (info.has_key("awaiting")) {
        std::vector<std::string> awaiting;
        awaiting.reserve(fact.awaiting.size());
        for (const NodeId node : fact.awaiting) {
            awaiting.push_back(names.of(node));
        }
        line.add_list("awaiting", std::move(awaiting));
    }
}

void add_measures(Line& line, const Fact& fact) {
    if (fact.at && info_of(fact.event).has_key("rect")) {
        std::string rect = format_rect({*fact.at, fact.high_corner});
        std::erase(rect, ' ');
        line.add_json("rect", rect);
    } else if (fact.at) {
        line.add_json("at",
                      fmt::format("[{},{}]", format_metres(fact.at->x), format_metres(fact.at->z)));
    }
    if (fact.range != 0 || fact.event == Event::witness_range) {
        line.add_json("range", format_metres(fact.range));
    }
    if (fact.bytes != 0 || fact.budget != 0) {
        line.add_number("bytes", fact.bytes);
    }
    if (fact.budget != 0) {
        line.add_number("budget", fact.budget);
    }
    if (fact.event == Event::asset_move) {
        line.add_number("amount", fact.amount);
    }
    if (fact.event == Event::asset_open || fact.event == Event::asset_move) {
        line.add_number("balance", fact.balance);
    }
    if (fact.is_persistent) {
        line.add_json("persistent", "true");
    }
    if (fact.is_latest_only) {
        line.add_json("latest_only", "true");
    }
}

Line fact_line(const Fact& fact, const Names& names) {
    const EventInfo& info = info_of(fact.event);
    Line line = begin_line(fact.t, fact.node, info.name, fact.entity, names);
    if (!fact.name.empty() && !info.name_key.empty()) {
        line.add_text(info.name_key, fact.name);
    }
    add_nodes(line, fact, names);
    if (fact.space != no_space) {
        line.add_text("space", names.of(fact.space));
    }
    if (fact.id != 0) {
        line.add_number("id", fact.id);
    }
    if (!fact.route.empty() && !info.route_key.empty()) {
        line.add_text(info.route_key, fact.route);
    }
    if (fact.other != no_entity && !info.entity_key.empty()) {
        line.add_text(info.entity_key, names.of(fact.other));
    }
    add_measures(line, fact);
    if (fact.version != no_version) {
        line.add_number("version", fact.version);
    }
    line.add_digest("state", fact.state);
    line.add_digest("private_state", fact.private_state);
    if (info.has_key("due")) {
        line.add_number("due", fact.due.count());
    }
    if (fact.handler != 0) {
        line.add_number("handler", fact.handler);
    }
    return line;
}

Line violation_line(const Violation& violation, const Names& names) {
    Line line =
        begin_line(violation.t, violation.node, format::violation_event, violation.entity, names);
    line.add_text("property", violation.property);
    line.add_text("message", violation.message);
    if (!violation.recent_facts.empty()) {
        line.add_list("recent_facts", violation.recent_facts);
    }
    return line;
}

}  // namespace

void write_trace(const Trace& trace, std::ostream& out) {
    std::multimap<Time, const Violation*> violations;
    for (const Violation& violation : trace.violations) {
        violations.emplace(violation.t, &violation);
    }
    auto unwritten = violations.begin();

    header_line(trace).write(out);
    for (const Fact& fact : trace.facts) {
        for (; unwritten != violations.end() && unwritten->first < fact.t; ++unwritten) {
            violation_line(*unwritten->second, trace.names).write(out);
        }
        fact_line(fact, trace.names).write(out);
    }
    for (; unwritten != violations.end(); ++unwritten) {
        violation_line(*unwritten->second, trace.names).write(out);
    }
}

}  // namespace ghostsim::traces
