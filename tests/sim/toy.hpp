#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <ghostsim/sim/codec.hpp>
#include <ghostsim/sim/world.hpp>

// A protocol whose nodes write down all that happens to them.

namespace ghostsim::sim::toy {

inline constexpr std::size_t node_count = 3;
inline constexpr NodeId a{0};
inline constexpr NodeId b{1};
inline constexpr NodeId c{2};

using Numbers = std::vector<int>;

struct Note {
    int number = 0;
    Envelope envelope;
    /// How often it is still passed on, each time to a node of the receiver's choice.
    int hops = 0;
    Untracked<std::uint64_t> id;
};

struct Arrival {
    NodeId from = no_node;
    Note note;
    Untracked<Time> at;
};

struct Alarm {
    TimerId timer;
    Untracked<Time> at;
};

struct Diary {
    std::vector<Arrival> arrivals;
    std::vector<Alarm> alarms;
    /// Sent at the next flush or timer.
    std::vector<std::pair<NodeId, Note>> unsent;
};

struct Protocol {
    using Node = Diary;
    using Packet = Note;

    static void on_packet(Diary& diary, NodeId from, Note note, Context<Note>& context) {
        context.count_handled(note.envelope.effort);
        diary.arrivals.push_back({from, note, {context.now()}});
        if (note.hops > 0) {
            --note.hops;
            diary.unsent.emplace_back(id_at<NodeId>(context.choose(node_count)), note);
            context.set_timer({}, context.now() + std::chrono::milliseconds(1));
        }
    }
    static void on_timer(Diary& diary, TimerId timer, Context<Note>& context) {
        diary.alarms.push_back({timer, {context.now()}});
        on_flush(diary, context);
    }
    static void on_flush(Diary& diary, Context<Note>& context) {
        for (auto& [to, note] : std::exchange(diary.unsent, {})) {
            context.send(to, note.envelope, note);
        }
    }
    void on_lost(const Note& note, NodeId /*to*/, Context<Note>& /*context*/) {
        lost_in_flight.push_back(note.number);
    }
    static void serialise(const Diary& diary, Writer& writer) { writer(diary); }
    static void serialise(const Note& note, Writer& writer) { writer(note); }

    Numbers lost_in_flight;
};

using World = sim::World<Protocol>;

inline World make_world(const LinkQuality& quality = {}, NetworkLevel level = NetworkLevel::packet,
                        std::uint64_t seed = 1) {
    World world({}, std::vector<Diary>(node_count), level, std::make_shared<RandomStrategy>(seed));
    world.set_conditions({.quality = quality});
    return world;
}

inline LinkSet only(NodeId from, NodeId to) {
    return {{.nodes = {from}}, {.nodes = {to}}};
}

inline LinkSet every_link() {
    return {{.is_everyone = true}, {.is_everyone = true}};
}

inline void send(World& world, Link link, Note note) {
    world.act_on(link.from, [&](Diary& /*diary*/, Context<Note>& context) {
        note.id.value = context.new_message_id();
        context.send(link.to, note.envelope, note);
    });
}

inline void send_all(World& world, Link link, const Numbers& numbers) {
    for (const int number : numbers) {
        send(world, link, {.number = number});
    }
}

inline void set_timer(World& world, NodeId node, TimerId timer, Duration wait) {
    world.act_on(node, [&](Diary& /*diary*/, Context<Note>& context) {
        context.set_timer(timer, context.now() + wait);
    });
}

inline void run_for(World& world, Duration duration) {
    const Time limit = world.now() + duration;
    while (world.step(limit)) {
    }
}

inline std::vector<Arrival> arrivals(const World& world, Link link) {
    std::vector<Arrival> found = world.nodes()[index_of(link.to)].arrivals;
    std::erase_if(found, [&](const Arrival& arrival) { return arrival.from != link.from; });
    return found;
}

inline Numbers received(const World& world, Link link, std::uint32_t channel = 0) {
    Numbers numbers;
    for (const Arrival& arrival : arrivals(world, link)) {
        if (arrival.note.envelope.channel == channel) {
            numbers.push_back(arrival.note.number);
        }
    }
    return numbers;
}

}  // namespace ghostsim::sim::toy
