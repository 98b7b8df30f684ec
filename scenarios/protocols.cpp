#include <vector>

#include <ghostsim/model/bigworld/protocol.hpp>
#include <ghostsim/model/epoch/protocol.hpp>
#include <ghostsim/model/handoff/protocol.hpp>
#include <ghostsim/model/kbengine/protocol.hpp>
#include <ghostsim/scenarios/protocols.hpp>

namespace ghostsim::scenarios {
namespace {

std::vector<const Protocol*>& protocol_roll() {
    static std::vector protocols{&bigworld::protocol(), &kbengine::protocol(), &epoch::protocol(),
                                 &handoff::protocol()};
    return protocols;
}

}  // namespace

std::span<const Protocol* const> all_protocols() {
    return protocol_roll();
}

void set_added_protocols(std::span<const Protocol* const> added) {
    std::vector<const Protocol*>& protocols = protocol_roll();
    std::erase_if(protocols, [](const Protocol* protocol) { return protocol->is_added; });
    protocols.insert(protocols.begin(), added.begin(), added.end());
}

}  // namespace ghostsim::scenarios
