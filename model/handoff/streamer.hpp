#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include <ghostsim/model/handoff/messages.hpp>

namespace ghostsim::handoff {

/// STR-1. Its id in facts is its index plus one.
struct Section {
    SpaceId space = no_space;
    Rect box;
    /// Section 1, and not 0.
    bool is_detailed = false;
};

std::vector<Section> sections_of(const kit::Context& context);
void declare(const std::vector<Section>& sections, const kit::Context& context);

/// One client's scenery (STR-2 to STR-11).
class Streamer {
public:
    Streamer() = default;
    Streamer(EntityId player, Shared<std::vector<Section>> sections)
        : player_(player), sections_(std::move(sections)) {}

    void look_from(const Entry& eye, const Turn& turn);
    void preload(const Preload& order, const Turn& turn);
    /// Of that attempt, or an earlier one.
    void unpin(Sid sid, const Turn& turn);
    /// The same, with the viewer at the entry point.
    void arrive(Sid sid, const Turn& turn);
    void on_frame(const Turn& turn);

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.eye_, self.has_eye_moved_, self.pin_, self.last_sid_, self.owes_done_,
                        self.held_, self.is_staging_dirty_);
    }

private:
    enum class Phase : std::uint8_t { queued, loading, staged, resident };
    /// An entity of a section. It refers to another by that one's index in its world.
    struct Object {
        std::size_t section = 0;
        std::size_t ordinal = 0;
        std::size_t reference = 0;
    };
    struct Held {
        Phase phase = Phase::queued;
        Duration latency_left{};
        std::int64_t bytes_to_read = 0;
        std::int64_t bytes_to_decode = 0;
        std::vector<Object> staging;
    };

    [[nodiscard]] Distance distance_to(std::size_t index, const std::optional<Entry>& spot) const;
    [[nodiscard]] bool is_required(std::size_t index, const Turn& turn) const;
    [[nodiscard]] bool is_wanted(std::size_t index, Distance radius, const Turn& turn) const;
    /// In that phase, nearest first.
    [[nodiscard]] std::vector<std::size_t> in_order(Phase phase) const;
    void report(std::size_t index, std::string_view phase, const Turn& turn,
                std::uint64_t references = 0) const;

    void request_and_release(const Turn& turn);
    void merge(std::size_t index, const Turn& turn);
    void read(const Turn& turn);
    void start_loads(const Turn& turn);
    void answer_if_done(const Turn& turn);

    EntityId player_ = no_entity;
    Shared<std::vector<Section>> sections_;
    std::optional<Entry> eye_;
    bool has_eye_moved_ = false;
    std::optional<Entry> pin_;
    Sid last_sid_ = 0;
    bool owes_done_ = false;
    /// By index: each section that is not unloaded.
    std::map<std::size_t, Held> held_;
    bool is_staging_dirty_ = false;

    // No part of the state: neither changes what happens next.
    std::vector<Object> main_world_;
    std::int64_t frame_ = 0;
};

}  // namespace ghostsim::handoff
