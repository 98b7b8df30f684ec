#include <utility>

#include <ghostsim/sim/fingerprints.hpp>

namespace ghostsim::sim {

void Fingerprints::grow() {
    const Cells old = std::exchange(cells_, Cells(2 * cells_.size()));
    --shift_;
    for (const Cell& cell : old) {
        if (const std::uint64_t fingerprint = cell.load(std::memory_order_relaxed);
            fingerprint != free) {
            std::size_t index = home_of(fingerprint);
            while (cells_[index].load(std::memory_order_relaxed) != free) {
                index = (index + 1) & (cells_.size() - 1);
            }
            cells_[index].store(fingerprint, std::memory_order_relaxed);
        }
    }
}

}  // namespace ghostsim::sim
