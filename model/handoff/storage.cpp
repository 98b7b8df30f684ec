// A region's dealings with storage: RH-13 and RH-36.

#include <algorithm>
#include <memory>
#include <utility>

#include <ghostsim/model/handoff/region.hpp>

namespace ghostsim::handoff {

Refusal RegionTurn::give(const action::Give& gift) {
    if (find_real(gift.entity) == nullptr) {
        return kit::not_real_here;
    }
    find(gift.entity)->wallet.queue.push_back(gift);
    commit_gifts(gift.entity, *find(gift.entity));
    return std::nullopt;
}

void RegionTurn::commit_gifts(EntityId id, Copy& copy) {
    Wallet& wallet = copy.wallet;
    if (!wallet.is_fetched && turn_.keeps(Switch::match_inventory)) {
        return;
    }
    Inventory& inventory = wallet.inventory;
    for (const action::Give& gift : std::exchange(wallet.queue, {})) {
        if (gift.amount >
            turn_.settings().spec_of(id).assets + inventory.received - inventory.spent) {
            turn_.report(
                {.event = Event::script_error, .entity = id, .name = "it has too few assets"});
            continue;
        }
        inventory.spent += gift.amount;
        inventory.version = ++copy.player.inventory_version;
        ++wallet.open_commits;
        turn_.send(turn_.settings().node(store_name), id,
                   Commit{copy.player.epoch, gift.other, gift.amount, inventory});
    }
}

void RegionTurn::fetch(EntityId id) {
    Copy& copy = *find(id);
    if (turn_.settings().has_assets) {
        turn_.send(turn_.settings().node(store_name), id, Fetch{copy.player.epoch});
    } else {
        copy.wallet.is_fetched = true;
    }
}

void RegionTurn::on_fetched(EntityId id, const Inventory& inventory) {
    Copy* copy = find(id);
    if (copy == nullptr || copy->wallet.is_fetched) {
        return;
    }
    if (inventory.version != copy->player.inventory_version &&
        turn_.keeps(Switch::match_inventory)) {
        turn_.arm(Timer::refetch, id, turn_.duration(Option::retry_delay));
        return;
    }
    copy->wallet.is_fetched = true;
    copy->wallet.inventory = inventory;
    commit_gifts(id, *copy);
    advance(id, *copy);
}

void RegionTurn::on_committed(EntityId id, const Committed& reply) {
    if (Copy* copy = find(id); copy != nullptr && copy->wallet.open_commits > 0) {
        --copy->wallet.open_commits;
        copy->wallet.inventory.received = reply.received;
        advance(id, *copy);
    }
}

Refusal RegionTurn::save(EntityId id, kit::Effort effort) {
    if (find_real(id) == nullptr) {
        return kit::not_real_here;
    }
    const Player& player = find(id)->player;
    const EntitySpec& spec = turn_.settings().spec_of(id);
    auto row = std::make_shared<Player>(Player{kit::first_avatar(spec), 0, player.epoch});
    row->avatar.space = player.avatar.space;
    row->avatar.at = player.avatar.at;
    row->avatar.version = player.avatar.version;
    for (std::size_t index = 0; index < spec.properties.size(); ++index) {
        if (spec.properties[index].is_persistent) {
            row->avatar.properties[index] = player.avatar.properties[index];
        }
    }
    const Save request{++turn_.stage().last_id, std::move(row)};
    turn_.report({.event = Event::db_save, .entity = id, .id = request.id});
    turn_.send(turn_.settings().node(store_name), id, request, effort);
    return std::nullopt;
}

void RegionTurn::on_saved(EntityId id, const Saved& reply) const {
    turn_.report(
        {.event = reply.is_stored ? Event::db_ack : Event::db_fail, .entity = id, .id = reply.id});
}

}  // namespace ghostsim::handoff
