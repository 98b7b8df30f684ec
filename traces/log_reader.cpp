#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <fstream>
#include <iostream>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/sim/hash.hpp>
#include <ghostsim/traces/log_lines.hpp>
#include <ghostsim/traces/log_reader.hpp>
#include <ghostsim/traces/trace_format.hpp>

namespace ghostsim::traces {
namespace {

using Json = nlohmann::json;

constexpr std::size_t digest_digits = 16;
constexpr std::size_t unknown_events_max = 100;
/// Small enough that two times can be subtracted.
constexpr double number_max = 4e18;
constexpr double metres_max = 1e15;

/// A null counts as left out.
const Json* find(const Json& object, std::string_view key) {
    const auto found = object.find(key);
    return found == object.end() || found->is_null() ? nullptr : &*found;
}

void require(const Json& object, std::string_view key) {
    if (find(object, key) == nullptr) {
        throw InputError(fmt::format("\"{}\" is missing{}", key,
                                     key == "t" ? "; it is the time, in microseconds" : ""));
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

std::optional<std::int64_t> whole_at(const Json& object, std::string_view key) {
    if (const Json* const value = find(object, key); value != nullptr && value->is_number_float()) {
        refuse(key, "a whole number", *value);
    }
    return integer_at(object, key);
}

/// A clock may be finer than ours.
Time time_at(const Json& object, std::string_view key) {
    if (const Json* const value = find(object, key); value != nullptr && !value->is_number()) {
        refuse(key, "a number of microseconds", *value);
    }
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
        if (!value.is_array() || value.size() < 2 || value.size() > 3) {
            refuse(key, "a point [x, z] or [x, y, z]", value);
        }
        fact.at = Point{as_distance(value.front(), key), as_distance(value.back(), key)};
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

Header header_in(const Json& line) {
    require(line, "version");
    const std::int64_t version = whole_at(line, "version").value_or(0);
    if (version != format::version) {
        throw InputError(fmt::format("the trace has version {}; this ghostsim reads version {}",
                                     version, format::version));
    }
    const std::string clock = text_at(line, "clock").value_or(std::string(format::per_node_clock));
    if (clock != format::global_clock && clock != format::per_node_clock) {
        refuse("clock", R"("global" or "per-node")", line.at("clock"));
    }
    return {.has_global_clock = clock == format::global_clock,
            .title = text_at(line, "title"),
            .start = time_at(line, "start"),
            .setting = {.protocol = text_at(line, "protocol").value_or(""),
                        .is_stock = text_at(line, "profile") == format::stock_profile,
                        .is_manual = text_at(line, "placement") == format::manual_placement},
            .fact_count = whole_at(line, "facts")};
}

class Reader {
public:
    Reader(Lexicon& lexicon, std::span<LogSink* const> sinks) : lexicon_(&lexicon), sinks_(sinks) {}

    void read_line(const Json& line, std::uint64_t number, Ending& ending) {
        const bool is_first = std::exchange(ending.is_empty, false);
        if (is_header(line)) {
            const Header header = header_in(line);
            for (LogSink* sink : sinks_) {
                sink->on_header(header);
            }
            return;
        }
        if (is_first && find(line, "event") == nullptr) {
            throw InputError(fmt::format(
                R"(a trace begins with {{"format": "{}", "version": {}}}, or with an "event")",
                format::name, format::version));
        }
        require(line, "event");
        const std::string name = as_text(line.at("event"), "event");
        if (name == format::violation_event) {
            read_violation(line);
        } else if (const auto event = event_named(name)) {
            read_fact(line, info_of(*event), number);
        } else if (ending.unknown_events.size() < unknown_events_max) {
            ending.unknown_events.try_emplace(name, number);
        }
    }

private:
    NodeId node_unless_run_wide(const Json& line) {
        const auto name = text_at(line, "node");
        return name == format::every_node || name == "" ? no_node : lexicon_->nodes.of(name);
    }

    std::string_view keep(const std::optional<std::string>& text) {
        return text ? std::string_view(*lexicon_->text->insert(*text).first) : std::string_view();
    }

    void read_violation(const Json& line) {
        // An engine may have an event of that name.
        if (find(line, "property") == nullptr) {
            return;
        }
        require(line, "t");
        const Violation violation{.property = text_at(line, "property").value_or(""),
                                  .node = node_unless_run_wide(line),
                                  .t = time_at(line, "t"),
                                  .message = text_at(line, "message").value_or(""),
                                  .recent_facts = texts_at(line, "recent_facts")};
        for (LogSink* sink : sinks_) {
            sink->on_violation(violation, text_at(line, "entity"));
        }
    }

    void read_fact(const Json& line, const EventInfo& info, std::uint64_t number) {
        require(line, "t");
        require(line, subject_key(info));
        Entry entry{.fact = {.event = info.event, .t = time_at(line, "t")}, .line = number};
        if (may_be_run_wide(info.event)) {
            entry.fact.node = node_unless_run_wide(line);
        } else {
            require(line, "node");
            entry.fact.node = lexicon_->nodes.of(text_at(line, "node"));
        }
        entry.fact.handler = id_at_key(line, "handler");
        for (const auto& field : line.items()) {
            if (info.has_key(field.key())) {
                read_field(entry, info, line, field.key());
            }
        }
        for (LogSink* sink : sinks_) {
            sink->on_entry(entry);
        }
    }

    void read_field(Entry& entry, const EventInfo& info, const Json& line, std::string_view key) {
        Fact& fact = entry.fact;
        if (key == info.name_key) {
            fact.name = keep(text_at(line, key));
        } else if (key == info.peer_key) {
            fact.peer = lexicon_->nodes.of(text_at(line, key));
        } else if (key == "entity") {
            entry.entity = text_at(line, key);
        } else if (key == "space") {
            fact.space = lexicon_->spaces.of(text_at(line, key));
        } else if (key == "id") {
            fact.id = id_at_key(line, key);
        } else if (key == info.route_key) {
            fact.route = keep(text_at(line, key));
        } else if (key == info.entity_key) {
            entry.other = text_at(line, key);
        } else if (key == "version") {
            fact.version = whole_at(line, key).value_or(no_version);
        } else if (key == "state") {
            fact.state = digest_at(line, key);
        } else if (key == "private_state") {
            fact.private_state = digest_at(line, key);
        } else if (key == "due") {
            fact.due = time_at(line, key);
        } else if (key == "awaiting") {
            for (const std::string& node : texts_at(line, key)) {
                fact.awaiting.push_back(lexicon_->nodes.of(node));
            }
        } else if (const Json* const value = find(line, key)) {
            read_measure(fact, key, *value);
        }
    }

    Lexicon* lexicon_;
    std::span<LogSink* const> sinks_;
};

[[noreturn]] void refuse_unreadable(const std::filesystem::path& file) {
    const std::string cause = std::generic_category().message(errno);
    throw InputError(fmt::format("cannot read {}: {}", name_of_log(file), cause));
}

}  // namespace

std::string name_of_log(const std::filesystem::path& file) {
    return file == "-" ? "standard input" : file.string();
}

bool is_trace_file(const std::filesystem::path& file) {
    // What is read from a pipe is gone.
    if (std::error_code error; file == "-" || std::filesystem::is_fifo(file, error)) {
        return true;
    }
    std::ifstream in(file, std::ios::binary);
    if (in.is_open() && file.extension() == ".jsonl") {
        return true;
    }
    try {
        LogLines lines(in);
        const Json first = parse_log_line(lines.next().value_or(""));
        return is_header(first) || find(first, "event") != nullptr;
    } catch (const InputError&) {
        // A scenario's first line is seldom a whole object.
        return false;
    }
}

Ending read_log(const std::filesystem::path& file, Lexicon& lexicon,
                std::span<LogSink* const> sinks) {
    std::ifstream opened;
    if (file != "-") {
        opened.open(file, std::ios::binary);
        if (!opened) {
            refuse_unreadable(file);
        }
    }
    std::istream& in = file == "-" ? std::cin : opened;
    Reader reader(lexicon, sinks);
    Ending ending;
    LogLines lines(in);
    try {
        while (const std::optional<std::string_view> line = lines.next()) {
            reader.read_line(parse_log_line(*line), lines.number(), ending);
        }
    } catch (const InputError& error) {
        if (!in.eof() || dynamic_cast<const UnfinishedLine*>(&error) == nullptr) {
            throw InputError(
                fmt::format("{}:{}: {}", name_of_log(file), lines.number(), error.what()));
        }
        ending.cut_line = lines.number();
    }
    if (in.bad()) {
        refuse_unreadable(file);
    }
    return ending;
}

}  // namespace ghostsim::traces
