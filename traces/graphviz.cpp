#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/traces/graphviz.hpp>

namespace ghostsim::traces {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void fail(int error) {
    throw InputError("cannot run Graphviz's dot: " + std::generic_category().message(error));
}

// Files in place of pipes: neither side can block the other, or die of the other's exit.
File scratch_file(std::string_view content) {
    File file(std::tmpfile(), &std::fclose);
    if (!file || std::fwrite(content.data(), 1, content.size(), file.get()) != content.size() ||
        std::fseek(file.get(), 0, SEEK_SET) != 0) {
        fail(errno);
    }
    return file;
}

std::string content_of(const File& file) {
    if (std::fseek(file.get(), 0, SEEK_END) != 0) {
        fail(errno);
    }
    std::string content(std::ftell(file.get()), '\0');
    if (std::fseek(file.get(), 0, SEEK_SET) != 0 ||
        std::fread(content.data(), 1, content.size(), file.get()) != content.size()) {
        fail(errno);
    }
    return content;
}

}  // namespace

std::string run_graphviz(std::string_view graph, std::string_view format) {
    const File input = scratch_file(graph);
    const File output = scratch_file("");
    std::string program = "dot";
    std::string format_flag = fmt::format("-T{}", format);
    const std::array<char*, 3> arguments{program.data(), format_flag.data(), nullptr};

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(input.get()), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output.get()), STDOUT_FILENO);
    pid_t child = 0;
    const int error =
        posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error == ENOENT) {
        throw InputError(fmt::format(
            "a .{} file needs Graphviz, but its program dot is not on the PATH. Install it "
            "(apt-get install graphviz), or ask for a .dot file, which needs nothing",
            format));
    }
    if (error != 0) {
        fail(error);
    }

    int status = 0;
    if (waitpid(child, &status, 0) != child) {
        fail(errno);
    }
    if (status != 0) {
        throw InputError(fmt::format(
            "Graphviz's dot failed to draw the .{} file; a .dot file does not need it", format));
    }
    return content_of(output);
}

}  // namespace ghostsim::traces
