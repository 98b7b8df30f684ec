#include <tuple>

#include <boost/mp11/algorithm.hpp>

#include <ghostsim/model/prefetch.hpp>
#include <ghostsim/properties/added_checker.hpp>
#include <ghostsim/properties/assets_conserved.hpp>
#include <ghostsim/properties/base_route.hpp>
#include <ghostsim/properties/base_survival.hpp>
#include <ghostsim/properties/call_once.hpp>
#include <ghostsim/properties/call_order.hpp>
#include <ghostsim/properties/callback_order.hpp>
#include <ghostsim/properties/cell_deletion.hpp>
#include <ghostsim/properties/client_view.hpp>
#include <ghostsim/properties/data_domains.hpp>
#include <ghostsim/properties/engine_assertion.hpp>
#include <ghostsim/properties/entity_survival.hpp>
#include <ghostsim/properties/exposed_only.hpp>
#include <ghostsim/properties/forget.hpp>
#include <ghostsim/properties/ghost_convergence.hpp>
#include <ghostsim/properties/judge.hpp>
#include <ghostsim/properties/one_handoff.hpp>
#include <ghostsim/properties/persistence.hpp>
#include <ghostsim/properties/progress.hpp>
#include <ghostsim/properties/property_names.hpp>
#include <ghostsim/properties/riders_together.hpp>
#include <ghostsim/properties/single_real.hpp>
#include <ghostsim/properties/state_preserved.hpp>
#include <ghostsim/properties/streaming.hpp>
#include <ghostsim/properties/subsequence_order.hpp>
#include <ghostsim/sim/codec.hpp>

namespace ghostsim::properties {
namespace {

/// When one fact breaks several properties they are reported in this order: causes come before
/// their consequences.
using Checkers =
    std::tuple<SingleReal, BaseSurvival, EntitySurvival, SubsequenceOrder, CellDeletion,
               GhostConvergence, BaseRoute, CallOnce, CallOrder, CallbackOrder, StatePreserved,
               EngineAssertion, DataDomains, ExposedOnly, Persistence, RidersTogether, ClientView,
               AssetsConserved, OneHandoff, Streaming, Progress>;
static_assert(std::tuple_size_v<Checkers> == built_in_properties.size());

/// Any other fact says nothing unless it names an entity.
constexpr EventSet events_needing_no_entity{Event::send,
                                            Event::receive,
                                            Event::cell_add,
                                            Event::cell_retire,
                                            Event::cell_remove,
                                            Event::cell_ack,
                                            Event::cell_delete,
                                            Event::deferred_add,
                                            Event::deferred_run,
                                            Event::assertion,
                                            Event::rest,
                                            Event::deadline,
                                            Event::drained,
                                            Event::offload_disable,
                                            Event::node_crash,
                                            Event::node_start,
                                            Event::node_pause,
                                            Event::node_wake,
                                            Event::lease_expire,
                                            Event::death_declare,
                                            Event::death_notice,
                                            Event::space_shutdown,
                                            Event::server_shutdown,
                                            Event::base_rehash,
                                            Event::node_fence,
                                            Event::section_declare};

std::vector<std::unique_ptr<AddedChecker>> copies_of(
    std::span<const std::unique_ptr<AddedChecker>> checkers) {
    std::vector<std::unique_ptr<AddedChecker>> copies;
    copies.reserve(checkers.size());
    for (const auto& checker : checkers) {
        copies.push_back(checker->clone());
    }
    return copies;
}

}  // namespace

struct Judge::Books {
    Census census;
    Checkers checkers;

    /// Compiled once for each event, into direct calls of the checkers that subscribe to it.
    template <Event event>
    void dispatch(const Fact& fact, Judge& judge) {
        if (!events_needing_no_entity.contains(event) && fact.entity == no_entity) {
            return;
        }
        // What a fenced process does is no longer the entity's doing, but its calls may yet run.
        if (event != Event::call_send && census.health_of(fact.node).is_fenced &&
            fact.entity != no_entity) [[unlikely]] {
            SingleReal::on_fenced(fact, Report{SingleReal::property, judge.docket_});
            return;
        }
        std::apply([&](auto&... checker) { (offer<event>(checker, fact, judge), ...); }, checkers);
        if constexpr (Census::events.contains(event)) {
            census.on(fact);
        }
    }

    template <Event event, Checker Subscriber>
    void offer(Subscriber& checker, const Fact& fact, Judge& judge) const {
        if constexpr (Subscriber::events.contains(event)) {
            checker.on(fact, census, Report{Subscriber::property, judge.docket_});
        }
    }
};

Judge::Judge(const Names& names, Terms terms, std::span<const Waiver> waivers)
    : books_(std::make_unique<Books>()),
      added_(copies_of(added_checkers())),
      docket_{&names, waivers} {
    std::get<CellDeletion>(books_->checkers) = CellDeletion{terms.placement};
    std::get<ClientView>(books_->checkers) = ClientView{terms};
}

Judge::Judge(const Judge& other)
    : books_(std::make_unique<Books>(*other.books_)),
      added_(copies_of(other.added_)),
      docket_(other.docket_) {}

Judge& Judge::operator=(const Judge& other) {
    if (this != &other) {
        *books_ = *other.books_;
        added_ = copies_of(other.added_);
        docket_ = other.docket_;
    }
    return *this;
}

Judge::~Judge() = default;

void Judge::on(const Fact& fact) {
    boost::mp11::mp_with_index<event_count>(index_of(fact.event), [&](auto index) {
        books_->dispatch<id_at<Event>(decltype(index)::value)>(fact, *this);
    });
    for (const auto& checker : added_) {
        checker->on(fact, *docket_.names, Report{checker->info().name, docket_});
    }
}

// Only the books that each move and each ghost's update open.
void Judge::anticipate(std::span<const EntityId> entities) const {
    for (const EntityId entity : entities) {
        prefetch(&books_->census[entity]);
    }
    std::get<SubsequenceOrder>(books_->checkers).anticipate(entities);
}

void Judge::clear_docket() {
    docket_.violations.clear();
    docket_.lapses.clear();
}

void Judge::forget(EntityId entity) {
    books_->census.forget(entity);
    std::apply([entity](auto&... checker) { (forget_in(checker, entity), ...); }, books_->checkers);
}

void Judge::serialise(sim::Writer& writer) const {
    writer(books_->census);
    std::apply(writer, books_->checkers);
    for (const auto& checker : added_) {
        checker->serialise(writer);
    }
}

}  // namespace ghostsim::properties
