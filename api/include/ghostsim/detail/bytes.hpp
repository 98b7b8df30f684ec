#pragma once

#include <any>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

// Equal values give equal bytes, and different values of one type different bytes. That is how
// `explore` tells states apart. Boost.PFR would find the fields, but users would then need Boost.

namespace ghostsim::api::detail {

inline constexpr std::size_t fields_max = 12;

template <std::size_t>
struct AnyField {
    template <class T>
    operator T() const&&;
};

template <class T, std::size_t... index>
constexpr std::size_t count_fields(std::index_sequence<index...> /*tried*/) {
    if constexpr (sizeof...(index) == 0 || requires { T{AnyField<index>{}...}; }) {
        return sizeof...(index);
    } else {
        return count_fields<T>(std::make_index_sequence<sizeof...(index) - 1>{});
    }
}

/// A wrong count does not compile, so no field can be left out.
template <class T>
auto fields_of(const T& value) {
    constexpr std::size_t count = count_fields<T>(std::make_index_sequence<fields_max + 1>{});
    static_assert(std::is_aggregate_v<T> && count <= fields_max,
                  "state is a plain struct of at most 12 fields, or has a member such as "
                  "`auto fields() const { return std::tie(a_, b_); }`");
    if constexpr (count == 1) {
        const auto& [a] = value;
        return std::tie(a);
    } else if constexpr (count == 2) {
        const auto& [a, b] = value;
        return std::tie(a, b);
    } else if constexpr (count == 3) {
        const auto& [a, b, c] = value;
        return std::tie(a, b, c);
    } else if constexpr (count == 4) {
        const auto& [a, b, c, d] = value;
        return std::tie(a, b, c, d);
    } else if constexpr (count == 5) {
        const auto& [a, b, c, d, e] = value;
        return std::tie(a, b, c, d, e);
    } else if constexpr (count == 6) {
        const auto& [a, b, c, d, e, f] = value;
        return std::tie(a, b, c, d, e, f);
    } else if constexpr (count == 7) {
        const auto& [a, b, c, d, e, f, g] = value;
        return std::tie(a, b, c, d, e, f, g);
    } else if constexpr (count == 8) {
        const auto& [a, b, c, d, e, f, g, h] = value;
        return std::tie(a, b, c, d, e, f, g, h);
    } else if constexpr (count == 9) {
        const auto& [a, b, c, d, e, f, g, h, i] = value;
        return std::tie(a, b, c, d, e, f, g, h, i);
    } else if constexpr (count == 10) {
        const auto& [a, b, c, d, e, f, g, h, i, j] = value;
        return std::tie(a, b, c, d, e, f, g, h, i, j);
    } else if constexpr (count == 11) {
        const auto& [a, b, c, d, e, f, g, h, i, j, k] = value;
        return std::tie(a, b, c, d, e, f, g, h, i, j, k);
    } else if constexpr (count == 12) {
        const auto& [a, b, c, d, e, f, g, h, i, j, k, l] = value;
        return std::tie(a, b, c, d, e, f, g, h, i, j, k, l);
    }
}

void write_number(std::string& out, std::uint64_t number);

template <class T>
void write(std::string& out, const T& value) {
    static_assert(
        !std::is_pointer_v<T> && !requires { typename T::element_type; },
        "state holds no pointer, since its copies would share what it points to");
    static_assert(
        !requires { typename T::hasher; },
        "state holds no unordered container, since its order is not repeatable");
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
        static_assert(sizeof(T) <= sizeof(std::uint64_t));
        write_number(out, static_cast<std::uint64_t>(value));
    } else if constexpr (std::is_floating_point_v<T>) {
        write_number(out, std::bit_cast<std::uint64_t>(static_cast<double>(value)));
    } else if constexpr (requires { value.fields(); }) {
        detail::write(out, value.fields());
    } else if constexpr (requires {
                             typename T::period;
                             value.count();
                         }) {
        detail::write(out, value.count());
    } else if constexpr (requires {
                             value.has_value();
                             *value;
                         }) {
        detail::write(out, value.has_value());
        if (value.has_value()) {
            detail::write(out, *value);
        }
    } else if constexpr (requires { std::variant_size<T>::value; }) {
        detail::write(out, value.index());
        std::visit([&](const auto& held) { detail::write(out, held); }, value);
    } else if constexpr (requires {
                             std::begin(value);
                             std::size(value);
                         }) {
        detail::write(out, std::size(value));
        for (const auto& element : value) {
            detail::write(out, element);
        }
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
        std::apply([&](const auto&... field) { (detail::write(out, field), ...); }, value);
    } else if constexpr (!std::is_empty_v<T>) {
        detail::write(out, fields_of(value));
    }
}

using WriteAny = void (*)(std::string& out, const std::any& value);

template <class T>
void write_any(std::string& out, const std::any& value) {
    detail::write(out, std::any_cast<const T&>(value));
}

}  // namespace ghostsim::api::detail
