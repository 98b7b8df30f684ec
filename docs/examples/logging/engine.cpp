// Two toy servers hand an entity over, and each logs what `ghostsim check` needs.
// With any argument, the source keeps its real until the other answers.

#include <chrono>
#include <cstdint>
#include <fstream>
#include <string>

namespace {

/// One process's log. This class is all that an engine needs to copy. Its texts are the engine's
/// own words and need no escaping; names that players choose would need a JSON library.
class FactLog {
public:
    explicit FactLog(const std::string& node) : node_(node), file_(node + ".jsonl") {
        file_ << R"({"format":"ghostsim-trace","version":1})" << '\n';
    }

    [[nodiscard]] const std::string& node() const { return node_; }

    /// `event` is "real.gain" or "real.lose".
    void real(const char* event, std::uint64_t entity, const char* cause) {
        begin(event, entity) << R"(,"cause":")" << cause << "\"}\n" << std::flush;
    }

    /// Returns the id, which must travel with the message.
    std::uint64_t send(const char* message, const std::string& to, std::uint64_t entity) {
        begin("send", entity) << R"(,"message":")" << message << R"(","to":")" << to << R"(","id":)"
                              << ++last_id_ << "}\n"
                              << std::flush;
        return last_id_;
    }

    void receive(const char* message, const std::string& from, std::uint64_t entity,
                 std::uint64_t id) {
        begin("receive", entity) << R"(,"message":")" << message << R"(","from":")" << from
                                 << R"(","id":)" << id << "}\n"
                                 << std::flush;
    }

private:
    std::ostream& begin(const char* event, std::uint64_t entity) {
        const auto now = std::chrono::system_clock::now().time_since_epoch();
        return file_ << R"({"t":)" << now / std::chrono::microseconds(1) << R"(,"node":")" << node_
                     << R"(","event":")" << event << R"(","entity":)" << entity;
    }

    std::string node_;
    std::ofstream file_;
    std::uint64_t last_id_ = 0;
};

void hand_over(std::uint64_t entity, FactLog& source, FactLog& target, bool is_late) {
    if (!is_late) {
        source.real("real.lose", entity, "offload");
    }
    const std::uint64_t snapshot = source.send("Snapshot", target.node(), entity);

    target.receive("Snapshot", source.node(), entity, snapshot);
    target.real("real.gain", entity, "offload");
    const std::uint64_t answer = target.send("Takeover", source.node(), entity);

    source.receive("Takeover", target.node(), entity, answer);
    if (is_late) {
        source.real("real.lose", entity, "offload");
    }
}

}  // namespace

int main(int argc, char** /*argv*/) {
    FactLog a("A");
    FactLog b("B");
    a.real("real.gain", 7, "create");
    hand_over(7, a, b, argc > 1);
}
