#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

#include <ghostsim/model/kbengine/rules.hpp>
#include <ghostsim/model/kit/plain_client.hpp>

namespace ghostsim::kbengine {

using kit::Avatar;
using kit::is;
using kit::Shared;

struct Start {
    static constexpr std::string_view name = "onMigrationCellappStart";
};
/// The sender is the cell that it names.
struct End {
    static constexpr std::string_view name = "onMigrationCellappEnd";
};
struct Over {
    static constexpr std::string_view name = "reqTeleportToCellAppOver";
};
struct Space {
    static constexpr std::string_view name = "onTeleportCB";
};

struct Request {
    static constexpr std::string_view name = "reqTeleportToCellApp";
    EntityId near = no_entity;
    std::optional<Point> to;
    Shared<Avatar> snapshot;
    /// Read only under RW-23.
    std::uint32_t attempt = 0;

    [[nodiscard]] std::uint32_t size() const { return snapshot->size(); }
};
/// Ok, or with the snapshot echoed, No.
struct Answer {
    static constexpr std::string_view name = "reqTeleportToCellAppCB";
    std::uint32_t attempt = 0;
    Shared<Avatar> echo;

    [[nodiscard]] std::uint32_t size() const { return echo ? echo->size() : 0; }
};

// The classes of RW-13, with kit::ClientCall and kit::Steer.
struct ServerCall {
    static constexpr std::string_view name = "onEntityCall";
    kit::Call call;
};
struct GhostCall {
    static constexpr std::string_view name = "onRemoteRealMethodCall";
    kit::Call call;
};
struct RelayedCall {
    static constexpr std::string_view name = "relayViaCell";
    kit::Call call;
};
struct DestroyRequest {
    static constexpr std::string_view name = "onDestroyCellEntityFromBaseapp";
};
struct BackupRequest {
    static constexpr std::string_view name = "reqBackupEntityCellData";
};

struct Backup {
    static constexpr std::string_view name = "onBackupEntityCellData";
    Shared<Avatar> data;

    [[nodiscard]] std::uint32_t size() const { return data->size(); }
};
struct Restore {
    static constexpr std::string_view name = "onRestoreCellEntity";
    Shared<Avatar> data;

    [[nodiscard]] std::uint32_t size() const { return data->size(); }
};
struct LoseCell {
    static constexpr std::string_view name = "onLoseCell";
};

using Body =
    std::variant<Start, End, Over, Space, Request, Answer, ServerCall, GhostCall, RelayedCall,
                 DestroyRequest, BackupRequest, Backup, Restore, LoseCell, kit::ClientCall,
                 kit::Steer, kit::CallToBase, kit::CallToClient, kit::LeaveSpace>;
using Message = kit::Message<Body>;
using Turn = kit::Turn<Body>;

}  // namespace ghostsim::kbengine
