#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ghostsim::report {

enum class ListFormat : std::uint8_t { table, json };

struct ListOptions {
    /// Whose promises, mutants, probes and options to list. By default the first protocol's.
    std::optional<std::string> protocol;
    ListFormat format = ListFormat::table;
};

std::vector<std::string> list_topics();

/// Throws InputError for an unknown topic or protocol.
std::string listing(std::string_view topic, const ListOptions& options);

}  // namespace ghostsim::report
