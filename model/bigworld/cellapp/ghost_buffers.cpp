#include <algorithm>
#include <iterator>

#include <ghostsim/model/bigworld/cellapp/ghost_buffers.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/sim/expect.hpp>

namespace ghostsim::bigworld {

const GhostBuffers::Lists& GhostBuffers::of(Source source) const {
    static const Lists none;
    const auto found = lists_.find(source);
    return found == lists_.end() ? none : found->second;
}

bool GhostBuffers::store(Source source, Message message) {
    Lists& lists = lists_[source];
    if (lists.is_delaying()) {
        lists.delayed.push_back({std::move(message)});
        return true;
    }
    lists.main.push_back({std::move(message)});
    return lists.main.front().message.starts_subsequence();
}

void GhostBuffers::delay(Source source, StoredMessage start) {
    sim::expect(start.message.starts_subsequence(), "only starts are delayed");
    Lists& lists = lists_[source];
    lists.delayed.push_back(std::move(start));
    auto next = lists.main.begin();
    for (; next != lists.main.end() && lists.is_delaying(); ++next) {
        lists.delayed.push_back(std::move(*next));
    }
    lists.main.erase(lists.main.begin(), next);
}

void GhostBuffers::promote(Source source) {
    if (const auto found = lists_.find(source); found != lists_.end()) {
        auto& [main, delayed] = found->second;
        main.insert(main.begin(), std::make_move_iterator(delayed.begin()),
                    std::make_move_iterator(delayed.end()));
        delayed.clear();
    }
}

std::optional<StoredMessage> GhostBuffers::take(Source source) {
    const auto found = lists_.find(source);
    if (found == lists_.end() || !found->second.has_queued()) {
        return std::nullopt;
    }
    std::vector<StoredMessage>& main = found->second.main;
    StoredMessage head = std::move(main.front());
    main.erase(main.begin());
    if (found->second.is_empty()) {
        lists_.erase(found);
    }
    return head;
}

GhostBuffers::Entries GhostBuffers::lists_of(EntityId entity) const {
    if (entity == no_entity) {
        return {lists_.begin(), lists_.end()};
    }
    return {lists_.lower_bound({entity, NodeId{0}}), lists_.upper_bound({entity, no_node})};
}

std::vector<NodeId> GhostBuffers::senders_of(EntityId entity) const {
    std::vector<NodeId> senders;
    for (const auto& [source, lists] : lists_of(entity)) {
        if (!contains(senders, source.sender)) {
            insert_sorted(senders, source.sender);
        }
    }
    return senders;
}

// The real is in a stored onload, so nothing about it can have come after that.
bool GhostBuffers::has_onload(EntityId entity) const {
    const auto ends_in_onload = [](const std::vector<StoredMessage>& list) {
        return !list.empty() && list.back().message.is<Onload>();
    };
    return std::ranges::any_of(lists_of(entity), [&](const auto& entry) {
        return ends_in_onload(entry.second.main) || ends_in_onload(entry.second.delayed);
    });
}

}  // namespace ghostsim::bigworld
