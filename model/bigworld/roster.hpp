#pragma once

#include <tuple>
#include <vector>

#include <ghostsim/model/bigworld/mercury/addressed_channels.hpp>

namespace ghostsim::bigworld {

/// A manager's list of its processes, and who has been silent for how long (DEATH-1, BASE-30).
class Roster {
public:
    struct Member {
        NodeId node = no_node;
        sim::Untracked<Time> last_heard;
    };

    /// What a datagram from a process or its daemon calls for.
    struct News {
        enum class Kind : std::uint8_t { none, heartbeat, death, wants_to_join };

        Kind kind = Kind::none;
        /// Of a death.
        std::string_view why;
    };

    /// A timeout of 0 is never.
    void set_timeout(Duration timeout) { timeout_ = timeout; }
    void add(NodeId node, const Context& context);
    void note_heard(NodeId node, const Context& context);

    /// Answers a heartbeat with a lease, or one from the dead with the signal (FIX-34).
    News on_datagram(NodeId from, const Packet& packet, const AddressedChannels& channels,
                     const Context& context);

    /// One that has been silent for too long, if any is and some other is not (DEATH-2).
    [[nodiscard]] NodeId find_silent(const Context& context) const;

    /// Reports the death, sends the signal (DEATH-4) and closes the channel.
    void declare_dead(NodeId node, std::string_view why, AddressedChannels& channels,
                      const Context& context);

    [[nodiscard]] bool has_timeout() const { return timeout_ > Duration{}; }
    [[nodiscard]] bool has(NodeId node) const;
    [[nodiscard]] const std::vector<Member>& members() const { return members_; }
    /// Ascending.
    [[nodiscard]] std::vector<NodeId> nodes() const;

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.members_);
    }

private:
    Duration timeout_{};
    std::vector<Member> members_;
};

}  // namespace ghostsim::bigworld
