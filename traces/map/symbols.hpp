#pragma once

#include <cstdint>
#include <set>

#include <ghostsim/traces/map/figures.hpp>
#include <ghostsim/traces/map/sheet.hpp>

namespace ghostsim::traces::map {

/// Each differs from the others in shape, and not only in colour.
enum class Symbol : std::uint8_t {
    real,
    ghost,
    in_flight,
    gone,
    violation,
    dot,
    walk,
    jump,
    tether,
    flight,
    border,
    margin,
    ended,
    standing_still,
    cut_off,
};

Symbol symbol_of(Marker::Kind kind);
Symbol symbol_of(Trail::Kind kind);

/// Draws symbols, and remembers which for the legend.
class Symbols {
public:
    explicit Symbols(Sheet& sheet) : sheet_(&sheet) {}

    void draw_at(Symbol symbol, Spot spot);
    void draw_along(Symbol symbol, std::span<const Spot> spots);
    void draw_over(Symbol symbol, const Box& box);

    /// Explains those that were drawn, from the sheet's origin down.
    void draw_legend();

private:
    Sheet* sheet_;
    std::set<Symbol> used_;
};

}  // namespace ghostsim::traces::map
