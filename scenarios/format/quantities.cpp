#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include <ghostsim/scenarios/format/quantities.hpp>

namespace ghostsim::scenarios::format {
namespace {

using namespace std::chrono_literals;

struct Unit {
    std::string_view name;
    Duration size;
};
constexpr auto units = std::to_array<Unit>({{"min", 1min}, {"s", 1s}, {"ms", 1ms}, {"us", 1us}});

[[noreturn]] void fail_range(const Json& json, std::string_view least, std::string_view most) {
    json.fail(fmt::format("{} is out of range: it must be from {} to {}",
                          json.is(Json::Kind::text) ? excerpt(json.scalar) : json.scalar, least,
                          most));
}

template <class Integer>
Integer read_whole(const Json& json, Integer least, Integer most) {
    if (!json.is(Json::Kind::number) || json.number != std::trunc(json.number)) {
        json.fail_type("a whole number");
    }
    Integer value = 0;
    const char* const last = json.scalar.data() + json.scalar.size();
    const auto [end, error] = std::from_chars(json.scalar.data(), last, value);
    if (error != std::errc{} || end != last || value < least || value > most) {
        fail_range(json, std::to_string(least), std::to_string(most));
    }
    return value;
}

/// `amount` is in the smallest unit; `write` spells such an amount as a file would.
template <class Write>
std::int64_t round_within(const Json& json, double amount, std::int64_t least, std::int64_t most,
                          const Write& write) {
    const double rounded = std::round(amount);
    if (rounded < static_cast<double>(least) || rounded > static_cast<double>(most)) {
        fail_range(json, write(least), write(most));
    }
    // A coordinate may round to 0, but a rate or a period of 0 means something else.
    if (rounded == 0 && amount != 0 && least == 0) {
        json.fail(fmt::format("too small: the least above 0 is {}", write(1)));
    }
    return static_cast<std::int64_t>(rounded);
}

double read_number(const Json& json, std::string_view wanted) {
    if (!json.is(Json::Kind::number)) {
        json.fail_type(wanted);
    }
    return json.number;
}

}  // namespace

bool read_flag(const Json& json) {
    if (!json.is(Json::Kind::flag)) {
        json.fail_type("true or false");
    }
    return json.scalar == "true";
}

bool read_flag_or(const Json& object, std::string_view key, bool fallback) {
    const Json* member = object.find(key);
    return member == nullptr ? fallback : read_flag(*member);
}

std::int64_t read_signed(const Json& json, std::int64_t least, std::int64_t most) {
    return read_whole(json, least, most);
}

std::uint64_t read_unsigned(const Json& json, std::uint64_t least, std::uint64_t most) {
    return read_whole(json, least, most);
}

Duration read_duration(const Json& json, Duration least, Duration most) {
    constexpr std::string_view wanted = R"(a duration such as "250ms")";
    const std::string& text = json.scalar;
    double amount = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), amount);
    if (!(json.is(Json::Kind::text) || json.is(Json::Kind::number)) || error != std::errc{} ||
        !std::isfinite(amount)) {
        json.fail_type(wanted);
    }
    const std::size_t unit_start = text.find_first_not_of(' ', end - text.data());
    if (unit_start == std::string::npos) {
        json.fail(fmt::format(R"(missing unit (us, ms, s or min): write, say, "{0}s" or "{0}ms")",
                              amount));
    }
    const std::string_view unit_name = std::string_view(text).substr(unit_start);
    const auto* const unit = std::ranges::find(units, unit_name, &Unit::name);
    if (unit == units.end()) {
        json.fail(fmt::format("unknown unit {} in {}; the units are us, ms, s and min",
                              excerpt(unit_name), excerpt(text)));
    }
    return Duration{round_within(
        json, amount * static_cast<double>(unit->size.count()), least.count(), most.count(),
        [](std::int64_t count) { return duration_text(Duration{count}); })};
}

Distance read_distance(const Json& json, Distance least, Distance most) {
    return round_within(json, read_number(json, "a number of metres") * metre, least, most,
                        [](Distance distance) { return format_metres(distance) + " m"; });
}

Distance read_coordinate(const Json& json) {
    return read_distance(json, -distance_max);
}

Distance read_speed(const Json& json, Distance least) {
    return round_within(json, read_number(json, "a number of metres per second") * metre, least,
                        distance_max, [](Distance speed) { return format_metres(speed) + " m/s"; });
}

Point read_point(const Json& json) {
    const auto parts = read_tuple(json, 2, "a point [x, z]");
    return {.x = read_coordinate(*parts[0]), .z = read_coordinate(*parts[1])};
}

std::int64_t read_millionths(const Json& json, std::int64_t least, std::int64_t most) {
    return round_within(
        json,
        read_number(json, least < 0 ? "a fraction such as 0.05 or -0.05" : "a number from 0 to 1") *
            sim::Chance::certain,
        least, most, millionths_text);
}

std::span<const Json* const> read_tuple(const Json& json, std::size_t size,
                                        std::string_view shape) {
    if (!json.is(Json::Kind::list) || json.children.size() != size) {
        json.fail_type(shape);
    }
    return json.items();
}

std::string duration_text(Duration duration) {
    if (duration == 0s) {
        return R"("0s")";
    }
    const auto* const unit =
        std::ranges::find_if(units, [&](const Unit& each) { return duration % each.size == 0s; });
    return fmt::format(R"("{}{}")", duration / unit->size, unit->name);
}

std::string point_text(Point point) {
    return fmt::format("[{},{}]", format_metres(point.x), format_metres(point.z));
}

std::string option_text(std::int64_t value, OptionKind kind) {
    switch (kind) {
        case OptionKind::flag:
            return value != 0 ? "true" : "false";
        case OptionKind::duration:
            return duration_text(Duration{value});
        case OptionKind::distance:
            return format_metres(value);
        case OptionKind::fraction:
            return millionths_text(value);
        case OptionKind::count:
            break;
    }
    return std::to_string(value);
}

std::string millionths_text(std::int64_t millionths) {
    std::string text =
        fmt::format("{:.6f}", static_cast<double>(millionths) / sim::Chance::certain);
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) {
        text.pop_back();
    }
    return text;
}

}  // namespace ghostsim::scenarios::format
