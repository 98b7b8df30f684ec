#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include <ghostsim/sim/codec.hpp>
#include <ghostsim/sim/stream.hpp>
#include <ghostsim/sim/wide_variant.hpp>
#include <ghostsim/tests/support/property.hpp>

namespace ghostsim::sim {
namespace {

TEST_CASE("a stream delivers once and in order, whatever becomes of its packets") {
    tests::check_property("all that was sent, and no more", [] {
        Stream<int> sender;
        Stream<int> receiver;
        std::vector<std::pair<std::uint32_t, int>> wire;
        std::vector<int> sent(tests::draw(1, 100));
        std::iota(sent.begin(), sent.end(), 0);
        wire.reserve(sent.size());
        for (const int message : sent) {
            wire.emplace_back(sender.send(message), message);
        }
        std::vector<int> delivered;
        for (int round = 0; round < 200 && !sender.unacked().empty(); ++round) {
            const bool is_lossy = round < 20;
            while (!wire.empty()) {
                std::swap(wire[tests::draw(0, static_cast<int>(wire.size()) - 1)], wire.back());
                const auto [number, message] = wire.back();
                wire.pop_back();
                for (int copies = is_lossy ? tests::draw(0, 2) : 1; copies > 0; --copies) {
                    std::ranges::copy(receiver.receive(number, message),
                                      std::back_inserter(delivered));
                }
            }
            sender.on_ack(is_lossy ? tests::draw(0, static_cast<int>(receiver.received()))
                                   : receiver.received());
            std::uint32_t number = sender.acked();
            for (const int message : sender.overdue()) {
                wire.emplace_back(++number, message);
            }
        }
        RC_ASSERT(delivered == sent);
        RC_ASSERT(sender.unacked().empty());
    });
}

TEST_CASE("a stream resends less often while it gets no answer") {
    Stream<int> stream;
    stream.send(7);
    std::vector<int> rounds;
    for (int round = 1; round <= 24; ++round) {
        if (!stream.overdue().empty()) {
            rounds.push_back(round);
        }
    }
    CHECK(rounds == std::vector{2, 4, 8, 16, 24});
}

TEST_CASE("the third repeat of an ack asks for a resend at once") {
    Stream<int> stream;
    stream.send(7);
    stream.send(8);
    CHECK_FALSE(stream.on_ack(1));
    CHECK_FALSE(stream.on_ack(0));
    const std::vector asks{stream.on_ack(1), stream.on_ack(1), stream.on_ack(1), stream.on_ack(1)};
    CHECK(asks == std::vector{false, false, true, false});
}

struct ThreeKinds {
    using Kinds = boost::mp11::mp_list<int, std::string, std::shared_ptr<int>>;
};

TEST_CASE("a wide variant copies, moves and destroys what it holds") {
    using Wide = WideVariant<ThreeKinds>;
    const auto shared = std::make_shared<int>(5);
    Wide first = shared;
    Wide second = first;
    CHECK(shared.use_count() == 3);
    second = std::string(100, 'x');
    CHECK(shared.use_count() == 2);
    first = std::move(second);
    CHECK(shared.use_count() == 1);
    CHECK(first.get<std::string>().size() == 100);
    CHECK(first.get_if<int>() == nullptr);
    CHECK_THROWS_AS(first.get<int>(), std::logic_error);
    CHECK(serialise(first) == serialise(std::variant<int, std::string>(std::string(100, 'x'))));
}

}  // namespace
}  // namespace ghostsim::sim
