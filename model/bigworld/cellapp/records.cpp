#include <ghostsim/model/bigworld/cellapp/aoi.hpp>
#include <ghostsim/model/bigworld/cellapp/forwarding.hpp>
#include <ghostsim/model/bigworld/cellapp/records.hpp>
#include <ghostsim/model/bigworld/cellapp/replication.hpp>
#include <ghostsim/model/bigworld/cellapp/vehicles.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/model/prefetch.hpp>
#include <ghostsim/sim/expect.hpp>
#include <ghostsim/sim/hash.hpp>

namespace ghostsim::bigworld {
namespace {

std::uint64_t private_digest_of(const RealPart& real) {
    sim::Digest digest;
    for (const Property& property : real.properties) {
        digest.add(property.value);
    }
    digest.add(digest_of(real.controllers));
    return digest.value() | 1U;
}

Fact fact_about_real(Event event, const Entity& entity, std::string_view cause, NodeId other) {
    return {.event = event,
            .entity = entity.id,
            .space = entity.space,
            .peer = other,
            .name = cause,
            .version = entity.replica.version,
            .private_state = private_digest_of(*entity.real)};
}

}  // namespace

Entity& add_record(Turn& turn, EntityId id, SpaceId space, Replica replica) {
    sim::expect(!turn.app.entities.contains(id), "a CellApp has one record for an id");
    Entity& entity = turn.app.entities[id];
    entity.id = id;
    entity.space = space;
    entity.replica = std::move(replica);
    entity.incarnation.value = ++turn.app.last_incarnation.value;
    ++turn.app.populations[index_of(space)];
    note_record_added(turn, id);
    note_vehicle(turn, entity, entity.replica.vehicle);
    note_appeared(turn, entity);
    return entity;
}

void remove_record(Turn& turn, Entity& entity) {
    strand_riders(turn, entity);
    note_vehicle(turn, entity, no_entity);
    note_vanished(turn, entity);
    --turn.app.populations[index_of(entity.space)];
    turn.app.entities.erase(entity.id);
}

// Each step reads only what the one before it has fetched.
void fetch_records(const Turn& turn, std::span<const EntityId> ids) {
    boost::container::small_vector<const Entity*, 128> records;
    for (const EntityId id : ids) {
        if (const Entity* entity = turn.find(id)) {
            records.push_back(entity);
            prefetch(&entity->replica);
            __builtin_prefetch(&entity->real);
            __builtin_prefetch(&entity->phase);
        }
    }
    turn.anticipate(ids);
    for (const Entity* entity : records) {
        __builtin_prefetch(entity->replica.properties.data());
        if (entity->real) {
            prefetch(&entity->real->controllers);
            __builtin_prefetch(&entity->real->haunts);
            prefetch(&entity->real->witness);
            __builtin_prefetch(&turn.stage().versions[index_of(entity->id)]);
        }
    }
    for (const Entity* entity : records) {
        __builtin_prefetch(entity->real ? entity->real->haunts.data() : nullptr);
    }
}

Cell& cell_of(const Turn& turn, const Entity& entity) {
    Cell* cell = turn.find_cell(entity.space);
    turn.require(cell != nullptr, "INV-12: an entity that is destroyed or made real has a cell",
                 entity.id);
    return *cell;
}

// GHOST-2
void join_reals(Turn& turn, const Entity& entity) {
    Cell& cell = cell_of(turn, entity);
    if (cell.is_removed) {
        turn.reach(Probe::real_arrived_in_removed_cell);
    }
    cell.reals.push_back(entity.id);
    std::swap(cell.reals.back(), cell.reals[turn.choose(cell.reals.size())]);
}

void leave_reals(Turn& turn, const Entity& entity) {
    erase_one(cell_of(turn, entity).reals, entity.id);
}

void report_real_gained(const Turn& turn, const Entity& entity, std::string_view cause,
                        NodeId other) {
    turn.stage().hosts[index_of(entity.id)] = turn.self();
    Fact fact = fact_about_real(Event::real_gain, entity, cause, other);
    // A bounced real is back at its old position, which the next version will say.
    fact.state = cause == cause::bounce ? 0 : digest_of(entity.replica);
    fact.at = known_position(entity);
    turn.report(std::move(fact));
}

void report_real_lost(const Turn& turn, const Entity& entity, std::string_view cause, NodeId other,
                      std::size_t bytes) {
    Fact fact = fact_about_real(Event::real_lose, entity, cause, other);
    fact.bytes = static_cast<std::uint32_t>(bytes);
    turn.report(std::move(fact));
}

}  // namespace ghostsim::bigworld
