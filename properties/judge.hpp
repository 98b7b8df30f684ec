#pragma once

#include <memory>
#include <span>
#include <vector>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/model/violation.hpp>
#include <ghostsim/model/world_spec.hpp>
#include <ghostsim/properties/terms.hpp>

namespace ghostsim::sim {
class Writer;
}

namespace ghostsim::properties {

/// Every checker, fed with one run's facts. A copy has its own books.
class Judge final : public FactSink {
public:
    /// `names` must outlive the judge and its copies.
    Judge(const Names& names, Terms terms);
    Judge(const Judge& other);
    Judge& operator=(const Judge&) = delete;
    ~Judge() override;

    void on(const Fact& fact) override;

    /// In the order found: at most one for each property and entity, and a few for each property.
    [[nodiscard]] const std::vector<Violation>& violations() const { return violations_; }

    /// The checkers' books, which are part of the world's state.
    void serialise(sim::Writer& writer) const;

private:
    struct Books;

    const Names* names_;
    std::unique_ptr<Books> books_;
    std::vector<Violation> violations_;
};

}  // namespace ghostsim::properties
