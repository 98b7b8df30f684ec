#include <algorithm>
#include <chrono>
#include <stdexcept>

#include <ghostsim/sim/codec.hpp>
#include <ghostsim/tests/properties/story.hpp>

namespace ghostsim::tests {
namespace {

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    while (!text.empty()) {
        const std::string_view part = text.substr(0, text.find_first_of(separators));
        if (part.find_first_not_of(' ') != std::string_view::npos) {
            parts.push_back(part);
        }
        text.remove_prefix(std::min(text.size(), part.size() + 1));
    }
    return parts;
}

template <class Id>
Id id_of(std::vector<std::string>& names, std::string_view name) {
    if (name == "none") {
        return Id{UINT32_MAX};
    }
    const auto index = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    if (index == names.size()) {
        names.emplace_back(name);
    }
    return id_at<Id>(index);
}

void set_measure(Fact& fact, std::string_view key, std::string_view value) {
    const std::vector<std::string_view> parts = split(value, ",");
    const auto number = [&](std::size_t index) { return std::stoi(std::string(parts.at(index))); };
    if (key == "at") {
        fact.at = Point{number(0) * metre, number(1) * metre};
    } else if (key == "range") {
        fact.range = number(0) * metre;
    } else if (key == "amount" || key == "balance") {
        (key == "amount" ? fact.amount : fact.balance) = number(0);
    } else if (key == "persistent") {
        fact.is_persistent = number(0) != 0;
    } else {
        (key == "bytes" ? fact.bytes : fact.budget) = number(0);
    }
}

void set_field(Fact& fact, std::string_view key, std::string_view value, Names& names) {
    const auto number = [&] { return std::stoll(std::string(value)); };
    if (key == "t") {
        fact.t = std::chrono::milliseconds{number()};
    } else if (key == "handler") {
        fact.handler = number();
    } else if (!info_of(fact.event).has_key(key)) {
        throw std::invalid_argument("the event has no key " + std::string(key));
    } else if (key == "entity") {
        fact.entity = id_of<EntityId>(names.entities, value);
    } else if (key == "space") {
        fact.space = id_of<SpaceId>(names.spaces, value);
    } else if (key == info_of(fact.event).route_key) {
        fact.route = value;
    } else if (key == info_of(fact.event).entity_key) {
        fact.other = id_of<EntityId>(names.entities, value);
    } else if (key == "id") {
        fact.id = number();
    } else if (key == "version") {
        fact.version = number();
    } else if (key == "state") {
        fact.state = number();
    } else if (key == "private_state") {
        fact.private_state = number();
    } else if (key == "due") {
        fact.due = std::chrono::milliseconds{number()};
    } else if (key == "awaiting") {
        for (const std::string_view node : split(value, ",")) {
            fact.awaiting.push_back(id_of<NodeId>(names.nodes, node));
        }
    } else if (key == info_of(fact.event).peer_key) {
        fact.peer = id_of<NodeId>(names.nodes, value);
    } else {
        set_measure(fact, key, value);
    }
}

Fact parse(std::string_view line, Time now, Names& names) {
    const std::vector<std::string_view> words = split(line, " ");
    auto word = words.begin();
    Fact fact{.t = now};
    if (!event_named(*word)) {
        fact.node = id_of<NodeId>(names.nodes, *word++);
    }
    const std::optional<Event> event = event_named(*word++);
    if (!event) {
        throw std::invalid_argument("no event in " + std::string(line));
    }
    fact.event = *event;
    if (info_of(fact.event).has_key("entity")) {
        fact.entity = EntityId{0};
    }
    for (; word != words.end(); ++word) {
        const std::size_t equals = word->find('=');
        if (equals != std::string_view::npos) {
            set_field(fact, word->substr(0, equals), word->substr(equals + 1), names);
        } else if (fact.name.empty()) {
            fact.name = *word;
        } else {
            fact.name = {fact.name.begin(), word->end()};
        }
    }
    return fact;
}

}  // namespace

Story::Story(std::string_view facts, properties::Terms terms) : judge_(names_, terms) {
    then(facts);
}

Story& Story::then(std::string_view facts) {
    tell(judge_, facts, now_);
    return *this;
}

std::vector<Violation> Story::with(std::string_view facts) {
    properties::Judge copy(judge_);
    Time now = now_;
    tell(copy, facts, now);
    return copy.violations();
}

std::string Story::books() const {
    sim::Bytes bytes;
    sim::Writer writer(bytes);
    judge_.serialise(writer);
    return bytes;
}

void Story::tell(properties::Judge& judge, std::string_view facts, Time& now) {
    for (const std::string_view line : split(texts_.emplace_back(facts), ";\n")) {
        const Fact fact = parse(line, now + std::chrono::milliseconds{1}, names_);
        now = fact.t;
        judge.on(fact);
    }
}

void passes(const std::vector<Violation>& violations) {
    const std::string first_violation = violations.empty() ? "" : violations.front().message;
    CAPTURE(first_violation);
    CHECK(first_violation.empty());
}

void fails(const std::vector<Violation>& violations, std::string_view property,
           std::string_view words) {
    CAPTURE(words);
    REQUIRE_FALSE(violations.empty());
    CAPTURE(violations.front().message);
    CHECK(violations.front().property == property);
    CHECK(contains(violations.front().message, words));
}

}  // namespace ghostsim::tests
