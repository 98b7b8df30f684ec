#pragma once

#include <algorithm>
#include <array>
#include <random>
#include <string>
#include <vector>

#include <ghostsim/tests/traces/story.hpp>
#include <ghostsim/traces/sequence/diagram.hpp>

namespace ghostsim::tests {

using Sentences = std::vector<std::string>;

inline std::string render_dot(const traces::Trace& trace, const traces::RenderOptions& options) {
    return render(trace, options, traces::Format::dot).content;
}

/// What the sequence view says, row by row.
inline Sentences story_told(const Story& story, const traces::RenderOptions& options = {}) {
    Sentences sentences;
    for (const auto& row : traces::sequence::readable_diagram(story.trace, options).rows) {
        sentences.push_back(row.text);
    }
    return sentences;
}

inline bool tells(const Sentences& sentences, std::string_view sentence) {
    return std::ranges::find(sentences, sentence) != sentences.end();
}

/// A fact about a process or a link.
inline Fact& befall(Story& story, std::string_view node, Event event, std::string_view name = "",
                    std::string_view peer = "") {
    Fact& fact = story.add(node, event, name, peer);
    fact.entity = no_entity;
    return fact;
}

/// A moves hero to B, and C hears of it from B first.
inline Story overtaking_story() {
    Story story;
    story.set_up("A", {"B", "C"});
    befall(story, "A", Event::link_cut, reason::hold, "C");
    const auto onload = story.send("A", "onload", "B");
    const auto slow = story.send("A", "ghostSetNextReal", "C");
    story.add("A", Event::real_lose, cause::offload, "B");
    story.receive(onload);
    story.add("B", Event::real_gain, cause::offload, "A");
    story.receive(story.send("B", "ghostSetReal", "C"));
    story.add("C", Event::ghost_store, "ghostSetReal", "B");
    befall(story, "A", Event::link_heal, reason::hold, "C");
    story.receive(slow);
    story.add("C", Event::ghost_handover, "", "B");
    story.add("C", Event::ghost_play, "ghostSetReal", "B");
    return story;
}

inline Story to_and_fro(int moves, std::string_view one = "A", std::string_view other = "B") {
    Story story;
    story.set_up(one, {other});
    for (int move = 0; move < moves; ++move) {
        story.receive(story.offload(one, other));
        story.add(one, Event::ghost_follow, "", other);
        std::swap(one, other);
    }
    return story;
}

/// Facts that make no sense, with fields missing and a name of great length.
inline Story nonsense_story(unsigned seed) {
    static const std::string long_name(2'000, 'W');
    std::mt19937 random(seed);
    const auto pick = [&random](const auto& list) { return list[random() % list.size()]; };
    std::vector<std::string_view> nodes{"A", "B", long_name, "英雄", "C", "D", "E", "F", "G", "H"};
    nodes.resize(1 + (std::size_t{seed} * 3 % nodes.size()));
    const std::vector<std::string_view> words{"",     "onload",  "ghostSetReal", "offload",
                                              "hold", "destroy", long_name};
    Story story;
    story.trace.has_global_clock = seed % 2 == 0;
    std::vector<std::uint64_t> in_flight;
    for (int count = 0; count < 150; ++count) {
        story.entity = pick(std::array{"hero", "hero", "other", ""});
        const std::string_view node = pick(nodes);
        const std::string_view peer = random() % 8 == 0 ? "" : pick(nodes);
        const std::string_view word = pick(words);
        if (const auto kind = random() % 4; kind == 0) {
            in_flight.push_back(story.send(node, word, peer));
        } else if (kind == 1 && in_flight.size() > 3) {
            story.receive(pick(in_flight), node);
        } else {
            const Event event = random() % 4 == 0
                                    ? pick(std::array{Event::receive, Event::packet_drop})
                                    : pick(all_events()).event;
            story.add(random() % 20 == 0 ? "" : node, event, word, peer).id = random() % 30;
        }
        if (count % 70 == 69) {
            story.violate(peer, long_name);
        }
        story.wait();
    }
    return story;
}

}  // namespace ghostsim::tests
