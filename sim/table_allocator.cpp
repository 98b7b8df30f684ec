#include <new>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

#include <ghostsim/sim/table_allocator.hpp>

namespace ghostsim::sim {
namespace {

constexpr std::size_t huge_page_bytes = std::size_t{2} << 20U;

}  // namespace

void* allocate_table(std::size_t bytes) {
    if (bytes < huge_page_bytes) {
        return ::operator new(bytes);
    }
    void* table = ::operator new(bytes, std::align_val_t{huge_page_bytes});
#ifdef MADV_HUGEPAGE
    // Only advice: a refusal costs nothing but speed.
    madvise(table, bytes, MADV_HUGEPAGE);
#endif
    return table;
}

void free_table(void* table, std::size_t bytes) {
    if (bytes < huge_page_bytes) {
        ::operator delete(table);
    } else {
        ::operator delete(table, std::align_val_t{huge_page_bytes});
    }
}

}  // namespace ghostsim::sim
