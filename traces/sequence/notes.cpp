#include <algorithm>
#include <initializer_list>
#include <string>

#include <ghostsim/traces/phrase.hpp>
#include <ghostsim/traces/sequence/notes.hpp>

namespace ghostsim::traces::sequence {
namespace {

std::optional<Note> note_in_any_story(const Fact& fact) {
    switch (fact.event) {
        case Event::real_gain:
        case Event::real_lose:
            return Note{Mark::real};
        case Event::ghost_create:
        case Event::ghost_delete:
        case Event::ghost_handover:
        case Event::ghost_follow:
            return Note{Mark::ghost};
        case Event::ghost_store:
        case Event::deferred_add:
            return Note{Mark::store};
        case Event::ghost_play:
        case Event::deferred_run:
            return Note{Mark::replay};
        case Event::packet_drop:
            return Note{Mark::drop, true};
        case Event::packet_resend:
            return Note{Mark::resend, true};
        case Event::node_crash:
            return Note{Mark::crash};
        case Event::discard:
        case Event::ghost_discard:
        case Event::script_error:
        case Event::assertion:
        case Event::node_pause:
        case Event::lease_expire:
        case Event::death_declare:
        case Event::death_defer:
        case Event::server_shutdown:
        case Event::space_shutdown:
        case Event::call_refuse:
        case Event::db_fail:
        case Event::deadline:
        case Event::alert:
        case Event::node_fence:
            return Note{Mark::fault};
        case Event::call_send:
        case Event::call_run:
            return Note{Mark::plain, true};
        case Event::node_start:
        case Event::node_wake:
        case Event::death_notice:
        case Event::base_create:
        case Event::base_doom:
        case Event::base_reset:
        case Event::base_leave:
        case Event::base_arrive:
        case Event::base_route:
        case Event::base_destroy:
        case Event::route_expire:
        case Event::cell_add:
        case Event::cell_retire:
        case Event::cell_remove:
        case Event::cell_ack:
        case Event::cell_delete:
        case Event::client_login:
        case Event::client_logout:
        case Event::view_reset:
        case Event::view_create:
        case Event::view_leave:
        case Event::witness_range:
        case Event::witness_stop:
        case Event::history_trim:
        case Event::vehicle_board:
        case Event::vehicle_leave:
        case Event::db_write:
        case Event::db_load:
        case Event::migration_phase:
        case Event::request_send:
        case Event::request_reply:
        case Event::asset_move:
        case Event::rest:
        case Event::drained:
            return Note{Mark::plain};
        default:
            return std::nullopt;
    }
}

std::optional<Note> note_as_evidence(const Fact& fact, const Violation& violation) {
    const auto is_for = [&violation](std::initializer_list<std::string_view> properties) {
        return std::ranges::find(properties, violation.property) != properties.end();
    };
    const auto note_if = [](bool is_evidence, bool is_routine = false) {
        return is_evidence ? std::optional(Note{Mark::plain, is_routine}) : std::nullopt;
    };
    const bool is_in_failing_step = fact.node == violation.node && fact.t == violation.t &&
                                    is_for({"engine-assertion", "callback-order"});
    switch (fact.event) {
        case Event::update:
        case Event::ghost_update:
            return note_if(is_for({"subsequence-order", "ghost-convergence"}), true);
        case Event::haunt_remove:
            return note_if(is_for({"subsequence-order", "ghost-convergence"}));
        case Event::call_send:
        case Event::call_run:
            return note_if(mentions(violation.message, fact.name));
        case Event::callback:
            return note_if(is_in_failing_step || mentions(violation.message, fact.name));
        case Event::offload_queue:
            return note_if(is_in_failing_step);
        case Event::timer_add:
        case Event::timer_fire:
        case Event::timer_cancel:
        case Event::backup_load:
            return note_if(is_for({"state-preserved"}));
        case Event::backup_keep:
            return note_if(is_for({"state-preserved"}), true);
        case Event::property_set:
            return note_if(mentions(violation.message, fact.name), true);
        case Event::property_copy:
            return note_if(is_for({"persistence", "client-view", "data-domains"}) &&
                               mentions(violation.message, fact.name),
                           true);
        case Event::db_save:
        case Event::db_ack:
            return note_if(is_for({"persistence"}));
        case Event::view_enter:
        case Event::view_call:
        case Event::witness_rule:
            return note_if(is_for({"client-view"}));
        case Event::view_move:
        case Event::input_send:
        case Event::input_apply:
            return note_if(is_for({"client-view"}), true);
        case Event::migration_begin:
            return note_if(is_for({"one-handoff"}));
        case Event::section_view:
            return note_if(is_for({"streaming"}), true);
        case Event::section_change:
            // Not routine, since folding would tell several sections as one.
            return note_if(is_for({"streaming"}) &&
                           (fact.t == violation.t ||
                            mentions(violation.message, "section " + std::to_string(fact.id))));
        case Event::preload_begin:
        case Event::preload_done:
        case Event::preload_end:
        case Event::preload_accept:
            return note_if(is_for({"streaming"}));
        case Event::base_backup:
        case Event::base_forget:
        case Event::base_rehash:
            return note_if(is_for({"base-survival"}), true);
        default:
            return std::nullopt;
    }
}

}  // namespace

std::optional<Note> note_for(const Fact& fact, const Violation* violation) {
    const std::optional<Note> evidence =
        violation != nullptr ? note_as_evidence(fact, *violation) : std::nullopt;
    return evidence ? evidence : note_in_any_story(fact);
}

}  // namespace ghostsim::traces::sequence
