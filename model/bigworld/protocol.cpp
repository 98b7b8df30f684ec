#include <array>

#include <ghostsim/model/bigworld/cluster.hpp>
#include <ghostsim/model/bigworld/names.hpp>
#include <ghostsim/model/bigworld/protocol.hpp>
#include <ghostsim/model/bigworld/settings.hpp>
#include <ghostsim/model/bigworld/switches.hpp>

namespace ghostsim::bigworld {

const Protocol& protocol() {
    static constexpr std::array built_in_nodes{first_base_app_name, base_manager_name, manager_name,
                                               database_name};
    static const Protocol bigworld{
        .name = "bigworld",
        .summary =
            "BigWorld: reals and ghosts on CellApps, offload, teleport, Bases, clients and a "
            "database",
        .built_in_nodes = built_in_nodes,
        .switches = switch_infos,
        .options = all_options(),
        .messages = message_names,
        .timers = timer_names,
        .callbacks = callback::all,
        .base_callbacks = callback::of_base,
        .process_callbacks = callback::of_process,
        .probes = probe_names,
        .repair_probes = repair_probe_names,
        .check_config = check_config,
        .make_cluster = [](const ClusterSetup& setup) -> std::unique_ptr<Cluster> {
            return std::make_unique<BigWorldCluster>(setup);
        },
    };
    return bigworld;
}

}  // namespace ghostsim::bigworld
