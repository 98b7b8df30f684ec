#include <cstddef>
#include <cstdint>

#include <ghostsim/model/bigworld/cellapp/offload_stream.hpp>
#include <ghostsim/sim/codec.hpp>
#include <ghostsim/sim/expect.hpp>
#include <ghostsim/tests/model/rich_entity.hpp>

namespace {

using namespace ghostsim;
using namespace ghostsim::bigworld;

const OffloadStream& sample() {
    static const OffloadStream stream = rig::written_stream();
    return stream;
}

}  // namespace

// Any bytes are refused with MalformedBytes, or give a real whose bounce can be read too. The input
// is XORed with a rich stream, so the search starts from a whole one and needs no corpus.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    OffloadStream stream = sample();
    stream.bytes.resize(size);
    for (std::size_t index = 0; index < size; ++index) {
        stream.bytes[index] = static_cast<char>(stream.bytes[index] ^ data[index]);
    }
    rig::Rig rig;
    try {
        rig::read_on_b(rig, stream);
    } catch (const sim::MalformedBytes&) {
        return 0;
    }
    sim::expect(rig::read_on_b(rig, *as_failed_teleport(stream)).is_failed_teleport,
                "a bounced stream says so");
    return 0;
}
