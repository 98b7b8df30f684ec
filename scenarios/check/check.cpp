#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/properties/property_names.hpp>
#include <ghostsim/scenarios/check/check.hpp>
#include <ghostsim/scenarios/check/clauses.hpp>
#include <ghostsim/scenarios/check/evidence.hpp>
#include <ghostsim/scenarios/check/trial.hpp>
#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/scenarios/protocols.hpp>

namespace ghostsim::check {
namespace {

constexpr std::ptrdiff_t per_property_max = 4;

constexpr std::array unknown_engine_waivers{
    Waiver{"subsequence-order", "real-without-ghost", "its state may travel as a snapshot", false}};

/// Learns from the messages how the clocks stand.
class ClockSurvey final : public Audience {
public:
    explicit ClockSurvey(const Logs& logs) : logs_(&logs) { merge(logs, {}, {}, *this); }

    Leads leads;
    /// The most by which a message seems to arrive before it is sent, and where.
    Duration backlag{};
    std::string backlag_place;
    std::string paradox_place;

private:
    void on(const Record& /*record*/, const Stamp& /*stamp*/) override {}

    void on_delivery(const Stamp& sent, const Record& receipt) override {
        const Duration lead = receipt.fact.t - sent.t;
        Duration& least = leads.try_emplace({sent.node, receipt.fact.node}, lead).first->second;
        least = std::min(least, lead);
        if (-lead > backlag) {
            backlag = -lead;
            backlag_place = logs_->place_of(receipt.file, receipt.line);
        }
    }

    void on_paradox(const Record& receipt) override {
        if (paradox_place.empty()) {
            paradox_place = logs_->place_of(receipt.file, receipt.line);
        }
    }

    const Logs* logs_;
};

Timing timing_of(const Logs& logs, const Options& options, const ClockSurvey& survey,
                 std::vector<std::string>& warnings) {
    if (!survey.paradox_place.empty()) {
        warnings.push_back(
            fmt::format("{}: this message is received before it can have been sent, so it orders "
                        "nothing; ids must be unique for each sender",
                        survey.paradox_place));
    }
    const std::optional<Duration> skew =
        options.max_skew || !logs.has_global_clock() ? options.max_skew : Duration{};
    if (skew && survey.backlag > *skew) {
        warnings.push_back(fmt::format(
            "{}: this message arrives {:g} ms before it is sent, which {} rules out; timestamps "
            "are not compared across nodes",
            survey.backlag_place, std::chrono::duration<double, std::milli>(survey.backlag).count(),
            options.max_skew ? "--max-skew" : "a global clock"));
        return {};
    }
    return {skew, !options.max_skew && logs.has_global_clock() && logs.is_one_timeline()};
}

/// The only one that has all the messages of the logs, if those are enough to tell by.
std::string protocol_spoken_in(const Logs& logs) {
    constexpr std::size_t telling_messages_min = 3;
    std::vector<std::string> speakers;
    for (const Protocol* const protocol : scenarios::all_protocols()) {
        if (std::ranges::all_of(logs.messages(), [protocol](std::string_view message) {
                return contains(protocol->messages, message);
            })) {
            speakers.emplace_back(protocol->name);
        }
    }
    return speakers.size() == 1 && logs.messages().size() >= telling_messages_min ? speakers.front()
                                                                                  : "";
}

const Protocol* protocol_of(const Logs& logs, const Options& options,
                            std::vector<std::string>& warnings) {
    const std::string& named = logs.setting().protocol;
    const std::string name =
        options.protocol.value_or(named.empty() ? protocol_spoken_in(logs) : named);
    const auto protocols = scenarios::all_protocols();
    if (const auto* const found = find_by(protocols, &Protocol::name, name)) {
        return *found;
    }
    if (options.protocol) {
        throw InputError(
            fmt::format("--protocol: unknown protocol \"{}\"; {}", name,
                        scenarios::format::hint(
                            name, scenarios::format::names_of(protocols, &Protocol::name))));
    }
    if (!name.empty()) {
        warnings.push_back(fmt::format(
            "the header's protocol \"{}\" is not known here, so its waivers do not apply", name));
    }
    return nullptr;
}

const Waiver* waiver_of(std::string_view property, std::string_view clause,
                        std::span<const Waiver> waivers) {
    const auto found = std::ranges::find_if(waivers, [&](const Waiver& waiver) {
        return waiver.property == property && (waiver.clause.empty() || waiver.clause == clause);
    });
    return found == waivers.end() ? nullptr : &*found;
}

void cover(Coverage& coverage, const Clauses& clauses, const Brief& brief) {
    std::vector<std::string> lacking = clauses.lacking_in(*brief.logs);
    if (clauses.is(Clauses::one_clock) && brief.timing.skew != Duration{}) {
        lacking.emplace_back("a global clock");
    }
    for (const std::string_view clause : clauses.listed()) {
        if (waiver_of(clauses.property, clause, brief.waivers) != nullptr) {
            continue;
        }
        (lacking.empty() ? coverage.checked : coverage.unchecked).push_back(clause);
        if (!lacking.empty() &&
            (coverage.least_needs.empty() || lacking.size() < coverage.least_needs.size())) {
            coverage.least_needs = lacking;
        }
        for (const std::string& need : lacking) {
            if (!contains(coverage.needs, need)) {
                coverage.needs.push_back(need);
            }
        }
    }
}

/// What is waived is left out.
std::vector<Coverage> coverage_of(const Brief& brief) {
    std::vector<Coverage> all;
    for (const properties::PropertyInfo& property : properties::all_properties()) {
        Coverage coverage{property.name};
        for (const Clauses& clauses : all_clauses()) {
            if (clauses.property == property.name) {
                cover(coverage, clauses, brief);
            }
        }
        const auto table = all_clauses();
        if (find_by(table, &Clauses::property, property.name) == nullptr) {
            // A user's checker does not say what it reads.
            (brief.logs->size() > 0 ? coverage.checked : coverage.unchecked)
                .push_back(property.name);
        }
        if (!coverage.checked.empty() || !coverage.unchecked.empty()) {
            all.push_back(std::move(coverage));
        }
    }
    return all;
}

void add_unless_repeated(std::vector<Finding>& list, Finding finding) {
    const auto is_of_property = [&](const Finding& other) {
        return other.violation.property == finding.violation.property;
    };
    const auto is_same = [&](const Finding& other) {
        return is_of_property(other) && other.entity == finding.entity;
    };
    if (std::ranges::count_if(list, is_of_property) < per_property_max &&
        std::ranges::none_of(list, is_same)) {
        list.push_back(std::move(finding));
    }
}

void sort_out(std::vector<Finding> findings, std::span<const Waiver> waivers, Result& result) {
    for (Finding& finding : findings) {
        const Waiver* const waiver =
            waiver_of(finding.violation.property, finding.violation.clause, waivers);
        if (waiver == nullptr) {
            std::vector<Finding>& list = finding.doubt.empty() ? result.violations : result.doubts;
            add_unless_repeated(list, std::move(finding));
        } else if (waiver->is_reported && finding.doubt.empty()) {
            add_unless_repeated(result.lapses, std::move(finding));
        }
    }
    std::erase_if(result.doubts, [&](const Finding& doubt) {
        return std::ranges::any_of(result.violations, [&](const Finding& proven) {
            return proven.violation.property == doubt.violation.property &&
                   proven.entity == doubt.entity;
        });
    });
}

}  // namespace

bool Result::has_checked_anything() const {
    return std::ranges::any_of(coverage, [](const Coverage& one) { return !one.checked.empty(); });
}

report::Verdict Result::verdict() const {
    if (!violations.empty()) {
        return report::Verdict::fail;
    }
    return doubts.empty() && (has_checked_anything() || (is_whole && fact_count > 0))
               ? report::Verdict::pass
               : report::Verdict::inconclusive;
}

Result check_logs(const Logs& logs, const Options& options) {
    if (logs.is_empty()) {
        throw InputError(logs.warnings().front());
    }
    Result result{.files = logs.files(),
                  .node_names = logs.lexicon().nodes.names(),
                  .fact_count = logs.size(),
                  .is_whole = logs.is_whole(),
                  .warnings = logs.warnings()};
    result.log_count =
        std::ranges::count_if(logs.nodes(), [](const NodeLog& log) { return log.size > 0; });
    for (std::size_t node = 0; node < logs.nodes().size() && !logs.is_whole(); ++node) {
        if (logs.nodes()[node].is_said_to_host && logs.nodes()[node].size == 0) {
            result.warnings.push_back(
                fmt::format("a real moves to or from {}, which has no facts; is its log missing?",
                            result.node_names[node]));
        }
    }
    std::span<const Waiver> waivers = unknown_engine_waivers;
    if (const Protocol* const protocol = protocol_of(logs, options, result.warnings)) {
        result.protocol = protocol->name;
        waivers = protocol->waivers;
    }
    const ClockSurvey survey(logs);
    const Timing timing = timing_of(logs, options, survey, result.warnings);
    const Clocks clocks(logs, timing.skew == Duration{} ? Leads() : survey.leads);
    const Brief brief{&logs, timing, &clocks, waivers};

    Trial trial = try_logs(brief);
    result.skew = timing.skew;
    result.begins_in_mid_life = trial.begins_in_mid_life;
    result.coverage = coverage_of(brief);
    sort_out(std::move(trial.findings), waivers, result);

    std::vector<Finding*> shown;
    for (Finding& finding : result.violations.empty() ? result.doubts : result.violations) {
        shown.push_back(&finding);
    }
    add_recent_facts(brief, shown);
    return result;
}

std::vector<std::filesystem::path> log_files(std::span<const std::string> paths) {
    namespace fs = std::filesystem;
    std::vector<fs::path> files;
    for (const std::string& path : paths) {
        std::error_code error;
        std::vector<fs::path> found;
        if (path == "-" || !fs::is_directory(path, error)) {
            found.emplace_back(path);
        } else {
            for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
                if (entry.path().extension() == ".jsonl") {
                    insert_sorted(found, entry.path());
                }
            }
        }
        if (found.empty()) {
            throw InputError(fmt::format(
                "{}: {}", path, error ? error.message() : "the folder has no .jsonl file"));
        }
        files.insert(files.end(), found.begin(), found.end());
    }
    return files;
}

void check_files(std::span<const std::filesystem::path> files, const Options& options,
                 const std::function<void(const Result&)>& use) {
    std::set<std::filesystem::path> seen;
    for (const std::filesystem::path& file : files) {
        if (!seen.insert(file.lexically_normal()).second) {
            throw InputError(fmt::format("{} is given twice", traces::name_of_log(file)));
        }
    }
    while (!files.empty()) {
        Logs logs;
        std::size_t count = 0;
        do {
            logs.read(files[count++]);
        } while (count < files.size() &&
                 (count > 1 || !logs.is_whole() || !logs.has_global_clock()));
        use(check_logs(logs, options));
        files = files.subspan(count);
    }
}

}  // namespace ghostsim::check
