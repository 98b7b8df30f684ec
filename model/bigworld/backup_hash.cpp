#include <algorithm>
#include <array>
#include <bit>

#include <ghostsim/model/bigworld/backup_hash.hpp>

namespace ghostsim::bigworld {

Shared<BackupHash> make_backup_hash(std::uint32_t id, std::vector<NodeId> apps,
                                    const Context& context) {
    static constexpr std::array<std::uint32_t, 4> primes{0x9e377001, 0x9e377169, 0x9e3772a1,
                                                         0x9e377417};
    auto hash = std::make_shared<BackupHash>(BackupHash{id, std::move(apps)});
    const auto count = static_cast<std::uint32_t>(hash->apps.size());
    const std::uint32_t prime = primes.at(id % primes.size());
    const std::uint32_t buckets = std::bit_ceil(count);
    for (std::uint32_t entity = 0; count > 0 && entity < context.settings().world->entities.size();
         ++entity) {
        const std::uint32_t bucket = (((entity + 1) * prime) >> 8U) % buckets;
        hash->holders.push_back(hash->apps[bucket < count ? bucket : bucket - (buckets / 2)]);
    }
    return hash;
}

void follow_hash(std::vector<NodeId>& homes, NodeId gone, const BackupHash& hash) {
    for (std::size_t index = 0; index < std::min(homes.size(), hash.holders.size()); ++index) {
        if (homes[index] == gone) {
            homes[index] = hash.holders[index];
        }
    }
}

Shared<BackupHash> without_holder(const BackupHash& frozen, const HandleBaseAppDeath& notice) {
    auto hash = std::make_shared<BackupHash>(frozen);
    follow_hash(hash->holders, notice.dead, *notice.hash);
    hash->apps = hash->holders;
    std::ranges::sort(hash->apps);
    hash->apps.erase(std::ranges::unique(hash->apps).begin(), hash->apps.end());
    return hash;
}

}  // namespace ghostsim::bigworld
