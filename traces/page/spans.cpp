#include <deque>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include <ghostsim/traces/page/open_spans.hpp>
#include <ghostsim/traces/page/spans.hpp>
#include <ghostsim/traces/phrase.hpp>

namespace ghostsim::traces::page {
namespace {

class SpanFinder {
public:
    SpanFinder(const Names& names, Texts& texts, std::int64_t end)
        : names_(&names), texts_(&texts), end_(end), reals_(names.entities.size()) {}

    void read(const Step& step) {
        step_ = &step;
        read_copies(*step.fact);
        read_messages(*step.fact);
        read_nodes(*step.fact);
        read_ties(*step.fact);
    }

    [[nodiscard]] const std::deque<Span>& spans() const { return spans_; }

private:
    void read_copies(const Fact& fact) {
        const Topic ghost{SpanKind::ghost, fact.entity};
        switch (fact.event) {
            case Event::real_gain:
                gain_real(fact);
                break;
            case Event::real_lose:
                lose_real(fact);
                break;
            case Event::ghost_create:
            case Event::ghost_follow:
                replace(ghost, "ghost", fact.peer == no_node ? "ghost" : "ghost, follows {peer}");
                note_version(fact);
                break;
            case Event::ghost_handover:
                replace(ghost, "ghost", "ghost, expects {peer} as its next real");
                break;
            case Event::ghost_delete:
                close(ghost);
                close({SpanKind::version, fact.entity});
                break;
            case Event::update:
            case Event::ghost_update:
                note_version(fact);
                break;
            case Event::haunt_add:
                replace({SpanKind::haunt, fact.entity, fact.peer}, "", "haunt on {peer}");
                break;
            case Event::haunt_remove:
                close({SpanKind::haunt, fact.entity, fact.peer});
                break;
            default:
                break;
        }
    }

    void read_messages(const Fact& fact) {
        const Topic stored{SpanKind::stored, fact.entity, fact.peer, no_space, fact.name};
        switch (fact.event) {
            case Event::send:
                send(fact);
                break;
            case Event::ghost_store:
                open(stored, fact.name, "stored: {name}{from}");
                break;
            case Event::deferred_add:
                open(stored, fact.name, "deferred: {name}");
                break;
            case Event::ghost_play:
            case Event::ghost_discard:
            case Event::deferred_run:
                close(stored);
                break;
            default:
                break;
        }
    }

    void read_nodes(const Fact& fact) {
        const Topic process{SpanKind::process};
        const Topic cell{SpanKind::cell, no_entity, no_node, fact.space};
        const Topic cut{SpanKind::cut, no_entity, fact.peer, no_space, fact.name};
        switch (fact.event) {
            case Event::node_crash:
                end_process(fact);
                open(process, "down", "down{aside}");
                break;
            case Event::node_pause:
            case Event::lease_expire:
                if (!down_.contains(fact.node)) {
                    const bool is_pause = fact.event == Event::node_pause;
                    replace(process, is_pause ? "paused" : "no lease",
                            is_pause ? "paused" : "stands still, without a lease");
                }
                break;
            case Event::node_start:
                down_.erase(fact.node);
                [[fallthrough]];
            case Event::node_wake:
                close(process);
                break;
            case Event::cell_add:
                replace(cell, "", "cell in {space}");
                break;
            case Event::cell_retire:
                replace(cell, "", "cell in {space}, being drained");
                break;
            case Event::cell_remove:
                replace(cell, "", "cell in {space}, removed{awaiting}");
                break;
            case Event::cell_delete:
                close(cell);
                break;
            case Event::link_cut:
                replace(cut, fact.name,
                        fact.name == reason::hold ? "link{to} held" : "link{to} cut");
                break;
            case Event::link_heal:
                close(cut);
                break;
            default:
                break;
        }
    }

    /// What others than CellApps have of an entity, and what it rides.
    void read_ties(const Fact& fact) {
        const Topic base{SpanKind::base, fact.entity};
        const Topic route{SpanKind::route, fact.entity};
        const Topic seat{SpanKind::seat, fact.entity};
        const Topic view{SpanKind::view, fact.entity};
        switch (fact.event) {
            case Event::base_arrive:
                replace(base, "Base", "Base");
                break;
            case Event::base_route:
                replace(route, "",
                        fact.peer == no_node ? "no cell mailbox" : "cell mailbox names {peer}");
                break;
            case Event::base_leave:
            case Event::base_destroy:
                close(base);
                close(route);
                break;
            case Event::vehicle_board:
                replace(seat, "", "rides {other}");
                break;
            case Event::vehicle_leave:
                close(seat);
                break;
            case Event::view_create:
                replace(view, "", "in the client's view");
                break;
            case Event::view_leave:
                close(view);
                break;
            case Event::view_reset:
            case Event::client_logout:
                open_here().close_all(SpanKind::view, std::nullopt, step_->number);
                break;
            default:
                break;
        }
    }

    void gain_real(const Fact& fact) {
        Reals& reals = reals_[index_of(fact.entity)];
        if (Span* const absence = std::exchange(reals.absence, nullptr)) {
            absence->end = step_->number;
        }
        reals.hosts.insert(fact.node);
        close({SpanKind::ghost, fact.entity});
        replace({SpanKind::real, fact.entity}, "real", "real");
        note_version(fact);
    }

    void lose_real(const Fact& fact) {
        close({SpanKind::real, fact.entity});
        close({SpanKind::seat, fact.entity});
        open_here().close_all(SpanKind::haunt, fact.entity, step_->number);
        if (fact.name == cause::offload || fact.name == cause::teleport) {
            replace({SpanKind::ghost, fact.entity}, "ghost", "ghost, was the real");
            note_absence(SpanKind::missing, fact.entity, "no real anywhere: it was sent{to}");
        } else {
            close({SpanKind::version, fact.entity});
            const bool is_meant = fact.name == cause::destroy;
            note_absence(is_meant ? SpanKind::destroyed : SpanKind::missing, fact.entity,
                         is_meant ? "destroyed here" : "no real anywhere: given up{aside}");
        }
    }

    /// The node no longer has the real. Of two reals, the other is left.
    void note_absence(SpanKind kind, EntityId entity, std::string_view pattern) {
        Reals& reals = reals_[index_of(entity)];
        reals.hosts.erase(step_->fact->node);
        if (reals.hosts.empty() && reals.absence == nullptr) {
            reals.absence = &add({kind, entity}, "", fill_in(pattern, *step_->fact, *names_));
        }
    }

    void note_version(const Fact& fact) {
        if (fact.version != no_version) {
            const Topic topic{SpanKind::version, fact.entity};
            close(topic);
            open_here().add(add(topic, "", fmt::format("version {}", fact.version)));
        }
    }

    /// One that is never received is in flight until either end stops.
    void send(const Fact& fact) {
        const Step* const receive = step_->other_end;
        const NodeId to = receive != nullptr ? receive->fact->node : fact.peer;
        const std::string_view name = fact.name.empty() ? "a message" : fact.name;
        Span& span = add({SpanKind::flight, fact.entity, to}, name,
                         fmt::format("{} from {} to {}{}", name, names_->of(fact.node),
                                     to == no_node ? "another node" : names_->of(to),
                                     receive != nullptr ? "" : ", not received"));
        if (receive != nullptr) {
            span.end = receive->number;
        } else if (down_.contains(to)) {
            span.end = span.begin + (step_->is_listed ? 1 : 0);
        } else {
            open_here().add(span);
            open_[to].add(span);
        }
    }

    /// A cut link is the network's, and outlasts the process.
    void end_process(const Fact& fact) {
        down_.insert(fact.node);
        for (const Topic& real :
             open_here().close_all(SpanKind::real, std::nullopt, step_->number)) {
            note_absence(SpanKind::missing, real.entity, "no real anywhere: lost with {node}");
        }
        for (std::size_t index = 0; index < span_kind_names.size(); ++index) {
            if (const auto kind = static_cast<SpanKind>(index); kind != SpanKind::cut) {
                open_here().close_all(kind, std::nullopt, step_->number);
            }
        }
    }

    Span& add(const Topic& topic, std::string_view name, std::string words) {
        return spans_.emplace_back(Span{step_->number, end_, step_->fact->node, topic,
                                        texts_->number_of(std::string(name)),
                                        texts_->number_of(std::move(words))});
    }

    void open(const Topic& topic, std::string_view name, std::string_view pattern) {
        open_here().add(add(topic, name, fill_in(pattern, *step_->fact, *names_)));
    }

    void replace(const Topic& topic, std::string_view name, std::string_view pattern) {
        close(topic);
        open(topic, name, pattern);
    }

    void close(const Topic& topic) { open_here().close_oldest(topic, step_->number); }

    OpenSpans& open_here() { return open_[step_->fact->node]; }

    struct Reals {
        std::set<NodeId> hosts;
        Span* absence = nullptr;
    };

    const Names* names_;
    Texts* texts_;
    std::int64_t end_;
    const Step* step_ = nullptr;
    std::deque<Span> spans_;
    std::map<NodeId, OpenSpans> open_;
    /// By entity.
    std::vector<Reals> reals_;
    std::set<NodeId> down_;
};

}  // namespace

Table spans_of(const Steps& steps, const Names& names, Texts& texts) {
    SpanFinder finder(names, texts, steps.listed);
    for (const Step& step : steps.all) {
        if (step.fact != nullptr) {
            finder.read(step);
        }
    }
    Table table{"begin", "end", "kind", "node", "peer", "entity", "name", "words"};
    for (const Span& span : finder.spans()) {
        if (span.begin < span.end) {
            table.add({span.begin, span.end, static_cast<std::int64_t>(span.topic.kind),
                       number_of(span.node), number_of(span.topic.peer),
                       number_of(span.topic.entity), span.name, span.words});
        }
    }
    return table;
}

}  // namespace ghostsim::traces::page
