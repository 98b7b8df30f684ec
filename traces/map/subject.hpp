#pragma once

#include <string>
#include <vector>

#include <ghostsim/traces/map/scene.hpp>
#include <ghostsim/traces/render.hpp>

namespace ghostsim::traces::map {

/// What one map is of: a scene, and the parts of it that fit in a picture.
struct Subject {
    const Trace* trace = nullptr;
    Scene scene;
    /// The time, the filters, and what the trace lacks.
    std::string caption;
    /// What is left out, or nothing.
    std::string cut;
    /// Those that have happened by then.
    std::vector<const Violation*> violations;
    /// The entities that get a name, their ghosts and a path. The others are dots.
    std::vector<EntityId> featured;
    /// no_space stands for what a log does not put in any.
    std::vector<SpaceId> spaces;

    [[nodiscard]] bool is_violating(EntityId entity) const;
    [[nodiscard]] bool is_violating(NodeId node) const;
};

/// Throws InputError if the options select nothing sensible.
Subject subject_of(const Trace& trace, const RenderOptions& options);

}  // namespace ghostsim::traces::map
