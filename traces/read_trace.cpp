#include <cerrno>
#include <charconv>
#include <cmath>
#include <fstream>
#include <map>
#include <system_error>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/sim/hash.hpp>
#include <ghostsim/traces/trace.hpp>
#include <ghostsim/traces/trace_format.hpp>

namespace ghostsim::traces {
namespace {

using Json = nlohmann::json;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::size_t digest_digits = 16;
/// Printing a value recurses, so its depth needs a bound.
constexpr int nesting_max = 200;
/// Small enough that two times can be subtracted.
constexpr double number_max = 4e18;
constexpr double metres_max = 1e15;

/// Reads up to the next line that is not blank, and counts the lines on the way.
bool next_line(std::istream& in, std::string& line, std::size_t& number) {
    while (std::getline(in, line)) {
        ++number;
        if (line.starts_with(byte_order_mark)) {
            line.erase(0, byte_order_mark.size());
        }
        if (line.find_first_not_of(" \t\r") != std::string::npos) {
            return true;
        }
    }
    return false;
}

Json parse_object(const std::string& line) {
    const auto limit_nesting = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
        if (depth > nesting_max) {
            throw InputError(fmt::format("values nest more than {} deep", nesting_max));
        }
        return true;
    };
    Json json;
    try {
        json = Json::parse(line, limit_nesting);
    } catch (const Json::parse_error& error) {
        throw InputError(error.byte > line.size()
                             ? "the line ends in the middle of a JSON value"
                             : fmt::format("not valid JSON at column {}", error.byte));
    } catch (const Json::out_of_range&) {
        throw InputError("a number is too large");
    }
    if (!json.is_object()) {
        throw InputError(fmt::format("expected a JSON object, found {}", json.type_name()));
    }
    return json;
}

/// A null counts as left out.
const Json* find(const Json& object, std::string_view key) {
    const auto found = object.find(key);
    return found == object.end() || found->is_null() ? nullptr : &*found;
}

void require(const Json& object, std::string_view key) {
    if (find(object, key) == nullptr) {
        throw InputError(fmt::format("\"{}\" is missing", key));
    }
}

[[noreturn]] void refuse(std::string_view key, std::string_view expected, const Json& value) {
    throw InputError(fmt::format("\"{}\" must be {}, not {}", key, expected,
                                 value.is_structured() ? value.type_name() : value.dump()));
}

/// Engines often number what we name, so 7 and "7" are the same.
std::string as_text(const Json& value, std::string_view key) {
    if (!value.is_string() && !value.is_number()) {
        refuse(key, "a string or a number", value);
    }
    return value.is_string() ? value.get<std::string>() : value.dump();
}

std::optional<std::string> text_at(const Json& object, std::string_view key) {
    const Json* const value = find(object, key);
    return value == nullptr ? std::nullopt : std::optional(as_text(*value, key));
}

std::vector<std::string> texts_at(const Json& object, std::string_view key) {
    std::vector<std::string> texts;
    if (const Json* const list = find(object, key)) {
        if (!list->is_array()) {
            refuse(key, "a list", *list);
        }
        for (const Json& item : *list) {
            texts.push_back(as_text(item, key));
        }
    }
    return texts;
}

std::optional<std::int64_t> integer_at(const Json& object, std::string_view key) {
    const Json* const value = find(object, key);
    if (value == nullptr) {
        return std::nullopt;
    }
    if (!value->is_number() || std::abs(value->get<double>()) > number_max) {
        refuse(key, "a number between -4e18 and 4e18", *value);
    }
    return value->get<std::int64_t>();
}

Time time_at(const Json& object, std::string_view key) {
    return Time(integer_at(object, key).value_or(0));
}

/// The number that the text spells, or else its hash. Never 0, which means "left out".
std::uint64_t number_or_hash(std::string_view text, int base) {
    std::uint64_t number = 0;
    const char* const first = text.data();
    const char* const last = first + text.size();
    const bool is_whole = std::from_chars(first, last, number, base).ptr == last;
    return is_whole && number != 0 ? number : sim::hash_bytes(text) | 1U;
}

std::uint64_t id_at_key(const Json& object, std::string_view key) {
    const auto text = text_at(object, key);
    if (!text) {
        return 0;
    }
    // "07" and "7" are different ids.
    return text->starts_with('0') ? sim::hash_bytes(*text) | 1U : number_or_hash(*text, 10);
}

std::uint64_t digest_at(const Json& object, std::string_view key) {
    const Json* const value = find(object, key);
    if (value == nullptr) {
        return 0;
    }
    if (value->is_string() && value->get_ref<const std::string&>().size() == digest_digits) {
        return number_or_hash(value->get_ref<const std::string&>(), 16);
    }
    return sim::hash_bytes(value->dump()) | 1U;
}

Distance as_distance(const Json& value, std::string_view key) {
    if (!value.is_number() || std::abs(value.get<double>()) > metres_max) {
        refuse(key, "in metres, between -1e15 and 1e15", value);
    }
    return std::llround(value.get<double>() * metre);
}

Rect as_rect(const Json& value, std::string_view key) {
    if (!value.is_array() || value.size() != 4) {
        refuse(key, "a rectangle [x0, z0, x1, z1]", value);
    }
    const Rect rect{{as_distance(value[0], key), as_distance(value[1], key)},
                    {as_distance(value[2], key), as_distance(value[3], key)}};
    if (rect.low.x > rect.high.x || rect.low.z > rect.high.z) {
        throw InputError(
            fmt::format("\"{}\" must have its low corner first, not {}", key, format_rect(rect)));
    }
    return rect;
}

void read_measure(Fact& fact, std::string_view key, const Json& value) {
    constexpr std::int64_t assets_max = 1'000'000'000'000;
    if (key == "at") {
        if (!value.is_array() || value.size() != 2) {
            refuse(key, "a point [x, z]", value);
        }
        fact.at = Point{as_distance(value[0], key), as_distance(value[1], key)};
    } else if (key == "rect") {
        fact.set_rect(as_rect(value, key));
    } else if (key == "range") {
        fact.range = as_distance(value, key);
    } else if (key == "persistent" || key == "latest_only") {
        if (!value.is_boolean()) {
            refuse(key, "true or false", value);
        }
        (key == "persistent" ? fact.is_persistent : fact.is_latest_only) = value.get<bool>();
    } else if (key == "amount" || key == "balance") {
        if (!value.is_number_integer() || value < -assets_max || value > assets_max) {
            refuse(key, "a whole number between -1e12 and 1e12", value);
        }
        (key == "amount" ? fact.amount : fact.balance) = value.get<std::int64_t>();
    } else if (value.is_number() && value >= 0 && value <= UINT32_MAX) {
        (key == "bytes" ? fact.bytes : fact.budget) = value.get<std::uint32_t>();
    } else {
        refuse(key, "a number of bytes", value);
    }
}

bool is_header(const Json& object) {
    const Json* const name = find(object, "format");
    return name != nullptr && name->is_string() && name->get<std::string>() == format::name;
}

bool may_be_run_wide(Event event) {
    return event == Event::rest || event == Event::deadline || event == Event::drained ||
           event == Event::assertion;
}

/// The key without which a fact of this kind says nothing.
std::string_view subject_key(const EventInfo& info) {
    if (info.name.starts_with("cell.")) {
        return "space";
    }
    for (const std::string_view family :
         {"real.", "update", "haunt.", "ghost.", "base.", "property.", "client.", "view.",
          "witness.", "vehicle.", "db.", "migration.", "request.", "asset.", "section.",
          "preload."}) {
        if (info.name.starts_with(family) && info.has_key("entity")) {
            return "entity";
        }
    }
    return "event";
}

/// Numbers names in the order of their first appearance.
template <class Id>
class Numbering {
public:
    explicit Numbering(std::vector<std::string>& names) : names_(&names) {}

    Id of(const std::optional<std::string>& name) {
        if (!name) {
            return Id{UINT32_MAX};
        }
        const auto [entry, is_new] = ids_.try_emplace(*name, id_at<Id>(names_->size()));
        if (is_new) {
            names_->push_back(*name);
        }
        return entry->second;
    }

private:
    std::vector<std::string>* names_;
    std::map<std::string, Id> ids_;
};

class Reader {
public:
    explicit Reader(Trace& trace)
        : trace_(&trace),
          nodes_(trace.names.nodes),
          entities_(trace.names.entities),
          spaces_(trace.names.spaces) {}

    void read_header(const Json& line) {
        if (!is_header(line)) {
            throw InputError(fmt::format(R"(a trace begins with {{"format": "{}", "version": {}}})",
                                         format::name, format::version));
        }
        require(line, "version");
        const std::int64_t version = integer_at(line, "version").value_or(0);
        if (version != format::version) {
            throw InputError(fmt::format("the trace has version {}; this ghostsim reads version {}",
                                         version, format::version));
        }
        const std::string clock =
            text_at(line, "clock").value_or(std::string(format::per_node_clock));
        if (clock != format::global_clock && clock != format::per_node_clock) {
            refuse("clock", R"("global" or "per-node")", line.at("clock"));
        }
        trace_->has_global_clock = clock == format::global_clock;
        trace_->title = text_at(line, "title").value_or(trace_->title);
        trace_->start = time_at(line, "start");
    }

    void read_line(const Json& line) {
        // Logs that were joined end to end each bring a header.
        if (is_header(line)) {
            read_header(line);
            return;
        }
        require(line, "event");
        const std::string name = as_text(line.at("event"), "event");
        if (name == format::violation_event) {
            read_violation(line);
        } else if (const auto event = event_named(name)) {
            read_fact(line, info_of(*event));
        }
    }

private:
    NodeId node_unless_run_wide(const Json& line) {
        const auto name = text_at(line, "node");
        return name == format::every_node || name == "" ? no_node : nodes_.of(name);
    }

    std::string_view keep(const std::optional<std::string>& text) {
        return text ? std::string_view(*trace_->text->insert(*text).first) : std::string_view();
    }

    void read_violation(const Json& line) {
        require(line, "t");
        require(line, "property");
        trace_->violations.push_back({
            .property = text_at(line, "property").value_or(""),
            .entity = entities_.of(text_at(line, "entity")),
            .node = node_unless_run_wide(line),
            .t = time_at(line, "t"),
            .message = text_at(line, "message").value_or(""),
            .recent_facts = texts_at(line, "recent_facts"),
        });
    }

    void read_fact(const Json& line, const EventInfo& info) {
        require(line, "t");
        require(line, subject_key(info));
        Fact fact{.event = info.event, .t = time_at(line, "t")};
        if (may_be_run_wide(info.event)) {
            fact.node = node_unless_run_wide(line);
        } else {
            require(line, "node");
            fact.node = nodes_.of(text_at(line, "node"));
        }
        fact.handler = id_at_key(line, "handler");
        for (const auto& field : line.items()) {
            if (info.has_key(field.key())) {
                read_field(fact, info, line, field.key());
            }
        }
        trace_->facts.push_back(std::move(fact));
    }

    void read_field(Fact& fact, const EventInfo& info, const Json& line, std::string_view key) {
        if (key == info.name_key) {
            fact.name = keep(text_at(line, key));
        } else if (key == info.peer_key) {
            fact.peer = nodes_.of(text_at(line, key));
        } else if (key == "entity") {
            fact.entity = entities_.of(text_at(line, key));
        } else if (key == "space") {
            fact.space = spaces_.of(text_at(line, key));
        } else if (key == "id") {
            fact.id = id_at_key(line, key);
        } else if (key == info.route_key) {
            fact.route = keep(text_at(line, key));
        } else if (key == info.entity_key) {
            fact.other = entities_.of(text_at(line, key));
        } else if (key == "version") {
            fact.version = integer_at(line, key).value_or(no_version);
        } else if (key == "state") {
            fact.state = digest_at(line, key);
        } else if (key == "private_state") {
            fact.private_state = digest_at(line, key);
        } else if (key == "due") {
            fact.due = time_at(line, key);
        } else if (key == "awaiting") {
            for (const std::string& node : texts_at(line, key)) {
                fact.awaiting.push_back(nodes_.of(node));
            }
        } else if (const Json* const value = find(line, key)) {
            read_measure(fact, key, *value);
        }
    }

    Trace* trace_;
    Numbering<NodeId> nodes_;
    Numbering<EntityId> entities_;
    Numbering<SpaceId> spaces_;
};

[[noreturn]] void refuse_unreadable(const std::filesystem::path& file) {
    const std::string cause = std::generic_category().message(errno);
    throw InputError(fmt::format("cannot read {}: {}", file.string(), cause));
}

}  // namespace

bool is_trace_file(const std::filesystem::path& file) {
    std::ifstream in(file, std::ios::binary);
    std::string line;
    std::size_t number = 0;
    return next_line(in, line, number) && is_header(Json::parse(line, nullptr, false));
}

Trace read_trace(const std::filesystem::path& file) {
    std::ifstream in(file, std::ios::binary);
    if (!in) {
        refuse_unreadable(file);
    }
    Trace trace;
    trace.title = file.filename().string();
    trace.text = std::make_shared<std::set<std::string, std::less<>>>();
    Reader reader(trace);

    std::string line;
    std::size_t number = 0;
    const bool has_lines = next_line(in, line, number);
    try {
        if (has_lines) {
            reader.read_header(parse_object(line));
        }
        while (next_line(in, line, number)) {
            reader.read_line(parse_object(line));
        }
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}:{}: {}", file.string(), number, error.what()));
    }
    if (in.bad()) {
        refuse_unreadable(file);
    }
    if (!has_lines) {
        throw InputError(fmt::format("{}: the file is empty", file.string()));
    }
    return trace;
}

}  // namespace ghostsim::traces
