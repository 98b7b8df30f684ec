#include <exception>
#include <stdexcept>
#include <string>

#include <ghostsim/api/conversions.hpp>
#include <ghostsim/api/property_checker.hpp>
#include <ghostsim/sim/codec.hpp>

namespace ghostsim::api::detail {
namespace {

class Filing final : public Findings {
public:
    Filing(const ghostsim::Fact& fact, const Names& names, const properties::Report& report)
        : fact_(&fact), names_(&names), report_(&report) {}

    void violation(EntityId entity, std::string_view sentence) override {
        if (entity != no_entity && index_of(entity) >= names_->entities.size()) {
            throw std::invalid_argument("violation: there is no such entity");
        }
        report_->violation("violated", properties::Subject{inner(entity), fact_->node, fact_->t},
                           "{}", sentence);
    }

    [[nodiscard]] std::string name_of(EntityId entity) const override {
        return entity == no_entity ? "an unnamed entity" : names_->of(inner(entity));
    }
    [[nodiscard]] std::string name_of(NodeId node) const override {
        return node == no_node ? "an unnamed node" : names_->of(inner(node));
    }
    [[nodiscard]] std::string name_of(SpaceId space) const override {
        return space == no_space ? "an unnamed space" : names_->of(inner(space));
    }

private:
    const ghostsim::Fact* fact_;
    const Names* names_;
    const properties::Report* report_;
};

}  // namespace

void PropertyChecker::on(const ghostsim::Fact& fact, const Names& names,
                         const properties::Report& report) {
    if (is_scenery(fact.event)) {
        return;
    }
    const Fact shown{.event = info_of(fact.event).name,
                     .entity = outer(fact.entity),
                     .peer = outer(fact.peer),
                     .name = fact.name,
                     .id = fact.id,
                     .version = fact.version,
                     .state = fact.state,
                     .space = outer(fact.space),
                     .other = outer(fact.other),
                     .route = fact.route,
                     .at = outer(fact.at),
                     .node = outer(fact.node),
                     .t = fact.t};
    Filing filing(fact, names, report);
    try {
        property_->on_fact_(books_, shown, filing);
    } catch (const std::exception& error) {
        report.violation("threw", fact, "Its checker threw on the {} at {}: {}", shown.event,
                         fact.t, std::string_view(error.what()));
    }
}

void PropertyChecker::serialise(sim::Writer& writer) const {
    std::string bytes;
    property_->write_(bytes, books_);
    writer(bytes);
}

}  // namespace ghostsim::api::detail
