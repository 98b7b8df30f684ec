#include <array>
#include <utility>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/traces/log_reader.hpp>

namespace ghostsim::traces {

void require_room_for_facts(std::size_t count) {
    constexpr std::size_t facts_max = 16'000'000;
    if (count > facts_max) {
        throw InputError(fmt::format("more than {} facts are too many to draw or keep as a trace",
                                     fmt::group_digits(facts_max)));
    }
}

void TraceBuilder::on_header(const Header& header) {
    if (!header_) {
        header_ = header;
    }
    header_->has_global_clock = header_->has_global_clock && header.has_global_clock;
}

void TraceBuilder::on_entry(const Entry& entry) {
    require_room_for_facts(trace_.facts.size() + 1);
    Fact& fact = trace_.facts.emplace_back(entry.fact);
    fact.entity = entities_.of(entry.entity);
    fact.other = entities_.of(entry.other);
}

void TraceBuilder::on_violation(const Violation& violation,
                                const std::optional<std::string>& entity) {
    trace_.violations.emplace_back(violation).entity = entities_.of(entity);
}

Trace TraceBuilder::finish(const Lexicon& lexicon, std::string title) && {
    const Header header = header_.value_or(Header{});
    trace_.title = header.title.value_or(std::move(title));
    trace_.start = header.start;
    trace_.has_global_clock = header.has_global_clock;
    trace_.setting = header.setting;
    trace_.names = {lexicon.nodes.names(), entities_.names(), lexicon.spaces.names()};
    trace_.text = lexicon.text;
    return std::move(trace_);
}

Trace read_trace(const std::filesystem::path& file) {
    Lexicon lexicon;
    TraceBuilder builder;
    if (read_log(file, lexicon, std::array<LogSink*, 1>{&builder}).is_empty) {
        throw InputError(fmt::format("{}: the file is empty", name_of_log(file)));
    }
    return std::move(builder).finish(lexicon, file.filename().string());
}

}  // namespace ghostsim::traces
