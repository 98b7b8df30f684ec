#include <algorithm>
#include <array>

#include <ghostsim/properties/call_order.hpp>

namespace ghostsim::properties {

void CallOrder::on(const Fact& fact, const Census& /*census*/, const Report& report) {
    if (fact.event == Event::base_leave) {
        pages_.edit(fact.entity).has_base_moved = true;
    }
    if (fact.id == 0) {
        return;
    }
    if (fact.event == Event::call_send) {
        if (fact.route == route::app_to_cell ||
            (fact.route == route::app_to_base && !pages_[fact.entity].has_base_moved)) {
            pages_.edit(fact.entity).origins.push_back({fact.id, fact.node});
        }
        return;
    }
    Stream* stream = stream_of(fact);
    if (stream == nullptr) {
        return;
    }
    if (fact.id < stream->id) {
        report.violation("overtaken", fact,
                         "Call {} ({}) to {} ran on {} at {}, but should have run before call {} "
                         "({}), which was sent later on the same {} route and ran at {}.",
                         fact.id, fact.name, fact.entity, fact.node, fact.t, stream->id,
                         stream->name.value, fact.route, stream->ran.value);
        return;
    }
    stream->id = fact.id;
    stream->name.value = fact.name;
    stream->ran.value = fact.t;
}

CallOrder::Stream* CallOrder::stream_of(const Fact& run) {
    Page& page = pages_.edit(run.entity);
    static constexpr std::array ordered{route::base_to_cell,   route::cell_to_base,
                                        route::client_to_cell, route::client_to_base,
                                        route::cell_to_client, route::base_to_client};
    if (const auto* way = std::ranges::find(ordered, run.route); way != ordered.end()) {
        return &ensure_entry(page.routes, &Stream::key,
                             static_cast<std::size_t>(way - ordered.begin()));
    }
    const Origin* origin = find_by(page.origins, &Origin::id, run.id);
    if (origin == nullptr) {
        return nullptr;
    }
    Stream& stream =
        ensure_entry(run.route == route::app_to_cell ? page.apps_to_cell : page.apps_to_base,
                     &Stream::key, index_of(origin->sender));
    erase_entry(page.origins, *origin);
    return &stream;
}

}  // namespace ghostsim::properties
