#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/scenarios/migrations.hpp>

namespace ghostsim::scenarios {

/// Counts what became of the calls, whatever was promised about them.
class CallLog {
public:
    /// For `call.send`, `call.run` and `call.refuse`.
    void on(const Fact& fact);
    [[nodiscard]] const CallCounts& counts() const { return counts_; }

private:
    using Stream = std::tuple<NodeId, EntityId, std::string_view>;
    struct Call {
        Stream stream;
        /// Its place among all that were sent.
        std::size_t rank = 0;
        bool is_answered = false;
        bool has_run = false;
    };

    void note_run(Call& call);

    std::map<std::pair<EntityId, std::uint64_t>, Call> calls_;
    /// The highest rank that has run.
    std::map<Stream, std::size_t> fronts_;
    CallCounts counts_;
};

}  // namespace ghostsim::scenarios
