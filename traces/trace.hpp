#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <ostream>
#include <set>
#include <string>
#include <vector>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/model/violation.hpp>

namespace ghostsim::traces {

/// What the checkers must know of a run besides its facts.
struct Setting {
    /// Empty unless it is known.
    std::string protocol;
    bool is_stock = false;
    bool is_manual = false;
};

/// A run's facts, in memory.
struct Trace {
    /// The scenario's name, or its file's.
    std::string title;
    Names names;
    /// When set-up ended.
    Time start{};
    std::vector<Fact> facts;
    std::vector<Violation> violations;
    /// The text that the facts view.
    std::shared_ptr<std::set<std::string, std::less<>>> text;
    /// If not, only each node's own order and the messages order the facts.
    bool has_global_clock = true;
    Setting setting;
};

/// Whether a header's `facts` counts it. The others may be dropped or repeated when a trace is
/// split.
constexpr bool is_counted(Event event) {
    return event < Event::rest;
}

/// Throws InputError if that many facts are too many to keep in memory.
void require_room_for_facts(std::size_t count);

/// As JSON Lines. See docs/traces.md.
void write_trace(const Trace& trace, std::ostream& out);

/// Whether the file begins with a trace's header or a fact, ends in .jsonl, or is a pipe.
bool is_trace_file(const std::filesystem::path& file);

/// A last line that was cut short is left out. Throws InputError with the file, the line and the
/// cause.
Trace read_trace(const std::filesystem::path& file);

}  // namespace ghostsim::traces
