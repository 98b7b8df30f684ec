#include <array>
#include <utility>

#include <fmt/format.h>

#include <ghostsim/scenarios/check/logs.hpp>
#include <ghostsim/scenarios/format/choices.hpp>

namespace ghostsim::check {
namespace {

std::size_t list_of(NodeId node) {
    return node == no_node ? 0 : index_of(node) + 1;
}

}  // namespace

void Logs::read(const std::filesystem::path& file, traces::LogSink* copy) {
    files_.push_back(traces::name_of_log(file));
    section_start_ = size_;
    const std::array<LogSink*, 2> sinks{this, copy};
    const traces::Ending ending =
        traces::read_log(file, lexicon_, std::span(sinks).first(copy == nullptr ? 1 : 2));
    nodes_.resize(lexicon_.nodes.names().size());
    is_empty_ = is_empty_ && ending.is_empty;
    is_one_timeline_ = is_one_timeline_ && (section_start_ == 0 || section_start_ == size_);
    const auto number = static_cast<std::uint32_t>(files_.size() - 1);
    for (const auto& [name, line] : ending.unknown_events) {
        namespace format = scenarios::format;
        const auto known = format::names_of(all_events(), &EventInfo::name);
        if (const auto meant = format::misspelt_choice(name, known)) {
            warnings_.push_back(fmt::format(R"({}: the event {} is ignored; did you mean "{}"?)",
                                            place_of(number, line), format::excerpt(name), *meant));
        }
    }
    if (ending.cut_line) {
        warnings_.push_back(fmt::format("{}: the last line is cut short, and is left out",
                                        place_of(number, *ending.cut_line)));
        for (NodeLog& log : nodes_) {
            log.is_cut = log.is_cut || (log.size > 0 && log.last_file == number);
        }
    } else if (ending.is_empty) {
        warnings_.push_back(fmt::format("{}: the file is empty", files_.back()));
    }
}

Spool::Cursor Logs::facts_of(NodeId node) const {
    return {spool_, list_of(node)};
}

bool Logs::has(Event event, std::string_view field) const {
    const auto found = events_by_field_.find(field);
    return found != events_by_field_.end() && found->second.contains(event);
}

std::string Logs::place_of(std::uint32_t file, std::uint64_t line) const {
    return fmt::format("{}:{}", files_.at(file), line);
}

void Logs::on_header(const traces::Header& header) {
    has_header_ = true;
    has_global_clock_ = has_global_clock_ && header.has_global_clock;
    section_start_ = size_;
    if (setting_.protocol.empty()) {
        setting_.protocol = header.setting.protocol;
    }
    setting_.is_stock = setting_.is_stock || header.setting.is_stock;
    setting_.is_manual = setting_.is_manual || header.setting.is_manual;
    if (header.fact_count) {
        promised_count_ = header.fact_count;
    }
}

void Logs::on_entry(const traces::Entry& entry) {
    const Fact& fact = entry.fact;
    if (is_scenery(fact.event)) {
        return;
    }
    const Record record{entry, static_cast<std::uint32_t>(files_.size() - 1), size_++};
    count_ += traces::is_counted(fact.event) ? 1 : 0;
    is_one_timeline_ = std::exchange(last_time_, fact.t) <= fact.t && is_one_timeline_;
    survey_kind(fact);
    const NodeId node = is_conclusion(fact.event) ? no_node : fact.node;
    if (is_conclusion(fact.event)) {
        conclusions_[fact.event] = {record};
    } else if (node != no_node) {
        survey_node(record);
    }
    spool_.append(list_of(node), record);
}

void Logs::survey_kind(const Fact& fact) {
    ++counts_.at(index_of(fact.event));
    const auto note = [&](std::string_view field, bool is_given) {
        if (is_given) {
            events_by_field_[field].insert(fact.event);
        }
    };
    note("id", fact.id != 0);
    note("version", fact.version != no_version);
    note("state", fact.state != 0);
    note("private_state", fact.private_state != 0);
    note("route", !fact.route.empty());
    note("awaiting", !fact.awaiting.empty());
    note("due", fact.due != Time{});
    if (fact.event == Event::callback) {
        callbacks_.insert(fact.name);
    } else if (fact.event == Event::send) {
        messages_.insert(fact.name);
    }
}

void Logs::survey_node(const Record& record) {
    const Fact& fact = record.fact;
    nodes_.resize(lexicon_.nodes.names().size());
    NodeLog& log = nodes_[index_of(fact.node)];
    if (log.size++ == 0) {
        log.first_time = fact.t;
    } else if (log.last_file != record.file) {
        spread_node_ = fact.node;
        if (fact.t < log.last_time) {
            warnings_.push_back(fmt::format(
                "{}: the time of {} goes back from that in {}; give a node's files oldest first",
                place_of(record.file, record.line), lexicon_.nodes.names()[index_of(fact.node)],
                files_[log.last_file]));
        }
    }
    log.last_time = fact.t;
    log.last_file = record.file;
    log.events.insert(fact.event);
    if ((fact.event == Event::real_lose || fact.event == Event::real_gain) &&
        fact.peer != no_node) {
        nodes_[index_of(fact.peer)].is_said_to_host = true;
    }
    if (fact.event == Event::send && fact.id != 0) {
        log.has_rising_ids = log.has_rising_ids && fact.id > log.last_id;
        log.first_id = log.first_id == 0 ? fact.id : log.first_id;
        log.last_id = fact.id;
    }
    for (auto& [event, conclusion] : conclusions_) {
        const Record& claim = conclusion.record;
        conclusion.is_followed = conclusion.is_followed || claim.fact.node == fact.node;
        conclusion.is_amid_facts = conclusion.is_amid_facts ||
                                   (claim.fact.node == no_node && claim.index > section_start_);
    }
}

}  // namespace ghostsim::check
