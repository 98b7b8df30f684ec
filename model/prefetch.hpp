#pragma once

#include <cstddef>

namespace ghostsim {

/// Starts to bring all of `object` into the cache. A large world's records are scattered, and
/// fetching a batch at once takes hardly longer than fetching one.
template <class Object>
[[gnu::always_inline]] inline void prefetch(const Object* object) {
    constexpr std::size_t cache_line = 64;
    const auto* bytes = reinterpret_cast<const char*>(object);
    for (std::size_t offset = 0; offset < sizeof(Object); offset += cache_line) {
        __builtin_prefetch(bytes + offset);
    }
    __builtin_prefetch(bytes + sizeof(Object) - 1);
}

}  // namespace ghostsim
