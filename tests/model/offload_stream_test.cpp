#include <initializer_list>
#include <string>

#include <ghostsim/model/bigworld/cellapp/offload_stream.hpp>
#include <ghostsim/sim/codec.hpp>
#include <ghostsim/tests/model/rich_entity.hpp>
#include <ghostsim/tests/support/catch.hpp>

namespace ghostsim::bigworld::rig {
namespace {

using sim::Bytes;

Bytes raw(std::initializer_list<unsigned char> bytes) {
    return {bytes.begin(), bytes.end()};
}

// Numbers are LEB128, and signed ones are zigzagged first: 50 is written as 100.
Bytes golden_stream() {
    const Bytes no_space_id = raw({0xff, 0xff, 0xff, 0xff, 0x0f});
    Bytes bytes;
    bytes += raw({5});                            // id
    bytes += raw({0});                            // teleportFailure
    bytes += raw({2});                            // two private properties:
    bytes += raw({3, 4}) + "gold" + raw({4, 0});  //   id, length, value, revision, stamp
    bytes += raw({6, 3}) + "key" + raw({0, 0});   //   the same
    bytes += raw({9}) + "RealProps";              // marker

    bytes += raw({3, 2});              // Base channel: version + 1, creation version
    bytes += raw({1, 1});              // next number to transmit, and to use
    bytes += raw({1});                 // one unacked packet:
    bytes += raw({5, 2, 1, 0});        //   channel, version, number 0
    bytes += raw({1, 0});              //   cumulative ack, no single acks
    bytes += raw({1, 1, 0, 0, 23});    //   a whole bundle, no datagram, not critical, size
    bytes += raw({0, 0x80, 0x01, 0});  //   work, carrying message kind 7
    bytes += raw({1, 1});              //   one message:
    bytes += raw({5}) + no_space_id;   //     entity, space
    bytes += raw({7, 0, 3}) + "xxx" + raw({0, 0});  //     ghostedDataUpdate of property 0
    bytes += raw({42, 0});                          //     version 21, work
    bytes += raw({0, 0});                           //   mark, resend count
    bytes += raw({0xff, 0xff, 0xff, 0x7f});         // highest ack: the number before 0
    bytes += raw({1});                              // next expected number
    bytes += raw({0x80, 0x04});                     // receive buffer of 512
    bytes += raw({1});                              // one buffered packet:
    bytes += raw({5, 2, 1, 2});                     //   channel, version, number 2
    bytes += raw({0, 0, 1, 1, 0, 0, 0, 0, 0, 0});   //   acks, the four flags, size, work, kinds
    bytes += raw({1, 1});                           //   one message:
    bytes += raw({5}) + no_space_id;                //     entity, space
    bytes += raw({7, 0, 0, 0, 0, 4, 0});  //     an empty ghostedDataUpdate of version 2, work
    bytes += raw({0});                    // no partial bundle
    bytes += raw({1});                    // one undispatched message (FIX-5):
    bytes += raw({5}) + no_space_id;      //   entity, space
    bytes += raw({27, 0});                //   destroyEntity, work

    bytes += raw({0, 0, 0, 2});               // velocity, topSpeed, topSpeedY, physics corrections
    bytes += raw({0});                        // auto-backup policy
    bytes += raw({4});                        // source space
    bytes += raw({1});                        // isTeleport
    bytes += raw({3, 4, 3, 2});               // three haunts: C, B and the source
    bytes += raw({0, 0});                     // controlledBy, load profile
    bytes += raw({9});                        // controllers: the last id
    bytes += raw({1, 8, 100, 20});            //   one timer: id, due, interval
    bytes += raw({1, 0x90, 0x03, 1, 14, 0});  //   a walk: x, z, speed, no wandering
    bytes += raw({2, 3});                     // a rider's seat
    bytes += raw({3, 0});                     // periods without a witness, recording entry
    bytes += "W" + raw({60, 1});              // a Witness: radius, one entry, and no deficit:
    bytes += raw({7, 3, 1, 0, 0, 0});  //   id, created, in range, not pinned, withheld or aliased
    bytes += raw({6, 0, 12, 8});       //   priority, last rise, cursor, vehicle
    bytes += raw({1, 1, 1});           //   one finer level, never held; the level
    bytes += raw({0});                 // Base properties for replay
    return bytes;
}

TEST_CASE("the bytes of onload are pinned, in the order of OFF-6") {
    const auto as_numbers = [](const Bytes& bytes) {
        const std::vector<unsigned char> unsigned_bytes(bytes.begin(), bytes.end());
        return std::vector<int>(unsigned_bytes.begin(), unsigned_bytes.end());
    };
    CHECK(as_numbers(written_stream().bytes) == as_numbers(golden_stream()));
}

TEST_CASE("the golden stream reads back as the real that wrote it") {
    Rig rig;
    const OffloadContents contents = read_on_b(rig, {golden_stream(), written_stream().tags});
    CHECK_FALSE(contents.is_failed_teleport);
    CHECK(contents.is_teleport);
    CHECK(contents.source_space == SpaceId{4});
    CHECK(contents.haunts == std::vector{app_c, app_b, app_a});

    Rig source;
    const Entity entity = rich_entity(source);
    const RealPart& real = contents.real;
    CHECK(sim::serialise(real.properties) == sim::serialise(entity.real->properties));
    CHECK(sim::serialise(real.controllers) == sim::serialise(entity.real->controllers));
    CHECK(sim::serialise(real.witness->entries) == sim::serialise(entity.real->witness->entries));
    CHECK(real.witness->deficit == 0);
    CHECK(real.corrections == 2);
    REQUIRE(real.undispatched.size() == 1);
    CHECK(real.undispatched.front().is<DestroyEntity>());
    CHECK(real.channel.version() == 3);
    CHECK(real.channel.creation_version() == 2);

    // The channel goes on: it resends the unacked packet, and releases the buffered one.
    rig.at(base).channel.reset();
    rig.at(app_b).channel = real.channel;
    rig.inject({base, app_b}, reliable_packet(1, 2));
    CHECK(rig.at(app_b).dispatched == Numbers{1, 2});
    rig.run_for(std::chrono::milliseconds(2500));
    const Packet& resent = rig.at(base).arrived.at(1);
    CHECK(resent.number == Sequence{0});
    CHECK(resent.version == 3);
    CHECK(resent.messages->at(0).tag.value.sender == app_a);
}

TEST_CASE("a bounce changes the teleportFailure flag and nothing else") {
    const Shared<OffloadStream> failed = as_failed_teleport(written_stream());
    CHECK(failed->bytes == golden_stream().replace(1, 1, raw({1})));
    Rig rig;
    CHECK(read_on_b(rig, *failed).is_failed_teleport);
}

TEST_CASE("a damaged stream is refused") {
    Rig rig;
    const OffloadStream whole = written_stream();
    const auto complaint_about = [&](const Bytes& bytes) -> std::string {
        try {
            read_on_b(rig, {bytes, whole.tags});
        } catch (const sim::MalformedBytes& error) {
            return error.what();
        }
        return "none";
    };
    const auto damaged_at = [&](std::size_t offset) {
        return Bytes(whole.bytes).replace(offset, 1, "?");
    };
    REQUIRE(complaint_about(whole.bytes) == "none");
    CHECK(complaint_about(damaged_at(0)) == "the stream is another entity's");
    CHECK(complaint_about(damaged_at(whole.bytes.find("Props"))) ==
          "the RealProps marker is missing");
    CHECK(complaint_about(damaged_at(whole.bytes.rfind('W'))) == "the Witness indicator is wrong");
    CHECK(complaint_about(whole.bytes + "?") == "bytes are left over");
    for (std::size_t size = 0; size < whole.bytes.size(); ++size) {
        CHECK(complaint_about(whole.bytes.substr(0, size)) == "the stream ends early");
    }
}

}  // namespace
}  // namespace ghostsim::bigworld::rig
