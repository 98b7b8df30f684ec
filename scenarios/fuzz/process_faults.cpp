#include <algorithm>
#include <array>
#include <utility>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/format/limits.hpp>
#include <ghostsim/scenarios/fuzz/process_faults.hpp>
#include <ghostsim/scenarios/fuzz/random_cluster.hpp>

namespace ghostsim::scenarios {
namespace {

using namespace std::chrono_literals;

std::int64_t option_or(const Config& config, std::string_view name, std::int64_t fallback) {
    const auto found = config.find(name);
    return found == config.end() ? fallback : found->second;
}

}  // namespace

ProcessFaults::ProcessFaults(Draft& draft, FaultKinds kinds)
    : draft_(&draft),
      dice_(&draft.dice),
      actions_(draft),
      kinds_(kinds),
      timeout_(
          option_or(draft.scenario.world.config, cell_app_timeout_option, Duration(3s).count())),
      base_percent_(draft.scenario.world.base_app_count > 1 ? dice_->trait({50U, 20U, 80U}) : 0) {
    for (std::size_t index = 0; index < draft.scenario.world.base_app_count; ++index) {
        base_apps_.push_back(node_named(base_app_name(index), draft.scenario.world.names));
    }
    // Without timeouts, a death whose report is lost is never noticed.
    if (timeout_ == Duration{} ||
        option_or(draft.scenario.world.config, base_app_timeout_option, 1) == 0) {
        kinds_ = {};
    }
}

void ProcessFaults::offer_moves(Mix& mix) {
    const auto offer = [&](FaultKind kind, std::uint32_t percent, Mix::Move move) {
        if (kinds_.has(kind)) {
            mix.offer(percent, 1, std::move(move));
        }
    };
    offer(FaultKind::crash, 60, [this] { crash(victim()); });
    offer(FaultKind::crash, 80, [this] { crash_in_move(); });
    offer(FaultKind::crash, 30, [this] { crash_unheard(); });
    offer(FaultKind::crash, 70, [this] { mute(); });
    offer(FaultKind::partition, 100, [this] { isolate(); });
    offer(FaultKind::partition, 50, [this] { mute(); });
    offer(FaultKind::pause, 100, [this] { pause(); });
    offer(FaultKind::slow, 100, [this] { slow(); });
    offer(FaultKind::drift, 100, [this] { drift(); });
    offer(FaultKind::retire, 100, [this] { retire(); });
    offer(FaultKind::retire, 70, [this] { retire_in_move(); });
    offer(FaultKind::crash, 3, [this] { rest_for_manager(); });
    if (kinds_.are_mortal() && base_apps_.size() > 1) {
        mix.offer(70, 2, [this] { disturb_hand_over(); });
        mix.offer(70, 2, [this] { strike_busy_base(); });
    }
    if (kinds_.are_mortal()) {
        mix.offer(70, 2, [this] { restart(); });
        mix.offer(90, 2, [this] {
            if (!endings_.empty() || dice_->chance(30)) {
                draft_->wait_up_to(timeout_ / 2);
            }
        });
    }
}

void ProcessFaults::end_if_due() {
    const auto first = std::ranges::min_element(endings_, {}, &Ending::due);
    if (first != endings_.end() && first->due <= draft_->waited()) {
        draft_->scenario.steps.push_back(std::move(first->step));
        endings_.erase(first);
    }
}

NodeId ProcessFaults::base_victim() {
    const NodeId host = draft_->whereabouts.of(draft_->entity()).base_host;
    return host == no_node || dice_->chance(30) ? dice_->pick(base_apps_) : host;
}

NodeId ProcessFaults::victim() {
    if (dice_->chance(base_percent_)) {
        return base_victim();
    }
    const Whereabouts::Entity& known = draft_->whereabouts.of(draft_->entity());
    const NodeId involved = dice_->pick(
        std::array{known.host, known.host, known.former_host, known.journey.to, no_node});
    return involved == no_node ? draft_->app() : involved;
}

// A run in which the last of a kind dies has nothing left to check.
bool ProcessFaults::can_spare(NodeId node) const {
    return std::ranges::any_of(
        contains(base_apps_, node) ? base_apps_ : draft_->scenario.world.apps,
        [&](NodeId other) { return other != node && draft_->whereabouts.is_member(other); });
}

Duration ProcessFaults::outage() {
    return timeout_ * dice_->pick(std::array{5, 9, 10, 12, 15, 25, 40}) / 10;
}

void ProcessFaults::end_after(Duration duration, Step step) {
    endings_.push_back({draft_->waited() + duration, std::move(step)});
}

void ProcessFaults::crash(NodeId node) {
    // A second BaseApp's death is fatal until the survivors have new hashes (BASE-30).
    const bool is_base_app = contains(base_apps_, node);
    const bool is_too_soon = is_base_app && draft_->waited() < base_apps_settled_;
    if ((!can_spare(node) && !dice_->chance(1)) || (is_too_soon && !dice_->chance(3))) {
        return;
    }
    if (is_base_app) {
        base_apps_settled_ = draft_->waited() + timeout_ + 1s;
    }
    const action::Crash crash{node, dice_->chance(80), dice_->chance(50)};
    draft_->add(Action(crash));
    if (crash.is_reported && dice_->chance(80)) {
        const auto timers = draft_->scenario.protocol->timers;
        const auto poll = std::ranges::find(timers, "daemonPoll") - timers.begin();
        draft_->add(step::Fire{node, static_cast<std::uint32_t>(poll)});
    }
}

/// A few hops, each perhaps delivered, and then one of the CellApps on the way dies.
void ProcessFaults::crash_in_move() {
    const EntityId entity = draft_->entity();
    std::vector<NodeId> way{draft_->whereabouts.of(entity).host};
    if (way.front() == no_node || !can_spare(way.front())) {
        return;
    }
    if (dice_->chance(25)) {
        mute();
    }
    for (auto left = dice_->pick(std::array{1, 1, 2, 2, 4}); left > 0; --left) {
        const sim::Link hop{way.back(), draft_->app()};
        draft_->add(dice_->chance(75)
                        ? Action(action::Offload{entity, hop.to})
                        : Action(action::Teleport{entity, draft_->any_entity(), hop.to}));
        if (dice_->chance(70)) {
            draft_->deliver(hop);
        }
        way.push_back(hop.to);
    }
    crash(dice_->chance(base_percent_) ? base_victim() : dice_->pick(way));
}

/// A real moves on and on, unheard by its Base, until its CellApp dies. The news comes after that.
void ProcessFaults::crash_unheard() {
    const EntityId entity = draft_->entity();
    const NodeId host = draft_->whereabouts.of(entity).host;
    if (host == no_node || !can_spare(host) || endings_.size() >= 3) {
        return;
    }
    const sim::LinkSet links{only(host), {.nodes = base_apps_}};
    draft_->add(step::Hold{links});
    for (auto left = dice_->between(1, 5); left > 0; --left) {
        draft_->add(Action(action::Teleport{entity, entity, host}));
        draft_->deliver({host, host});
        draft_->wait_up_to(100ms);
    }
    crash(host);
    end_after(outage(), {step::Release{links}});
}

void ProcessFaults::restart() {
    const NodeId node =
        dice_->pick(dice_->chance(base_percent_) ? base_apps_ : draft_->scenario.world.apps);
    if (draft_->whereabouts.is_down(node)) {
        draft_->add(Action(action::Restart{node}));
    }
}

// What a manager was in the middle of dies with it (MGR-16). Rest may not come, since a link that
// is slower than the lease outlasts the healing, so the crash waits for the next turn.
void ProcessFaults::rest_for_manager() {
    if (!endings_.empty() || draft_->whereabouts.has_unnoticed_death() || !dice_->chance(10)) {
        return;
    }
    draft_->add(step::Heal{});
    draft_->add(step::Release{every_link()});
    draft_->add(step::Settle{});
    is_resting_for_manager_ = true;
}

bool ProcessFaults::restart_manager_if_rested() {
    if (!std::exchange(is_resting_for_manager_, false)) {
        return false;
    }
    const NodeId manager = node_named("cellappmgr", draft_->scenario.world.names);
    draft_->add(Action(action::Crash{manager}));
    draft_->add(Action(action::Restart{manager}));
    draft_->add(step::Settle{});
    return true;
}

void ProcessFaults::pause() {
    const NodeId node = dice_->chance(75) ? victim() : draft_->any_node();
    if (endings_.size() < 2) {
        draft_->add(Action(action::Pause{node}));
        end_after(outage(), {Action(action::Resume{node})});
    }
}

/// One process from all others or from some, for long enough to be declared dead.
void ProcessFaults::isolate() {
    if (endings_.size() >= 2) {
        return;
    }
    const NodeId loner = dice_->chance(75) ? victim() : draft_->any_node();
    const std::uint32_t cut_percent = dice_->pick(std::array{100U, 100U, 70U, 40U});
    sim::Partition partition{.sides = {{loner}, {}}, .is_one_way = dice_->chance(30)};
    for (std::size_t index = 0; index < draft_->scenario.world.names.nodes.size(); ++index) {
        if (index != index_of(loner) && dice_->chance(cut_percent)) {
            partition.sides.back().push_back(id_at<NodeId>(index));
        }
    }
    if (!partition.sides.back().empty()) {
        draft_->add(std::move(partition));
        end_after(outage(), {step::Heal{}});
    }
}

/// A recovery depends on what the Bases have heard, so for a while they hear nothing from someone.
void ProcessFaults::mute() {
    if (endings_.size() >= 3) {
        return;
    }
    const sim::LinkSet links{
        dice_->chance(70) ? only(victim()) : sim::NodeSet{.nodes = draft_->scenario.world.apps},
        dice_->chance(50) ? only(base_victim()) : sim::NodeSet{.nodes = base_apps_}};
    const Duration duration = dice_->chance(25) ? 6s + outage() : outage();
    if (dice_->chance(50)) {
        draft_->add(step::Hold{links});
        end_after(duration, {step::Release{links}});
    } else {
        draft_->add(sim::PacketFault{.links = links, .count = sim::PacketFault::all});
        end_after(duration, {step::Heal{}});
    }
}

void ProcessFaults::slow() {
    const NodeId node = dice_->chance(75) ? victim() : draft_->any_node();
    if (endings_.size() < 2) {
        const int divisor = dice_->pick(std::array{1, 4, 20});
        const Duration lag = outage() / divisor;
        draft_->add(Action(action::Slow{node, std::min(lag, format::lag_max)}));
        end_after(2 * outage(), {Action(action::Slow{node})});
    }
}

/// Up to the bound that leases assume, and most often at it.
void ProcessFaults::drift() {
    const std::int64_t bound = option_or(draft_->scenario.world.config, "maxClockDrift", 50'000);
    draft_->add(Action(
        action::Drift{draft_->any_node(),
                      dice_->pick(std::array{-bound, bound, dice_->between(-bound, bound)})}));
}

void ProcessFaults::retire() {
    if (const NodeId node = victim(); can_spare(node)) {
        draft_->add(Action(action::Retire{node}));
    }
}

/// The last of one or two hops is slow, and a CellApp on the way retires.
void ProcessFaults::retire_in_move() {
    const EntityId entity = draft_->entity();
    const NodeId source = draft_->whereabouts.of(entity).host;
    const sim::Link slow{dice_->chance(40) ? source : draft_->app(), draft_->app()};
    const NodeId retiree = slow.from == source ? slow.to : source;
    if (source == no_node || slow.from == slow.to || !can_spare(retiree) || endings_.size() >= 3) {
        return;
    }
    draft_->add(step::Hold{only(slow)});
    end_after(outage(), {step::Release{only(slow)}});
    if (slow.from != source) {
        draft_->add(Action(action::Ghost{entity, slow.to}));
        draft_->add(Action(action::Offload{entity, slow.from}));
        draft_->deliver({source, slow.from});
        draft_->add(Action(action::Unghost{entity, source}));
    }
    draft_->add(dice_->chance(60)
                    ? Action(action::Offload{entity, slow.to})
                    : Action(action::Teleport{entity, draft_->any_entity(), slow.to}));
    draft_->add(Action(action::Retire{retiree}));
    draft_->wait_up_to(600ms);
}

/// A BaseApp retires, and what it sends to the others or to the database is late.
void ProcessFaults::disturb_hand_over() {
    if (endings_.size() >= 3) {
        return;
    }
    const NodeId node = base_victim();
    if (kinds_.has(FaultKind::retire) && dice_->chance(70)) {
        draft_->add(Action(action::Retire{node}));
        draft_->wait_up_to(60ms);
    }
    const NodeId database = node_named("db", draft_->scenario.world.names);
    const sim::LinkSet links{
        only(node),
        dice_->pick(std::array{only(database), only(dice_->pick(base_apps_)),
                               sim::NodeSet{.nodes = base_apps_}, only(draft_->app())})};
    draft_->add(step::Hold{links});
    end_after(outage(), {step::Release{links}});
    draft_->wait_up_to(300ms);
    if (kinds_.has(FaultKind::crash) && dice_->chance(35)) {
        const NodeId host = draft_->whereabouts.of(draft_->entity()).host;
        crash(host == no_node || dice_->chance(40) ? node : host);
        draft_->wait_up_to(600ms);
    }
}

void ProcessFaults::occupy_base(EntityId entity) {
    if (dice_->chance(25)) {
        draft_->add(dice_->pick(std::array{actions_.create(entity), actions_.call(entity),
                                           actions_.destroy(entity, Party::base)}));
        return;
    }
    draft_->add(actions_.change(entity));
    draft_->add(actions_.change(entity));
    draft_->add(Action(action::Save{entity}));
}

/// A Base waits for a slow peer when its BaseApp goes, and its successor carries on at once.
void ProcessFaults::strike_busy_base() {
    const EntityId entity = draft_->entity();
    const NodeId node = draft_->whereabouts.of(entity).base_host;
    const bool retires = !kinds_.has(FaultKind::crash) || dice_->chance(50);
    if (node == no_node || endings_.size() >= 3 || !can_spare(node) ||
        (retires && !kinds_.has(FaultKind::retire))) {
        return;
    }
    const Names& names = draft_->scenario.world.names;
    sim::LinkSet links{only(node),
                       only(dice_->chance(75) ? node_named("db", names) : draft_->app())};
    if (dice_->chance(60)) {
        insert_sorted(links.from.nodes, node_named("baseappmgr", names));
    }
    draft_->add(step::Hold{links});
    end_after(1s + outage(), {step::Release{links}});
    occupy_base(entity);
    draft_->wait_up_to(100ms);
    if (retires) {
        draft_->add(Action(action::Retire{node}));
    } else {
        crash(node);
    }
    draft_->wait_up_to(1s);
    occupy_base(entity);
    draft_->wait_up_to(200ms);
}

}  // namespace ghostsim::scenarios
