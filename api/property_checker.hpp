#pragma once

#include <any>
#include <memory>

#include <ghostsim/properties/added_checker.hpp>
#include <ghostsim/property.hpp>

namespace ghostsim::api::detail {

/// A user's checker, as the Judge sees it.
class PropertyChecker final : public properties::AddedChecker {
public:
    /// `property` must outlive it and its copies.
    explicit PropertyChecker(const Property& property)
        : property_(&property), books_(property.initial_) {}

    [[nodiscard]] properties::PropertyInfo info() const override {
        return {property_->name_, property_->holds_when_};
    }
    [[nodiscard]] std::unique_ptr<AddedChecker> clone() const override {
        return std::make_unique<PropertyChecker>(*this);
    }
    void on(const ghostsim::Fact& fact, const Names& names,
            const properties::Report& report) override;
    void serialise(sim::Writer& writer) const override;

private:
    const Property* property_;
    std::any books_;
};

}  // namespace ghostsim::api::detail
