#pragma once

#include <memory>
#include <span>
#include <vector>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/model/violation.hpp>
#include <ghostsim/model/world_spec.hpp>
#include <ghostsim/properties/docket.hpp>
#include <ghostsim/properties/terms.hpp>

namespace ghostsim::sim {
class Writer;
}

namespace ghostsim::properties {

class AddedChecker;

/// Every checker, fed with one run's facts. A copy has its own books.
class Judge final : public FactSink {
public:
    /// `names` and `waivers` must outlive the judge and its copies.
    Judge(const Names& names, Terms terms, std::span<const Waiver> waivers = {});
    Judge(const Judge& other);
    Judge& operator=(const Judge& other);
    ~Judge() override;

    void on(const Fact& fact) override;
    void anticipate(std::span<const EntityId> entities) const override;

    /// In the order found: at most one for each property and entity, and a few for each property.
    [[nodiscard]] const std::vector<Violation>& violations() const { return docket_.violations; }
    /// The same for what the protocol does not promise.
    [[nodiscard]] const std::vector<Violation>& lapses() const { return docket_.lapses; }
    /// From now on there is no limit for each property, only one for each property and entity.
    void keep_every_violation() { docket_.per_property_max = SIZE_MAX; }

    /// Drops what has been found, so that the same can be found again.
    void clear_docket();
    /// Lets the id stand for another entity from now on. Added checkers are not told.
    void forget(EntityId entity);

    /// The checkers' books, which are part of the world's state.
    void serialise(sim::Writer& writer) const;

private:
    struct Books;

    std::unique_ptr<Books> books_;
    std::vector<std::unique_ptr<AddedChecker>> added_;
    Docket docket_;
};

}  // namespace ghostsim::properties
