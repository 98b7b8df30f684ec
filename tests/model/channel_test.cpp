#include <algorithm>
#include <numeric>

#include <ghostsim/sim/codec.hpp>
#include <ghostsim/tests/model/channel_rig.hpp>
#include <ghostsim/tests/support/property.hpp>

namespace ghostsim::bigworld::rig {
namespace {

using namespace std::chrono_literals;
using tests::draw;

Numbers numbers_below(Version count) {
    Numbers numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

Switches without(Switch rule) {
    return Switches().set(index_of(rule));
}

void drop_next(Rig& rig, sim::Link link) {
    rig.network().add_fault({.links = {{.nodes = {link.from}}, {.nodes = {link.to}}}});
}

Sequence highest_number_at(const End& end) {
    return std::ranges::max(end.arrived, {}, &Packet::number).number.value();
}

Channel real_end_from(const sim::Bytes& bytes, NodeId peer, const Context& context) {
    sim::Reader reader(bytes);
    return Channel::read_from(reader, player, peer, context);
}

/// Two ends that write to each other over a bad network, and what each should have been told.
class Conversation {
public:
    Conversation(const Switches& switched_off, std::uint64_t seed) : rig_(switched_off, seed) {}

    void use_addressed_channel(Channel::Kind kind) {
        rig_.at(base).channel.emplace(kind, app_a);
        rig_.at(app_a).channel.emplace(kind, base);
        rig_.flush(base);
        rig_.flush(app_a);
    }

    void take_any_step(bool can_move) {
        switch (draw(0, can_move ? 11 : 9)) {
            case 0:
            case 1:
            case 2:
                write(base, written_by_base_);
                break;
            case 3:
            case 4:
            case 5:
                write(host_, written_by_real_);
                break;
            case 6:
                rig_.run_for(draw(0, 1500) * 1ms);
                break;
            case 7:
                rig_.run_for(draw(0, 50) * 1ms);
                break;
            case 8:
                rig_.network().heal();
                break;
            case 9:
                rig_.network().add_partition(any_partition());
                break;
            default:
                move_real_to(id_at<NodeId>(index_of(app_a) + draw(0, 2)));
                break;
        }
    }

    void use_any_conditions() {
        const auto any_chance = [] { return sim::percent(draw(0, 2) * 20); };
        rig_.network().set_conditions(
            {{1ms, draw(1, 40) * 1ms, any_chance(), any_chance(), any_chance()}});
    }

    /// Whether, once the faults have ended, each end has all of the other's messages and acks.
    bool ends_well() {
        rig_.network().end_faults();
        rig_.flush(base);
        rig_.flush(host_);
        rig_.run_for(20s);
        return rig_.at(base).dispatched == numbers_below(written_by_real_) &&
               rig_.at(host_).dispatched == numbers_below(written_by_base_) &&
               rig_.at(base).channel->unacked_count() == 0 &&
               rig_.at(host_).channel->unacked_count() == 0;
    }

private:
    [[nodiscard]] sim::Partition any_partition() const {
        sim::Partition partition{.sides = {{base}, {host_}}, .is_one_way = draw(0, 1) == 1};
        if (draw(0, 1) == 1) {
            std::ranges::reverse(partition.sides);
        }
        if (draw(0, 1) == 1) {
            partition.flapping = {draw(1, 300) * 1ms, draw(1, 300) * 1ms};
        }
        return partition;
    }

    /// A long message spans up to four packets.
    void write(NodeId node, Version& written) {
        rig_.add(node, numbered(written++, draw(0, 2) == 2 ? draw(0, 5000) : 0));
        if (draw(0, 3) < 3) {
            rig_.flush(node);
        }
    }

    // CHAN-22. The new real's first message stands for currentCell.
    void move_real_to(NodeId destination) {
        rig_.flush(host_);
        sim::Bytes bytes;
        sim::Writer writer(bytes);
        End old = std::exchange(rig_.at(host_), {});
        rig_.act_on(host_, [&](const Context& context) { old.channel->write_to(writer, context); });

        host_ = destination;
        rig_.at(host_).dispatched = std::move(old.dispatched);
        rig_.at(host_).channel = rig_.act_on(
            host_, [&](const Context& context) { return real_end_from(bytes, base, context); });
        rig_.send(host_, numbered(written_by_real_++));
    }

    Rig rig_;
    NodeId host_ = app_a;
    Version written_by_base_ = 0;
    Version written_by_real_ = 0;
};

/// Plays a random conversation on an addressed channel of that kind, or else on a Base channel
/// whose real keeps moving.
bool delivers_once_and_in_order(std::optional<Channel::Kind> addressed,
                                const Switches& switched_off = {}) {
    Conversation conversation(switched_off, draw(0, 1000));
    conversation.use_any_conditions();
    if (addressed) {
        conversation.use_addressed_channel(*addressed);
    }
    for (int left = draw(0, 60); left > 0; --left) {
        conversation.take_any_step(!addressed);
    }
    return conversation.ends_well();
}

TEST_CASE("channels at packet level keep the promise of the link level") {
    tests::check_property("an addressed channel delivers once and in order", [] {
        const auto kind = draw(0, 1) == 0 ? Channel::Kind::irregular : Channel::Kind::regular;
        RC_ASSERT(delivers_once_and_in_order(kind));
    });
    tests::check_property("a Base channel delivers once and in order while its real moves",
                          [] { RC_ASSERT(delivers_once_and_in_order(std::nullopt)); });
}

TEST_CASE("that promise is broken without any one of CHAN-M1 to CHAN-M5") {
    const Switch rule =
        GENERATE(Switch::discard_duplicates, Switch::buffer_early_packets, Switch::stream_unacked,
                 Switch::stream_buffered, Switch::stream_expected_number);
    INFO(switch_infos[index_of(rule)].id);
    const rc::Gen<bool> verdicts =
        rc::gen::exec([=] { return delivers_once_and_in_order(std::nullopt, without(rule)); });
    bool holds = true;
    for (std::uint64_t seed = 0; holds && seed < 100; ++seed) {
        holds = verdicts(rc::Random(seed)).value();
    }
    CHECK_FALSE(holds);
}

TEST_CASE("a bundle is dispatched only when all its fragments are in (CHAN-3)") {
    Rig rig;
    rig.add(app_a, numbered(0));
    rig.send(app_a, numbered(1, 3000));
    rig.run_for(10ms);
    const std::vector<Packet>& fragments = rig.at(base).arrived;
    REQUIRE(fragments.size() == 3);

    Rig replay;
    replay.inject({app_a, base}, fragments.at(0));
    replay.inject({app_a, base}, fragments.at(1));
    CHECK(replay.at(base).dispatched.empty());
    replay.inject({app_a, base}, fragments.at(2));
    CHECK(replay.at(base).dispatched == Numbers{0, 1});
}

TEST_CASE("an ack beyond a gap has the lost packet resent at once, and only it (CHAN-8)") {
    Rig rig;
    drop_next(rig, {app_a, base});
    for (const Version number : numbers_below(4)) {
        rig.send(app_a, numbered(number));
    }
    rig.run_for(10ms);
    CHECK(rig.at(base).dispatched == numbers_below(4));
    rig.run_for(5s);
    CHECK(rig.count_of(Event::packet_resend) == 1);
}

TEST_CASE("a lost last packet is resent once it is over a second old (CHAN-8)") {
    Rig rig;
    drop_next(rig, {app_a, base});
    rig.send(app_a, numbered(0));
    rig.run_for(1s);
    CHECK(rig.count_of(Event::packet_resend) == 0);
    rig.run_for(1010ms);
    CHECK(rig.count_of(Event::packet_resend) == 1);
    CHECK(rig.at(base).dispatched == Numbers{0});
    CHECK(rig.at(app_a).channel->unacked_count() == 0);
}

TEST_CASE("the window holds packets back (CHAN-9)") {
    Rig rig;
    for (const Version number : numbers_below(520)) {
        rig.send(app_a, numbered(number));
    }
    CHECK(rig.network().packet_counts().sent == 511);

    SECTION("until acks release them") {
        rig.run_for(100ms);
        CHECK(rig.at(base).dispatched == numbers_below(520));
        CHECK(rig.count_of(Event::packet_resend) == 0);
    }
    SECTION("but after a second of silence a new packet pushes one out") {
        rig.at(base).channel.reset();
        rig.run_for(1500ms);
        CHECK(highest_number_at(rig.at(base)) == 510);
        rig.send(app_a, numbered(520));
        CHECK(rig.count_of(Event::packet_resend) == 512 / 8);
        rig.send(app_a, numbered(521));
        rig.run_for(10ms);
        CHECK(highest_number_at(rig.at(base)) == 511);
    }
}

TEST_CASE("a packet beyond twice the receive buffer is acknowledged, yet discarded (CHAN-10)") {
    const Sequence early = GENERATE(1024, 1025);
    Rig rig;
    rig.inject({app_a, base}, reliable_packet(early));
    rig.run_for(10ms);
    CHECK(rig.at(app_a).arrived.at(0).single_acks == std::vector{early});

    for (Sequence number = 0; number < early; ++number) {
        rig.inject({app_a, base}, reliable_packet(number));
    }
    CHECK(rig.at(base).dispatched == numbers_below(1025));
}

TEST_CASE("a packet from before the channel's creation is ignored, acks and all (CHAN-18)") {
    const bool has_filter = GENERATE(true, false);
    Rig rig(has_filter ? Switches() : without(Switch::filter_by_creation_version));
    const Channel& channel =
        rig.at(base).channel.emplace(Channel::Kind::base_end, app_b, player, 3);
    rig.send(base, numbered(0));

    Packet stale = reliable_packet(0, 2);
    stale.cumulative_ack = 1;
    rig.inject({app_b, base}, stale);
    CHECK(rig.at(base).dispatched.empty() == has_filter);
    CHECK(channel.unacked_count() == (has_filter ? 1 : 0));
    CHECK(rig.network().packet_counts().sent == (has_filter ? 1 : 2));

    rig.inject({app_b, base}, reliable_packet(0, 5));
    rig.inject({app_b, base}, reliable_packet(1, 3));
    CHECK(rig.at(base).dispatched == Numbers{0, 1});
}

TEST_CASE("a Base follows the source of a reliable packet that is not older (CHAN-19)") {
    Rig rig;
    const Channel& channel = *rig.at(base).channel;
    rig.inject({app_b, base}, reliable_packet(0, 2));
    REQUIRE(channel.peer() == app_b);
    REQUIRE(channel.version() == 2);

    SECTION("even a duplicate or an early one") {
        const Sequence number = GENERATE(0, 5);
        const Sequence version = GENERATE(2, 3);
        rig.inject({app_c, base}, reliable_packet(number, version));
        CHECK(channel.version() == version);
        CHECK(channel.peer() == app_c);
        CHECK(rig.at(base).dispatched == Numbers{0});
    }
    SECTION("an older one is only data") {
        rig.inject({app_a, base}, reliable_packet(1, 1));
        CHECK(channel.peer() == app_b);
        CHECK(channel.version() == 2);
        CHECK(rig.at(base).dispatched == Numbers{0, 1});
    }
    SECTION("an ack switches nothing") {
        rig.inject({app_c, base}, {.channel = player, .version = 3});
        CHECK(channel.peer() == app_b);
        CHECK(channel.version() == 2);
    }
}

TEST_CASE("a reset forgets all but the open bundle, and starts a new version (CHAN-23)") {
    Rig rig;
    Channel& channel = *rig.at(base).channel;
    rig.send(base, numbered(10));
    rig.inject({app_a, base}, reliable_packet(0));
    rig.inject({app_a, base}, reliable_packet(2));
    rig.add(base, numbered(11));

    channel.reset();
    CHECK(channel.peer() == no_node);
    CHECK(channel.version() == 1);
    CHECK(channel.creation_version() == 1);
    CHECK(channel.unacked_count() == 0);

    rig.at(app_b).channel.emplace(Channel::Kind::real_end, base, player, 1);
    channel.aim_at(app_b);
    rig.flush(base);
    rig.send(app_b, numbered(20));
    rig.send(app_b, numbered(21));
    rig.run_for(5s);
    CHECK(rig.at(app_b).dispatched == Numbers{11});
    CHECK(rig.at(base).dispatched == Numbers{0, 20, 21});
    CHECK(channel.peer() == app_b);
}

TEST_CASE("packet numbers wrap at 2^28, with a gap across the wrap (CHAN-4)") {
    constexpr Sequence first = (1U << 28U) - 2;
    sim::Bytes bytes;
    sim::Writer write(bytes);
    write(0U, 0U);                       // version, creation version
    write(first, first, 0U, first - 1);  // two send counters, no unacked packets, highest ack
    write(first, base_channel_window, 0U, 0U);  // expected, capacity, none buffered or partial

    Rig rig;
    for (const sim::Link link : {sim::Link{app_a, base}, sim::Link{base, app_a}}) {
        rig.at(link.from).channel = rig.act_on(link.from, [&](const Context& context) {
            return real_end_from(bytes, link.to, context);
        });
    }
    drop_next(rig, {app_a, base});
    for (const Version number : numbers_below(4)) {
        rig.send(app_a, numbered(number));
    }
    rig.run_for(10ms);

    std::vector<Sequence> on_the_wire;
    for (const Packet& packet : rig.at(base).arrived) {
        on_the_wire.push_back(packet.number.value());
    }
    CHECK(on_the_wire == std::vector<Sequence>{first + 1, 0, 1, first});
    CHECK(rig.at(base).dispatched == numbers_below(4));
    CHECK(rig.at(app_a).channel->unacked_count() == 0);
}

}  // namespace
}  // namespace ghostsim::bigworld::rig
