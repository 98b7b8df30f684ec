#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <ghostsim/scenarios/scenario.hpp>

namespace ghostsim::scenarios {

/// A failing run that may become a reproducer.
struct Sample {
    /// The lower the better.
    std::pair<std::size_t, std::uint64_t> rank;
    std::uint64_t run = 0;
    Scenario scenario;
};

/// A campaign's failing runs: all are counted, and the best few of each symptom are kept. The order
/// in which they come makes no difference.
class Samples {
public:
    struct Symptom {
        std::uint64_t run_count = 0;
        /// The best first.
        std::vector<Sample> samples;
    };

    void add(const std::string& symptom, Sample sample) {
        Symptom& seen = symptoms_[symptom];
        ++seen.run_count;
        keep(std::move(sample), seen);
    }

    /// As if the other runs had been added here.
    void join(const std::string& symptom, Symptom others) {
        Symptom& seen = symptoms_[symptom];
        seen.run_count += others.run_count;
        for (Sample& sample : others.samples) {
            keep(std::move(sample), seen);
        }
    }

    [[nodiscard]] const std::map<std::string, Symptom>& symptoms() const { return symptoms_; }

private:
    /// One symptom may have several causes, and each sample is a chance to see another.
    static constexpr std::size_t kept_max = 6;

    static void keep(Sample sample, Symptom& seen) {
        const auto place = std::ranges::upper_bound(seen.samples, sample.rank, {}, &Sample::rank);
        seen.samples.insert(place, std::move(sample));
        if (seen.samples.size() > kept_max) {
            seen.samples.pop_back();
        }
    }

    std::map<std::string, Symptom> symptoms_;
};

}  // namespace ghostsim::scenarios
