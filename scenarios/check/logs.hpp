#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/properties/event_set.hpp>
#include <ghostsim/scenarios/check/spool.hpp>

namespace ghostsim::check {

/// What one reading shows of a node's log.
struct NodeLog {
    std::uint64_t size = 0;
    Time first_time{};
    Time last_time{};
    std::uint32_t last_file = 0;
    properties::EventSet events;
    /// Of the messages that it sends.
    std::uint64_t first_id = 0;
    std::uint64_t last_id = 0;
    bool has_rising_ids = true;
    /// A file that it is in ends in the middle of a line.
    bool is_cut = false;
    /// Another node hands it a real, or has one from it.
    bool is_said_to_host = false;
};

/// The last `rest`, `deadline` or `drained`.
struct Conclusion {
    Record record;
    /// Facts of nodes come before it and after it, between two headers.
    bool is_amid_facts = false;
    /// It names a node, whose log goes on.
    bool is_followed = false;
};

/// The logs of one run: read once, sorted by node, and surveyed.
class Logs final : private traces::LogSink {
public:
    /// `copy` also gets all that is read. Throws InputError.
    void read(const std::filesystem::path& file, traces::LogSink* copy = nullptr);

    /// `no_node` has the facts about the whole run.
    [[nodiscard]] Spool::Cursor facts_of(NodeId node) const;
    /// By NodeId. A node that is only spoken of has an empty log.
    [[nodiscard]] const std::vector<NodeLog>& nodes() const { return nodes_; }
    [[nodiscard]] const NodeLog& log_of(NodeId node) const { return nodes_.at(index_of(node)); }
    [[nodiscard]] const std::map<Event, Conclusion>& conclusions() const { return conclusions_; }
    [[nodiscard]] const traces::Lexicon& lexicon() const { return lexicon_; }
    [[nodiscard]] const std::vector<std::string>& files() const { return files_; }
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
    [[nodiscard]] const traces::Setting& setting() const { return setting_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }

    [[nodiscard]] bool is_empty() const { return is_empty_; }
    [[nodiscard]] bool has_global_clock() const { return has_header_ && has_global_clock_; }
    /// One file has all facts, in the order of their times.
    [[nodiscard]] bool is_one_timeline() const { return is_one_timeline_; }
    /// They have as many facts as the header says, so one that is missing did not happen.
    [[nodiscard]] bool is_whole() const { return promised_count_ == count_; }
    [[nodiscard]] bool lacks_lines() const { return promised_count_ > count_; }
    /// A node that has facts in more than one file, if any.
    [[nodiscard]] NodeId spread_node() const { return spread_node_; }

    [[nodiscard]] bool has(Event event) const { return count_of(event) > 0; }
    [[nodiscard]] std::uint64_t count_of(Event event) const { return counts_.at(index_of(event)); }
    /// Whether some fact is of that event and has that field.
    [[nodiscard]] bool has(Event event, std::string_view field) const;
    [[nodiscard]] bool has_callback(std::string_view name) const {
        return callbacks_.contains(name);
    }

    /// The names of those that are sent.
    [[nodiscard]] const std::set<std::string_view>& messages() const { return messages_; }

    /// "a.jsonl:12"
    [[nodiscard]] std::string place_of(std::uint32_t file, std::uint64_t line) const;

private:
    void on_header(const traces::Header& header) override;
    void on_entry(const traces::Entry& entry) override;
    void survey_kind(const Fact& fact);
    void survey_node(const Record& record);

    traces::Lexicon lexicon_;
    Spool spool_;
    std::vector<std::string> files_;
    std::vector<std::string> warnings_;
    std::vector<NodeLog> nodes_;
    std::map<Event, Conclusion> conclusions_;
    std::array<std::uint64_t, event_count> counts_{};
    std::map<std::string_view, properties::EventSet> events_by_field_;
    std::set<std::string_view> callbacks_;
    std::set<std::string_view> messages_;
    traces::Setting setting_;
    std::optional<std::int64_t> promised_count_;
    std::int64_t count_ = 0;
    std::uint64_t size_ = 0;
    /// The index of the first fact since the last header or the start of the file.
    std::uint64_t section_start_ = 0;
    Time last_time_ = Time::min();
    NodeId spread_node_ = no_node;
    bool is_empty_ = true;
    bool has_header_ = false;
    bool has_global_clock_ = true;
    bool is_one_timeline_ = true;
};

/// Whether it is one of the three that call for the checks at rest.
constexpr bool is_conclusion(Event event) {
    return event == Event::rest || event == Event::deadline || event == Event::drained;
}

}  // namespace ghostsim::check
