#include <cctype>

#include <fmt/format.h>

#include <ghostsim/traces/phrase.hpp>

namespace ghostsim::traces {
namespace {

std::string awaiting_phrase(const Fact& fact, const Names& names) {
    std::string phrase;
    for (const NodeId node : fact.awaiting) {
        phrase += phrase.empty() ? ", awaiting " : ", ";
        phrase += names.of(node);
    }
    return phrase;
}

}  // namespace

bool mentions(std::string_view sentence, std::string_view name) {
    const auto is_letter_at = [sentence](std::size_t index) {
        return index < sentence.size() &&
               (std::isalnum(static_cast<unsigned char>(sentence[index])) != 0 ||
                sentence[index] == '_');
    };
    for (std::size_t at = sentence.find(name); at != std::string_view::npos && !name.empty();
         at = sentence.find(name, at + 1)) {
        if (!is_letter_at(at - 1) && !is_letter_at(at + name.size())) {
            return true;
        }
    }
    return false;
}

std::string fill_in(std::string_view pattern, const Fact& fact, const Names& names) {
    const auto phrase = [](bool is_known, std::string_view words, const auto& value) {
        return is_known ? fmt::format(fmt::runtime(words), value) : std::string();
    };
    const bool has_peer = fact.peer != no_node;
    const bool has_entity = fact.entity != no_entity;
    const bool has_version = fact.version != no_version;
    const std::string node = fact.node != no_node ? names.of(fact.node) : "a node";
    const std::string peer = has_peer ? names.of(fact.peer) : "another node";
    const std::string entity = has_entity ? names.of(fact.entity) : "an entity";
    const std::string space = fact.space != no_space ? names.of(fact.space) : "a space";
    const std::string_view name = fact.name.empty() ? "something unnamed" : fact.name;
    return fmt::format(
        fmt::runtime(pattern), fmt::arg("node", node), fmt::arg("peer", peer),
        fmt::arg("entity", entity), fmt::arg("space", space), fmt::arg("name", name),
        fmt::arg("id", fact.id), fmt::arg("due", sim::format_time(fact.due)),
        fmt::arg("to", phrase(has_peer, " to {}", peer)),
        fmt::arg("from", phrase(has_peer, " from {}", peer)),
        fmt::arg("for", phrase(has_entity, " for {}", entity)),
        fmt::arg("aside", phrase(!fact.name.empty(), " ({})", name)),
        fmt::arg("route", phrase(!fact.route.empty(), " ({})", fact.route)),
        fmt::arg("at_version", phrase(has_version, " at version {}", fact.version)),
        fmt::arg("to_version", phrase(has_version, " to version {}", fact.version)),
        fmt::arg("other", fact.other != no_entity ? names.of(fact.other) : "another entity"),
        fmt::arg("about", phrase(fact.other != no_entity, " about {}",
                                 fact.other != no_entity ? names.of(fact.other) : "")),
        fmt::arg("at",
                 phrase(fact.at.has_value(), " at {}", format_point(fact.at.value_or(Point{})))),
        fmt::arg("rect", format_rect(fact.rect().value_or(Rect{}))),
        fmt::arg("range", format_metres(fact.range)), fmt::arg("bytes", fact.bytes),
        fmt::arg("amount", fact.amount), fmt::arg("balance", fact.balance),
        fmt::arg("awaiting", awaiting_phrase(fact, names)));
}

}  // namespace ghostsim::traces
