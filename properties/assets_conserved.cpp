#include <ghostsim/properties/assets_conserved.hpp>

namespace ghostsim::properties {

void AssetsConserved::on(const Fact& fact, const Census& /*census*/, const Report& report) {
    if (fact.event == Event::asset_open) {
        balances_.edit(fact.entity) = fact.balance;
        return;
    }
    if (fact.other != no_entity) {
        balances_.edit(fact.other) += fact.amount;
    }
    const std::int64_t due = balances_[fact.entity] - fact.amount;
    balances_.edit(fact.entity) = fact.balance;
    if (fact.balance != due) {
        const bool is_surplus = fact.balance > due;
        report.violation(is_surplus ? "duplicated" : "lost", fact,
                         "{} gave {} to {} at {}, and {} now stores {} for it where {} should be "
                         "left, so assets were {}.",
                         fact.entity, fact.amount, fact.other, fact.t, fact.node, fact.balance, due,
                         std::string_view(is_surplus ? "duplicated" : "lost"));
    } else if (due < 0) {
        report.violation("overdrawn", fact, "{} gave {} to {} at {}, but had only {}.", fact.entity,
                         fact.amount, fact.other, fact.t, due + fact.amount);
    }
}

}  // namespace ghostsim::properties
