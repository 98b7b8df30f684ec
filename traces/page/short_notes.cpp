#include <ghostsim/traces/page/short_notes.hpp>
#include <ghostsim/traces/phrase.hpp>
#include <ghostsim/traces/sentence.hpp>

namespace ghostsim::traces::page {
namespace {

struct Pattern {
    Mark mark;
    std::string_view words;
};

Pattern gain_pattern(const Fact& fact) {
    if (fact.name == cause::create) {
        return {Mark::real, "{entity} is created, real here"};
    }
    if (fact.name == cause::bounce) {
        return {Mark::real, "{entity} is real here again (bounce)"};
    }
    return {Mark::real, "{entity} becomes real{aside}"};
}

std::optional<Pattern> pattern_for(const Fact& fact) {
    switch (fact.event) {
        case Event::real_gain:
            return gain_pattern(fact);
        case Event::real_lose:
            return Pattern{Mark::real, fact.name == cause::destroy
                                           ? "{entity} is destroyed"
                                           : "{entity} stops being real{aside}"};
        case Event::ghost_create:
            return Pattern{Mark::ghost, "ghost of {entity} created"};
        case Event::ghost_delete:
            return Pattern{Mark::ghost, "ghost of {entity} deleted"};
        case Event::ghost_handover:
            return Pattern{Mark::ghost, "ghost of {entity} expects {peer}"};
        case Event::ghost_follow:
            return Pattern{Mark::ghost, "ghost of {entity} follows {peer}"};
        case Event::ghost_store:
            return Pattern{Mark::buffer, "stores {name}"};
        case Event::ghost_play:
            return Pattern{Mark::buffer, "replays {name}{from}"};
        case Event::deferred_add:
            return Pattern{Mark::buffer, "defers {name}"};
        case Event::deferred_run:
            return Pattern{Mark::buffer, "runs the deferred {name}"};
        case Event::discard:
        case Event::ghost_discard:
            return Pattern{Mark::fault, "discards {name}"};
        case Event::packet_drop:
            return Pattern{Mark::drop, "network drops {name}{to}"};
        case Event::packet_resend:
            return Pattern{Mark::resend, "resends {name}{to}"};
        case Event::script_error:
            return Pattern{Mark::fault, "script error: {name}"};
        case Event::assertion:
            return Pattern{Mark::fault, "assertion fails: {name}"};
        case Event::node_crash:
            return Pattern{Mark::crash, fact.name.empty() || fact.name == reason::crash
                                            ? "crashes"
                                            : "exits{aside}"};
        case Event::node_start:
            return Pattern{Mark::plain, "starts again"};
        case Event::node_pause:
            return Pattern{Mark::fault, "paused"};
        case Event::lease_expire:
            return Pattern{Mark::fault, "lease runs out"};
        case Event::node_wake:
            return Pattern{Mark::plain, "back at work"};
        case Event::death_declare:
            return Pattern{Mark::fault, "declares {peer} dead{aside}"};
        case Event::death_defer:
            return Pattern{Mark::fault, "waits for the silent {peer}"};
        case Event::server_shutdown:
            return Pattern{Mark::fault, "shuts the server down{aside}"};
        case Event::base_reset:
            return Pattern{Mark::plain, "gives up the real of {entity}{aside}"};
        case Event::base_leave:
            return Pattern{Mark::plain, "Base of {entity} leaves{to}"};
        case Event::base_arrive:
            return Pattern{Mark::plain, "Base of {entity} arrives{aside}"};
        case Event::route_expire:
            return Pattern{Mark::plain, "forgets the route to {entity}"};
        case Event::base_route:
            return Pattern{Mark::plain, fact.peer == no_node ? "no cell mailbox for {entity}"
                                                             : "routes {entity}{to}"};
        case Event::cell_add:
            return Pattern{Mark::plain, "cell in {space} added"};
        case Event::cell_retire:
            return Pattern{Mark::plain, "cell in {space} retiring"};
        case Event::cell_remove:
            return Pattern{Mark::plain, "cell in {space} removed{awaiting}"};
        case Event::cell_ack:
            return Pattern{Mark::plain, "{peer} has acknowledged"};
        case Event::cell_delete:
            return Pattern{Mark::plain, "cell in {space} deleted"};
        case Event::client_login:
            return Pattern{Mark::plain, "logged in"};
        case Event::client_logout:
            return Pattern{Mark::plain, "logged out"};
        case Event::view_reset:
            return Pattern{Mark::plain, "drops its view"};
        case Event::view_create:
            return Pattern{Mark::ghost, "sees {entity}"};
        case Event::view_leave:
            return Pattern{Mark::ghost, "no longer sees {entity}"};
        case Event::call_refuse:
            return Pattern{Mark::fault, "refuses {name}"};
        case Event::witness_range:
            return Pattern{Mark::plain, "Witness of {entity}, {range} m"};
        case Event::witness_stop:
            return Pattern{Mark::plain, "Witness of {entity} ends"};
        case Event::history_trim:
            return Pattern{Mark::buffer, "trims events of {entity}"};
        case Event::vehicle_board:
            return Pattern{Mark::plain, "{entity} sits on {other}"};
        case Event::vehicle_leave:
            return Pattern{Mark::plain, "{entity} gets off {other}{aside}"};
        case Event::base_destroy:
            return Pattern{Mark::plain, "Base of {entity} destroyed"};
        case Event::db_write:
            return Pattern{Mark::plain, "commits save {id} of {entity}"};
        case Event::db_fail:
            return Pattern{Mark::fault, "save {id} fails"};
        case Event::db_load:
            return Pattern{Mark::plain, "new Base for {entity}"};
        default:
            return std::nullopt;
    }
}

}  // namespace

std::optional<Marking> short_note_for(const Fact& fact, const Names& names) {
    if (fact.event == Event::rest || fact.event == Event::drained) {
        return Marking{Mark::plain, sentence(fact, names)};
    }
    if (fact.event == Event::deadline) {
        return Marking{Mark::fault, sentence(fact, names)};
    }
    const std::optional<Pattern> pattern = pattern_for(fact);
    if (!pattern) {
        return std::nullopt;
    }
    return Marking{pattern->mark, fill_in(pattern->words, fact, names)};
}

}  // namespace ghostsim::traces::page
