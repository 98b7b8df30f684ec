#include <array>

#include <ghostsim/model/bigworld/mercury/packet.hpp>
#include <ghostsim/model/bigworld/messages.hpp>
#include <ghostsim/model/overloaded.hpp>
#include <ghostsim/sim/codec.hpp>

namespace ghostsim::bigworld {
namespace {

template <class First, class Last>
bool lies_between(const Body& body) {
    return Body::index_of<First> <= body.index() && body.index() <= Body::index_of<Last>;
}

std::size_t size_of_values(const std::vector<Property>& properties) {
    std::size_t size = 0;
    for (const Property& property : properties) {
        size += property.value.size();
    }
    return size;
}

std::size_t size_of(const std::vector<Property>& properties) {
    constexpr std::size_t pose_and_header = 48;
    return pose_and_header + size_of_values(properties);
}

/// What goes to a client is packed tightly, and counts against its budget (AOI-15). 0 for the rest.
std::size_t size_for_client(const Body& body) {
    constexpr std::size_t with_id = 5;
    constexpr std::size_t with_pose = 22;
    return body.visit(Overloaded{
        [](const AvatarUpdate& update) -> std::size_t { return update.has_alias ? 9 : 12; },
        [](const UpdateEntity& update) { return with_id + size_of_values(update.properties); },
        [](const CallClientMethod&) { return with_id + 3; },
        [](const EnterAoi&) { return with_id + 1; },
        [](const LeaveAoi&) { return with_id; },
        [](const SetVehicle&) { return with_id + 4; },
        [](const ForcedPosition&) { return with_pose + 15; },
        [](const Authenticate&) { return with_id; },
        [](const auto& other) -> std::size_t {
            if constexpr (requires { other.portrait; }) {
                return with_pose + size_of_values(other.portrait->properties);
            }
            return 0;
        },
    });
}

template <class Kind>
Body read_as(sim::Reader& reader) {
    return reader.read<Kind>();
}

template <class... Kinds>
Body read_body(sim::Reader& reader, std::size_t index, boost::mp11::mp_list<Kinds...> /*kinds*/) {
    static constexpr std::array readers{&read_as<Kinds>...};
    return readers.at(index)(reader);
}

}  // namespace

Message::Message(EntityId about, Body content, Effort kind)
    : entity(about), body(std::move(content)), effort(kind) {}

Message::Message(EntityId about, SpaceId where, Body content)
    : entity(about), space(where), body(std::move(content)) {}
Message::Message(SpaceId about, Body content, Effort kind)
    : space(about), body(std::move(content)), effort(kind) {}
Message::Message(Body content, Effort kind) : body(std::move(content)), effort(kind) {}

void Message::write_to(sim::Writer& writer) const {
    writer(entity, space, body, effort, tag);
}

void Message::read_from(sim::Reader& reader) {
    reader(entity, space);
    const auto index = reader.read<std::size_t>();
    if (index >= Body::count) {
        throw sim::MalformedBytes("there is no such message");
    }
    body = read_body(reader, index, Body::Kinds{});
    reader(effort, tag);
}

std::size_t Message::wire_size() const {
    constexpr std::size_t small_message = 20;
    if (const std::size_t size = size_for_client(body); size > 0) {
        return size;
    }
    const auto bulk = Overloaded{
        [](const CreateGhost& create) { return size_of(create.snapshot->properties); },
        [](const Onload& onload) { return onload.stream->bytes.size(); },
        [](const GhostedDataUpdate& update) { return update.property.value.size(); },
        [](const OnloadTeleportedEntity& teleport) {
            return size_of(teleport.snapshot->properties) + teleport.stream->bytes.size();
        },
        [](const ForwardedBaseEntityPacket& wrapper) { return std::size_t{wrapper.packet->size}; },
        [](const CreateEntity& create) { return size_of(create.creation->data.properties); },
        [](const CreateEntityNearEntity& create) {
            return size_of(create.creation->data.properties);
        },
        [](const BackupCellEntity& backup) { return size_of(backup.data->properties); },
        [](const CellEntityLost& lost) { return size_of(lost.data->properties); },
        [](const WriteToDb& write) { return size_of(write.data->properties); },
        [](const WriteEntity& write) { return size_of(write.row->properties); },
        [](const BackupBaseEntity& backup) { return backup.image->bytes.size(); },
        [](const auto&) { return std::size_t{0}; },
    };
    return small_message + body.visit(bulk);
}

bool Message::is_reliable_for_client() const {
    const auto* update = body.get_if<AvatarUpdate>();
    return update != nullptr ? update->is_reliable : !is<Authenticate>() && !is<LoggedOff>();
}

Message carrier_of(EntityId entity, const MethodCall& call, Party receiver) {
    if (call.to == Party::base) {
        return {entity, CallBaseMethod{call}};
    }
    if (call.to != Party::cell) {
        return {entity, CallClientMethod{call, receiver == Party::base}};
    }
    if (call.caller != no_entity) {
        return {entity, RunExposedMethod{call}};
    }
    return receiver == Party::cell ? Message(entity, RunScriptMethod{call})
                                   : Message(entity, CallCellMethod{call});
}

const MethodCall* call_in(const Message& message) {
    return message.body.visit([](const auto& body) -> const MethodCall* {
        if constexpr (requires { body.call; }) {
            return &body.call;
        }
        return nullptr;
    });
}

MessageClass class_of(const Message& message) {
    if (lies_between<GhostSetReal, GhostVolatileInfo>(message.body)) {
        return MessageClass::ghost_only;
    }
    if (lies_between<RunScriptMethod, ForwardedBaseEntityPacket>(message.body)) {
        return MessageClass::real_only;
    }
    return MessageClass::other;
}

}  // namespace ghostsim::bigworld
