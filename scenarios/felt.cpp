#include <string_view>
#include <vector>

#include <ghostsim/scenarios/felt.hpp>

namespace ghostsim::scenarios {

std::vector<Metric> metrics_of(const Felt& felt) {
    std::vector<Metric> metrics;
    const auto add = [&](std::string_view name, const Distribution& values, std::string_view what) {
        values.list_in(metrics, name, what);
    };
    add("input_delay_ms", felt.input_delay_ms, "From a movement input to its effect on the real");
    add("move_input_delay_ms", felt.move_input_delay_ms, "The same for inputs that met a move");
    add("ownerless_ms", felt.ownerless_ms, "How long a move left an entity without a real");
    add("aoi_late_ms", felt.aoi_late_ms, "From coming into range to appearing on the client");
    add("client_bytes", felt.client_bytes, "What each client received");
    add("client_bytes_per_s", felt.client_bytes_per_s, "The same for each second of the run");
    metrics.push_back({"aoi_missed", felt.aoi_missed, "Times that an entity came and went unseen"});
    metrics.push_back(
        {"view_flickers", felt.view_flickers,
         "Times that a client dropped an entity in range, or one it had not created"});
    metrics.push_back(
        {"repeated_events", felt.repeated_events, "Calls and changes that a client got again"});
    return metrics;
}

}  // namespace ghostsim::scenarios
