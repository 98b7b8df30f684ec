#include <iterator>
#include <utility>

#include <nlohmann/json.hpp>

#include <ghostsim/sim/expect.hpp>
#include <ghostsim/traces/page/table.hpp>

namespace ghostsim::traces::page {
namespace {

constexpr std::uint64_t digit_base = 32;
/// None of the 64 letters from here on means anything to HTML.
constexpr char first_digit = '?';

/// The size of the difference with its sign in the lowest bit, lowest digit first. A digit that
/// more follow is raised by the base. script/data.js reads it.
void append_difference(std::string& digits, std::int64_t from, std::int64_t to) {
    auto rest = to < from ? (static_cast<std::uint64_t>(from - to) * 2) + 1
                          : static_cast<std::uint64_t>(to - from) * 2;
    for (; rest >= digit_base; rest /= digit_base) {
        digits += static_cast<char>(first_digit + digit_base + (rest % digit_base));
    }
    digits += static_cast<char>(first_digit + rest);
}

}  // namespace

Table::Table(std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
        columns_.push_back({.name = name});
    }
}

void Table::add(std::initializer_list<std::int64_t> row) {
    sim::expect(row.size() == columns_.size(), "a row has a value for each column");
    auto column = columns_.begin();
    for (const std::int64_t value : row) {
        append_difference(column->digits, std::exchange(column->last, value), value);
        ++column;
    }
    ++rows_;
}

nlohmann::json Table::to_json() && {
    nlohmann::json columns;
    for (Column& column : columns_) {
        columns[std::string(column.name)] = std::move(column.digits);
    }
    return {{"rows", rows_}, {"columns", std::move(columns)}};
}

std::int64_t Texts::number_of(std::string text) {
    return numbers_.try_emplace(std::move(text), std::ssize(numbers_)).first->second;
}

std::vector<std::string> Texts::all() const {
    std::vector<std::string> texts(numbers_.size());
    for (const auto& [text, number] : numbers_) {
        texts[number] = text;
    }
    return texts;
}

}  // namespace ghostsim::traces::page
