#pragma once

#include <cstddef>
#include <map>
#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

#include <ghostsim/sim/expect.hpp>

namespace ghostsim {

/// Values in order of id, which stay where they are while others come and go. A large one finds
/// them by hash, since each level of a tree costs a trip to memory. A small one has no table to
/// copy with its world.
template <class Id, class Value>
class IdMap {
public:
    IdMap() = default;
    IdMap(const IdMap& other) : values_(other.values_) { reindex(); }
    IdMap(IdMap&&) noexcept = default;
    IdMap& operator=(const IdMap& other) {
        if (this != &other) {
            values_ = other.values_;
            reindex();
        }
        return *this;
    }
    IdMap& operator=(IdMap&&) noexcept = default;
    ~IdMap() = default;

    /// Null if there is none.
    [[nodiscard]] Value* find(Id id) { return find_in(*this, id); }
    [[nodiscard]] const Value* find(Id id) const { return find_in(*this, id); }
    [[nodiscard]] bool contains(Id id) const { return find(id) != nullptr; }
    [[nodiscard]] Value& at(Id id) { return present(find(id)); }
    [[nodiscard]] const Value& at(Id id) const { return present(find(id)); }

    /// Adds a blank value if there is none.
    Value& operator[](Id id) {
        if (Value* found = find(id)) {
            return *found;
        }
        Value& added = values_[id];
        if (index_.empty()) {
            reindex();
        } else {
            index_.emplace(id, &added);
        }
        return added;
    }

    void erase(Id id) {
        values_.erase(id);
        if (!index_.empty()) {
            index_.erase(id);
        }
    }

    [[nodiscard]] bool empty() const { return values_.empty(); }
    [[nodiscard]] std::size_t size() const { return values_.size(); }
    [[nodiscard]] auto begin() { return values_.begin(); }
    [[nodiscard]] auto end() { return values_.end(); }
    [[nodiscard]] auto begin() const { return values_.begin(); }
    [[nodiscard]] auto end() const { return values_.end(); }

private:
    static constexpr std::size_t unindexed_max = 16;

    template <class Self>
    static auto find_in(Self& self, Id id) -> decltype(&self.values_.at(id)) {
        if (self.index_.empty()) {
            const auto found = self.values_.find(id);
            return found == self.values_.end() ? nullptr : &found->second;
        }
        const auto found = self.index_.find(id);
        return found == self.index_.end() ? nullptr : found->second;
    }

    template <class Found>
    static Found& present(Found* found) {
        sim::expect(found != nullptr, "an id that is looked up has a value");
        return *found;
    }

    void reindex() {
        index_.clear();
        if (values_.size() > unindexed_max) {
            for (auto& [id, value] : values_) {
                index_.emplace(id, &value);
            }
        }
    }

    std::map<Id, Value> values_;
    /// Of all the values, or empty.
    boost::unordered_flat_map<Id, Value*> index_;
};

}  // namespace ghostsim
