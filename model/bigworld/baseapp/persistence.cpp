#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <ghostsim/model/bigworld/baseapp/backups.hpp>
#include <ghostsim/model/bigworld/baseapp/base_scripts.hpp>
#include <ghostsim/model/bigworld/baseapp/cell_entity.hpp>
#include <ghostsim/model/bigworld/baseapp/confirmations.hpp>
#include <ghostsim/model/bigworld/baseapp/persistence.hpp>
#include <ghostsim/model/bigworld/baseapp/proxy.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

// BASE-15
Shared<Row> row_of(const BaseTurn& turn, const CellData& cell) {
    auto row = std::make_shared<Row>(Row{cell.space, cell.position});
    for (const auto* properties : {&cell.properties, &std::as_const(turn.base.properties)}) {
        for (const Property& property : *properties) {
            if (turn.settings().spec_of(turn.id, property.id).is_persistent ||
                !turn.keeps(Switch::save_only_persistent)) {
                row->properties.push_back(property);
            }
        }
    }
    return row;
}

/// BASE-17. `cell` must not be the Base's own pointer, which the callback may change.
void write(const BaseTurn& turn, const Save& save, const Shared<CellData>& cell) {
    run_callback(turn, callback::base_on_write_to_db);
    if (!turn.base.exists()) {
        turn.report({.event = Event::db_fail, .entity = turn.id, .id = save.id});
        return;
    }
    turn.base.has_written = true;
    ++turn.base.open_writes;
    if (turn.base.phase == Base::Phase::living && turn.keeps(Switch::back_up_before_ack)) {
        back_up_base(turn);
    }
    const WriteEntity request{save, row_of(turn, *cell), turn.base.epoch};
    turn.app.channels.post(turn.settings().database, {turn.id, request, save.effort()}, turn);
}

// BASE-20
void begin_archive_round(BaseApp& app, const Context& context) {
    for (std::size_t index = 0; index < app.bases.size(); ++index) {
        if (const std::optional<Base>& base = app.bases[index]; base && base->database_id != 0) {
            app.unarchived.push_back(id_at<EntityId>(index));
            std::swap(app.unarchived.back(), app.unarchived[context.choose(app.unarchived.size())]);
        }
    }
    const auto count = std::max<std::ptrdiff_t>(1, std::ssize(app.unarchived));
    app.archive_pause =
        std::max(context.settings().tick, context.settings().archive_period) / count;
}

/// As listed, or else as the row has them.
std::vector<Property> loaded_properties(const BaseTurn& turn, const Row* row, Party owner) {
    std::vector<Property> properties = first_properties(turn.settings().spec_of(turn.id), owner);
    for (Property& property : properties) {
        const Property* kept =
            row == nullptr ? nullptr : find_by(row->properties, &Property::id, property.id);
        property =
            turn.begin_change(turn.id, property.id, (kept == nullptr ? property : *kept).value);
    }
    return properties;
}

}  // namespace

Shared<CellData> latest_cell_data(const Base& base) {
    return base.cell_data ? base.cell_data : base.cell_backup;
}

// BASE-16
void save(const BaseTurn& turn, Save::Kind kind) {
    const Save begun = turn.begin_save(turn.id, kind);
    if (!turn.base.has_cell() || kind == Save::Kind::log_off ||
        !turn.keeps(Switch::ask_cell_before_save)) {
        write(turn, begun, latest_cell_data(turn.base));
        return;
    }
    turn.base.open_saves.push_back(begun);
    post_to_cell(turn, {turn.id, WriteToDbRequest{begun}, begun.effort()});
}

void on_cell_data(const BaseTurn& turn, const WriteToDb& answer) {
    std::erase_if(turn.base.open_saves,
                  [&](const Save& open) { return open.id == answer.save.id; });
    keep_backup(turn, answer.data);
    write(turn, answer.save, answer.data);
}

// BASE-18, BASE-19
void on_written(const BaseTurn& turn, const WriteEntityReply& reply) {
    if (turn.base.exists()) {
        turn.base.database_id = reply.id;
        start_archiving(turn);
    }
    await_confirmation(
        turn.app,
        {.purpose = Confirmation::Purpose::save,
         .entity = turn.id,
         .save = reply.save,
         .awaiting = turn.keeps(Switch::back_up_before_ack) ? other_base_apps(turn.app, turn)
                                                            : std::vector<NodeId>()},
        turn);
}

void acknowledge_save(const BaseTurn& turn, const Save& save) {
    turn.base.open_writes -= turn.base.open_writes > 0 ? 1 : 0;
    turn.report({.event = Event::db_ack, .entity = turn.id, .id = save.id});
    if (save.kind == Save::Kind::asked && turn.base.exists()) {
        run_callback(turn, callback::on_saved);
    }
}

void fail_save(const BaseTurn& turn, const Save& save) {
    turn.reach(Probe::save_failed);
    turn.report({.event = Event::db_fail, .entity = turn.id, .id = save.id});
    if (save.kind == Save::Kind::asked && turn.base.exists()) {
        run_callback(turn, callback::on_save_failed);
    }
}

void fail_open_saves(const BaseTurn& turn) {
    for (const Save& save : std::exchange(turn.base.open_saves, {})) {
        fail_save(turn, save);
    }
}

void start_archiving(const Context& context) {
    if (context.settings().archive_period > Duration{}) {
        context.arm(Timer::archive, context.now() + context.settings().archive_period);
    }
}

void archive_next(BaseApp& app, const Context& context) {
    if (app.unarchived.empty()) {
        begin_archive_round(app, context);
    }
    if (app.unarchived.empty()) {
        return;
    }
    context.arm(Timer::archive, context.now() + app.archive_pause);
    const BaseTurn turn(app, app.unarchived.back(), context);
    app.unarchived.pop_back();
    if (turn.base.database_id != 0 && !turn.base.is_destroy_pending) {
        run_callback(turn, callback::on_pre_archive);
    }
    if (turn.base.database_id != 0 && !turn.base.is_destroy_pending) {
        turn.reach(Probe::base_archived);
        save(turn, Save::Kind::archive);
    }
}

// BASE-7
Refusal destroy_base(const BaseTurn& turn) {
    Base& base = turn.base;
    if ((base.has_cell() || base.is_get_pending) && turn.keeps(Switch::refuse_destroy_with_cell)) {
        return "the Base has a cell entity, or is waiting for one";
    }
    if (std::exchange(base.phase, Base::Phase::being_destroyed) == Base::Phase::being_destroyed) {
        return std::nullopt;
    }
    run_callback(turn, callback::base_on_destroy);
    if (base.has_written) {
        save(turn, Save::Kind::log_off);
    }
    discard_base(turn);
    return std::nullopt;
}

void discard_base(const BaseTurn& turn) {
    Base& base = turn.base;
    log_client_off(turn);
    turn.report({.event = Event::base_destroy, .entity = turn.id});
    stop_backups(turn);
    base =
        Base{.channel = Channel(Channel::Kind::base_end, no_node, turn.id, base.channel.version()),
             .cell_data = latest_cell_data(base),
             .last_request = base.last_request,
             .epoch = base.epoch,
             .phase = Base::Phase::destroyed,
             .open_writes = base.open_writes,
             .proxy = {.connection = base.proxy.connection}};
}

void load_base(const BaseTurn& turn) {
    turn.base.phase = Base::Phase::loading;
    turn.app.channels.post(turn.settings().database, {turn.id, LoadEntity{turn.base.epoch}}, turn);
}

void on_loaded(const BaseTurn& turn, const LoadEntityReply& reply) {
    Base& base = turn.base;
    const EntitySpec& listed = turn.settings().spec_of(turn.id);
    const Row* row = reply.row.get();
    action::CreateCellEntity create{.entity = turn.id};
    if (row != nullptr) {
        turn.reach(Probe::base_loaded_from_row);
        turn.report_copies(turn.id, row->properties, place::load);
        create.space = row->space;
        create.at = row->position == unset_position ? listed.at : row->position;
    }
    turn.report({.event = Event::db_load, .entity = turn.id});
    auto data = std::make_shared<CellData>(*base.cell_data);
    data->is_volatile = listed.is_volatile;
    data->properties = loaded_properties(turn, row, Party::cell);
    base.cell_data = std::move(data);
    base.properties = loaded_properties(turn, row, Party::base);
    base.database_id = reply.id;
    base.has_written = row != nullptr;
    base.phase = Base::Phase::living;
    report_new_base(turn);

    run_callback(turn, callback::base_init);
    if (base.exists() && listed.starts_with_cell) {
        create_cell_entity(turn, create);
    }
    if (base.exists()) {
        admit_waiting_client(turn);
    }
}

}  // namespace ghostsim::bigworld
