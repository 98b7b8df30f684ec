#include <array>
#include <limits>
#include <map>
#include <set>
#include <vector>

#include <ghostsim/sim/codec.hpp>
#include <ghostsim/sim/random.hpp>
#include <ghostsim/sim/wide_variant.hpp>
#include <ghostsim/tests/support/catch.hpp>

namespace ghostsim::sim {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;

enum class Colour : std::uint8_t { red, green };

struct Nothing {
    friend bool operator==(const Nothing&, const Nothing&) = default;
};

struct Record {
    Colour colour{};
    std::string name;
    std::optional<Duration> wait;
    std::vector<std::variant<Nothing, int, std::string>> parts;
    std::pair<char, bool> pair;

    friend bool operator==(const Record&, const Record&) = default;
};

class PrivateCount {
public:
    void raise() { ++count_; }
    [[nodiscard]] unsigned count() const { return count_; }

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.count_);
    }

private:
    unsigned count_ = 0;
};

struct Tagged {
    int number = 0;
    Untracked<std::string> tag;
};

Record full_record() {
    return {Colour::green, "门\0\n"s, 3us, {Nothing{}, -2, "x"s}, {'\xff', true}};
}

template <class T>
T round_trip(const T& value) {
    const Bytes bytes = serialise(value);
    Reader reader(bytes);
    T copy = reader.read<T>();
    CHECK(reader.finished());
    return copy;
}

TEST_CASE("seed 0 gives the published SplitMix64 sequence") {
    Random random(0);
    CHECK(random.next() == 0xe220a8397b1dcdafU);
    CHECK(random.next() == 0x6e789e6aa1b965f4U);
    CHECK(random.next() == 0x06c45d188009454fU);
}

// Every saved seed and digest depends on these.
TEST_CASE("the distributions are pinned") {
    Random random(42);
    CHECK(random.next() == 0x989b3f130a063869U);
    CHECK(random.below(1000) == 160);
    CHECK(random.between(-50, 50) == -34);
    CHECK(random.between(1ms, 2ms) == 1048us);
    CHECK(random.pick(std::vector{0, 1, 2, 3, 4, 5, 6}) == 6);
    CHECK(Random(42, 7).next() == 0xb22d9c4f9568f550U);
}

TEST_CASE("a range includes both ends, and the extreme chances are sure") {
    Random random(1);
    std::set<std::int64_t> drawn;
    std::set<bool> never;
    std::set<bool> always;
    for (int left = 200; left > 0; --left) {
        drawn.insert(random.between(-1, 2));
        never.insert(random.happens(percent(0)));
        always.insert(random.happens(percent(100)));
    }
    CHECK(drawn == std::set<std::int64_t>{-1, 0, 1, 2});
    CHECK(never == std::set{false});
    CHECK(always == std::set{true});
}

TEST_CASE("the encoding is pinned") {
    CHECK(serialise(127U) == "\x7f");
    CHECK(serialise(300U) == "\xac\x02");
    CHECK(serialise(std::vector{0, -1, 1, -65}) == "\x04\x00\x01\x02\x81\x01"s);
    CHECK(serialise(std::map<unsigned, char>{{2, 'y'}, {1, 'x'}}) == "\x02\x01x\x02y");
    CHECK(serialise(full_record()) == "\x01\x05门\0\n\x01\x06\x03\x00\x01\x03\x02\x01x\xff\x01"s);
}

TEST_CASE("what is written reads back") {
    using Limits = std::numeric_limits<std::int64_t>;
    const std::vector<std::int64_t> numbers{Limits::min(), -65, -64, -1, 0, 63, 64, Limits::max()};
    CHECK(round_trip(numbers) == numbers);
    CHECK(round_trip(UINT64_MAX) == UINT64_MAX);
    CHECK(round_trip(Record{}) == Record{});
    CHECK(round_trip(full_record()) == full_record());
    CHECK(*round_trip(std::make_shared<const Record>(full_record())) == full_record());
    CHECK_FALSE(round_trip(std::shared_ptr<const Record>()));

    PrivateCount counter;
    counter.raise();
    CHECK(round_trip(counter).count() == 1);
}

TEST_CASE("values of any length read back, wherever the writer's buffer fills") {
    for (std::size_t length = 480; length < 540; ++length) {
        const std::pair value(std::vector<std::string>{std::string(length, 'x'), "tail"},
                              std::vector(length, UINT64_MAX >> (length % 64)));
        CHECK((round_trip(value) == value));
    }
}

TEST_CASE("a wide variant keeps a plain, an owning and a large value through copies and moves") {
    using Large = std::pair<std::string, std::array<int, 40>>;
    struct Catalogue {
        using Kinds = boost::mp11::mp_list<int, std::string, Large>;
    };
    using Wide = WideVariant<Catalogue>;
    STATIC_REQUIRE(sizeof(Wide) < sizeof(Large));
    const std::vector<Wide> values{7, std::string(100, 'x'), Large{"y", {1, 2, 3}}};
    for (const Wide& first : values) {
        for (const Wide& second : values) {
            Wide copy = first;
            copy = second;
            const Wide moved = std::move(copy);
            CHECK(serialise(moved) == serialise(second));
        }
    }
    CHECK(values[2].get<Large>().second[2] == 3);
    CHECK(values[2].get_if<int>() == nullptr);
}

TEST_CASE("untracked values stay out of the bytes, but can travel beside them") {
    const std::vector<Tagged> values{{1, {"one"}}, {2, {"two"}}};
    CHECK(serialise(values) == serialise(std::vector{1, 2}));
    CHECK(round_trip(values).at(1).tag.value.empty());

    Bytes bytes;
    Bytes aside;
    Writer(bytes, &aside)(values);
    CHECK(bytes == serialise(values));
    Reader aside_reader(aside);
    const auto copy = Reader(bytes, &aside_reader).read<std::vector<Tagged>>();
    CHECK(copy.at(0).tag.value == "one");
    CHECK(copy.at(1).tag.value == "two");
    CHECK(aside_reader.finished());
}

TEST_CASE("malformed bytes are refused") {
    const Bytes whole = serialise(full_record());
    for (std::size_t size = 0; size < whole.size(); ++size) {
        CHECK_THROWS_AS(Reader(whole.substr(0, size)).read<Record>(), MalformedBytes);
    }
    using Either = std::variant<int, char>;
    CHECK_THROWS_AS(Reader("\x02x").read<Either>(), MalformedBytes);
    CHECK_THROWS_AS(Reader(Bytes(10, '\x80') + "\x01").read<std::uint64_t>(), MalformedBytes);

    const Bytes huge_count = serialise(UINT64_MAX) + "xyz";
    CHECK_THROWS_AS(Reader(huge_count).read<std::string>(), MalformedBytes);
    CHECK_THROWS_AS(Reader(huge_count).read<std::vector<int>>(), MalformedBytes);
}

}  // namespace
}  // namespace ghostsim::sim
