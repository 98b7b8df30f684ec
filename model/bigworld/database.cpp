#include <algorithm>
#include <optional>
#include <utility>
#include <variant>

#include <ghostsim/model/bigworld/database.hpp>

namespace ghostsim::bigworld {
namespace {

bool is_from_earlier_epoch(Database& database, const Message& request) {
    const auto* write = request.body.get_if<WriteEntity>();
    const DeathNumber epoch =
        write != nullptr ? write->epoch : request.body.get<LoadEntity>().epoch;
    if (epoch == 0) {
        return database.epochs.contains(request.entity);
    }
    DeathNumber& latest = database.epochs[request.entity];
    latest = std::max(latest, epoch);
    return epoch < latest;
}

void begin_task(Database& database, NodeId asker, const Message& request, const Context& context) {
    if (is_from_earlier_epoch(database, request) && context.keeps(Switch::fence_writes)) {
        context.report(Event::discard, request, asker);
        return;
    }
    const Duration longest = context.settings().write_time;
    Time due = context.now() + longest - Duration(context.choose((longest.count() * 9 / 10) + 1));
    for (const Database::Task& earlier : database.tasks) {
        if (earlier.request.entity == request.entity && earlier.due > due &&
            context.keeps(Switch::order_writes)) {
            context.reach(Probe::write_waited);
            due = earlier.due;
        }
    }
    database.tasks.insert(std::ranges::upper_bound(database.tasks, due, {}, &Database::Task::due),
                          {due, asker, request});
    context.rearm(Timer::write_done, std::max(context.now(), database.tasks.front().due));
}

Message answer_to(Database& database, const Message& request, const Context& context) {
    const EntityId entity = request.entity;
    const auto* write = request.body.get_if<WriteEntity>();
    if (write == nullptr) {
        const auto found = database.records.find(entity);
        const Database::Record record =
            found == database.records.end() ? Database::Record{} : found->second;
        return {entity, LoadEntityReply{record.row, record.id}};
    }
    Database::Record& record = database.records[entity];
    if (record.id == 0) {
        record.id = static_cast<DatabaseId>(database.records.size());  // BASE-18
    }
    record.row = write->row;
    context.report_copies(entity, record.row->properties, place::row);
    context.report({.event = Event::db_write, .entity = entity, .id = write->save.id});
    return {entity, WriteEntityReply{write->save, record.id}};
}

void finish_task(Database& database, const Context& context) {
    const auto [due, asker, request] = std::move(database.tasks.front());
    database.tasks.erase(database.tasks.begin());
    Message answer = answer_to(database, request, context);
    answer.effort = request.effort;
    if (asker != no_node) {
        database.channels.post(asker, std::move(answer), context);
    }
    if (!database.tasks.empty()) {
        context.rearm(Timer::write_done, std::max(context.now(), database.tasks.front().due));
    }
}

// Its tasks go on, but no successor of that name must get their answers.
void forget_asker(Database& database, NodeId dead, const Context& context) {
    database.channels.close(dead, context);
    for (Database::Task& task : database.tasks) {
        task.asker = task.asker == dead ? no_node : task.asker;
    }
}

}  // namespace

void on_packet(Database& database, NodeId from, const Packet& packet, const Context& context) {
    database.channels.receive(from, packet, context, [&](NodeId sender, const Message& request) {
        if (const auto* birth = request.body.get_if<HandleBirth>()) {
            database.channels.meet(birth->node, birth->incarnation);
        } else if (const auto* notice = request.body.get_if<HandleBaseAppDeath>()) {
            forget_asker(database, notice->dead, context);
        } else {
            begin_task(database, sender, request, context);
        }
    });
}

void on_timer(Database& database, Timer timer, const Context& context) {
    if (timer == Timer::write_done) {
        finish_task(database, context);
    } else if (timer == Timer::resend) {
        database.channels.resend(context);
    } else {
        database.channels.send_delayed(context);
    }
}

void flush(Database& database, const Context& context) {
    database.channels.send_delayed(context);
}

Refusal perform(Database& /*database*/, const Action& /*action*/, const Context& /*context*/) {
    return "the database runs no scripts";
}

std::optional<PendingWork> pending_work(const Database& database, NodeId self, const Holds& holds) {
    for (const Database::Task& task : database.tasks) {
        if (task.request.effort == Effort::work) {
            return PendingWork{self, task.request.entity,
                               "the database is still reading or writing"};
        }
    }
    return database.channels.pending_work(self, holds);
}

}  // namespace ghostsim::bigworld
