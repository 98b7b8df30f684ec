#pragma once

#include <deque>
#include <mutex>

#include <ghostsim/api/compiled_protocol.hpp>
#include <ghostsim/ghostsim.hpp>

namespace ghostsim::api::detail {

/// While it lasts, all of ghostsim knows the registry's protocols and properties. A second one
/// waits for the first to end.
class Enrolment {
public:
    /// Throws InputError.
    explicit Enrolment(const Registry& registry);
    Enrolment(const Enrolment&) = delete;
    Enrolment& operator=(const Enrolment&) = delete;
    ~Enrolment();

private:
    void enrol(const Registry& registry);

    std::unique_lock<std::mutex> lock_;
    std::deque<CompiledProtocol> protocols_;
};

}  // namespace ghostsim::api::detail
