#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include <boost/mp11/algorithm.hpp>
#include <boost/pfr/core.hpp>

#include <ghostsim/sim/time.hpp>
#include <ghostsim/sim/untracked.hpp>

// The one canonical serialisation: equal values give equal bytes. It covers integers (as LEB128,
// signed ones zigzagged), strings, optionals, variants, ordered containers and aggregates, whose
// fields are found by reflection so that none can be forgotten. A class with private members
// lists them itself:
//
//     template <class Self> static auto fields(Self& self) { return std::tie(self.a_, self.b_); }
//
// A class with `write_to(Writer&)` and `read_from(Reader&)` does the work itself.

namespace ghostsim::sim {

namespace codec_detail {

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
concept ListsFields = requires(T& value) { T::fields(value); };

template <class T>
concept Container = requires(const T& value) {
    value.begin();
    value.size();
};

template <class T>
auto fields_of(T& value) {
    using Plain = std::remove_const_t<T>;
    if constexpr (ListsFields<Plain>) {
        return Plain::fields(value);
    } else if constexpr (is_a<Plain, std::pair>) {
        return std::tie(value.first, value.second);
    } else {
        return boost::pfr::structure_tie(value);
    }
}

}  // namespace codec_detail

class Writer {
public:
    /// Untracked values go to `aside`, or nowhere.
    explicit Writer(Bytes& out, Bytes* aside = nullptr) : out_(&out), aside_(aside) {}

    /// The bytes are in `out` once the outermost call returns.
    template <class... Values>
    void operator()(const Values&... values) {
        ++depth_;
        (put(values), ...);
        if (--depth_ == 0) {
            flush();
        }
    }

private:
    /// Not a char, which the compiler must take for part of any other object.
    enum class Byte : std::uint8_t {};

    void flush();
    void put_long_number(std::uint64_t number);
    void put_text(std::string_view text);

    void put_number(std::uint64_t number) {
        if (number < 0x80U && used_ < buffer_.size()) [[likely]] {
            buffer_[used_++] = static_cast<Byte>(number);
        } else {
            put_long_number(number);
        }
    }

    template <class T>
    void put(const T& value) {
        using codec_detail::is_a;
        if constexpr (std::is_enum_v<T>) {
            put(static_cast<std::underlying_type_t<T>>(value));
        } else if constexpr (std::is_same_v<T, char>) {
            put_text({&value, 1});
        } else if constexpr (std::is_same_v<T, __uint128_t>) {
            put_number(static_cast<std::uint64_t>(value));
            put_number(static_cast<std::uint64_t>(value >> 64U));
        } else if constexpr (std::is_unsigned_v<T>) {
            put_number(value);
        } else if constexpr (std::is_integral_v<T>) {
            const auto doubled = static_cast<std::uint64_t>(value) << 1U;
            put_number(value < 0 ? ~doubled : doubled);
        } else if constexpr (std::is_same_v<T, Duration>) {
            put(value.count());
        } else if constexpr (std::is_convertible_v<T, std::string_view>) {
            put_number(value.size());
            put_text(value);
        } else if constexpr (requires { value.write_to(*this); }) {
            value.write_to(*this);
        } else if constexpr (is_a<T, Untracked>) {
            if (aside_ == out_) {
                put(value.value);
            } else if (aside_ != nullptr) {
                Writer{*aside_, aside_}(value.value);
            }
        } else if constexpr (is_a<T, std::optional> || is_a<T, std::shared_ptr>) {
            put(static_cast<bool>(value));
            if (value) {
                put(*value);
            }
        } else if constexpr (is_a<T, std::variant>) {
            put_number(value.index());
            std::visit(*this, value);
        } else if constexpr (requires { typename T::Kinds; }) {
            put_number(value.index());
            value.visit(*this);
        } else if constexpr (codec_detail::Container<T> && !codec_detail::ListsFields<T>) {
            put_number(value.size());
            for (const auto& element : value) {
                put(element);
            }
        } else if constexpr (!std::is_empty_v<T>) {
            std::apply([this](const auto&... field) { (this->put(field), ...); },
                       codec_detail::fields_of(value));
        }
    }

    Bytes* out_;
    Bytes* aside_;
    std::uint32_t depth_ = 0;
    std::size_t used_ = 0;
    /// Appending byte by byte to a string would be most of what a search does.
    std::array<Byte, 512> buffer_;
};

struct MalformedBytes : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Reads what a Writer wrote, or throws MalformedBytes. Containers must be sequences.
class Reader {
public:
    explicit Reader(std::string_view in, Reader* aside = nullptr) : in_(in), aside_(aside) {}

    template <class... Values>
    void operator()(Values&... values) {
        (get(values), ...);
    }

    template <class T>
    T read() {
        T value{};
        get(value);
        return value;
    }

    [[nodiscard]] bool finished() const { return in_.empty(); }

private:
    std::string_view take(std::uint64_t count) {
        if (count > in_.size()) {
            throw MalformedBytes("the stream ends early");
        }
        const std::string_view taken = in_.substr(0, count);
        in_.remove_prefix(count);
        return taken;
    }

    std::uint64_t get_long_number();

    std::uint64_t get_number() {
        if (in_.empty() || static_cast<unsigned char>(in_.front()) >= 0x80U) {
            return get_long_number();
        }
        const auto number = static_cast<unsigned char>(in_.front());
        in_.remove_prefix(1);
        return number;
    }

    template <class T, class Wide>
    static T narrow(Wide number) {
        if (static_cast<Wide>(static_cast<T>(number)) != number) {
            throw MalformedBytes("a number is too large for its field");
        }
        return static_cast<T>(number);
    }

    template <class... Alternatives>
    void get_variant(std::variant<Alternatives...>& value) {
        const std::uint64_t index = get_number();
        if (index >= sizeof...(Alternatives)) {
            throw MalformedBytes("a variant has no such alternative");
        }
        boost::mp11::mp_with_index<sizeof...(Alternatives)>(
            index, [&](auto constant) { get(value.template emplace<constant>()); });
    }

    template <class T>
    void get(T& value) {
        using codec_detail::is_a;
        if constexpr (std::is_enum_v<T>) {
            value = static_cast<T>(read<std::underlying_type_t<T>>());
        } else if constexpr (std::is_same_v<T, char>) {
            value = take(1).front();
        } else if constexpr (std::is_same_v<T, __uint128_t>) {
            value = get_number();
            value |= T{get_number()} << 64U;
        } else if constexpr (std::is_unsigned_v<T>) {
            value = narrow<T>(get_number());
        } else if constexpr (std::is_integral_v<T>) {
            const std::uint64_t number = get_number();
            value = narrow<T>(
                static_cast<std::int64_t>((number & 1U) != 0 ? ~(number >> 1U) : number >> 1U));
        } else if constexpr (std::is_same_v<T, Duration>) {
            value = Duration{read<Duration::rep>()};
        } else if constexpr (std::is_same_v<T, std::string>) {
            value = take(get_number());
        } else if constexpr (requires { value.read_from(*this); }) {
            value.read_from(*this);
        } else if constexpr (is_a<T, Untracked>) {
            if (aside_ != nullptr) {
                Reader nested(aside_->in_);
                nested.aside_ = &nested;
                nested(value.value);
                aside_->in_ = nested.in_;
            }
        } else if constexpr (is_a<T, std::optional>) {
            value = read<bool>() ? T(read<typename T::value_type>()) : T();
        } else if constexpr (is_a<T, std::shared_ptr>) {
            using Element = std::remove_const_t<typename T::element_type>;
            value = read<bool>() ? std::make_shared<Element>(read<Element>()) : nullptr;
        } else if constexpr (is_a<T, std::variant>) {
            get_variant(value);
        } else if constexpr (codec_detail::Container<T> && !codec_detail::ListsFields<T>) {
            value.clear();
            for (std::uint64_t left = get_number(); left > 0; --left) {
                value.push_back(read<typename T::value_type>());
            }
        } else if constexpr (!std::is_empty_v<T>) {
            std::apply(*this, codec_detail::fields_of(value));
        }
    }

    std::string_view in_;
    Reader* aside_;
};

template <class T>
Bytes serialise(const T& value) {
    Bytes bytes;
    Writer{bytes}(value);
    return bytes;
}

}  // namespace ghostsim::sim
