#include <ghostsim/tools/cli/program.hpp>

#ifdef GHOSTSIM_HAS_MIMALLOC
#include <cstddef>
#include <new>

#include <mimalloc.h>

namespace {

void* or_throw(void* memory) {
    return memory != nullptr ? memory : throw std::bad_alloc();
}

}  // namespace

// Out of memory, mimalloc's own `new` aborts without a word. And not every build of it replaces
// `delete`: conda-forge's does not.
void* operator new(std::size_t size) {
    return or_throw(mi_malloc(size));
}
void* operator new[](std::size_t size) {
    return or_throw(mi_malloc(size));
}
void* operator new(std::size_t size, std::align_val_t alignment) {
    return or_throw(mi_malloc_aligned(size, static_cast<std::size_t>(alignment)));
}
void* operator new[](std::size_t size, std::align_val_t alignment) {
    return or_throw(mi_malloc_aligned(size, static_cast<std::size_t>(alignment)));
}
void operator delete(void* memory) noexcept {
    mi_free(memory);
}
void operator delete[](void* memory) noexcept {
    mi_free(memory);
}
void operator delete(void* memory, std::size_t /*size*/) noexcept {
    mi_free(memory);
}
void operator delete[](void* memory, std::size_t /*size*/) noexcept {
    mi_free(memory);
}
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    mi_free(memory);
}
void operator delete[](void* memory, std::align_val_t /*alignment*/) noexcept {
    mi_free(memory);
}
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    mi_free(memory);
}
void operator delete[](void* memory, std::size_t /*size*/,
                       std::align_val_t /*alignment*/) noexcept {
    mi_free(memory);
}
#endif

int main(int argc, char** argv) {
#ifdef GHOSTSIM_HAS_MIMALLOC
    // A large world is read at random, and finding a small page costs as much as the read.
    mi_option_enable(mi_option_large_os_pages);
#endif
    return static_cast<int>(ghostsim::cli::run_program(argc, argv));
}
