#include <ghostsim/traces/phrase.hpp>
#include <ghostsim/traces/sentence.hpp>

namespace ghostsim::traces {
namespace {

std::string_view gain_pattern(const Fact& fact) {
    if (fact.name == cause::create) {
        return "{node} creates {entity} as a real";
    }
    if (fact.name == cause::offload) {
        return "{node} takes over {entity}{from}";
    }
    if (fact.name == cause::teleport) {
        return "{node} takes over {entity}{from} by teleport";
    }
    if (fact.name == cause::bounce) {
        return "{node} takes {entity} back after its move failed";
    }
    if (fact.name == cause::restore) {
        return "{node} restores {entity} as a real";
    }
    return "{node} gains the real of {entity}{from}{aside}";
}

std::string_view loss_pattern(const Fact& fact) {
    if (fact.name == cause::destroy) {
        return "{node} destroys the real of {entity}";
    }
    if (fact.name == cause::offload) {
        return "{node} offloads {entity}{to} and is no longer its real";
    }
    if (fact.name == cause::teleport) {
        return "{node} teleports {entity}{to} and is no longer its real";
    }
    return "{node} loses the real of {entity}{to}{aside}";
}

std::string_view pattern(const Fact& fact) {
    switch (fact.event) {
        case Event::send:
            return "{node} sends {name}{for}{to}";
        case Event::receive:
            return "{node} receives {name}{for}{from}";
        case Event::packet_drop:
            return "the network drops {name}{for} on its way from {node}{to}";
        case Event::packet_resend:
            return "{node} resends {name}{for}{to}";
        case Event::forward:
            return "{node} forwards {name}{for}{to}";
        case Event::discard:
            return "{node} discards {name}{for}{from}";
        case Event::route_expire:
            return "{node} forgets where to forward messages for {entity}";
        case Event::offload_queue:
            return "{node} lists {entity} for offload{to}";
        case Event::reals_leave:
            return "{entity} leaves the reals of {node}";
        case Event::real_gain:
            return gain_pattern(fact);
        case Event::real_lose:
            return loss_pattern(fact);
        case Event::update:
            return "{node} changes {entity}{to_version}";
        case Event::haunt_add:
            return "{node} notes that {entity} has a ghost on {peer}";
        case Event::haunt_remove:
            return "{node} notes that {entity} no longer has a ghost on {peer}";
        case Event::ghost_create:
            return "{node} creates a ghost of {entity}{from}{at_version}";
        case Event::ghost_update:
            return "{node} updates its ghost of {entity}{from}{to_version}";
        case Event::ghost_handover:
            return "the ghost of {entity} on {node} expects {peer} as its next real";
        case Event::ghost_follow:
            return "the ghost of {entity} on {node} now follows {peer}";
        case Event::ghost_delete:
            return fact.name == "moved" ? "{node} deletes the copy of {entity} that its move left"
                                        : "{node} deletes its ghost of {entity}{aside}";
        case Event::ghost_store:
            return "{node} stores {name}{for}{from} for later";
        case Event::ghost_play:
            return "{node} replays the stored {name}{for}{from}";
        case Event::ghost_discard:
            return "{node} discards the buffered {name}{for}{from}";
        case Event::call_send:
            return "{node} calls {name} on {entity}{route}";
        case Event::call_run:
            return "{node} runs the call {name} on {entity}{route}";
        case Event::callback:
            return "{node} runs {name}{for}{about}";
        case Event::script_error:
            return "the script of {entity} on {node} gets an error: {name}";
        case Event::timer_add:
            return "{node} starts timer {id} of {entity}, due at {due}";
        case Event::timer_fire:
            return "{node} fires timer {id} of {entity}";
        case Event::timer_cancel:
            return "{node} cancels timer {id} of {entity}";
        case Event::base_create:
            return "{node} asks for a cell entity for {entity}";
        case Event::base_route:
            return fact.peer == no_node ? "{node} no longer has a cell mailbox for {entity}"
                                        : "{node} points the cell mailbox of {entity} at {peer}";
        case Event::cell_add:
            return "{node} gets a cell in {space}";
        case Event::cell_retire:
            return "{node} is told that its cell in {space} is being drained";
        case Event::cell_remove:
            return "{node} is told to remove its cell in {space}{awaiting}";
        case Event::cell_ack:
            return "{node} hears {peer} acknowledge the removal of its cell in {space}";
        case Event::cell_delete:
            return "{node} deletes its cell in {space}";
        case Event::deferred_add:
            return "{node} defers {name}{for} until after the tick";
        case Event::deferred_run:
            return "{node} runs the deferred {name}{for}";
        case Event::entity_declare:
            return "{entity} has an appeal radius of {range} m{route}";
        case Event::property_declare:
            return "{entity} has the property {name}{route}";
        case Event::method_declare:
            return "{entity} has the method {name}{route}";
        case Event::property_set:
            return "{node} sets {name} of {entity}{to_version}";
        case Event::property_copy:
            return "{node} gets {name} of {entity}{at_version}{route}";
        case Event::call_refuse:
            return fact.other == no_entity
                       ? "{node} refuses the call {name} on {entity}"
                       : "{node} refuses the call {name} on {entity} from the client of {other}";
        case Event::client_login:
            return "{node} is logged in";
        case Event::client_logout:
            return "{node} is logged out";
        case Event::view_reset:
            return "{node} drops all that it sees, since {entity} has no cell entity";
        case Event::view_enter:
            return "{node} hears that {entity} is near, and asks for it";
        case Event::view_create:
            return "{node} creates {entity}{at}";
        case Event::view_leave:
            return "{node} drops {entity}";
        case Event::view_move:
            return "{node} sees {entity}{at}";
        case Event::view_call:
            return "{node} runs the call {name} on its copy of {entity}";
        case Event::input_send:
            return "{node} sends input {id}, which puts {entity}{at}";
        case Event::input_apply:
            return "{node} applies input {id} to {entity}";
        case Event::witness_range:
            return "the Witness of {entity} on {node} looks {range} m far";
        case Event::witness_stop:
            return "{node} ends the Witness of {entity}";
        case Event::witness_rule:
            return "the Witness of {other} on {node} has a new rule for {entity}{route}";
        case Event::witness_update:
            return "the Witness of {entity} on {node} sends {bytes} bytes{awaiting}";
        case Event::history_trim:
            return "{node} drops old events of {entity}";
        case Event::offload_disable:
            return "{node} offloads nothing by itself";
        case Event::vehicle_board:
            return "{entity} sits on {other} on {node}";
        case Event::vehicle_leave:
            return "{entity} gets off {other} on {node}{aside}";
        case Event::base_destroy:
            return "{node} destroys the Base of {entity}";
        case Event::db_save:
            return "{node} begins save {id} of {entity}";
        case Event::db_write:
            return "{node} commits save {id} of {entity}";
        case Event::db_ack:
            return "{node} hears that save {id} of {entity} is done";
        case Event::db_fail:
            return "{node} gives up save {id} of {entity}";
        case Event::db_load:
            return "{node} makes a new Base for {entity}";
        case Event::assertion:
            return "{node} fails an assertion{for}: {name}";
        case Event::node_crash:
            return fact.name.empty() || fact.name == reason::crash ? "{node} crashes"
                                                                   : "{node} exits{aside}";
        case Event::node_start:
            return "{node} starts again, as a new process";
        case Event::node_pause:
            return "{node} is paused";
        case Event::node_resume:
            return "{node} is no longer paused";
        case Event::node_wake:
            return "{node} goes back to work";
        case Event::lease_expire:
            return "{node} stands still, since its lease has run out";
        case Event::death_declare:
            return "{node} declares {peer} dead{aside}";
        case Event::death_defer:
            return "{node} waits for {peer}, whose Bases could not all be restored";
        case Event::death_notice:
            return "{node} hears that {peer} is dead";
        case Event::backup_keep:
            return "{node} keeps a backup of the real of {entity}";
        case Event::backup_load:
            return "{node} builds {entity} from its backup";
        case Event::base_doom:
            return "{node} asks the real of {entity} to go";
        case Event::base_reset:
            return "{node} gives up the real of {entity}{aside}";
        case Event::base_backup:
            return "{node} keeps a backup of the Base of {entity}{from}";
        case Event::base_forget:
            return "{node} drops its backup of the Base of {entity}";
        case Event::base_rehash:
            return "{node} hears that its new backup hash is in use";
        case Event::base_leave:
            return "{node} offloads the Base of {entity}{to}";
        case Event::base_arrive:
            return "{node} takes over the Base of {entity}{from}{aside}";
        case Event::space_shutdown:
            return "{node} shuts {space} down{aside}";
        case Event::server_shutdown:
            return "{node} shuts the server down{aside}";
        case Event::migration_begin:
            return "{node} sets out to move {entity}{to}{aside}";
        case Event::migration_phase:
            return "{entity} is now {name} on {node}";
        case Event::migration_snapshot:
            return "{node} makes a snapshot of {entity}, of {bytes} bytes";
        case Event::migration_end:
            return "the move of {entity} ends on {node}{aside}";
        case Event::alert:
            return fact.peer == no_node ? "{node} raises an alert{for}{aside}"
                                        : "{node} raises an alert{for} about {peer}{aside}";
        case Event::node_fence:
            return "{node} shuts out all that {peer} may still do";
        case Event::request_send:
            return "{node} sends the outside request {id} for {entity}";
        case Event::request_reply:
            return "{node} gives {entity} the reply to request {id}";
        case Event::asset_open:
            return "{node} stores the first {balance} assets of {entity}";
        case Event::asset_move:
            return "{node} commits a gift of {amount} from {entity} to {other}";
        case Event::section_declare:
            return "section {id} of {space} covers {rect}";
        case Event::section_view:
            return "{node} streams the scenery of {space}{at}";
        case Event::section_change:
            return "section {id} is now {name} on {node}";
        case Event::preload_begin:
            return "{node} begins preload {id}, of {space}{at}";
        case Event::preload_done:
            return "{node} finishes preload {id}";
        case Event::preload_end:
            return "{node} unpins the sections of preload {id}";
        case Event::preload_accept:
            return "{node} takes preload {id} of {entity} for done";
        case Event::rest:
            return "the world is at rest";
        case Event::deadline:
            return "the world has not come to rest in time{aside}";
        case Event::cell_area:
            return fact.at ? "the cell of {node} in {space} now covers {rect}"
                           : "the cell of {node} in {space} now covers nothing";
        case Event::real_move:
            return "{node} moves {entity} and now has it{at}";
        case Event::link_cut:
            return fact.name == reason::hold ? "the link from {node}{to} is held"
                                             : "the link from {node}{to} is cut{aside}";
        case Event::link_heal:
            return fact.name == reason::hold ? "the link from {node}{to} is released"
                                             : "the link from {node}{to} is healed{aside}";
        case Event::drained:
            break;
    }
    return "every entity has been destroyed to look for leaks";
}

}  // namespace

std::string sentence(const Fact& fact, const Names& names) {
    return fill_in(pattern(fact), fact, names);
}

}  // namespace ghostsim::traces
