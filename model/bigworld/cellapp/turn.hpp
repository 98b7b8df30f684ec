#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include <ghostsim/model/bigworld/cellapp/state.hpp>

namespace ghostsim::bigworld {

class Turn;

/// FIX-47. Once a CellApp has said farewell, its exit waits until the peer has all that was sent to
/// it so far. An ack would not do, since there are none at link level.
void confirm_before_exit(const Turn& turn, NodeId peer);

/// One handler's turn on a CellApp: its state and its context.
///
/// A function that takes an `Entity&` and can run a script or a playback says so. Afterwards that
/// reference may dangle, and the caller finds the record again by its EntityHandle. Records are
/// separate allocations, so AddressSanitizer reports a caller that forgets.
class Turn : public Context {
public:
    Turn(CellApp& state, const Context& context) : Context(context), app(state) {}

    [[nodiscard]] Entity* find(EntityId id) const { return app.entities.find(id); }
    [[nodiscard]] Entity* find(EntityHandle handle) const {
        Entity* entity = find(handle.id);
        return entity != nullptr && entity->incarnation.value == handle.incarnation ? entity
                                                                                    : nullptr;
    }
    template <class Key>
    [[nodiscard]] Entity* find_real(Key key) const {
        Entity* entity = find(key);
        return entity != nullptr && entity->real ? entity : nullptr;
    }
    [[nodiscard]] Cell* find_cell(SpaceId space) const {
        const auto found = app.cells.find(space);
        return found == app.cells.end() ? nullptr : &found->second;
    }

    void post(NodeId to, Message message) const {
        const bool is_after_farewell = app.unanswered && message.effort == Effort::work &&
                                       !message.is<Confirm>() && !message.is<ConfirmReply>();
        app.channels.post(to, std::move(message), *this);
        if (is_after_farewell) {
            confirm_before_exit(*this, to);
        }
    }

    CellApp& app;

    /// The nearby entity that a running `onTeleportSuccess` was handed, and may treat as a real
    /// (CB-3).
    EntityId trusted_entity = no_entity;

    struct Notice {
        EntityId entity;
        std::string_view callback;
        EntityId about = no_entity;
    };
    /// Callbacks about who sees whom. They wait until what set them off is done (CB-1).
    std::vector<Notice> notices;
};

}  // namespace ghostsim::bigworld
