#include <algorithm>

#include <ghostsim/scenarios/check/post.hpp>

namespace ghostsim::check {
namespace {

/// Messages that were lost would stay for ever.
constexpr std::size_t letters_max = 100'000;
/// An id above this is the hash of a text, and no counter.
constexpr std::uint64_t counted_id_max = std::uint64_t{1} << 48U;

}  // namespace

bool is_traceable(const Fact& fact) {
    return fact.event == Event::receive && fact.id != 0 && fact.peer != no_node &&
           fact.peer != fact.node;
}

void Post::send(const Fact& fact, const Stamp& stamp) {
    if (fact.id == 0) {
        return;
    }
    last_ids_[index_of(fact.node)] = fact.id;
    if (fact.peer == no_node ? logs_->has(Event::receive)
                             : logs_->log_of(fact.peer).events.contains(Event::receive)) {
        letters_.insert({{fact.node, fact.id}, {fact.peer, stamp}});
    }
    if (letters_.size() > letters_max) {
        drop_older_half();
    }
}

std::optional<Stamp> Post::receive(const Fact& fact) {
    const auto found = find(fact);
    if (found == letters_.end()) {
        return std::nullopt;
    }
    return std::move(letters_.extract(found).mapped().stamp);
}

bool Post::may_be_unsent(const Fact& receipt) const {
    const NodeLog& sender = logs_->log_of(receipt.peer);
    const bool is_ahead = receipt.id > last_ids_[index_of(receipt.peer)] &&
                          receipt.id >= sender.first_id && receipt.id <= sender.last_id;
    return sender.has_rising_ids ? is_ahead : find(receipt) == letters_.end();
}

bool Post::has_older(sim::Link link, const Stamp& sent) const {
    return std::any_of(letters_.lower_bound({link.from, 0}),
                       letters_.upper_bound({link.from, UINT64_MAX}), [&](const auto& entry) {
                           return entry.second.to == link.to && entry.second.stamp.step < sent.step;
                       });
}

Post::Letters::const_iterator Post::find(const Fact& receipt) const {
    const auto [first, last] = letters_.equal_range({receipt.peer, receipt.id});
    const auto addressed = std::find_if(first, last, [&](const auto& entry) {
        return entry.second.to == receipt.node || entry.second.to == no_node;
    });
    if (addressed != last) {
        return addressed;
    }
    // A message may be passed on whole, unless the id could be that of another link's.
    const bool is_unique =
        logs_->log_of(receipt.peer).has_rising_ids || receipt.id > counted_id_max;
    return first != last && is_unique ? first : letters_.end();
}

void Post::drop_older_half() {
    std::vector<std::uint64_t> positions;
    positions.reserve(letters_.size());
    for (const auto& [key, letter] : letters_) {
        positions.push_back(letter.stamp.position);
    }
    const auto median = positions.begin() + (std::ssize(positions) / 2);
    std::ranges::nth_element(positions, median);
    std::erase_if(letters_,
                  [&](const auto& entry) { return entry.second.stamp.position < *median; });
}

}  // namespace ghostsim::check
