#include <array>
#include <stdexcept>

#include <ghostsim/tests/sim/toy.hpp>
#include <ghostsim/tests/support/property.hpp>

namespace ghostsim::sim::toy {
namespace {

using namespace std::chrono_literals;

/// Draws as a RandomStrategy does. Without the promise, each packet is scheduled as it is sent.
class Relay final : public Strategy {
public:
    struct Options {
        std::uint64_t seed = 1;
        bool promises = false;
        bool drops = false;
    };

    explicit Relay(const Options& options) : options_(options), inner_(options.seed) {}

    [[nodiscard]] Fate fate_of(std::uint64_t stream, std::uint64_t number,
                               const LinkQuality& quality) const override {
        return options_.drops ? Fate{.is_dropped = true} : inner_.fate_of(stream, number, quality);
    }
    [[nodiscard]] bool keeps_to_quality() const override { return options_.promises; }
    [[nodiscard]] std::uint16_t rank_of(std::uint64_t source, Time due) const override {
        return inner_.rank_of(source, due);
    }
    [[nodiscard]] std::uint64_t choice_of(NodeId node, std::uint64_t number,
                                          std::uint64_t bound) const override {
        return inner_.choice_of(node, number, bound);
    }

private:
    Options options_;
    RandomStrategy inner_;
};

std::uint64_t digest_of_any_run(std::uint64_t seed, bool is_batched) {
    Random random(seed);
    const auto any_strategy = [&] {
        return std::make_shared<Relay>(Relay::Options{random.next(), is_batched});
    };
    const auto any_quality = [&] {
        const Duration least = random.pick(std::array<Duration, 3>{0us, 1us, 2ms});
        return LinkQuality{least, least + random.pick(std::array<Duration, 3>{0us, 3us, 5ms}),
                           percent(random.happens(percent(20)) ? 10 : 0)};
    };
    constexpr std::size_t crowd = 40;
    const NetworkLevel level = random.pick(std::array{NetworkLevel::packet, NetworkLevel::link});
    World world({}, std::vector<Diary>(crowd), level, any_strategy());
    for (int round = 0; round < 30; ++round) {
        for (std::uint64_t left = random.below(100); left > 0; --left) {
            const std::size_t among = random.happens(percent(30)) ? node_count : crowd;
            send(world, {id_at<NodeId>(random.below(among)), id_at<NodeId>(random.below(among))},
                 {.hops = static_cast<int>(random.below(2))});
        }
        switch (random.below(10)) {
            case 0:
                world.set_conditions({any_quality(), {{only(a, b), any_quality()}}});
                break;
            case 1:
                world.set_strategy(any_strategy());
                break;
            case 2:
                world.add_fault({.links = only(b, c)});
                break;
            case 3:
                world.hold(only(a, c));
                break;
            case 4:
                world.deliver(every_link(), 3);
                break;
            case 5:
                world.machine(b).lag = 3ms;
                break;
            case 6:
                world.lose_packets_from(c);
                break;
            case 7:
                world.end_faults();
                break;
            case 8:
                world = World(world);
                break;
            default:
                world.add_partition({.sides = {{a}, {b}}, .flapping = {{1ms, 1ms}}});
                break;
        }
        run_for(world, random.between(0ms, 2ms));
    }
    world.end_faults();
    run_for(world, 1min);
    return world.digest();
}

TEST_CASE("scheduling packets in batches changes no event") {
    tests::check_property("under any faults and steps", [](std::uint64_t seed) {
        RC_ASSERT(digest_of_any_run(seed, true) == digest_of_any_run(seed, false));
    });
}

TEST_CASE("a strategy that breaks its promise is caught") {
    World world = make_world();
    world.set_strategy(std::make_shared<Relay>(Relay::Options{.promises = true, .drops = true}));
    send(world, {a, b}, {});
    CHECK_THROWS_AS(run_for(world, 1s), std::logic_error);
}

}  // namespace
}  // namespace ghostsim::sim::toy
