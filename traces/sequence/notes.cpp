#include <ghostsim/traces/phrase.hpp>
#include <ghostsim/traces/sentence.hpp>
#include <ghostsim/traces/sequence/notes.hpp>

namespace ghostsim::traces::sequence {
namespace {

struct Pattern {
    Tone tone;
    std::string_view words;
};

Pattern gain_pattern(const Fact& fact) {
    if (fact.name == cause::create) {
        return {Tone::real, "{entity} is created, real here"};
    }
    if (fact.name == cause::bounce) {
        return {Tone::real, "{entity} is real here again (bounce)"};
    }
    return {Tone::real, "{entity} becomes real{aside}"};
}

std::optional<Pattern> pattern_for(const Fact& fact) {
    switch (fact.event) {
        case Event::real_gain:
            return gain_pattern(fact);
        case Event::real_lose:
            return Pattern{Tone::real, fact.name == cause::destroy
                                           ? "{entity} is destroyed"
                                           : "{entity} stops being real{aside}"};
        case Event::ghost_create:
            return Pattern{Tone::ghost, "ghost of {entity} created"};
        case Event::ghost_delete:
            return Pattern{Tone::ghost, "ghost of {entity} deleted"};
        case Event::ghost_handover:
            return Pattern{Tone::ghost, "ghost of {entity} expects {peer}"};
        case Event::ghost_follow:
            return Pattern{Tone::ghost, "ghost of {entity} follows {peer}"};
        case Event::ghost_store:
            return Pattern{Tone::buffer, "stores {name}"};
        case Event::ghost_play:
            return Pattern{Tone::buffer, "replays {name}{from}"};
        case Event::deferred_add:
            return Pattern{Tone::buffer, "defers {name}"};
        case Event::deferred_run:
            return Pattern{Tone::buffer, "runs the deferred {name}"};
        case Event::discard:
        case Event::ghost_discard:
            return Pattern{Tone::fault, "discards {name}"};
        case Event::packet_drop:
            return Pattern{Tone::fault, "network drops {name}{to}"};
        case Event::packet_resend:
            return Pattern{Tone::plain, "resends {name}{to}"};
        case Event::script_error:
            return Pattern{Tone::fault, "script error: {name}"};
        case Event::assertion:
            return Pattern{Tone::fault, "assertion fails: {name}"};
        case Event::node_crash:
            return Pattern{Tone::fault, fact.name.empty() || fact.name == reason::crash
                                            ? "crashes"
                                            : "exits{aside}"};
        case Event::node_start:
            return Pattern{Tone::plain, "starts again"};
        case Event::node_pause:
            return Pattern{Tone::fault, "paused"};
        case Event::lease_expire:
            return Pattern{Tone::fault, "lease runs out"};
        case Event::node_wake:
            return Pattern{Tone::plain, "back at work"};
        case Event::death_declare:
            return Pattern{Tone::fault, "declares {peer} dead{aside}"};
        case Event::death_defer:
            return Pattern{Tone::fault, "waits for the silent {peer}"};
        case Event::server_shutdown:
            return Pattern{Tone::fault, "shuts the server down{aside}"};
        case Event::base_reset:
            return Pattern{Tone::plain, "gives up the real of {entity}{aside}"};
        case Event::base_leave:
            return Pattern{Tone::plain, "Base of {entity} leaves{to}"};
        case Event::base_arrive:
            return Pattern{Tone::plain, "Base of {entity} arrives{aside}"};
        case Event::route_expire:
            return Pattern{Tone::plain, "forgets the route to {entity}"};
        case Event::base_route:
            return Pattern{Tone::plain, fact.peer == no_node ? "no cell mailbox for {entity}"
                                                             : "routes {entity}{to}"};
        case Event::cell_add:
            return Pattern{Tone::plain, "cell in {space} added"};
        case Event::cell_retire:
            return Pattern{Tone::plain, "cell in {space} retiring"};
        case Event::cell_remove:
            return Pattern{Tone::plain, "cell in {space} removed{awaiting}"};
        case Event::cell_ack:
            return Pattern{Tone::plain, "{peer} has acknowledged"};
        case Event::cell_delete:
            return Pattern{Tone::plain, "cell in {space} deleted"};
        case Event::client_login:
            return Pattern{Tone::plain, "logged in"};
        case Event::client_logout:
            return Pattern{Tone::plain, "logged out"};
        case Event::view_reset:
            return Pattern{Tone::plain, "drops its view"};
        case Event::view_create:
            return Pattern{Tone::ghost, "sees {entity}"};
        case Event::view_leave:
            return Pattern{Tone::ghost, "no longer sees {entity}"};
        case Event::call_refuse:
            return Pattern{Tone::fault, "refuses {name}"};
        case Event::witness_range:
            return Pattern{Tone::plain, "Witness of {entity}, {range} m"};
        case Event::witness_stop:
            return Pattern{Tone::plain, "Witness of {entity} ends"};
        case Event::history_trim:
            return Pattern{Tone::buffer, "trims events of {entity}"};
        case Event::vehicle_board:
            return Pattern{Tone::plain, "{entity} sits on {other}"};
        case Event::vehicle_leave:
            return Pattern{Tone::plain, "{entity} gets off {other}{aside}"};
        case Event::base_destroy:
            return Pattern{Tone::plain, "Base of {entity} destroyed"};
        case Event::db_write:
            return Pattern{Tone::plain, "commits save {id} of {entity}"};
        case Event::db_fail:
            return Pattern{Tone::fault, "save {id} fails"};
        case Event::db_load:
            return Pattern{Tone::plain, "new Base for {entity}"};
        default:
            return std::nullopt;
    }
}

}  // namespace

std::optional<Note> note_for(const Fact& fact, const Names& names) {
    if (fact.event == Event::rest || fact.event == Event::drained) {
        return Note{Tone::plain, sentence(fact, names)};
    }
    if (fact.event == Event::deadline) {
        return Note{Tone::fault, sentence(fact, names)};
    }
    const std::optional<Pattern> pattern = pattern_for(fact);
    if (!pattern) {
        return std::nullopt;
    }
    return Note{pattern->tone, fill_in(pattern->words, fact, names)};
}

}  // namespace ghostsim::traces::sequence
