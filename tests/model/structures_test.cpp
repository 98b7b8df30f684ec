// The partition tree and the ghost buffers, each against a naive oracle.

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <stdexcept>

#include <ghostsim/model/bigworld/cellapp/ghost_buffers.hpp>
#include <ghostsim/model/input_error.hpp>
#include <ghostsim/model/partition_tree.hpp>
#include <ghostsim/tests/support/property.hpp>

namespace ghostsim::bigworld {
namespace {

using tests::check_property;
using tests::draw;

using Cells = std::vector<CellSpec>;

/// Small, so that every point can be tried.
constexpr int extent = 10;
constexpr NodeId newcomer{99};

Names app_names() {
    return {.nodes = {"A", "B", "C", "D", "E", "F", "G", "H", "I"}};
}

std::size_t any_index(std::size_t size) {
    return draw(0, static_cast<int>(size) - 1);
}

Axis any_axis() {
    return draw(0, 1) == 0 ? Axis::x : Axis::z;
}

/// Strictly inside the rectangle, if there is room.
std::optional<Distance> any_cut(const Rect& rect, Axis axis) {
    const auto low = static_cast<int>(rect.low.along(axis));
    const auto high = static_cast<int>(rect.high.along(axis));
    return high - low < 2 ? std::nullopt : std::optional<Distance>(draw(low + 1, high - 1));
}

void cut_in_two(Cells& cells, std::size_t index, NodeId high_app, Axis axis, Distance cut) {
    CellSpec high{high_app, cells[index].rect};
    cells[index].rect.high.along(axis) = cut;
    high.rect.low.along(axis) = cut;
    cells.push_back(high);
}

/// A square, cut again and again, with the cells named in any order.
Cells any_layout() {
    Cells cells{{NodeId{0}, {{0, 0}, {extent, extent}}}};
    for (int left = draw(0, 8); left > 0; --left) {
        const std::size_t index = any_index(cells.size());
        const Axis axis = any_axis();
        if (const std::optional<Distance> cut = any_cut(cells[index].rect, axis)) {
            cut_in_two(cells, index, id_at<NodeId>(cells.size()), axis, *cut);
            std::swap(cells.back().app, cells[any_index(cells.size())].app);
        }
    }
    return cells;
}

/// The cells on the rim reach out for ever.
Point pulled_in(Point point, Distance most) {
    return {std::clamp<Distance>(point.x, 0, most), std::clamp<Distance>(point.z, 0, most)};
}

NodeId owner_of(Point point, const Cells& cells) {
    const Point inside = pulled_in(point, extent - 1);
    const auto covers = [&](const Rect& rect) {
        return rect.low.x <= inside.x && inside.x < rect.high.x && rect.low.z <= inside.z &&
               inside.z < rect.high.z;
    };
    return std::ranges::find_if(cells, covers, &CellSpec::rect)->app;
}

template <class Test>
bool holds_everywhere(const Test& test) {
    for (Distance x = -1; x <= extent; ++x) {
        for (Distance z = -1; z <= extent; ++z) {
            if (!test(Point{x, z})) {
                return false;
            }
        }
    }
    return true;
}

bool agrees(const PartitionTree& tree, const Cells& cells) {
    return holds_everywhere(
        [&](Point point) { return tree.cell_at(point) == owner_of(point, cells); });
}

std::multiset<NodeId> touching(const PartitionTree& tree, const Rect& area) {
    std::multiset<NodeId> apps;
    tree.visit_touching(area, [&](NodeId app) { apps.insert(app); });
    return apps;
}

TEST_CASE("a partition tree agrees with its rectangles") {
    check_property("cell_at finds the rectangle, whatever the order of the list", [] {
        Cells cells = any_layout();
        const PartitionTree tree(cells, app_names());
        RC_ASSERT(agrees(tree, cells));
        RC_ASSERT(tree.cells().size() == cells.size());
        std::ranges::reverse(cells);
        RC_ASSERT(PartitionTree(cells, app_names()) == tree);
    });
    check_property("visit_touching finds each cell that touches, once", [] {
        const Cells cells = any_layout();
        const Point centre{draw(-3, extent + 3), draw(-3, extent + 3)};
        const Rect area = square_around(centre, draw(0, 4));
        const Point low = pulled_in(area.low, extent);
        const Point high = pulled_in(area.high, extent);
        std::multiset<NodeId> expected;
        for (const auto& [app, rect] : cells) {
            if (rect.low.x <= high.x && low.x <= rect.high.x && rect.low.z <= high.z &&
                low.z <= rect.high.z) {
                expected.insert(app);
            }
        }
        RC_ASSERT(touching(PartitionTree(cells, app_names()), area) == expected);
    });
}

TEST_CASE("changing a partition tree moves only what it must") {
    check_property("a split gives away the high side, and a removal undoes it", [] {
        Cells cells = any_layout();
        const std::size_t index = any_index(cells.size());
        const Axis axis = any_axis();
        const std::optional<Distance> cut = any_cut(cells[index].rect, axis);
        RC_PRE(cut.has_value());
        const PartitionTree before(cells, app_names());

        PartitionTree tree = before;
        tree.split(cells[index].app, newcomer, axis, *cut);
        cut_in_two(cells, index, newcomer, axis, *cut);
        RC_ASSERT(agrees(tree, cells));
        RC_ASSERT(tree.next_axis(newcomer) != axis);
        tree.remove(newcomer);
        RC_ASSERT(tree == before);
    });
    check_property("cells that stay keep their ground when others drain or are removed", [] {
        const Cells cells = any_layout();
        const PartitionTree tree(cells, app_names());
        std::vector<NodeId> retiring;
        PartitionTree pruned = tree;
        for (const CellSpec& cell : cells) {
            if (retiring.size() + 1 < cells.size() && draw(0, 1) == 1) {
                retiring.push_back(cell.app);
                pruned.remove(cell.app);
            }
        }
        const PartitionTree drained = tree.drained(retiring);
        const std::vector<NodeId> staying = pruned.cells();
        RC_ASSERT(staying.size() + retiring.size() == cells.size());
        RC_ASSERT(drained.cells() == tree.cells());
        RC_ASSERT(touching(drained, square_around({}, 1000 * metre)) ==
                  std::multiset(staying.begin(), staying.end()));
        RC_ASSERT(pruned.has_cell(tree.cell_to_split(retiring)));
        RC_ASSERT(holds_everywhere([&](Point point) {
            const NodeId owner = owner_of(point, cells);
            const NodeId heir = pruned.cell_at(point);
            const bool is_retiring = std::ranges::count(retiring, owner) > 0;
            return drained.cell_at(point) == heir && (heir != owner) == is_retiring;
        }));
    });
    check_property("moving an inner border inwards shrinks the cell to it", [] {
        const Cells cells = any_layout();
        const CellSpec cell = cells[any_index(cells.size())];
        const Axis axis = any_axis();
        const Side edge = draw(0, 1) == 0 ? Side::low : Side::high;
        const std::optional<Distance> cut = any_cut(cell.rect, axis);
        RC_PRE(cut.has_value());
        const Distance border = (edge == Side::low ? cell.rect.low : cell.rect.high).along(axis);
        const bool is_inner = 0 < border && border < extent;

        PartitionTree tree(cells, app_names());
        RC_ASSERT(tree.move_border(cell.app, axis, edge, *cut) == is_inner);
        RC_ASSERT(holds_everywhere([&](Point point) {
            const bool is_given_up = is_inner && (point.along(axis) < *cut) == (edge == Side::low);
            return (tree.cell_at(point) == cell.app) ==
                   (owner_of(point, cells) == cell.app && !is_given_up);
        }));
        tree.move_border(cell.app, axis, edge, border);
        RC_ASSERT(agrees(tree, cells));
    });
}

/// The rectangles are in metres, and belong to A, B, C and so on.
std::string complaint_about(const std::vector<Rect>& rects) {
    Cells cells;
    for (const auto& [low, high] : rects) {
        cells.push_back({id_at<NodeId>(cells.size()),
                         {{low.x * metre, low.z * metre}, {high.x * metre, high.z * metre}}});
    }
    try {
        const PartitionTree tree(cells, app_names());
    } catch (const InputError& error) {
        return error.what();
    }
    return "none";
}

TEST_CASE("cells that form no partition tree are refused, with the cause") {
    const Rect left{{0, 0}, {5, 5}};
    CHECK(complaint_about({}) == "a space needs at least one cell");
    CHECK(complaint_about({left, {{5, 0}, {5, 5}}}).starts_with("cell B has no area"));
    CHECK(complaint_about({left, {{4, 0}, {9, 5}}}) == "cells A and B overlap at [4, 0]");
    CHECK(complaint_about({left, {{6, 0}, {9, 5}}}) == "the cells leave a gap at [5, 0]");
    CHECK(complaint_about({left, {{5, 0}, {9, 3}}}) == "the cells leave a gap at [5, 3]");

    const std::vector<Rect> pinwheel{
        {{0, 0}, {2, 1}}, {{2, 0}, {3, 2}}, {{1, 2}, {3, 3}}, {{0, 1}, {1, 3}}, {{1, 1}, {2, 2}}};
    CHECK(complaint_about(pinwheel).starts_with("no straight cut parts cells A, D, C, E, B"));

    PartitionTree single(Cells{{NodeId{0}, left}}, app_names());
    CHECK_THROWS_AS(single.remove(NodeId{0}), std::logic_error);
}

enum class Role : std::uint8_t { start, middle, end };

struct Token {
    std::uint64_t id;
    Role role;
};

using Ids = std::vector<std::uint64_t>;

Message message_for(Token token) {
    const std::array<Body, 6> bodies{CreateGhost{},       GhostSetReal{}, GhostPositionUpdate{},
                                     GhostHistoryEvent{}, DelGhost{},     GhostSetNextReal{}};
    Message message(EntityId{0}, bodies.at((2 * index_of(token.role)) + (token.id % 2)));
    message.tag.value.id = token.id;
    return message;
}

Ids ids_of(const std::vector<StoredMessage>& list) {
    Ids ids(list.size());
    std::ranges::transform(list, ids.begin(),
                           [](const StoredMessage& stored) { return stored.message.tag.value.id; });
    return ids;
}

/// A list of messages, kept as the runs that its ends divide it into.
struct Subsequences {
    std::vector<std::vector<Token>> runs;

    [[nodiscard]] bool is_open() const {
        return !runs.empty() && runs.back().back().role != Role::end;
    }
    [[nodiscard]] Ids ids() const {
        Ids all;
        for (const std::vector<Token>& run : runs) {
            std::ranges::transform(run, std::back_inserter(all), &Token::id);
        }
        return all;
    }
    void append(const std::vector<Token>& run) {
        std::vector<Token>& last = is_open() ? runs.back() : runs.emplace_back();
        last.insert(last.end(), run.begin(), run.end());
    }
    void give_first_to(Subsequences& other) {
        other.append(runs.front());
        runs.erase(runs.begin());
    }
    Token take() {
        const Token head = runs.front().front();
        runs.front().erase(runs.front().begin());
        std::erase_if(runs, [](const std::vector<Token>& run) { return run.empty(); });
        return head;
    }
};

struct Oracle {
    Subsequences main;
    Subsequences delayed;

    bool store(Token token) {
        const bool is_delaying = delayed.is_open();
        (is_delaying ? delayed : main).append({token});
        return is_delaying || main.runs.front().front().role == Role::start;
    }
    void delay(Token start) {
        delayed.append({start});
        if (!main.runs.empty()) {
            main.give_first_to(delayed);
        }
    }
    void promote() {
        while (!main.runs.empty()) {
            main.give_first_to(delayed);
        }
        std::swap(main, delayed);
    }
};

/// Does everything to both the buffers and the oracles, and compares them.
class Comparison {
public:
    using Source = GhostBuffers::Source;

    void take_any_step() {
        const Source source{id_at<EntityId>(draw(0, 1)), id_at<NodeId>(draw(0, 1))};
        Oracle& oracle = oracles_[source];
        const int kind = draw(0, 7);
        if (kind < 4) {
            const Token token{stored_count_++, static_cast<Role>(draw(0, 2))};
            const bool is_sound = buffers_.store(source, message_for(token));
            RC_ASSERT(is_sound == oracle.store(token));
        } else if (kind == 4) {
            const Token start{stored_count_++, Role::start};
            buffers_.delay(source, {message_for(start)});
            oracle.delay(start);
        } else if (kind == 5) {
            buffers_.promote(source);
            oracle.promote();
        } else if (const std::optional<StoredMessage> head = buffers_.take(source)) {
            taken_.push_back(head->message.tag.value.id);
            RC_ASSERT(!oracle.main.runs.empty());
            RC_ASSERT(taken_.back() == oracle.main.take().id);
        } else {
            RC_ASSERT(oracle.main.runs.empty());
        }
        compare(source, oracle);
    }

    void drain() {
        for (const auto& [source, oracle] : oracles_) {
            compare(source, oracle);
            buffers_.promote(source);
            while (const std::optional<StoredMessage> head = buffers_.take(source)) {
                taken_.push_back(head->message.tag.value.id);
            }
            compare(source, {});
        }
        Ids stored(stored_count_);
        std::iota(stored.begin(), stored.end(), 0);
        std::ranges::sort(taken_);
        RC_ASSERT(taken_ == stored);
    }

private:
    void compare(Source source, const Oracle& oracle) const {
        const GhostBuffers::Lists& lists = buffers_.of(source);
        RC_ASSERT(ids_of(lists.main) == oracle.main.ids());
        RC_ASSERT(ids_of(lists.delayed) == oracle.delayed.ids());
        RC_ASSERT(lists.has_queued() == !oracle.main.runs.empty());
        RC_ASSERT(lists.is_delaying() == oracle.delayed.is_open());
        RC_ASSERT(lists.is_main_open() == oracle.main.is_open());
        const auto listings = std::ranges::count(buffers_.senders_of(source.entity), source.sender);
        RC_ASSERT(listings == (lists.is_empty() ? 0 : 1));
    }

    GhostBuffers buffers_;
    std::map<Source, Oracle> oracles_;
    std::uint64_t stored_count_ = 0;
    Ids taken_;
};

TEST_CASE("ghost buffers follow BUF-2 to BUF-5") {
    check_property("they match lists of subsequences, and give each message back once", [] {
        Comparison comparison;
        for (int left = draw(0, 80); left > 0; --left) {
            comparison.take_any_step();
        }
        comparison.drain();
    });
}

TEST_CASE("ghost buffers know whose onload they hold, delayed or not") {
    const GhostBuffers::Source source{EntityId{1}, NodeId{2}};
    GhostBuffers buffers;
    REQUIRE(buffers.store(source, {source.entity, CreateGhost{}}));
    if (GENERATE(false, true)) {
        buffers.delay(source, *buffers.take(source));
    }
    CHECK_FALSE(buffers.has_onload(no_entity));

    REQUIRE(buffers.store(source, {source.entity, Onload{}}));
    CHECK(buffers.has_onload(source.entity));
    CHECK(buffers.has_onload(no_entity));
    CHECK_FALSE(buffers.has_onload(EntityId{0}));
    CHECK_FALSE(buffers.has_onload(EntityId{2}));
}

}  // namespace
}  // namespace ghostsim::bigworld
