#include <ghostsim/model/bigworld/nodes.hpp>
#include <ghostsim/sim/codec.hpp>

namespace ghostsim::bigworld {

void Servers::serialise(const Process& process, sim::Writer& writer) {
    writer(process);
}

void Servers::serialise(const Packet& packet, sim::Writer& writer) {
    writer(packet);
}

void Servers::serialise(sim::Writer& writer) const {
    writer(surroundings.stage);
}

}  // namespace ghostsim::bigworld
