#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include <ghostsim/traces/page/spans.hpp>

namespace ghostsim::traces::page {

/// What a span is about, on its node.
struct Topic {
    SpanKind kind{};
    EntityId entity = no_entity;
    NodeId peer = no_node;
    SpaceId space = no_space;
    std::string_view name;

    friend auto operator<=>(const Topic&, const Topic&) = default;
};

struct Span {
    std::int64_t begin = 0;
    std::int64_t end = 0;
    NodeId node = no_node;
    Topic topic;
    /// Numbers of texts: a word for the map, and the inspector's phrase.
    std::int64_t name = 0;
    std::int64_t words = 0;
};

/// The spans of one node that no step has ended yet.
class OpenSpans {
public:
    /// The span must outlive this.
    void add(Span& span) { spans_.emplace(span.topic, &span); }

    void close_oldest(const Topic& topic, std::int64_t step) {
        if (const auto oldest = spans_.lower_bound(topic);
            oldest != spans_.end() && oldest->first == topic) {
            close(oldest, step);
        }
    }

    /// Those of a kind, about one entity or any. Returns what they were about.
    std::vector<Topic> close_all(SpanKind kind, std::optional<EntityId> entity, std::int64_t step) {
        std::vector<Topic> closed;
        auto next = spans_.lower_bound({kind, entity.value_or(EntityId{}), NodeId{}, SpaceId{}});
        while (next != spans_.end() && next->first.kind == kind &&
               next->first.entity == entity.value_or(next->first.entity)) {
            closed.push_back(next->first);
            close(next++, step);
        }
        return closed;
    }

private:
    using ByTopic = std::multimap<Topic, Span*>;

    /// A message in flight is open on two nodes, and ends with the first.
    void close(ByTopic::iterator open, std::int64_t step) {
        open->second->end = std::min(open->second->end, step);
        spans_.erase(open);
    }

    ByTopic spans_;
};

}  // namespace ghostsim::traces::page
