#include <algorithm>
#include <memory>
#include <utility>

#include <ghostsim/model/bigworld/backup_hash.hpp>
#include <ghostsim/model/bigworld/baseapp/backups.hpp>
#include <ghostsim/model/bigworld/baseapp/base_scripts.hpp>
#include <ghostsim/model/bigworld/baseapp/cell_entity.hpp>
#include <ghostsim/model/bigworld/baseapp/confirmations.hpp>
#include <ghostsim/model/bigworld/baseapp/persistence.hpp>
#include <ghostsim/model/bigworld/baseapp/restore.hpp>
#include <ghostsim/model/bigworld/baseapp/succession.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

/// Above any version that a real has reached since its Base's last backup.
constexpr Sequence succession_leap = 1U << 22U;

constexpr DeathNumber deaths_per_turn = 1U << 10U;

// BASE-3. The manager must not take a late reply to the lost life for one to the next.
constexpr std::uint32_t requests_before(DeathNumber number) {
    constexpr std::uint32_t request_step = 1U << 20U;
    return (number % deaths_per_turn) * request_step;
}

// FIX-49. The record knows nothing of the lives since it was made, so a death's own number is what
// leaves theirs behind.
Shared<CellData> renumbered(CellData data, DeathNumber number) {
    constexpr OffloadCounter counter_step = 1U << 12U;
    constexpr EventNumber event_step = 1U << 20U;
    data.counter = static_cast<OffloadCounter>(data.counter + (number * counter_step));
    data.last_event =
        std::max(data.last_event, static_cast<EventNumber>(number % deaths_per_turn) * event_step);
    return std::make_shared<CellData>(std::move(data));
}

// FIX-49. Without a cell entity on record it waits as if it had asked for one.
void begin_doubt(const BaseTurn& turn, Sequence last_version) {
    Base& base = turn.base;
    const Sequence floor = wrap(last_version + succession_leap);
    base.channel = Channel(Channel::Kind::base_end, base.channel.peer(), turn.id, floor);
    base.channel.raise_version_to(floor - 1);
    if (base.mailbox != no_node) {
        base.doubt = Base::Doubt::had_cell;
        return;
    }
    base.channel.aim_at(no_node);
    const bool was_creating = base.doubt != Base::Doubt::had_no_cell && base.is_get_pending;
    base.doubt = was_creating ? Base::Doubt::was_creating : Base::Doubt::had_no_cell;
    base.is_create_pending = false;
    base.is_get_pending = true;
}

// BASE-31
void restore_base(BaseApp& app, EntityId entity, const BaseImage& image, NodeId dead,
                  const Context& context) {
    std::optional<Base>& place = app.bases[index_of(entity)];
    if (place && (place->exists() || place->phase == Base::Phase::offloaded)) {
        return;
    }
    context.reach(Probe::base_restored);
    place = base_from(image);
    context.stage().base_hosts[index_of(entity)] = context.self();
    const BaseTurn turn(app, entity, context);
    Base& base = turn.base;
    const Sequence last_version = base.channel.version();
    base.channel = Channel(Channel::Kind::base_end, base.channel.peer(), entity);
    base.phase = Base::Phase::living;
    base.epoch = app.succession.last_death;
    base.last_request = std::max(base.last_request, requests_before(base.epoch));
    base.is_restoring = base.is_seeking_target = false;
    if (turn.keeps(Switch::call_roll)) {
        begin_doubt(turn, last_version);
        for (Shared<CellData>* kept : {&base.cell_data, &base.cell_backup}) {
            *kept = *kept ? renumbered(**kept, base.epoch) : nullptr;
        }
    }

    turn.report_copies(entity, base.properties, place::load);
    turn.report_copies(entity, latest_cell_data(base)->properties, place::load);
    turn.report({.event = Event::base_arrive,
                 .entity = entity,
                 .space = base.mailbox == no_node ? no_space : base.space,
                 .peer = dead,
                 .name = reason::restore,
                 .state = digest_of(base)});
    report_route(turn, no_node);
    forget_base_backups(app, entity, turn);
    for (Property& property : base.properties) {
        property = turn.begin_change(entity, property.id, property.value);
    }
    if (base.is_destroy_pending && turn.keeps(Switch::repeat_destroy)) {
        post_to_cell(turn, {entity, DestroyEntity{}});
    }
    const bool had_client = std::exchange(base.proxy.is_attached, false);
    back_up_base(turn);
    run_callback(turn, callback::base_on_restore);
    if (had_client && base.exists()) {
        run_callback(turn, callback::on_client_death);
    }
}

/// What a later login starts from. Its numbers leave those of the lost life behind.
void note_lost_base(BaseApp& app, EntityId entity, const Context& context) {
    const DeathNumber number = app.succession.last_death;
    // FIX-49. A late packet of the lost life's real must not move the next life's channel.
    const Sequence floor = context.keeps(Switch::call_roll) ? wrap(number * succession_leap) : 0;
    app.bases[index_of(entity)] =
        Base{.channel = Channel(Channel::Kind::base_end, no_node, entity, floor),
             .cell_data = renumbered(first_cell_data(context.settings().spec_of(entity)), number),
             .last_request = requests_before(number),
             .doubt = context.keeps(Switch::call_roll) ? Base::Doubt::was_lost : Base::Doubt::none,
             .epoch = number,
             .phase = Base::Phase::destroyed};
    context.stage().base_hosts[index_of(entity)] = context.self();
}

// BASE-35
void pass_on_offloaded(BaseApp& app, const HandleBaseAppDeath& notice, const Context& context) {
    for (std::size_t index = 0; index < app.bases.size(); ++index) {
        std::optional<Base>& base = app.bases[index];
        if (!base || base->heir != notice.dead) {
            continue;
        }
        base->heir = notice.hash->holders[index];
        base->has_heir_confirmed = false;
        if (const auto copy = app.backups.offloaded.extract(id_at<EntityId>(index))) {
            app.channels.post(base->heir,
                              {copy.key(), BackupBaseEntity{copy.mapped(), BaseImage::Use::fallback,
                                                            notice.dead}},
                              context);
        }
    }
}

void take_over(BaseApp& app, const HandleBaseAppDeath& notice, const Context& context) {
    for (std::size_t index = 0; index < app.bases.size(); ++index) {
        const auto entity = id_at<EntityId>(index);
        const auto copy = app.backups.held.extract({notice.dead, entity});
        if (notice.hash->holders[index] != context.self()) {
            continue;
        }
        if (copy) {
            restore_base(app, entity, *copy.mapped(), notice.dead, context);
        } else if (!app.bases[index] && app.succession.homes[index] == notice.dead) {
            note_lost_base(app, entity, context);
        }
    }
}

// A marker follows each survivor's offloads and fallback copies, so no Base is on its way by now.
void answer_roll_call(BaseApp& app, const Context& context) {
    Succession& succession = app.succession;
    const auto has_marked = [&](NodeId other) {
        return other == context.self() || succession.marks[other] >= succession.last_death;
    };
    if (succession.survivors.empty() || !std::ranges::all_of(succession.survivors, has_marked)) {
        return;
    }
    succession.survivors.clear();
    auto roll = std::make_shared<Roll>(app.bases.size());
    for (std::size_t index = 0; index < app.bases.size(); ++index) {
        const std::optional<Base>& base = app.bases[index];
        if (base && base->phase == Base::Phase::offloaded &&
            context.keeps(Switch::redirect_reals)) {
            (*roll)[index].former = {context.self()};
        }
        if (base && base->phase != Base::Phase::offloaded && base->doubt != Base::Doubt::was_lost) {
            (*roll)[index] = {context.self(),
                              base->doubt == Base::Doubt::none
                                  ? std::nullopt
                                  : std::optional(base->channel.creation_version())};
        }
    }
    app.channels.post(context.settings().base_manager,
                      Message(RollCall{succession.last_death, std::move(roll)}), context);
}

void end_doubt(const BaseTurn& turn) {
    const Base::Doubt doubt = std::exchange(turn.base.doubt, Base::Doubt::none);
    if (doubt == Base::Doubt::was_lost) {
        if (turn.base.proxy.has_asked) {
            load_base(turn);
        }
    } else if (doubt != Base::Doubt::none && !turn.base.has_heard_real()) {
        turn.reach(Probe::restored_base_without_real);
        if (doubt == Base::Doubt::had_cell) {
            ask_for_target(turn);
        } else {
            give_up_waiting(turn, doubt == Base::Doubt::was_creating);
        }
    }
}

}  // namespace

void on_base_app_death(BaseApp& app, const HandleBaseAppDeath& notice, const Context& context) {
    context.report({.event = Event::death_notice, .peer = notice.dead});
    app.channels.close(notice.dead, context);
    Succession& succession = app.succession;
    succession.last_death = notice.number;
    if (app.phase != BaseApp::Phase::running && !app.backups.hashes.empty()) {
        if (app.phase == BaseApp::Phase::leaving &&
            contains(app.backups.hashes.back()->apps, notice.dead)) {
            app.phase = BaseApp::Phase::dismissed;  // Its farewell names a dead heir (FIX-55).
        }
        app.backups.hashes.back() = without_holder(*app.backups.hashes.back(), notice);
    }
    pass_on_offloaded(app, notice, context);
    take_over(app, notice, context);
    follow_hash(succession.homes, notice.dead, *notice.hash);
    on_confirmed(app, notice.dead, std::nullopt, context);
    context.report({.event = Event::callback, .name = callback::on_base_app_death});
    if (context.keeps(Switch::call_roll)) {
        succession.survivors = notice.survivors;
        for (const NodeId other : notice.survivors) {
            if (other != context.self()) {
                app.channels.post(other, Message(DeathMarker{notice.number}), context);
            }
        }
        answer_roll_call(app, context);
    }
}

void on_fallback_copy(BaseApp& app, EntityId entity, const BackupBaseEntity& copy,
                      const Context& context) {
    if (app.channels.is_dead(copy.owner)) {
        restore_base(app, entity, *copy.image, copy.owner, context);
    } else {
        app.backups.held.try_emplace({copy.owner, entity}, copy.image);
    }
}

void on_survivor_marker(BaseApp& app, NodeId from, DeathNumber number, const Context& context) {
    app.succession.marks[from] = number;
    answer_roll_call(app, context);
}

// A later roll may list these Bases too, and must not meet a real that came after it.
void on_end_of_roll_call(BaseApp& app, const EndRollCall& end, const Context& context) {
    recover_from_death(app, end.cell_notice, context);
    for (std::size_t index = 0; index < app.bases.size(); ++index) {
        if (app.bases[index] && end.number >= app.succession.last_death) {
            end_doubt({app, id_at<EntityId>(index), context});
        }
    }
}

}  // namespace ghostsim::bigworld
