#pragma once

#include <map>
#include <optional>
#include <ranges>
#include <tuple>
#include <utility>
#include <vector>

#include <ghostsim/model/bigworld/messages.hpp>

namespace ghostsim::bigworld {

struct StoredMessage {
    Message message;
    /// A ghostSetReal that failed the counter test is replayed without dispatch (BUF-7).
    bool has_failed_counter_test = false;
};

/// The ghost messages that came too early, in two lists for each entity and sender (BUF-1).
class GhostBuffers {
public:
    struct Source {
        EntityId entity = no_entity;
        NodeId sender = no_node;

        friend auto operator<=>(const Source&, const Source&) = default;
    };
    struct Lists {
        std::vector<StoredMessage> main;
        std::vector<StoredMessage> delayed;

        /// BUF-2
        [[nodiscard]] bool has_queued() const { return !main.empty(); }
        [[nodiscard]] bool is_delaying() const { return is_open(delayed); }
        [[nodiscard]] bool is_main_open() const { return is_open(main); }
        [[nodiscard]] bool is_empty() const { return main.empty() && delayed.empty(); }

    private:
        static bool is_open(const std::vector<StoredMessage>& list) {
            return !list.empty() && !list.back().message.ends_subsequence();
        }
    };

    /// Good until the next change.
    [[nodiscard]] const Lists& of(Source source) const;

    /// BUF-3. False if main does not begin with a start afterwards (INV-7).
    [[nodiscard]] bool store(Source source, Message message);

    /// BUF-4
    void delay(Source source, StoredMessage start);

    /// BUF-5
    void promote(Source source);

    /// Takes the head of main.
    std::optional<StoredMessage> take(Source source);

    /// Leaves the buffers empty.
    std::map<Source, Lists> take_all() { return std::exchange(lists_, {}); }

    /// For this entity, or with no_entity for any. Ascending.
    [[nodiscard]] std::vector<NodeId> senders_of(EntityId entity) const;

    /// For this entity, or with no_entity for any.
    [[nodiscard]] bool has_onload(EntityId entity) const;

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.lists_);
    }

private:
    using Entries = std::ranges::subrange<std::map<Source, Lists>::const_iterator>;
    [[nodiscard]] Entries lists_of(EntityId entity) const;

    /// No entry is empty, so that equal buffers are equal values.
    std::map<Source, Lists> lists_;
};

}  // namespace ghostsim::bigworld
