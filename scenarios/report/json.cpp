#include <cstddef>
#include <utility>

#include <ghostsim/scenarios/cause.hpp>
#include <ghostsim/scenarios/metrics.hpp>
#include <ghostsim/scenarios/report/json.hpp>
#include <ghostsim/scenarios/report/json_values.hpp>
#include <ghostsim/scenarios/report/wording.hpp>
#include <ghostsim/scenarios/shrink/size.hpp>

namespace ghostsim::report {
namespace {

template <class Id>
Json name_or_null(Id id, Id none, const Names& names) {
    return id == none ? Json() : Json(names.of(id));
}

Json violation_json(const Violation& violation, const Names& names) {
    return {{"property", violation.property},
            {"entity", name_or_null(violation.entity, no_entity, names)},
            {"node", name_or_null(violation.node, no_node, names)},
            {"t", violation.t.count()},
            {"message", violation.message},
            {"recent_facts", violation.recent_facts}};
}

Json values_json(const std::vector<Value>& values, const EntitySpec& spec) {
    Json by_name = Json::object();
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (!values[index].empty()) {
            by_name[spec.properties.at(index).name] = Json::parse(values[index]);
        }
    }
    return by_name;
}

Json point_json(const std::optional<Point>& at) {
    return at ? Json::array({scaled(at->x, metre), scaled(at->z, metre)}) : Json();
}

void add_view(Json& result, const EntityView& player, EntityId id, const WorldSpec& world) {
    result["sees"] = player.view ? Json::array() : Json();
    result["view"] = player.view ? Json::object() : Json();
    for (const Sighted& seen : player.view.value_or(std::vector<Sighted>())) {
        const std::string& name = world.names.of(seen.entity);
        if (seen.entity != id) {
            result["sees"].push_back(name);
        }
        result["view"][name] =
            values_json(seen.properties, world.entities.at(index_of(seen.entity)));
    }
    result["client_bytes"] = player.client_bytes;
}

Json entity_json(const EntityView& entity, EntityId id, const WorldSpec& world) {
    const Names& names = world.names;
    const EntitySpec& spec = world.entities.at(index_of(id));
    Json ghosts = Json::array();
    for (const NodeId node : entity.ghosts) {
        ghosts.push_back(names.of(node));
    }
    Json result{{"real", name_or_null(entity.real, no_node, names)},
                {"ghosts", std::move(ghosts)},
                {"space", name_or_null(entity.space, no_space, names)},
                {"at", point_json(entity.at)},
                {"base_route", name_or_null(entity.base_route, no_node, names)},
                {"properties", values_json(entity.properties, spec)}};
    if (entity.rides != no_entity) {
        result["rides"] = names.of(entity.rides);
    }
    if (entity.saved) {
        result["saved"] = values_json(*entity.saved, spec);
    }
    if (spec.has_client()) {
        add_view(result, entity, id, world);
    }
    return result;
}

Json entities_json(const std::vector<EntityView>& entities, const WorldSpec& world) {
    // Names are unique, and inserting by key would search all the earlier ones.
    Json::object_t by_name;
    by_name.reserve(entities.size());
    for (std::size_t index = 0; index < entities.size(); ++index) {
        by_name.emplace_back(world.names.entities.at(index),
                             entity_json(entities[index], id_at<EntityId>(index), world));
    }
    return by_name;
}

Json stats_json(const scenarios::Stats& stats) {
    Json metrics;
    for (const scenarios::MetricInfo& metric : scenarios::all_metrics()) {
        metrics[std::string(metric.name)] = stats.*metric.value;
    }
    return metrics;
}

Json hunts_json(const std::vector<scenarios::Hunt>& hunts) {
    Json runs = Json::array();
    for (const scenarios::Hunt& hunt : hunts) {
        runs.push_back(hunt.end == scenarios::Hunt::End::caught ? Json(hunt.runs) : Json());
    }
    const std::optional<std::uint64_t> median = median_runs(hunts);
    return {{"median_runs", median ? Json(*median) : Json()}, {"runs", std::move(runs)}};
}

Json mutant_json(const scenarios::MutantRecord& mutant, const scenarios::Survey& survey) {
    const std::vector<std::string> catchers = catchers_of(mutant);
    const std::optional<ScenarioSize> size = shrunk_size(mutant);
    Json result{
        {"id", mutant.rule->id},
        {"name", mutant.rule->mutant},
        {"status", name_of(fate_of(mutant))},
        {"property", catchers.empty() ? Json() : Json(catchers.front())},
        {"properties", catchers},
        {"budget", mutant.budget},
        {"strategies", Json::object()},
        {"shrunk", size ? Json{{"steps", size->steps}, {"actions", size->actions}} : Json()}};
    for (std::size_t index = 0; index < survey.strategies.size(); ++index) {
        result["strategies"][std::string(name_of(survey.strategies[index]))] =
            hunts_json(mutant.hunts[index]);
    }
    if (fate_of(mutant) != Fate::caught) {
        result["reason"] = reason_of(mutant, survey);
    }
    return result;
}

/// See scenarios/campaign/merge.cpp.
Json shard_json(const CampaignReport& report) {
    const scenarios::CampaignResult& result = report.result;
    const scenarios::ShardRecord& record = *result.shard;
    Json symptoms = Json::object();
    for (const auto& [symptom, seen] : record.samples.symptoms()) {
        Json samples = Json::array();
        for (const scenarios::Sample& sample : seen.samples) {
            samples.push_back({{"run", sample.run},
                               {"length", sample.rank.first},
                               {"scenario", format_scenario(sample.scenario)}});
        }
        symptoms[symptom] = {{"runs", seen.run_count}, {"samples", std::move(samples)}};
    }
    std::vector<std::uint64_t> probes = result.stats.probes;
    probes.resize(result.protocol->probes.size());
    return {{"index", record.shard.index},
            {"count", record.shard.count},
            {"campaign", format_digest(record.campaign)},
            {"protocol", result.protocol->name},
            {"interrupted", report.was_interrupted},
            {"stop_at_first", record.stops_at_first},
            {"known",
             {{"causes", scenarios::ids_in(result.known.causes, *result.protocol)},
              {"symptoms", result.known.symptoms}}},
            {"probes", probes},
            {"symptoms", std::move(symptoms)}};
}

}  // namespace

std::string replay_json(const Replay& replay) {
    const scenarios::Outcome& outcome = replay.outcome();
    Json result{{"scenario", replay.file()},
                {"verdict", name_of(outcome.passed ? Verdict::pass : Verdict::fail)},
                {"digest", format_digest(outcome.digest)},
                {"violations", Json::array()},
                {"unpromised", Json::array()}};
    for (const Violation& violation : outcome.violations) {
        result["violations"].push_back(violation_json(violation, replay.world().names));
    }
    for (const Violation& lapse : outcome.lapses) {
        result["unpromised"].push_back(violation_json(lapse, replay.world().names));
    }
    if (outcome.complaint) {
        result["error"] = *outcome.complaint;
    }
    for (const scenarios::Metric& metric :
         metrics_of(outcome.stats, outcome.migrations, outcome.felt)) {
        result["stats"][metric.name] = metric.value;
    }
    result["entities"] = entities_json(outcome.entities, replay.world());
    return json_line(result);
}

std::string campaign_json(const CampaignReport& report) {
    const scenarios::CampaignResult& result = report.result;
    Json stats{{"runs", result.runs},
               {"failed_runs", result.failed_runs},
               {"known_runs", result.known_runs},
               {"migrations", report.migrations()}};
    stats.update(stats_json(result.stats));

    Json failures = Json::array();
    for (std::size_t index = 0; index < result.failures.size(); ++index) {
        const scenarios::Failure& failure = result.failures[index];
        const Reproducer& saved = report.reproducers.at(index);
        failures.push_back(
            {{"property", failure.violation.property},
             {"scenario", saved.scenario},
             {"picture", saved.picture ? Json(*saved.picture) : Json()},
             {"page", saved.page ? Json(*saved.page) : Json()},
             {"message", failure.violation.message},
             {"cause",
              failure.cause ? Json(scenarios::ids_in(*failure.cause, *result.protocol)) : Json()},
             {"symptoms", failure.symptoms},
             {"runs", failure.run_count},
             {"run", failure.run},
             {"steps", failure.scenario.steps.size()},
             {"actions", count_actions(failure.scenario)},
             {"fully_shrunk", failure.is_fully_shrunk}});
    }
    Json whole{{"verdict", name_of(report.verdict())},
               {"seed", result.seed},
               {"strategy", name_of(result.strategy)},
               {"digest", format_digest(result.digest)},
               {"stats", std::move(stats)},
               {"failures", std::move(failures)},
               {"unreached_probes", report.unreached_probes()}};
    if (!report.missing_shards.empty()) {
        whole["missing_shards"] = report.missing_shards;
    }
    if (result.shard) {
        whole["shard"] = shard_json(report);
    }
    return json_line(whole);
}

std::string survey_json(const scenarios::Survey& survey) {
    Json mutants = Json::array();
    for (const scenarios::MutantRecord& mutant : survey.mutants) {
        mutants.push_back(mutant_json(mutant, survey));
    }
    return json_line({{"verdict", name_of(verdict_of(survey))},
                      {"seed", survey.first_seed},
                      {"seeds", survey.seeds},
                      {"mutants", std::move(mutants)}});
}

}  // namespace ghostsim::report
