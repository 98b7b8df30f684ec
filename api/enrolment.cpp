#include <memory>
#include <utility>
#include <vector>

#include <ghostsim/api/enrolment.hpp>
#include <ghostsim/api/names.hpp>
#include <ghostsim/api/property_checker.hpp>
#include <ghostsim/scenarios/protocols.hpp>

namespace ghostsim::api::detail {
namespace {

std::mutex& enrolment_mutex() {
    static std::mutex mutex;
    return mutex;
}

void withdraw() {
    scenarios::set_added_protocols({});
    properties::set_added_checkers({});
}

}  // namespace

Enrolment::Enrolment(const Registry& registry) : lock_(enrolment_mutex()) {
    try {
        enrol(registry);
    } catch (...) {
        withdraw();
        throw;
    }
}

Enrolment::~Enrolment() {
    withdraw();
}

void Enrolment::enrol(const Registry& registry) {
    std::vector<std::unique_ptr<properties::AddedChecker>> checkers;
    checkers.reserve(registry.properties.size());
    for (const Property& property : registry.properties) {
        checkers.push_back(std::make_unique<PropertyChecker>(property));
    }
    properties::set_added_checkers(std::move(checkers));
    check_names(names_in(properties::all_properties(), &properties::PropertyInfo::name),
                "the registry", "property");

    std::vector<const ghostsim::Protocol*> tables;
    tables.reserve(registry.protocols.size());
    for (const Protocol& protocol : registry.protocols) {
        tables.push_back(&protocols_.emplace_back(protocol).tables());
    }
    scenarios::set_added_protocols(tables);
    check_names(names_in(scenarios::all_protocols(), &ghostsim::Protocol::name), "the registry",
                "protocol");
}

}  // namespace ghostsim::api::detail
