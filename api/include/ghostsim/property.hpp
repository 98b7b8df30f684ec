#pragma once

#include <any>
#include <concepts>
#include <string>
#include <string_view>

#include <ghostsim/detail/bytes.hpp>
#include <ghostsim/vocabulary.hpp>

namespace ghostsim::api {

namespace detail {
class PropertyChecker;
}

/// Where a checker files what it finds in the fact at hand.
class Findings {
public:
    Findings(const Findings&) = delete;
    Findings& operator=(const Findings&) = delete;

    /// `entity` may be no_entity.
    virtual void violation(EntityId entity, std::string_view sentence) = 0;

    [[nodiscard]] virtual std::string name_of(EntityId entity) const = 0;
    [[nodiscard]] virtual std::string name_of(NodeId node) const = 0;
    [[nodiscard]] virtual std::string name_of(SpaceId space) const = 0;

protected:
    Findings() = default;
    virtual ~Findings() = default;
};

/// A user's property. It judges every protocol, and logs.
class Property {
public:
    /// A `Checker` is a value with `void on_fact(const Fact&, Findings&)`.
    template <std::copyable Checker>
    static Property of(std::string_view name, std::string_view holds_when) {
        Property property;
        property.name_ = name;
        property.holds_when_ = holds_when;
        property.initial_ = Checker{};
        property.write_ = detail::write_any<Checker>;
        property.on_fact_ = [](std::any& checker, const Fact& fact, Findings& findings) {
            std::any_cast<Checker&>(checker).on_fact(fact, findings);
        };
        return property;
    }

private:
    friend class detail::PropertyChecker;

    Property() = default;

    std::string name_;
    std::string holds_when_;
    std::any initial_;
    detail::WriteAny write_ = nullptr;
    void (*on_fact_)(std::any& checker, const Fact& fact, Findings& findings) = nullptr;
};

}  // namespace ghostsim::api
