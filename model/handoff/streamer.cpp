#include <algorithm>
#include <utility>

#include <ghostsim/model/handoff/streamer.hpp>

namespace ghostsim::handoff {
namespace {

constexpr std::size_t load_slots = 4;
constexpr Distance tiles_in_a_row_max = 32;
/// Each refers to the next, and the last to the first.
constexpr std::size_t objects_per_section = 2;

void wake(const Turn& turn) {
    turn.arm_periodic(Timer::frame, frame_period);
}

}  // namespace

std::vector<Section> sections_of(const kit::Context& context) {
    std::vector<Section> sections;
    for (std::size_t index = 0; index < context.world().spaces.size(); ++index) {
        const Rect extent = context.settings().extent_of(id_at<SpaceId>(index));
        const Point size = extent.high - extent.low;
        const Distance side = std::max(context.option(Option::section_size),
                                       (std::max(size.x, size.z) / tiles_in_a_row_max) + 1);
        for (Distance z = extent.low.z; z < extent.high.z; z += side) {
            for (Distance x = extent.low.x; x < extent.high.x; x += side) {
                for (const bool is_detailed : {false, true}) {
                    sections.push_back(
                        {id_at<SpaceId>(index), {{x, z}, {x + side, z + side}}, is_detailed});
                }
            }
        }
    }
    return sections;
}

void declare(const std::vector<Section>& sections, const kit::Context& context) {
    for (std::size_t index = 0; index < sections.size(); ++index) {
        sim::Digest intended;
        for (std::size_t ordinal = 0; ordinal < objects_per_section; ++ordinal) {
            intended.add(index);
            intended.add((ordinal + 1) % objects_per_section);
        }
        const Section& section = sections[index];
        Fact fact{.event = Event::section_declare,
                  .space = section.space,
                  .id = index + 1,
                  .state = intended.value() | 1U,
                  .range = section.is_detailed ? context.option(Option::load_radius) : 0};
        fact.set_rect(section.box);
        context.report(fact);
    }
}

void Streamer::look_from(const Entry& eye, const Turn& turn) {
    if (!eye_ || eye_->space != eye.space || eye_->at != eye.at) {
        eye_ = eye;
        has_eye_moved_ = true;
        wake(turn);
    }
}

// STR-10
void Streamer::preload(const Preload& order, const Turn& turn) {
    if (order.sid <= last_sid_) {
        return;
    }
    last_sid_ = order.sid;
    pin_ = order.entry;
    owes_done_ = true;
    turn.report({.event = Event::preload_begin,
                 .entity = player_,
                 .space = order.entry.space,
                 .id = order.sid,
                 .at = order.entry.at});
    wake(turn);
}

void Streamer::unpin(Sid sid, const Turn& turn) {
    if (pin_ && sid >= last_sid_) {
        pin_.reset();
        owes_done_ = false;
        turn.report({.event = Event::preload_end, .entity = player_, .id = last_sid_});
        wake(turn);
    }
}

// Its position comes later, and until then nothing may release what was preloaded.
void Streamer::arrive(Sid sid, const Turn& turn) {
    if (pin_ && sid == last_sid_) {
        look_from(*pin_, turn);
    }
    unpin(sid, turn);
}

Distance Streamer::distance_to(std::size_t index, const std::optional<Entry>& spot) const {
    const auto& [space, box, is_detailed] = (*sections_)[index];
    if (!spot || spot->space != space) {
        return unbounded;
    }
    return distance_between(spot->at, {std::clamp(spot->at.x, box.low.x, box.high.x),
                                       std::clamp(spot->at.z, box.low.z, box.high.z)});
}

bool Streamer::is_required(std::size_t index, const Turn& turn) const {
    return pin_ && (!(*sections_)[index].is_detailed ||
                    distance_to(index, pin_) <= turn.option(Option::load_radius));
}

// STR-2, STR-3
bool Streamer::is_wanted(std::size_t index, Distance radius, const Turn& turn) const {
    return !(*sections_)[index].is_detailed || distance_to(index, eye_) <= radius ||
           (is_required(index, turn) && (turn.keeps(Switch::pinning) || !held_.contains(index)));
}

// STR-4
std::vector<std::size_t> Streamer::in_order(Phase phase) const {
    std::vector<std::pair<Distance, std::size_t>> ranked;
    for (const auto& [index, held] : held_) {
        if (held.phase == phase) {
            ranked.emplace_back(std::min(distance_to(index, eye_), distance_to(index, pin_)),
                                index);
        }
    }
    std::ranges::sort(ranked);
    std::vector<std::size_t> indexes(ranked.size());
    std::ranges::transform(ranked, indexes.begin(), [](const auto& each) { return each.second; });
    return indexes;
}

void Streamer::report(std::size_t index, std::string_view phase, const Turn& turn,
                      std::uint64_t references) const {
    const Distance margin = turn.option(Option::unload_radius) - turn.option(Option::load_radius);
    turn.report({.event = Event::section_change,
                 .entity = player_,
                 .name = phase,
                 .id = index + 1,
                 .version = frame_,
                 .state = references,
                 .range = phase == phase::unloaded ? margin : 0});
}

// STR-3, STR-7, STR-8. A load that is no longer wanted finishes first.
void Streamer::request_and_release(const Turn& turn) {
    const Distance near = turn.option(Option::load_radius);
    const Distance far_out =
        turn.keeps(Switch::hysteresis) ? turn.option(Option::unload_radius) : near;
    for (std::size_t index = 0; index < sections_->size(); ++index) {
        const auto held = held_.find(index);
        if (held == held_.end()) {
            if (is_wanted(index, near, turn)) {
                held_[index] = {};
                report(index, phase::queued, turn);
            }
        } else if (held->second.phase != Phase::loading && !is_wanted(index, far_out, turn)) {
            if (held->second.phase == Phase::staged) {
                turn.reach(Probe::load_discarded);
            }
            held_.erase(held);
            report(index, phase::unloaded, turn);
        }
    }
}

// STR-6
void Streamer::merge(std::size_t index, const Turn& turn) {
    Held& held = held_.at(index);
    const std::size_t offset = main_world_.size();
    for (Object object : std::exchange(held.staging, {})) {
        object.reference += turn.keeps(Switch::remap) ? offset : 0;
        main_world_.push_back(object);
    }
    sim::Digest resolved;
    for (const Object& object : std::span(main_world_).last(objects_per_section)) {
        resolved.add(main_world_[object.reference].section);
        resolved.add(main_world_[object.reference].ordinal);
    }
    held.phase = Phase::resident;
    is_staging_dirty_ = !turn.keeps(Switch::empty_staging);
    report(index, phase::resident, turn, resolved.value() | 1U);
}

// STR-5, STR-9
void Streamer::read(const Turn& turn) {
    const std::vector<std::size_t> loads = in_order(Phase::loading);
    const auto is_reading = [&](std::size_t index) { return held_.at(index).bytes_to_read > 0; };
    const std::int64_t readers =
        std::max<std::int64_t>(1, std::ranges::count_if(loads, is_reading));
    const std::int64_t share = std::max<std::int64_t>(1, turn.option(Option::read_rate) / readers);
    for (const std::size_t index : loads) {
        Held& held = held_.at(index);
        Duration time = frame_period - std::min(frame_period, held.latency_left);
        held.latency_left -= frame_period - time;
        const auto work_on = [&time](std::int64_t& bytes, std::int64_t rate) {
            const std::int64_t done = std::min(bytes, rate * time.count() / second);
            bytes -= done;
            time = bytes > 0 ? Duration{} : time - Duration(done * second / rate);
        };
        work_on(held.bytes_to_read, share);
        work_on(held.bytes_to_decode, turn.option(Option::decode_rate));
        if (held.bytes_to_decode > 0) {
            continue;
        }
        if (is_staging_dirty_) {
            held.staging.push_back({sections_->size()});
        }
        for (std::size_t ordinal = 0; ordinal < objects_per_section; ++ordinal) {
            held.staging.push_back({index, ordinal, (ordinal + 1) % objects_per_section});
        }
        held.phase = Phase::staged;
        report(index, phase::staged, turn);
    }
}

// STR-2, STR-4, STR-7
void Streamer::start_loads(const Turn& turn) {
    constexpr std::int64_t coarse_divisor = 16;
    const auto any_held = [&](const auto& test) {
        return std::ranges::any_of(held_, [&](const auto& each) {
            return test((*sections_)[each.first], each.second.phase == Phase::resident);
        });
    };
    const bool awaits_coarse =
        turn.keeps(Switch::coarse_first) &&
        any_held([](const Section& each, bool is_in) { return !each.is_detailed && !is_in; });
    std::size_t busy = in_order(Phase::loading).size() + in_order(Phase::staged).size();
    for (const std::size_t index : in_order(Phase::queued)) {
        const Section& section = (*sections_)[index];
        if ((section.is_detailed && awaits_coarse) ||
            (busy >= load_slots && turn.keeps(Switch::load_cap))) {
            continue;
        }
        ++busy;
        const std::int64_t file = std::max<std::int64_t>(
            1, turn.option(Option::section_bytes) / (section.is_detailed ? 1 : coarse_divisor));
        // A space's sections 1 share assets of twice a file's size, kept while one is resident.
        const bool needs_assets =
            section.is_detailed && !any_held([&](const Section& each, bool is_in) {
                return is_in && each.is_detailed && each.space == section.space;
            });
        held_[index] = {Phase::loading, turn.duration(Option::read_latency),
                        needs_assets ? 2 * file : file, file};
        report(index, phase::loading, turn);
    }
}

// STR-11
void Streamer::answer_if_done(const Turn& turn) {
    const Phase enough = turn.keeps(Switch::done_after_merge) ? Phase::resident : Phase::staged;
    for (std::size_t index = 0; owes_done_ && index < sections_->size(); ++index) {
        if (const auto held = held_.find(index);
            is_required(index, turn) && (held == held_.end() || held->second.phase < enough)) {
            wake(turn);
            return;
        }
    }
    if (std::exchange(owes_done_, false)) {
        turn.report({.event = Event::preload_done, .entity = player_, .id = last_sid_});
        turn.send(turn.settings().front, player_, Done{last_sid_});
    }
}

// STR-8
void Streamer::on_frame(const Turn& turn) {
    ++frame_;
    if (std::exchange(has_eye_moved_, false)) {
        turn.report({.event = Event::section_view,
                     .entity = player_,
                     .space = eye_->space,
                     .at = eye_->at});
    }
    read(turn);
    request_and_release(turn);
    for (const std::size_t index : in_order(Phase::staged)) {
        merge(index, turn);
        if (turn.keeps(Switch::merge_cap)) {
            break;
        }
    }
    start_loads(turn);
    answer_if_done(turn);
    if (std::ranges::any_of(
            held_, [](const auto& each) { return each.second.phase != Phase::resident; })) {
        wake(turn);
    }
}

}  // namespace ghostsim::handoff
