#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/traces/trace.hpp>

namespace ghostsim::tests {

/// A folder that lasts as long as the test.
class Scratch {
public:
    Scratch() {
        std::string name = (std::filesystem::temp_directory_path() / "ghostsim-XXXXXX").string();
        if (mkdtemp(name.data()) == nullptr) {
            throw std::runtime_error("cannot create " + name);
        }
        folder_ = name;
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { std::filesystem::remove_all(folder_); }

    [[nodiscard]] std::filesystem::path operator/(std::string_view name) const {
        return folder_ / name;
    }
    [[nodiscard]] std::filesystem::path file(std::string_view name, std::string_view text) const {
        std::ofstream(folder_ / name, std::ios::binary) << text;
        return folder_ / name;
    }

private:
    std::filesystem::path folder_;
};

inline std::string content_of(const std::filesystem::path& file) {
    std::ostringstream text;
    text << std::ifstream(file, std::ios::binary).rdbuf();
    return text.str();
}

/// Builds a trace as the BigWorld model would report it. Each receive takes a millisecond.
class Story {
public:
    traces::Trace trace{.title = "a story"};
    /// Whom the next facts are about.
    std::string entity = "hero";

    Fact& add(std::string_view node, Event event, std::string_view name = "",
              std::string_view peer = "") {
        trace.facts.push_back({.event = event,
                               .entity = id_of<EntityId>(trace.names.entities, entity),
                               .peer = id_of<NodeId>(trace.names.nodes, peer),
                               .name = name,
                               .t = now_,
                               .node = id_of<NodeId>(trace.names.nodes, node)});
        return trace.facts.back();
    }

    /// Returns the message's id.
    std::uint64_t send(std::string_view from, std::string_view message, std::string_view to) {
        const std::size_t id = trace.facts.size() + 1;
        return add(from, Event::send, message, to).id = id;
    }

    void receive(std::uint64_t id, std::string_view elsewhere = "") {
        const Fact sent = trace.facts.at(id - 1);
        const std::string node(elsewhere.empty() ? trace.names.of(sent.peer) : elsewhere);
        wait();
        Fact& fact = add(node, Event::receive, sent.name);
        fact.peer = sent.node;
        fact.id = id;
    }

    void wait() { now_ += std::chrono::milliseconds(1); }

    void set_up(std::string_view real, const std::vector<std::string_view>& ghosts) {
        add(real, Event::real_gain, cause::create);
        for (const std::string_view ghost : ghosts) {
            add(real, Event::haunt_add, "", ghost);
            receive(send(real, "createGhost", ghost));
            add(ghost, Event::ghost_create, "", real);
        }
        wait();
        trace.start = now_;
    }

    /// The source's half of an offload. Returns the id of `onload`.
    std::uint64_t let_go(std::string_view from, std::string_view to) {
        add(from, Event::offload_queue, "", to);
        add(from, Event::callback, "onLeavingCell");
        const std::uint64_t onload = send(from, "onload", to);
        add(from, Event::real_lose, cause::offload, to);
        return onload;
    }

    /// Returns the id of the source's `ghostSetReal`.
    std::uint64_t offload(std::string_view from, std::string_view to) {
        receive(let_go(from, to));
        add(to, Event::real_gain, cause::offload, from);
        add(to, Event::haunt_add, "", from);
        return send(to, "ghostSetReal", from);
    }

    /// Up to the destination's receive.
    void teleport(std::string_view from, std::string_view to) {
        add(from, Event::callback, "onLeavingCell");
        const std::uint64_t id = send(from, "onloadTeleportedEntity", to);
        add(from, Event::real_lose, cause::teleport, to);
        receive(id);
    }

    void violate(std::string_view node, const std::string& message) {
        trace.violations.push_back({.property = "some-property",
                                    .entity = id_of<EntityId>(trace.names.entities, entity),
                                    .node = id_of<NodeId>(trace.names.nodes, node),
                                    .t = now_,
                                    .message = message});
    }

private:
    template <class Id>
    static Id id_of(std::vector<std::string>& names, std::string_view name) {
        if (name.empty()) {
            return Id{UINT32_MAX};
        }
        const std::size_t index = std::ranges::find(names, name) - names.begin();
        if (index == names.size()) {
            names.emplace_back(name);
        }
        return id_at<Id>(index);
    }

    Time now_{};
};

}  // namespace ghostsim::tests
