#pragma once

#include <memory>
#include <span>
#include <vector>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/properties/property_names.hpp>
#include <ghostsim/properties/report.hpp>

namespace ghostsim::sim {
class Writer;
}

namespace ghostsim::properties {

/// The checker of a property that a user's program adds. It is shown every fact.
class AddedChecker {
public:
    AddedChecker& operator=(const AddedChecker&) = delete;
    virtual ~AddedChecker() = default;

    [[nodiscard]] virtual PropertyInfo info() const = 0;
    [[nodiscard]] virtual std::unique_ptr<AddedChecker> clone() const = 0;
    virtual void on(const Fact& fact, const Names& names, const Report& report) = 0;
    virtual void serialise(sim::Writer& writer) const = 0;

protected:
    AddedChecker() = default;
    AddedChecker(const AddedChecker&) = default;
};

/// Each Judge starts with a copy of these.
std::span<const std::unique_ptr<AddedChecker>> added_checkers();

/// Replaces them, and the end of `all_properties()`. No run may be under way.
void set_added_checkers(std::vector<std::unique_ptr<AddedChecker>> checkers);

}  // namespace ghostsim::properties
