#include <algorithm>
#include <utility>

#include <ghostsim/scenarios/run/link_watch.hpp>

namespace ghostsim::scenarios {

LinkWatch::LinkWatch(const Names& names, FactSink& sink) : sink_(&sink) {
    for (const std::string& name : names.nodes) {
        is_client_.push_back(name.starts_with(client_prefix));
    }
}

void LinkWatch::follow(const Step& step, Time now) {
    pass_time(now);
    if (const auto* hold = std::get_if<step::Hold>(&step.what)) {
        obstacles_.hold(hold->links);
    } else if (const auto* release = std::get_if<step::Release>(&step.what)) {
        obstacles_.release(release->links);
    } else if (const auto* partition = std::get_if<sim::Partition>(&step.what)) {
        add(*partition, now);
    } else if (std::holds_alternative<step::Heal>(step.what)) {
        obstacles_.heal();
        flaps_.clear();
    } else {
        return;
    }
    report_changes(now);
}

void LinkWatch::add(sim::Partition partition, Time now) {
    // Faster flaps would fill the memory with facts, and no picture could show them.
    constexpr Duration period_min = std::chrono::milliseconds(10);
    auto& flapping = partition.flapping;
    if (flapping && flapping->down + flapping->up < period_min) {
        flapping.reset();
    } else if (flapping) {
        flaps_.push_back({now + flapping->down, flapping->up, flapping->down});
    }
    obstacles_.add(partition, now);
}

void LinkWatch::pass_time(Time now) {
    while (!flaps_.empty()) {
        Flap& flap = *std::ranges::min_element(flaps_, {}, &Flap::next);
        if (flap.next > now) {
            return;
        }
        report_changes(flap.next);
        flap = {flap.next + flap.phase, flap.other_phase, flap.phase};
    }
}

void LinkWatch::end_faults(Time now) {
    pass_time(now);
    obstacles_ = {};
    flaps_.clear();
    report_changes(now);
}

std::set<LinkWatch::Cut> LinkWatch::cuts_at(Time now) const {
    std::set<Cut> cuts;
    for (std::size_t from = 0; from < is_client_.size(); ++from) {
        for (std::size_t to = 0; to < is_client_.size(); ++to) {
            if (from == to || (is_client_[from] && is_client_[to])) {
                continue;
            }
            const sim::Link link{id_at<NodeId>(from), id_at<NodeId>(to)};
            if (obstacles_.cut_until(link, now)) {
                cuts.emplace(link.from, link.to, reason::partition);
            }
            if (obstacles_.is_held(link)) {
                cuts.emplace(link.from, link.to, reason::hold);
            }
        }
    }
    return cuts;
}

void LinkWatch::report_changes(Time now) {
    const std::set<Cut> before = std::exchange(cuts_, cuts_at(now));
    const auto report = [&](Event event, const std::set<Cut>& these, const std::set<Cut>& but) {
        for (const Cut& cut : these) {
            if (const auto [from, to, why] = cut; !but.contains(cut)) {
                sink_->on({.event = event, .peer = to, .name = why, .t = now, .node = from});
            }
        }
    };
    report(Event::link_heal, before, cuts_);
    report(Event::link_cut, cuts_, before);
}

}  // namespace ghostsim::scenarios
