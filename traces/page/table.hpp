#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>
#include <nlohmann/json_fwd.hpp>

#include <ghostsim/model/ids.hpp>

namespace ghostsim::traces::page {

/// An id as the script has it, where none is -1.
template <class Id>
std::int64_t number_of(Id id) {
    return id == Id{UINT32_MAX} ? -1 : static_cast<std::int64_t>(index_of(id));
}

/// Rows of integers, kept by column at about a letter or two for each.
class Table {
public:
    /// The names must outlive it.
    Table(std::initializer_list<std::string_view> names);

    /// A value for each column, in order.
    void add(std::initializer_list<std::int64_t> row);
    [[nodiscard]] nlohmann::json to_json() &&;

private:
    struct Column {
        std::string_view name;
        std::string digits;
        std::int64_t last = 0;
    };

    std::vector<Column> columns_;
    std::size_t rows_ = 0;
};

/// Numbers the page's texts, so that each is in it once.
class Texts {
public:
    std::int64_t number_of(std::string text);
    /// By number.
    [[nodiscard]] std::vector<std::string> all() const;

private:
    boost::unordered_flat_map<std::string, std::int64_t> numbers_;
};

}  // namespace ghostsim::traces::page
