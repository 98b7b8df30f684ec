#pragma once

#include <map>
#include <optional>
#include <vector>

#include <ghostsim/model/kit/avatar.hpp>

namespace ghostsim::kit {

/// The reals of one process, and the copies that moves have frozen there. A Copy says which it is:
///
///     static auto* real_of(auto& copy);    // its Avatar, or null while it is frozen
template <class Copy>
using Copies = std::map<EntityId, Copy>;

/// Null if there is none.
template <class Copy>
Copy* copy_in(Copies<Copy>& copies, EntityId id) {
    const auto found = copies.find(id);
    return found == copies.end() ? nullptr : &found->second;
}

/// Null unless the entity runs here. It is const if the copies are.
template <class AnyCopies>
auto* real_in(AnyCopies& copies, EntityId id) {
    const auto found = copies.find(id);
    return found == copies.end() ? nullptr : AnyCopies::mapped_type::real_of(found->second);
}

template <class Copy>
std::vector<EntityId> reals_in(const Copies<Copy>& copies) {
    std::vector<EntityId> ids;
    for (const auto& [id, copy] : copies) {
        if (Copy::real_of(copy) != nullptr) {
            ids.push_back(id);
        }
    }
    return ids;
}

template <class Copy>
std::optional<PendingWork> pending_work_in(const Copies<Copy>& copies, const RestQuery& query) {
    for (const auto& [id, copy] : copies) {
        if (const Avatar* real = Copy::real_of(copy)) {
            if (const auto what =
                    pending_work_of(*real, query.settings->spec_of(id), query.walking, query.now)) {
                return PendingWork{query.self, id, *what};
            }
        }
    }
    return std::nullopt;
}

template <class Copy>
void describe_copies(std::vector<EntityView>& views, NodeId host, const Copies<Copy>& copies) {
    for (const auto& [id, copy] : copies) {
        if (const Avatar* real = Copy::real_of(copy)) {
            describe_real(views[index_of(id)], host, *real);
        } else {
            views[index_of(id)].ghosts.push_back(host);
        }
    }
}

}  // namespace ghostsim::kit
