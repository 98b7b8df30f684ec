#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <ghostsim/traces/trace.hpp>

// Reads traces and engines' logs line by line, and keeps no fact.

namespace ghostsim::traces {

struct Header {
    bool has_global_clock = false;
    std::optional<std::string> title;
    Time start{};
    Setting setting;
    /// How many facts of nodes the whole run has, scenery apart.
    std::optional<std::int64_t> fact_count;
};

/// A long log has ever new entities, so they are left to the sink to number.
struct Entry {
    Fact fact;
    std::optional<std::string> entity;
    std::optional<std::string> other;
    std::uint64_t line = 0;
};

class LogSink {
public:
    virtual ~LogSink() = default;
    /// Logs that were joined end to end each bring one.
    virtual void on_header(const Header& header) = 0;
    virtual void on_entry(const Entry& entry) = 0;
    /// The verdict of the run that wrote the trace.
    virtual void on_violation(const Violation& /*violation*/,
                              const std::optional<std::string>& /*entity*/) {}
};

/// Numbers names in the order of their first appearance.
template <class Id>
class Numbering {
public:
    Id of(const std::optional<std::string>& name) {
        if (!name) {
            return Id{UINT32_MAX};
        }
        const auto [entry, is_new] = ids_.try_emplace(*name, id_at<Id>(names_.size()));
        if (is_new) {
            names_.push_back(*name);
        }
        return entry->second;
    }
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

private:
    std::vector<std::string> names_;
    std::map<std::string, Id> ids_;
};

/// What the files of one run share.
struct Lexicon {
    Numbering<NodeId> nodes;
    Numbering<SpaceId> spaces;
    /// The text that the facts view.
    std::shared_ptr<std::set<std::string, std::less<>>> text =
        std::make_shared<std::set<std::string, std::less<>>>();
};

struct Ending {
    bool is_empty = true;
    /// The number of the last line, if it stops in the middle. It is left out.
    std::optional<std::uint64_t> cut_line;
    /// The first line of each event that was ignored, for up to a hundred of them.
    std::map<std::string, std::uint64_t> unknown_events;
};

/// `-` is standard input. Throws InputError with the file, the line and the cause.
Ending read_log(const std::filesystem::path& file, Lexicon& lexicon,
                std::span<LogSink* const> sinks);

/// As messages name it.
std::string name_of_log(const std::filesystem::path& file);

/// Keeps all that it is given.
class TraceBuilder final : public LogSink {
public:
    void on_header(const Header& header) override;
    void on_entry(const Entry& entry) override;
    void on_violation(const Violation& violation,
                      const std::optional<std::string>& entity) override;

    /// A header's title overrules this one.
    Trace finish(const Lexicon& lexicon, std::string title) &&;

private:
    Trace trace_;
    std::optional<Header> header_;
    Numbering<EntityId> entities_;
};

}  // namespace ghostsim::traces
