#include <array>

#include <ghostsim/model/bigworld/protocol.hpp>
#include <ghostsim/model/epoch/protocol.hpp>
#include <ghostsim/model/handoff/protocol.hpp>
#include <ghostsim/model/kbengine/protocol.hpp>
#include <ghostsim/scenarios/protocols.hpp>

namespace ghostsim::scenarios {

std::span<const Protocol* const> all_protocols() {
    static const std::array protocols{&bigworld::protocol(), &kbengine::protocol(),
                                      &epoch::protocol(), &handoff::protocol()};
    return protocols;
}

}  // namespace ghostsim::scenarios
