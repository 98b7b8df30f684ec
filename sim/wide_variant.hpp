#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include <boost/mp11/algorithm.hpp>

#include <ghostsim/sim/expect.hpp>

namespace ghostsim::sim {

/// One value of any type in the mp_list `Catalogue::Kinds`, the first by default.
///
/// With a hundred types, std::variant takes most of the time that a model needs to compile. Here
/// only `visit` instantiates something for every type. The few large types are kept apart and
/// shared between copies, so that they do not decide the size of all.
template <class Catalogue>
class WideVariant {
public:
    using Kinds = typename Catalogue::Kinds;
    static constexpr std::size_t count = boost::mp11::mp_size<Kinds>::value;
    template <class Kind>
    static constexpr std::size_t index_of = boost::mp11::mp_find<Kinds, Kind>::value;

    WideVariant() : WideVariant(boost::mp11::mp_first<Kinds>{}) {}
    template <class Kind>
        requires(index_of<Kind> < count)
    WideVariant(Kind value) : storage_{}, traits_(&traits_of<Kind>) {
        if constexpr (is_large<Kind>) {
            ::new (storage_.bytes.data()) Stored<Kind>(std::make_shared<Kind>(std::move(value)));
        } else {
            ::new (storage_.bytes.data()) Kind(std::move(value));
        }
    }
    WideVariant(const WideVariant& other) : traits_(other.traits_) {
        if (traits_->is_trivial) {
            storage_ = other.storage_;
        } else {
            traits_->copy(storage_, other.storage_);
        }
    }
    WideVariant(WideVariant&& other) noexcept : traits_(other.traits_) { take_from(other); }
    WideVariant& operator=(const WideVariant& other) {
        if (this != &other) {
            *this = WideVariant(other);
        }
        return *this;
    }
    WideVariant& operator=(WideVariant&& other) noexcept {
        if (this != &other) {
            destroy();
            traits_ = other.traits_;
            take_from(other);
        }
        return *this;
    }
    ~WideVariant() { destroy(); }

    [[nodiscard]] std::size_t index() const { return traits_->index; }

    /// Null if it holds another type.
    template <class Kind>
    [[nodiscard]] const Kind* get_if() const {
        static_assert(index_of<Kind> < count);
        return index() == index_of<Kind> ? value_in<Kind>(storage_) : nullptr;
    }
    template <class Kind>
    [[nodiscard]] const Kind& get() const {
        expect(get_if<Kind>() != nullptr, "a variant holds the type that is asked for");
        return *value_in<Kind>(storage_);
    }

    // NOLINTBEGIN(modernize-use-nodiscard): most visitors return nothing
    template <class Visitor>
    auto visit(Visitor&& visitor) const {
        return visit_among(visitor, Kinds{});
    }

private:
    struct alignas(std::uint64_t) Storage {
        std::array<std::byte, 56> bytes;
    };
    template <class Kind>
    static constexpr bool is_large = sizeof(Kind) > sizeof(Storage);
    template <class Kind>
    using Stored = std::conditional_t<is_large<Kind>, std::shared_ptr<const Kind>, Kind>;

    struct Traits {
        std::size_t index;
        bool is_trivial;
        void (*copy)(Storage& to, const Storage& from);
        void (*move)(Storage& to, Storage& from);
        void (*destroy)(Storage& storage);
    };

    template <class Kind, class Place>
    static Kind* held(Place& storage) {
        return std::launder(reinterpret_cast<Kind*>(storage.bytes.data()));
    }
    template <class Kind>
    static const Kind* value_in(const Storage& storage) {
        static_assert(alignof(Kind) <= alignof(Storage));
        if constexpr (is_large<Kind>) {
            return held<const Stored<Kind>>(storage)->get();
        } else {
            return held<const Kind>(storage);
        }
    }
    template <class Kind>
    static void copy_as(Storage& to, const Storage& from) {
        ::new (to.bytes.data()) Kind(*held<const Kind>(from));
    }
    template <class Kind>
    static void move_as(Storage& to, Storage& from) {
        ::new (to.bytes.data()) Kind(std::move(*held<Kind>(from)));
    }
    template <class Kind>
    static void destroy_as(Storage& storage) {
        std::destroy_at(held<Kind>(storage));
    }
    template <class Kind>
    static constexpr Traits traits_for() {
        using Held = Stored<Kind>;
        if constexpr (std::is_trivially_copyable_v<Held>) {
            return {index_of<Kind>, true};
        } else {
            return {index_of<Kind>, false, copy_as<Held>, move_as<Held>, destroy_as<Held>};
        }
    }
    template <class Kind>
    static constexpr Traits traits_of = traits_for<Kind>();

    void take_from(WideVariant& other) {
        if (traits_->is_trivial) {
            storage_ = other.storage_;
        } else {
            traits_->move(storage_, other.storage_);
        }
    }
    void destroy() {
        if (!traits_->is_trivial) {
            traits_->destroy(storage_);
        }
    }

    template <class Kind, class Visitor>
    static auto call_as(Visitor& visitor, const Storage& storage) {
        return visitor(*value_in<Kind>(storage));
    }
    template <class Visitor, class... Each>
    auto visit_among(Visitor& visitor, boost::mp11::mp_list<Each...> /*kinds*/) const {
        static constexpr std::array calls{&call_as<Each, Visitor>...};
        return calls[index()](visitor, storage_);
    }
    // NOLINTEND(modernize-use-nodiscard)

    Storage storage_;
    const Traits* traits_;
};

}  // namespace ghostsim::sim
