#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/scenarios/scenario_file.hpp>

namespace ghostsim::scenarios {

/// One `--vary`.
struct SweepAxis {
    std::string path;
    std::vector<std::string> values;
};

/// From "PATH=V1,V2". A comma within brackets, braces or quotes is part of a value.
/// Throws InputError.
SweepAxis parse_axis(std::string_view text);

/// Each combination of these is a variant. An empty list stands for what the file says.
struct VariantChoice {
    std::vector<std::string> protocols;
    std::vector<std::string> profiles;
    std::vector<SweepAxis> axes;
    /// For all variants.
    Overrides overrides;

    /// Makes an empty list of protocols or profiles stand for all of them.
    void default_to_all();
};

struct Variant {
    Scenario scenario;
    /// One for each axis.
    std::vector<std::string> values;
    Omissions omissions;
};

/// By protocol, then profile, then values. Throws InputError, also for a step, a mutant or a varied
/// option that every variant lacks.
std::vector<Variant> read_variants(std::string_view text, std::string_view source,
                                   const VariantChoice& choice);

/// Whether the axis varies an option that the variant's protocol lacks.
bool is_idle_for(const SweepAxis& axis, const Variant& variant);

}  // namespace ghostsim::scenarios
