#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <ghostsim/model/spatial_index.hpp>
#include <ghostsim/properties/client_picture.hpp>

namespace ghostsim::properties {
namespace {

/// The reals, so that each client looks only at those around it.
struct Lineup {
    explicit Lineup(const Census& census) {
        census.for_each([&](EntityId id, const Whereabouts& entity) {
            if (entity.life == Life::real && entity.at) {
                reals.insert(entity.space, *entity.at, id);
                appeal_max = std::max(appeal_max, census.definition_of(id).appeal_radius);
            }
        });
    }

    SpatialIndex reals{500 * metre};
    Distance appeal_max = 0;
};

/// Compares one client with the truth.
class Comparison {
public:
    Comparison(EntityId viewer, const ClientPicture& picture, const ViewTerms& terms, Time now,
               const Census& census, const Report& report)
        : viewer_(viewer),
          own_(&census[viewer]),
          picture_(&picture),
          terms_(&terms),
          now_(now),
          census_(&census),
          report_(&report) {}

    void check(const Lineup& lineup) const {
        if (picture_->client == no_node) {
            if (picture_->radius && own_->life == Life::real) {
                report_->violation("orphan-witness", Subject{viewer_, own_->host, now_},
                                   "At {} the real of {} on {} still has a Witness, though its "
                                   "client has logged out.",
                                   now_, viewer_, own_->host);
            }
            return;
        }
        if (is_lost(*own_)) {
            return;
        }
        if (own_->life == Life::real &&
            (!picture_->radius || !picture_->held.at(viewer_).is_created)) {
            report_->violation("no-cell-player", about(viewer_),
                               "At {} the client of {} has no cell player, though the real has "
                               "been on {} since {}.",
                               now_, viewer_, own_->host, own_->since.value);
            return;
        }
        for (const auto& [id, held] : picture_->held) {
            check_held(id, held);
        }
        if (own_->life == Life::real && own_->at) {
            check_nothing_missing(lineup);
        }
    }

private:
    [[nodiscard]] static bool is_lost(const Whereabouts& entity) {
        return (entity.life == Life::moving && !entity.is_written_off()) ||
               entity.life == Life::vanished;
    }

    [[nodiscard]] Subject about(EntityId entity) const { return {entity, picture_->client, now_}; }

    [[nodiscard]] std::string_view rule_for(EntityId id) const {
        const auto rule = picture_->rules.find(id);
        return rule == picture_->rules.end() ? flags::none : rule->second;
    }

    [[nodiscard]] bool is_near(EntityId id, const Whereabouts& centre) const {
        const Whereabouts& seen = (*census_)[id];
        if (picture_->is_by_grid && seen.at && centre.at) {
            const Distance side = std::max<Distance>(1, *picture_->radius);
            return seen.space == centre.space &&
                   is_within_square(square_of(*seen.at, side), square_of(*centre.at, side), 1);
        }
        const Distance reach = *picture_->radius + census_->definition_of(id).appeal_radius;
        return seen.space == centre.space &&
               (!seen.at || !centre.at || is_within_square(*seen.at, *centre.at, reach));
    }

    [[nodiscard]] bool is_due(EntityId id) const {
        const std::string_view rule = rule_for(id);
        return own_->life == Life::real && (*census_)[id].life == Life::real &&
               rule != flags::withheld && !census_->definition_of(id).is_server_only &&
               (rule == flags::pinned || is_near(id, *own_));
    }

    [[nodiscard]] bool has_copy_on_host(EntityId id) const {
        const Whereabouts& seen = (*census_)[id];
        return picture_->is_by_grid || seen.is_real_on(own_->host) ||
               seen.ghost_on(own_->host) != nullptr;
    }

    /// Whether passes owe the Witness a ghost. A rider's host goes by where its vehicle is.
    [[nodiscard]] bool is_owed_ghost(EntityId id) const {
        return terms_->terms.placement == Placement::automatic && terms_->offloads &&
               (own_->vehicle == no_entity || is_near(id, (*census_)[own_->vehicle]));
    }

    void check_held(EntityId id, const ClientPicture::Held& held) const {
        if (is_lost((*census_)[id]) || (id == viewer_ && !held.is_created)) {
            return;
        }
        // Only a Witness that follows event histories has these excuses (AOI-26).
        const Mishaps mishaps = picture_->is_by_grid ? Mishaps{} : terms_->mishaps_of(id);
        if (!held.is_created) {
            if (!mishaps.had_request_ignored) {
                report_->violation("never-created", about(id),
                                   "At {} the client of {} still waits for {}, which it was told "
                                   "of and has asked for.",
                                   now_, viewer_, id);
            }
        } else if (id == viewer_ ? own_->life != Life::real
                                 : !is_due(id) || !has_copy_on_host(id)) {
            report_->violation(
                "lingers", about(id),
                "At {} the client of {} still has {}, which is gone, out of range or withheld.",
                now_, viewer_, id);
        } else if (id == viewer_ ||
                   (!mishaps.was_created_again && mishaps.trims == held.trims_before)) {
            check_values(id, held);
        }
    }

    void check_values(EntityId id, const ClientPicture::Held& held) const {
        const std::optional<Point>& at = (*census_)[id].at;
        if (at && held.at && at != held.at) {
            report_->violation("wrong-position", about(id),
                               "At {} the client of {} has {} at {}, but the real is at {}.", now_,
                               viewer_, id, *held.at, *at);
        }
        if (!held.owed_calls.empty()) {
            report_->violation("call-lost", about(id),
                               "At {} the client of {} has not run call {} of {}, though it has "
                               "had {} since before that call.",
                               now_, viewer_, held.owed_calls.front(), id, id);
        }
        for (const DefinedProperty& defined : census_->definition_of(id).properties) {
            const bool is_close =
                defined.detail_distance == 0 ||
                (at && own_->at && distance_between(*at, *own_->at) < defined.detail_distance);
            const bool is_owed = id == viewer_ ? defined.reaches_own_client
                                               : defined.reaches_other_clients && is_close;
            const auto* value = find_by(held.values, &ClientPicture::Value::name, defined.name);
            // The Base's properties go only at login (BASE-15).
            if (is_owed &&
                (value == nullptr || (!defined.is_on_base && value->state != defined.state))) {
                report_->violation("stale-value", about(id),
                                   "At {} the client of {} lacks the current {} of {}, version {}.",
                                   now_, viewer_, defined.name, id, defined.version);
            }
        }
    }

    void check_nothing_missing(const Lineup& lineup) const {
        const auto demand = [&](EntityId id) {
            if (!picture_->held.contains(id) && is_due(id) &&
                (has_copy_on_host(id) || is_owed_ghost(id))) {
                report_->violation(
                    "unseen", about(id),
                    "At {} the client of {} has not heard of {}, which is in its area of interest.",
                    now_, viewer_, id);
            }
        };
        const Distance reach =
            *picture_->radius + (picture_->is_by_grid ? *picture_->radius : lineup.appeal_max);
        lineup.reals.visit_within(own_->space, square_around(*own_->at, reach),
                                  [&](EntityId id, Point) { demand(id); });
        for (const auto& [id, rule] : picture_->rules) {
            demand(id);
        }
    }

    EntityId viewer_;
    const Whereabouts* own_;
    const ClientPicture* picture_;
    const ViewTerms* terms_;
    Time now_;
    const Census* census_;
    const Report* report_;
};

}  // namespace

void check_pictures(const IdMap<EntityId, ClientPicture>& pictures, const ViewTerms& terms,
                    Time now, const Census& census, const Report& report) {
    if (pictures.empty()) {
        return;
    }
    const Lineup lineup(census);
    for (const auto& [viewer, picture] : pictures) {
        Comparison(viewer, picture, terms, now, census, report).check(lineup);
    }
}

}  // namespace ghostsim::properties
