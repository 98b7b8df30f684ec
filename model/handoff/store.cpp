#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include <ghostsim/model/handoff/store.hpp>

namespace ghostsim::handoff {
namespace {

// RH-33
bool accepts(Store::Row& row, Epoch epoch, const Turn& turn) {
    if (epoch < row.epoch) {
        turn.reach(Probe::storage_fenced);
        return false;
    }
    row.epoch = epoch;
    return true;
}

std::vector<Value> report_row(EntityId id, const Player& player, std::string_view where,
                              const Turn& turn) {
    const std::vector<PropertySpec>& specs = turn.settings().spec_of(id).properties;
    std::vector<Value> values(specs.size());
    for (std::size_t index = 0; index < specs.size(); ++index) {
        if (const kit::Property& property = player.avatar.properties[index];
            specs[index].is_persistent) {
            values[index] = property.value;
            turn.report({.event = Event::property_copy,
                         .entity = id,
                         .name = specs[index].name,
                         .route = where,
                         .version = property.revision,
                         .state = kit::digest_of(property.value)});
        }
    }
    return values;
}

// The giver's inventory is written as its region has it, and the receiver's is added to.
void commit(Store& store, EntityId id, const Commit& gift, const Turn& turn) {
    Inventory& giver = store.rows[index_of(id)].inventory;
    giver.version = gift.inventory.version;
    giver.spent = gift.inventory.spent;
    store.rows[index_of(gift.receiver)].inventory.received += gift.amount;
    turn.report({.event = Event::asset_move,
                 .entity = id,
                 .other = gift.receiver,
                 .amount = gift.amount,
                 .balance = turn.settings().spec_of(id).assets + giver.received - giver.spent});
}

Body answer_to(Store& store, const Message& request, const Turn& turn) {
    const EntityId id = request.entity;
    Store::Row& row = store.rows[index_of(id)];
    if (const auto* save = request.body.get_if<Save>()) {
        const bool is_stored = accepts(row, save->player->epoch, turn);
        if (is_stored) {
            row.save = save->player;
            row.saved_values = report_row(id, *row.save, place::row, turn);
            turn.report({.event = Event::db_write, .entity = id, .id = save->id});
        }
        return Saved{save->id, is_stored};
    }
    if (const auto* gift = request.body.get_if<Commit>()) {
        if (accepts(row, gift->epoch, turn)) {
            commit(store, id, *gift, turn);
        }
        return Committed{row.inventory.received};
    }
    if (const auto* fetch = request.body.get_if<Fetch>()) {
        accepts(row, fetch->epoch, turn);
        return Fetched{row.inventory};
    }
    accepts(row, request.body.get<Load>().epoch, turn);
    report_row(id, *row.save, place::load, turn);
    turn.report({.event = Event::db_load, .entity = id});
    return Loaded{row.save, row.inventory};
}

}  // namespace

void Store::start(const Turn& turn) {
    for (const EntitySpec& spec : turn.world().entities) {
        if (spec.assets > 0) {
            turn.report({.event = Event::asset_open,
                         .entity = id_at<EntityId>(rows.size()),
                         .balance = spec.assets});
        }
        rows.push_back({.save = std::make_shared<Player>(Player{kit::first_avatar(spec)})});
    }
}

void Store::on_message(NodeId from, const Message& message, const Turn& turn) {
    // The least free key, so that equal queues are equal states.
    std::vector<bool> is_taken(tasks.size() + 1);
    for (const Task& task : tasks) {
        if (task.key < is_taken.size()) {
            is_taken[task.key] = true;
        }
    }
    std::uint32_t key = 0;
    while (is_taken[key]) {
        ++key;
    }
    tasks.push_back({key, from, message});
    const Duration longest = turn.duration(Option::write_time);
    turn.arm(Timer::storage, key, longest - Duration(turn.choose((longest.count() * 9 / 10) + 1)));
}

void Store::on_timer(sim::TimerId timer, const Turn& turn) {
    auto due = std::ranges::find(tasks, timer.key, &Task::key);
    // RH-37: the oldest of that entity takes this one's time.
    if (turn.keeps(Switch::order_storage)) {
        const auto oldest = std::ranges::find_if(
            tasks, [&](const Task& task) { return task.request.entity == due->request.entity; });
        std::swap(oldest->key, due->key);
        due = oldest;
    }
    const Task task = std::move(*due);
    tasks.erase(due);
    turn.send(task.asker, task.request.entity, answer_to(*this, task.request, turn),
              task.request.effort);
}

void Store::describe(std::vector<EntityView>& views, NodeId /*self*/) const {
    for (std::size_t index = 0; index < rows.size(); ++index) {
        if (!rows[index].saved_values.empty()) {
            views[index].saved = rows[index].saved_values;
        }
    }
}

}  // namespace ghostsim::handoff
