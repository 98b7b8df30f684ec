#include <algorithm>
#include <map>
#include <numeric>

#include <ghostsim/tests/sim/toy.hpp>
#include <ghostsim/tests/support/property.hpp>

namespace ghostsim::sim::toy {
namespace {

using namespace std::chrono_literals;
using tests::draw;
using Kind = PacketFault::Kind;

constexpr int sample_size = 1000;

Numbers numbers_below(int count) {
    Numbers numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

Numbers sorted(Numbers numbers) {
    std::ranges::sort(numbers);
    return numbers;
}

/// A sends a note to B every `gap`, and all of them have time to arrive.
World sample(const LinkQuality& quality, Duration gap) {
    World world = make_world(quality);
    for (int number = 0; number < sample_size; ++number) {
        send(world, {a, b}, {.number = number});
        run_for(world, gap);
    }
    run_for(world, 1s);
    return world;
}

/// For a chance of 20 %: four standard deviations either way.
bool is_about_a_fifth(std::size_t count) {
    return 150 <= count && count <= 250;
}

bool gets_through(World& world, Link link) {
    const std::size_t before = received(world, link).size();
    send(world, link, {});
    run_for(world, 10ms);
    return received(world, link).size() > before;
}

TEST_CASE("latency stays within its bounds, and uses all of them") {
    constexpr Duration gap = 50ms;
    std::vector<Duration> latencies;
    for (const Arrival& arrival : arrivals(sample({10ms, 30ms}, gap), {a, b})) {
        latencies.push_back(arrival.at.value - arrival.note.number * gap);
    }
    REQUIRE(latencies.size() == sample_size);
    const auto [least, most] = std::ranges::minmax(latencies);
    CHECK(least >= 10ms);
    CHECK(least < 11ms);
    CHECK(most > 29ms);
    CHECK(most <= 30ms);
}

TEST_CASE("without faults a link loses nothing and keeps its order, however latency varies") {
    const World world = sample({1ms, 500ms}, 1ms);
    CHECK(received(world, {a, b}) == numbers_below(sample_size));
    CHECK(world.packet_counts().sent == sample_size);
    CHECK(world.packet_counts().dropped == 0);
    CHECK(world.packet_counts().duplicated == 0);
    CHECK(world.packet_counts().reordered == 0);
}

TEST_CASE("packets are lost at about the given rate") {
    const World world = sample({.drop = percent(20)}, 1ms);
    const Numbers numbers = received(world, {a, b});
    CHECK(is_about_a_fifth(sample_size - numbers.size()));
    CHECK(world.packet_counts().dropped == sample_size - numbers.size());
    CHECK(std::ranges::adjacent_find(numbers, std::greater_equal{}) == numbers.end());
}

TEST_CASE("packets are duplicated at about the given rate") {
    const World world = sample({.duplicate = percent(20)}, 1ms);
    const Numbers numbers = sorted(received(world, {a, b}));
    CHECK(is_about_a_fifth(numbers.size() - sample_size));
    CHECK(world.packet_counts().duplicated == numbers.size() - sample_size);
    CHECK(std::ranges::includes(numbers, numbers_below(sample_size)));
}

TEST_CASE("packets are overtaken at about the given rate") {
    const Numbers numbers = received(sample({.reorder = percent(20)}, 1ms), {a, b});
    std::size_t overtaken = 0;
    int highest = 0;
    for (const int number : numbers) {
        overtaken += number < highest ? 1 : 0;
        highest = std::max(highest, number);
    }
    CHECK(is_about_a_fifth(overtaken));
    CHECK(sorted(numbers) == numbers_below(sample_size));
}

TEST_CASE("the last override that contains a link decides its quality") {
    World world = make_world();
    world.set_conditions({.quality = {1ms, 1ms},
                          .overrides = {{{{.nodes = {a}}, {.is_everyone = true}}, {20ms, 20ms}},
                                        {only(a, c), {300ms, 300ms}}}});
    for (const Link link : {Link{a, b}, Link{a, c}, Link{b, a}}) {
        send(world, link, {});
    }
    run_for(world, 1s);
    CHECK(arrivals(world, {a, b}).at(0).at.value == 20ms);
    CHECK(arrivals(world, {a, c}).at(0).at.value == 300ms);
    CHECK(arrivals(world, {b, a}).at(0).at.value == 1ms);
}

TEST_CASE("traffic on other links does not change what happens on a link") {
    const auto history = [](Link watched, const std::vector<Link>& used) {
        World world = make_world({1ms, 50ms, percent(20), percent(20), percent(20)});
        for (int number = 0; number < 50; ++number) {
            for (const Link link : used) {
                send(world, link, {.number = number});
            }
        }
        run_for(world, 1s);
        std::vector<std::pair<int, Time>> found;
        for (const Arrival& arrival : arrivals(world, watched)) {
            found.emplace_back(arrival.note.number, arrival.at.value);
        }
        return found;
    };
    const std::vector<Link> several{{a, c}, {b, a}, {a, b}, {c, b}};
    CHECK(history({a, b}, {{a, b}}) == history({a, b}, several));
    CHECK(history({a, b}, several) != history({b, a}, several));
}

TEST_CASE("a hold keeps one direction's packets, even those in flight, until it is released") {
    World world = make_world({}, GENERATE(NetworkLevel::packet, NetworkLevel::link));
    send_all(world, {a, b}, {1});
    world.hold(only(a, b));
    send_all(world, {a, b}, {2, 3});
    run_for(world, 1s);
    CHECK(received(world, {a, b}).empty());
    CHECK(gets_through(world, {b, a}));
    CHECK_FALSE(world.work_in_flight().has_value());

    world.release(only(a, b));
    CHECK(world.work_in_flight().has_value());
    run_for(world, 0s);
    CHECK(received(world, {a, b}) == Numbers{1, 2, 3});
}

TEST_CASE("a hold on every link can be released a link at a time") {
    World world = make_world();
    world.hold(every_link());
    send_all(world, {a, b}, {1});
    send_all(world, {a, c}, {2});
    world.release(only(a, b));
    run_for(world, 1s);
    CHECK(received(world, {a, b}) == Numbers{1});
    CHECK(received(world, {a, c}).empty());

    for (const NodeId from : {a, b, c}) {
        for (const NodeId to : {a, b, c}) {
            CHECK(world.holds_any());
            world.release(only(from, to));
        }
    }
    CHECK_FALSE(world.holds_any());
    run_for(world, 1s);
    CHECK(received(world, {a, c}) == Numbers{2});
}

TEST_CASE("deliver hands over as much work as it is asked to, through a hold and in no time") {
    World world = make_world({}, GENERATE(NetworkLevel::packet, NetworkLevel::link));
    world.hold(every_link());
    send_all(world, {a, b}, {1});
    send(world, {a, b}, {.number = 2, .envelope = {.effort = Effort::housekeeping}});
    run_for(world, 1s);
    send_all(world, {a, b}, {3, 4});
    send_all(world, {a, c}, {9});
    world.act_on(a, [](Diary& diary, Context<Note>& /*context*/) {
        diary.unsent.emplace_back(b, Note{.number = 5});
    });

    world.deliver(only(a, b), 2);
    CHECK(received(world, {a, b}) == Numbers{1, 2, 3});
    world.deliver(only(a, b), std::nullopt);
    CHECK(received(world, {a, b}) == Numbers{1, 2, 3, 4, 5});
    CHECK(received(world, {a, c}).empty());
    CHECK(world.now() == 1s);
    CHECK(world.is_held({a, b}));

    world.release(every_link());
    run_for(world, 1s);
    CHECK(received(world, {a, b}) == Numbers{1, 2, 3, 4, 5});
}

TEST_CASE("a fault strikes the next packets on its links that carry its message") {
    constexpr MessageKinds target = 0b100;
    const auto outcome = [](Kind kind, NetworkLevel level) {
        World world = make_world({}, level);
        world.add_fault({kind, only(a, b), target, 2, 100ms});
        send(world, {a, c}, {.envelope = {.carried = target}});
        int number = 0;
        for (const MessageKinds carried : {0b001, 0b100, 0b011, 0b110, 0b100}) {
            send(world, {a, b}, {.number = ++number, .envelope = {.carried = carried}});
        }
        run_for(world, 5s);
        CHECK(received(world, {a, c}).size() == 1);
        return received(world, {a, b});
    };
    CHECK(outcome(Kind::drop, NetworkLevel::packet) == Numbers{1, 3, 5});
    CHECK(outcome(Kind::duplicate, NetworkLevel::packet) == Numbers{1, 2, 2, 3, 4, 4, 5});
    CHECK(outcome(Kind::delay, NetworkLevel::packet) == Numbers{1, 3, 5, 2, 4});
    for (const Kind kind : {Kind::drop, Kind::duplicate, Kind::delay}) {
        CHECK(outcome(kind, NetworkLevel::link) == Numbers{1, 2, 3, 4, 5});
    }
}

TEST_CASE("at link level a loss stalls its own channel and no other") {
    World world = make_world({}, NetworkLevel::link);
    world.add_fault({.kind = Kind::drop, .links = only(a, b)});
    send_all(world, {a, b}, {1, 2});
    send(world, {a, b}, {.number = 3, .envelope = {.channel = 1}});
    run_for(world, 500ms);
    CHECK(received(world, {a, b}).empty());
    CHECK(received(world, {a, b}, 1) == Numbers{3});
    run_for(world, 1s);
    CHECK(received(world, {a, b}) == Numbers{1, 2});
}

TEST_CASE("dropping all packets lasts until the network is healed") {
    const NetworkLevel level = GENERATE(NetworkLevel::packet, NetworkLevel::link);
    World world = make_world({}, level);
    world.add_fault({.kind = Kind::drop, .links = only(a, b), .count = PacketFault::all});
    send_all(world, {a, b}, {1, 2});
    run_for(world, 10s);
    CHECK(received(world, {a, b}).empty());

    world.heal();
    send_all(world, {a, b}, {3});
    run_for(world, 10ms);
    CHECK(received(world, {a, b}) == (level == NetworkLevel::link ? Numbers{1, 2, 3} : Numbers{3}));
}

TEST_CASE("a partition cuts its sides apart, packets in flight too, until it is healed") {
    const bool is_one_way = GENERATE(false, true);
    World world = make_world();
    send_all(world, {a, b}, {7});
    world.add_partition({.sides = {{a}, {b}}, .is_one_way = is_one_way});
    CHECK_FALSE(gets_through(world, {a, b}));
    CHECK(world.protocol().lost_in_flight == Numbers{7});
    CHECK(gets_through(world, {b, a}) == is_one_way);
    CHECK(gets_through(world, {a, a}));
    CHECK(gets_through(world, {a, c}));
    CHECK(gets_through(world, {c, b}));

    world.heal();
    CHECK(gets_through(world, {a, b}));
    CHECK(received(world, {a, b}).size() == 1);
}

TEST_CASE("a flapping partition is down first, then up, in turns") {
    const NetworkLevel level = GENERATE(NetworkLevel::packet, NetworkLevel::link);
    World world = make_world({}, level);
    run_for(world, 15ms);
    world.add_partition({.sides = {{a}, {b}}, .flapping = {{.down = 30ms, .up = 20ms}}});
    for (int number = 0; number < 12; ++number) {
        send(world, {a, b}, {.number = number});
        run_for(world, 10ms);
    }
    CHECK(received(world, {a, b}) ==
          (level == NetworkLevel::link ? numbers_below(10) : Numbers{3, 4, 8, 9}));
}

TEST_CASE("two partitions that flap in turns cost each turn the same few events") {
    World world = make_world({}, NetworkLevel::link);
    const Partition flapping{.sides = {{a}, {b, c}}, .flapping = {{.down = 10ms, .up = 10ms}}};
    world.add_partition(flapping);
    run_for(world, 10ms);
    world.add_partition(flapping);
    for (std::uint32_t channel = 0; channel < 3; ++channel) {
        send(world, {a, b}, {.envelope = {.channel = channel}});
        send(world, {c, a}, {.envelope = {.channel = channel}});
    }
    int events_left = 2000;
    while (events_left > 0 && world.step(1s)) {
        --events_left;
    }
    CHECK(world.now() == 1s);
    CHECK(received(world, {a, b}).empty());
    world.heal();
    run_for(world, 10ms);
    CHECK(received(world, {a, b}).size() == 1);
}

NodeId any_node() {
    return id_at<NodeId>(draw(0, 1));
}

Duration any_duration(int least, int most) {
    return std::chrono::milliseconds(draw(least, most));
}

LinkSet any_links() {
    const auto any_nodes = [] { return NodeSet{draw(0, 1) == 1, {any_node()}}; };
    return {any_nodes(), any_nodes()};
}

LinkQuality any_quality() {
    const auto any_chance = [] { return percent(draw(0, 2) * 20); };
    return {any_duration(0, 5), any_duration(5, 300), any_chance(), any_chance(), any_chance()};
}

Partition any_partition() {
    Partition partition{.sides = {{a}, {b}}, .is_one_way = draw(0, 1) == 1};
    if (draw(0, 1) == 1) {
        partition.flapping = {any_duration(10, 200), any_duration(10, 200)};
    }
    return partition;
}

PacketFault any_fault() {
    return {static_cast<Kind>(draw(0, 2)), any_links(), static_cast<MessageKinds>(draw(0, 3)),
            draw(0, 3) == 3 ? PacketFault::all : static_cast<std::uint32_t>(draw(1, 3)),
            any_duration(0, 500)};
}

void disturb(World& world) {
    switch (draw(0, 9)) {
        case 0:
            world.heal();
            break;
        case 1:
            world.hold(any_links());
            break;
        case 2:
            world.release(any_links());
            break;
        case 3: {
            const LinkSet links = any_links();
            world.deliver(links, draw(1, 4));
            break;
        }
        case 4:
            world.add_fault(any_fault());
            break;
        case 5:
            world.add_partition(any_partition());
            break;
        case 6:
            world.set_conditions({any_quality(), {{any_links(), any_quality()}}});
            break;
        default:
            run_for(world, any_duration(0, 400));
            break;
    }
}

TEST_CASE("the link level keeps its promise") {
    tests::check_property("each channel delivers once and in order under any faults", [] {
        const int seed = draw(0, 1000);
        World world = make_world(any_quality(), NetworkLevel::link, seed);
        std::map<std::pair<Link, std::uint32_t>, int> sent_counts;
        for (int left = draw(0, 60); left > 0; --left) {
            const Link link{any_node(), any_node()};
            const Envelope envelope{static_cast<std::uint32_t>(draw(0, 1)),
                                    static_cast<MessageKinds>(draw(0, 3))};
            send(world, link, {sent_counts[{link, envelope.channel}]++, envelope});
            disturb(world);
        }
        world.end_faults();
        run_for(world, 1min);
        RC_ASSERT(!world.work_in_flight().has_value());
        for (const auto& [stream, count] : sent_counts) {
            RC_ASSERT(received(world, stream.first, stream.second) == numbers_below(count));
        }
    });
}

}  // namespace
}  // namespace ghostsim::sim::toy
