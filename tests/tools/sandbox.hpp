#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

#include <sys/wait.h>

#include <ghostsim/scenarios/report/wording.hpp>

namespace ghostsim::tests {

struct Finished {
    int status = -1;
    std::string out;
    std::string err;
};

/// A temporary folder to work in, as a user at a shell would.
class Sandbox {
public:
    Sandbox() {
        std::string name = (std::filesystem::temp_directory_path() / "ghostsim-XXXXXX").string();
        if (mkdtemp(name.data()) == nullptr) {
            throw std::runtime_error("cannot create " + name);
        }
        folder_ = name;
    }
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    ~Sandbox() { std::filesystem::remove_all(folder_); }

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

    void write(const std::filesystem::path& file, std::string_view text) const {
        std::filesystem::create_directories((folder_ / file).parent_path());
        std::ofstream(folder_ / file) << text;
    }

    [[nodiscard]] std::string read(const std::filesystem::path& file) const {
        std::ostringstream text;
        text << std::ifstream(folder_ / file).rdbuf();
        return text.str();
    }

    /// Runs a shell command in the folder, with the built `ghostsim` first on the path.
    [[nodiscard]] Finished shell(const std::string& command) const {
        const std::string script = "cd " + report::shell_word(folder_.string()) +
                                   " && PATH=" + report::shell_word(GHOSTSIM_PROGRAM_DIR) +
                                   ":\"$PATH\" && { " + command + "\n} >.out 2>.err </dev/null";
        const int status = std::system(script.c_str());
        return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1,
                .out = read(".out"),
                .err = read(".err")};
    }

private:
    std::filesystem::path folder_;
};

}  // namespace ghostsim::tests
