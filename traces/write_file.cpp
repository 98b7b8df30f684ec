#include <cerrno>
#include <fstream>
#include <iostream>
#include <random>
#include <system_error>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/traces/write_file.hpp>

namespace ghostsim::traces {
namespace {

namespace fs = std::filesystem;
using Writer = std::function<void(std::ostream&)>;

void check(const std::ostream& out) {
    if (!out) {
        throw std::system_error(errno, std::generic_category());
    }
}

void write_stream(std::ostream& out, const Writer& write) {
    check(out);
    write(out);
    check(out.flush());
}

void write_in_place(const fs::path& file, const Writer& write) {
    std::ofstream out(file, std::ios::binary);
    write_stream(out, write);
    out.close();
    check(out);
}

void replace(const fs::path& file, const Writer& write) {
    fs::create_directories(file.parent_path());
    // Beside the file, since a rename cannot cross file systems.
    const fs::path draft =
        file.parent_path() / fmt::format(".ghostsim-{:08x}.tmp", std::random_device()());
    try {
        write_in_place(draft, write);
        if (fs::exists(file)) {
            fs::permissions(draft, fs::status(file).permissions());
        }
        fs::rename(draft, file);
    } catch (...) {
        std::error_code ignored;
        fs::remove(draft, ignored);
        throw;
    }
}

}  // namespace

void write_file(const fs::path& file, const Writer& write) {
    try {
        // The shell may have pointed these two at a regular file. Opening that again would
        // truncate it, and our other output would overwrite this.
        if (file == "/dev/stdout") {
            write_stream(std::cout, write);
        } else if (file == "/dev/stderr") {
            write_stream(std::cerr, write);
        } else if (!file.has_filename() || (fs::exists(file) && !fs::is_regular_file(file))) {
            write_in_place(file, write);
        } else {
            replace(fs::weakly_canonical(fs::absolute(file)), write);
        }
    } catch (const std::system_error& error) {
        throw InputError(fmt::format("cannot write {}: {}", file.string(), error.code().message()));
    }
}

}  // namespace ghostsim::traces
