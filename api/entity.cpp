#include <stdexcept>

#include <ghostsim/api/conversions.hpp>
#include <ghostsim/api/handler.hpp>

namespace ghostsim::api {

EntityId Entity::id() const {
    return snapshot_ ? detail::outer(snapshot_->id) : no_entity;
}

std::int64_t Entity::version() const {
    return snapshot().avatar.version;
}

std::uint64_t Entity::digest() const {
    return snapshot().digest;
}

SpaceId Entity::space() const {
    return detail::outer(snapshot().avatar.space);
}

Point Entity::at() const {
    return detail::outer(snapshot().avatar.at);
}

std::string_view Entity::fields() const {
    return snapshot_ ? std::string_view(snapshot_->bytes) : std::string_view();
}

const detail::Snapshot& Entity::snapshot() const {
    if (!snapshot_) {
        throw std::invalid_argument("the Entity is empty: it comes from neither lose nor copy_of");
    }
    return *snapshot_;
}

}  // namespace ghostsim::api
