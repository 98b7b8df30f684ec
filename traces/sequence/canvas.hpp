#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <ghostsim/traces/label.hpp>
#include <ghostsim/traces/palette.hpp>

namespace ghostsim::traces::sequence {

/// In points, with y growing downwards.
struct Spot {
    double x = 0;
    double y = 0;
};

struct Box {
    Spot centre;
    double width = 0;
    double height = 0;
};

enum class Stroke : std::uint8_t { lifeline, arrow, loose_arrow };

/// A Graphviz graph in which everything has a fixed place. Text is drawn over lines.
class Canvas {
public:
    void text(const Box& box, const Label& label, const palette::Colours& colours,
              bool is_bold = false);
    /// Straight from spot to spot.
    void line(std::vector<Spot> spots, Stroke stroke);

    [[nodiscard]] std::string dot() const;

private:
    std::string statements_;
    std::size_t text_count_ = 0;
};

}  // namespace ghostsim::traces::sequence
