#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <ghostsim/context.hpp>
#include <ghostsim/detail/node_type.hpp>

namespace ghostsim::api {

enum class TimerKind : std::uint8_t {
    /// The world is not at rest while it is armed.
    timeout,
    /// The world may rest while it is armed.
    expiry,
    /// The same, and `explore` never fires it.
    periodic,
};

namespace detail {

class CompiledProtocol;

template <class Kind>
struct Declared {
    std::string name;
    std::string text;
    Kind kind;
};

struct Range {
    bool is_duration = false;
    std::int64_t usual = 0;
    std::int64_t least = 0;
    std::int64_t most = 0;
};

enum class Rule : std::uint8_t { guard, repair };

}  // namespace detail

/// A user's protocol. Its declarations are checked when it is put to use.
class Protocol {
public:
    /// Each CellApp is a `Server`, which receives `Messages`.
    template <class Server, class... Messages>
    static Protocol of(std::string_view name, std::string_view summary) {
        static_assert(detail::Takes<Server, Offload> || detail::Takes<Server, Teleport>,
                      "a server needs on_step(Context&, const Offload&), or the same for Teleport");
        return {name, summary, detail::node_type_of<Server, Messages...>({})};
    }

    /// One more node in every world. Unless it is declared here, "base" is a Server without a cell.
    template <class Node, class... Messages>
    Protocol& node(std::string_view name) {
        nodes_.push_back(detail::node_type_of<Node, Messages...>(name));
        return *this;
    }

    Protocol& timer(std::string_view name, TimerKind kind = TimerKind::timeout);
    /// A rule that `--mutant NAME` turns off.
    Protocol& guard(std::string_view name, std::string_view summary);
    /// The same, and `--profile stock` turns it off too.
    Protocol& repair(std::string_view name, std::string_view summary);
    Protocol& probe(std::string_view name);
    /// `fuzz` tries all three values.
    Protocol& option(std::string_view name, std::string_view summary, Duration usual,
                     Duration least, Duration most);
    Protocol& option(std::string_view name, std::string_view summary, std::int64_t usual,
                     std::int64_t least, std::int64_t most);

    /// A violation of that property is reported as a lapse, which fails no run.
    Protocol& waive(std::string_view property, std::string_view why);
    /// `lose` leaves a ghost, and the nodes report their ghosts and haunts.
    Protocol& with_ghosts();
    /// A node reports `base.route`.
    Protocol& with_routes();
    /// `fuzz` crashes CellApps.
    Protocol& with_crashes();

private:
    friend class detail::CompiledProtocol;

    Protocol(std::string_view name, std::string_view summary, detail::NodeType server);

    std::string name_;
    std::string summary_;
    detail::NodeType server_;
    std::vector<detail::NodeType> nodes_;
    std::vector<std::pair<std::string, TimerKind>> timers_;
    std::vector<detail::Declared<detail::Rule>> rules_;
    std::vector<detail::Declared<detail::Range>> options_;
    std::vector<std::string> probes_;
    std::vector<std::pair<std::string, std::string>> waivers_;
    bool has_ghosts_ = false;
    bool has_routes_ = false;
    bool has_crashes_ = false;
};

}  // namespace ghostsim::api
