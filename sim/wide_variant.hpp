#pragma once

#include <algorithm>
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
/// only `visit` instantiates something for every type.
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
    WideVariant(Kind value) : traits_(&traits_of<Kind>) {
        ::new (storage_.bytes.data()) Kind(std::move(value));
    }
    WideVariant(const WideVariant& other) : traits_(other.traits_) {
        traits_->copy(storage_, other.storage_);
    }
    WideVariant(WideVariant&& other) noexcept : traits_(other.traits_) {
        traits_->move(storage_, other.storage_);
    }
    WideVariant& operator=(const WideVariant& other) {
        if (this != &other) {
            *this = WideVariant(other);
        }
        return *this;
    }
    WideVariant& operator=(WideVariant&& other) noexcept {
        if (this != &other) {
            traits_->destroy(storage_);
            traits_ = other.traits_;
            traits_->move(storage_, other.storage_);
        }
        return *this;
    }
    ~WideVariant() { traits_->destroy(storage_); }

    [[nodiscard]] std::size_t index() const { return traits_->index; }

    /// Null if it holds another type.
    template <class Kind>
    [[nodiscard]] const Kind* get_if() const {
        static_assert(index_of<Kind> < count);
        return index() == index_of<Kind> ? held<const Kind>(storage_) : nullptr;
    }
    template <class Kind>
    [[nodiscard]] const Kind& get() const {
        expect(get_if<Kind>() != nullptr, "a variant holds the type that is asked for");
        return *held<const Kind>(storage_);
    }

    // NOLINTBEGIN(modernize-use-nodiscard): most visitors return nothing
    template <class Visitor>
    auto visit(Visitor&& visitor) const {
        return visit_among(visitor, Kinds{});
    }

private:
    template <class... Each>
    static constexpr std::size_t largest(boost::mp11::mp_list<Each...> /*kinds*/) {
        static_assert(((alignof(Each) <= alignof(std::uint64_t)) && ...));
        return std::max({sizeof(Each)...});
    }
    struct alignas(std::uint64_t) Storage {
        std::array<std::byte, largest(Kinds{})> bytes;
    };
    struct Traits {
        std::size_t index;
        void (*copy)(Storage& to, const Storage& from);
        void (*move)(Storage& to, Storage& from);
        void (*destroy)(Storage& storage);
    };

    template <class Kind, class Place>
    static Kind* held(Place& storage) {
        return std::launder(reinterpret_cast<Kind*>(storage.bytes.data()));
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
    static constexpr Traits traits_of{index_of<Kind>, copy_as<Kind>, move_as<Kind>,
                                      destroy_as<Kind>};

    template <class Kind, class Visitor>
    static auto call_as(Visitor& visitor, const Storage& storage) {
        return visitor(*held<const Kind>(storage));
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
