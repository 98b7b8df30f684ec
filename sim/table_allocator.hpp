#pragma once

#include <cstddef>

namespace ghostsim::sim {

void* allocate_table(std::size_t bytes);
void free_table(void* table, std::size_t bytes);

/// For tables that are read at random. A large one gets huge pages where the system has them, since
/// finding a small page costs as much as the read itself.
template <class T>
struct TableAllocator {
    using value_type = T;

    TableAllocator() = default;
    template <class Other>
    explicit TableAllocator(const TableAllocator<Other>& /*other*/) {}

    static T* allocate(std::size_t count) {
        return static_cast<T*>(allocate_table(count * sizeof(T)));
    }
    static void deallocate(T* table, std::size_t count) { free_table(table, count * sizeof(T)); }

    friend bool operator==(const TableAllocator&, const TableAllocator&) = default;
};

}  // namespace ghostsim::sim
