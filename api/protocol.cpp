#include <utility>

#include <ghostsim/protocol.hpp>

namespace ghostsim::api {

Protocol::Protocol(std::string_view name, std::string_view summary, detail::NodeType server)
    : name_(name), summary_(summary), server_(std::move(server)) {}

Protocol& Protocol::timer(std::string_view name, TimerKind kind) {
    timers_.emplace_back(name, kind);
    return *this;
}

Protocol& Protocol::guard(std::string_view name, std::string_view summary) {
    rules_.push_back({std::string(name), std::string(summary), detail::Rule::guard});
    return *this;
}

Protocol& Protocol::repair(std::string_view name, std::string_view summary) {
    rules_.push_back({std::string(name), std::string(summary), detail::Rule::repair});
    return *this;
}

Protocol& Protocol::probe(std::string_view name) {
    probes_.emplace_back(name);
    return *this;
}

Protocol& Protocol::option(std::string_view name, std::string_view summary, Duration usual,
                           Duration least, Duration most) {
    option(name, summary, usual.count(), least.count(), most.count());
    options_.back().kind.is_duration = true;
    return *this;
}

Protocol& Protocol::option(std::string_view name, std::string_view summary, std::int64_t usual,
                           std::int64_t least, std::int64_t most) {
    options_.push_back({std::string(name), std::string(summary), {false, usual, least, most}});
    return *this;
}

Protocol& Protocol::waive(std::string_view property, std::string_view why) {
    waivers_.emplace_back(property, why);
    return *this;
}

Protocol& Protocol::with_ghosts() {
    has_ghosts_ = true;
    return *this;
}

Protocol& Protocol::with_routes() {
    has_routes_ = true;
    return *this;
}

Protocol& Protocol::with_crashes() {
    has_crashes_ = true;
    return *this;
}

}  // namespace ghostsim::api
