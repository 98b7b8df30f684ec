#include <xxhash.h>

#include <ghostsim/sim/hash.hpp>

namespace ghostsim::sim {

std::uint64_t hash_bytes(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace ghostsim::sim
