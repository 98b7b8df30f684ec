#include <array>

#include <ghostsim/model/bigworld/protocol.hpp>
#include <ghostsim/scenarios/protocols.hpp>

namespace ghostsim::scenarios {

std::span<const Protocol* const> all_protocols() {
    static const std::array protocols{&bigworld::protocol()};
    return protocols;
}

}  // namespace ghostsim::scenarios
