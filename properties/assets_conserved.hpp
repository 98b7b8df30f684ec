#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>

#include <ghostsim/properties/checker.hpp>

namespace ghostsim::properties {

/// Keeps accounts of its own, and compares them with what storage holds after each transfer.
class AssetsConserved {
public:
    static constexpr std::string_view property = "assets-conserved";
    static constexpr EventSet events{Event::asset_open, Event::asset_move};

    void on(const Fact& fact, const Census& census, const Report& report);

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.balances_);
    }

private:
    Ledger<EntityId, std::int64_t> balances_;
};

}  // namespace ghostsim::properties
