#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <tuple>

#include <ghostsim/properties/client_picture.hpp>

namespace ghostsim::properties {

/// Keeps each client's picture of the world, and judges the order in which it is painted.
class ClientView {
public:
    static constexpr std::string_view property = "client-view";
    static constexpr EventSet events{
        Event::client_login,    Event::client_logout,  Event::view_reset,    Event::view_enter,
        Event::view_create,     Event::view_leave,     Event::view_move,     Event::view_call,
        Event::input_send,      Event::property_copy,  Event::witness_range, Event::witness_stop,
        Event::witness_rule,    Event::witness_update, Event::history_trim,  Event::discard,
        Event::offload_disable, Event::call_send,      Event::real_gain,     Event::real_lose,
        Event::ghost_create,    Event::rest,           Event::deadline,      Event::drained,
        Event::base_reset};

    ClientView() = default;
    explicit ClientView(Terms terms) : terms_{terms} {}

    void on(const Fact& fact, const Census& census, const Report& report);

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.pictures_, self.terms_, self.last_broadcast_, self.repeatable_);
    }

private:
    void on_session(const Fact& fact, const Census& census);
    void on_handshake(const Fact& fact, const Report& report);
    void on_news(const Fact& fact, const Report& report);
    void on_broadcast(const Fact& fact, const Census& census);
    void on_mishap(const Fact& fact);
    void on_witness(const Fact& fact, const Report& report);
    void on_copy_of_entity(const Fact& fact, const Census& census);

    IdMap<EntityId, ClientPicture> pictures_;
    ViewTerms terms_;
    std::uint64_t last_broadcast_ = 0;
    /// The last broadcast before each entity last moved or got a new ghost. Up to there, calls may
    /// repeat, for it as a viewer and for those who see it (WINV-5).
    std::map<EntityId, std::uint64_t> repeatable_;
};

}  // namespace ghostsim::properties
