#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

namespace ghostsim::sim {

/// One end of a reliable, ordered connection over packets that may be lost, doubled or reordered:
/// what TCP gives a protocol that has no transport of its own. Numbers start at 1.
template <class Message>
class Stream {
public:
    /// Returns its number.
    std::uint32_t send(Message message) {
        unacked_.push_back(std::move(message));
        return acked_ + static_cast<std::uint32_t>(unacked_.size());
    }

    /// Returns the messages that are now next in order.
    std::vector<Message> receive(std::uint32_t number, Message message) {
        if (number > received_) {
            early_.try_emplace(number, std::move(message));
        }
        std::vector<Message> released;
        while (auto next = early_.extract(received_ + 1)) {
            released.push_back(std::move(next.mapped()));
            ++received_;
        }
        return released;
    }

    /// The peer has everything up to that number. Returns whether to send the next one again at
    /// once: repeats of an ack mean that later packets are arriving behind a gap.
    bool on_ack(std::uint32_t number) {
        if (number > acked_) {
            unacked_.erase(unacked_.begin(), unacked_.begin() + (number - acked_));
            acked_ = number;
            silent_rounds_ = repeated_acks_ = 0;
            return false;
        }
        return number == acked_ && !unacked_.empty() && ++repeated_acks_ == repeats_that_show_a_gap;
    }

    /// Call once a round. Returns what to send again, from `acked() + 1` on: after 2, 4 and 8
    /// rounds without progress, and then every 8.
    std::span<const Message> overdue() {
        silent_rounds_ = unacked_.empty() ? 0 : silent_rounds_ + 1;
        const bool is_due = silent_rounds_ == 2 || silent_rounds_ == 4 || silent_rounds_ % 8 == 0;
        return unacked().first(is_due ? std::min(unacked_.size(), resend_window) : 0);
    }

    [[nodiscard]] std::uint32_t acked() const { return acked_; }
    [[nodiscard]] std::uint32_t received() const { return received_; }
    [[nodiscard]] std::span<const Message> unacked() const { return unacked_; }

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.acked_, self.unacked_, self.silent_rounds_, self.repeated_acks_,
                        self.received_, self.early_);
    }

private:
    static constexpr std::size_t resend_window = 256;
    static constexpr std::uint32_t repeats_that_show_a_gap = 3;

    std::uint32_t acked_ = 0;
    std::vector<Message> unacked_;
    std::uint32_t silent_rounds_ = 0;
    std::uint32_t repeated_acks_ = 0;
    std::uint32_t received_ = 0;
    std::map<std::uint32_t, Message> early_;
};

}  // namespace ghostsim::sim
