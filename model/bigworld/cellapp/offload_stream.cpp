#include <ghostsim/model/bigworld/cellapp/offload_stream.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/sim/codec.hpp>

namespace ghostsim::bigworld {
namespace {

constexpr std::string_view real_marker = "RealProps";
constexpr char no_witness = '-';
constexpr char with_witness = 'W';
constexpr std::size_t usual_size = 200;

/// Holds the place of a field that nothing in the model reads or changes.
constexpr std::uint8_t unmodelled = 0;
constexpr std::size_t speed_field_count = 3;

void skip_unmodelled(sim::Reader& reader, std::size_t count) {
    for (; count > 0; --count) {
        reader.read<std::uint8_t>();
    }
}

void demand(bool holds, const char* problem) {
    if (!holds) {
        throw sim::MalformedBytes(problem);
    }
}

std::vector<NodeId> listed_haunts(const RealPart& real, const Context& context) {
    std::vector<NodeId> apps;
    apps.reserve(real.haunts.size() + 1);
    for (const Haunt& haunt : real.haunts) {
        apps.push_back(haunt.app);
    }
    if (!contains(apps, context.self()) && context.keeps(Switch::list_source_as_haunt)) {
        apps.push_back(context.self());
    }
    return apps;
}

}  // namespace

Shared<OffloadStream> write_offload_stream(const Entity& entity, bool is_teleport,
                                           const Context& context) {
    const RealPart& real = *entity.real;
    auto stream = std::make_shared<OffloadStream>();
    stream->base = entity.replica.base;
    stream->channel_version = wrap(real.channel.version() + 1);
    stream->bytes.reserve(usual_size);
    sim::Writer write(stream->bytes, &stream->tags.value);

    write(entity.id, false);  // teleportFailure
    write(real.properties);
    write(real_marker);
    real.channel.write_to(write, context);
    write(real.undispatched);
    write(unmodelled, unmodelled, unmodelled);  // velocity, top speeds
    write(real.corrections);
    write(unmodelled);  // auto-backup policy
    write(entity.space, is_teleport);
    write(listed_haunts(real, context));
    write(unmodelled, unmodelled);  // controlledBy, load profile
    write(context.keeps(Switch::stream_controllers) ? real.controllers : RealControllers{});
    write(real.seat);
    write(entity.unwitnessed_periods);
    write(unmodelled);  // recording entry
    write(real.witness ? with_witness : no_witness);
    if (real.witness) {
        // AOI-18
        const std::vector<EntityCache> none;
        write(real.witness->radius,
              context.keeps(Switch::stream_entries) ? real.witness->entries : none);
    }
    write(unmodelled);  // Base properties for replay
    return stream;
}

OffloadContents read_offload_stream(const OffloadStream& stream, const Entity& ghost,
                                    const Context& context) {
    sim::Reader tags(stream.tags.value);
    sim::Reader read(stream.bytes, &tags);
    OffloadContents contents;
    RealPart& real = contents.real;

    demand(read.read<EntityId>() == ghost.id, "the stream is another entity's");
    read(contents.is_failed_teleport, real.properties);
    demand(read.read<std::string>() == real_marker, "the RealProps marker is missing");
    real.channel = Channel::read_from(read, ghost.id, ghost.replica.base, context);
    read(real.undispatched);
    skip_unmodelled(read, speed_field_count);
    read(real.corrections);
    skip_unmodelled(read, 1);
    read(contents.source_space, contents.is_teleport, contents.haunts);
    skip_unmodelled(read, 2);
    read(real.controllers);
    read(real.seat, contents.unwitnessed_periods);
    skip_unmodelled(read, 1);
    if (const char indicator = read.read<char>(); indicator != no_witness) {
        demand(indicator == with_witness, "the Witness indicator is wrong");
        Witness& witness = real.witness.emplace();
        read(witness.radius, witness.entries);
    }
    skip_unmodelled(read, 1);
    demand(read.finished(), "bytes are left over");
    return contents;
}

Shared<OffloadStream> as_failed_teleport(const OffloadStream& stream) {
    auto failed = std::make_shared<OffloadStream>(stream);
    const std::size_t flag_offset =
        sim::serialise(sim::Reader(stream.bytes).read<EntityId>()).size();
    failed->bytes.at(flag_offset) = 1;
    return failed;
}

}  // namespace ghostsim::bigworld
