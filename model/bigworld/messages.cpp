#include <boost/mp11/algorithm.hpp>

#include <ghostsim/model/bigworld/mercury/packet.hpp>
#include <ghostsim/model/bigworld/messages.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::bigworld {
namespace {

template <class First, class Last>
bool lies_between(const Body& body) {
    return boost::mp11::mp_find<Body, First>::value <= body.index() &&
           body.index() <= boost::mp11::mp_find<Body, Last>::value;
}

std::size_t size_of(const std::vector<Property>& properties) {
    constexpr std::size_t pose_and_header = 48;
    std::size_t size = pose_and_header;
    for (const Property& property : properties) {
        size += property.value.size();
    }
    return size;
}

}  // namespace

Message::Message() = default;
Message::Message(EntityId about, Body content) : entity(about), body(std::move(content)) {}
Message::Message(SpaceId about, Body content, Effort kind)
    : space(about), body(std::move(content)), effort(kind) {}
Message::Message(const Message& other) = default;
Message::Message(Message&& other) noexcept = default;
Message& Message::operator=(const Message& other) = default;
Message& Message::operator=(Message&& other) noexcept = default;
Message::~Message() = default;

std::size_t Message::wire_size() const {
    constexpr std::size_t small_message = 20;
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
        [](const auto&) { return std::size_t{0}; },
    };
    return small_message + std::visit(bulk, body);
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
