#include <array>
#include <iostream>
#include <set>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/tests/support/catch.hpp>
#include <ghostsim/tests/traces/story.hpp>
#include <ghostsim/traces/sentence.hpp>
#include <ghostsim/traces/write_file.hpp>

namespace ghostsim::tests {
namespace {

namespace fs = std::filesystem;
using traces::read_trace;
using traces::Trace;
using traces::write_file;

constexpr std::string_view header = "{\"format\": \"ghostsim-trace\", \"version\": 1}\n";

std::string text_of(const Trace& trace) {
    std::ostringstream out;
    write_trace(trace, out);
    return out.str();
}

Trace read_lines(std::string_view lines) {
    return read_trace(Scratch().file("log.jsonl", std::string(header).append(lines)));
}

std::string refusal_of(const auto& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "no refusal";
}

auto writer_of(std::string_view text) {
    return [text](std::ostream& out) { out << text; };
}

Fact with_every_field(const EventInfo& info) {
    const auto given = [&info](std::string_view key, auto value, decltype(value) otherwise) {
        return info.has_key(key) ? std::move(value) : std::move(otherwise);
    };
    return {.event = info.event,
            .entity = given("entity", EntityId{0}, no_entity),
            .space = given("space", SpaceId{0}, no_space),
            .peer = given(info.peer_key, NodeId{1}, no_node),
            .name = given(info.name_key, "a \"name\"", ""),
            .route = given(info.route_key, route::mailbox, ""),
            .id = given("id", UINT64_MAX, 0),
            .version = given("version", std::int64_t{0}, no_version),
            .state = given("state", std::uint64_t{0xabc}, 0),
            .private_state = given("private_state", UINT64_MAX, 0),
            .due = given("due", Time(99), Time()),
            .awaiting = given("awaiting", std::vector{NodeId{1}, NodeId{1}}, {}),
            .other = given(info.entity_key, EntityId{0}, no_entity),
            .at = given("at", std::optional(Point{-1, 123'456'789}),
                        given("rect", std::optional(Point{-2, 3}), {})),
            .high_corner = given("rect", Point{4, 5000}, {}),
            .range = given("range", Distance{2500}, 0),
            .bytes = given("bytes", UINT32_MAX, 0),
            .budget = given("budget", 222U, 0),
            .is_persistent = given("persistent", true, false),
            .is_latest_only = given("latest_only", true, false),
            .t = Time(index_of(info.event)),
            .node = NodeId{0},
            .handler = 7};
}

auto fields_of(const Fact& fact) {
    return std::tie(fact.event, fact.entity, fact.space, fact.peer, fact.name, fact.route, fact.id,
                    fact.version, fact.state, fact.private_state, fact.due, fact.awaiting,
                    fact.other, fact.at, fact.high_corner, fact.range, fact.bytes, fact.budget,
                    fact.is_persistent, fact.is_latest_only, fact.t, fact.node, fact.handler);
}

}  // namespace

TEST_CASE("every field of every event survives a trace file") {
    Trace trace{.title = "a\nb \\ 标题",
                .names = {{"A \"1\"", "B\\N"}, {"英雄\n<&>"}, {"world"}},
                .start = Time(5)};
    for (const EventInfo& info : all_events()) {
        trace.facts.push_back(with_every_field(info));
    }
    trace.violations.push_back(
        {"single-real", {}, EntityId{0}, NodeId{1}, Time(9), "two", {"x", "y"}});

    const Trace read = read_trace(Scratch().file("t.jsonl", text_of(trace)));
    CHECK(read.names == trace.names);
    REQUIRE(read.facts.size() == trace.facts.size());
    for (std::size_t index = 0; index < read.facts.size(); ++index) {
        INFO(all_events()[index].name);
        CHECK((fields_of(read.facts[index]) == fields_of(trace.facts[index])));
    }
    CHECK(read.violations.at(0).recent_facts == trace.violations[0].recent_facts);
    CHECK(text_of(read) == text_of(trace));
}

TEST_CASE("the spelling of a trace is pinned") {
    Story story;
    story.add("A", Event::update).state = 0xabc;
    story.violate("", "oh");
    story.wait();
    story.add("base", Event::base_route);
    story.entity = "";
    story.add("", Event::rest);
    CHECK(text_of(story.trace) ==
          R"({"format":"ghostsim-trace","version":1,"clock":"global","title":"a story","start":0}
{"t":0,"node":"A","event":"update","entity":"hero","state":"0000000000000abc"}
{"t":0,"node":"*","event":"violation","entity":"hero","property":"some-property","message":"oh"}
{"t":1000,"node":"base","event":"base.route","entity":"hero","to":null}
{"t":1000,"node":"*","event":"rest"}
)");
}

TEST_CASE("the reader takes another engine's log as it comes") {
    const Scratch scratch;
    const fs::path file =
        scratch.file("log.jsonl",
                     "\xEF\xBB\xBF{\"format\":\"ghostsim-trace\",\"version\":1}\r\n\r\n"
                     R"({"event": "gc.pause", "t": "whenever"}
{"t": 1, "node": 3, "event": "send", "id": 7, "to": "B", "message": "m", "colour": []}
{"t": 2, "node": "B", "event": "receive", "id": "7", "from": "3", "message": "m"}
{"t": 3, "node": "B", "event": "send", "id": 0, "to": 3}
{"t": 4, "node": "B", "event": "send", "id": "req-1", "to": 3}
{"t": 5, "node": "B", "event": "update", "entity": 12, "state": {"hp": 1, "mp": 2}}
{"t": 6, "node": "B", "event": "update", "entity": 12, "state": {"mp": 2, "hp": 1}}
{"t": 7, "node": "B", "event": "update", "entity": 12, "state": 0})");
    CHECK(traces::is_trace_file(file));
    const Trace trace = read_trace(file);
    CHECK(trace.title == "log.jsonl");
    CHECK_FALSE(trace.has_global_clock);
    CHECK(trace.names == Names{{"3", "B"}, {"12"}, {}});
    const std::vector<Fact>& facts = trace.facts;
    REQUIRE(facts.size() == 7);
    CHECK(facts[0].id == facts[1].id);
    CHECK(std::set<std::uint64_t>{0, facts[1].id, facts[2].id, facts[3].id}.size() == 4);
    CHECK(facts[4].state == facts[5].state);
    CHECK(std::set<std::uint64_t>{0, facts[5].state, facts[6].state}.size() == 3);
}

TEST_CASE("a bad line is refused with its file, number and cause") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {R"({"t": 1, "node": "A", "ev)", "the line ends in the middle"},
        {R"({"t": oops})", "not valid JSON at column 7"},
        {"[1]", "expected a JSON object, found array"},
        {R"({"t": 1, "node": "A"})", R"("event" is missing)"},
        {R"({"node": "A", "event": "send"})", R"("t" is missing)"},
        {R"({"t": 1, "event": "send"})", R"("node" is missing)"},
        {R"({"t": 1, "node": "A", "event": "real.gain"})", R"("entity" is missing)"},
        {R"({"t": "1ms", "node": "A", "event": "send"})", R"("t" must be a number)"},
        {R"({"t": 1e30, "node": "A", "event": "send"})", R"("t" must be a number)"},
        {R"({"t": 1e999})", "a number is too large"},
        {R"({"t": 1, "node": [], "event": "send"})", R"("node" must be a string or a number)"},
        {R"({"t": 1, "node": "A", "event": "cell.remove", "space": "s", "awaiting": "B"})",
         R"("awaiting" must be a list)"},
        {R"({"t": 1, "node": "A", "event": "update", "entity": 1, "at": [1]})",
         R"("at" must be a point)"},
        {R"({"t": 1, "node": "A", "event": "witness.update", "entity": 1, "bytes": -1})",
         R"("bytes" must be a number of bytes)"},
        {std::string(100'000, '['), "values nest"},
        {R"({"t": 1, "node": "A", "node": "B"})", R"(duplicate key "node")"},
        {R"({"t": 1, "state": {"hp": 1, "hp": 2}})", R"(duplicate key "hp")"},
        {R"({"t": 1, "node": "A", "event": "update", "entity": 1, "version": 1.5})",
         R"("version" must be a whole number)"},
    };
    for (const auto& bad : cases) {
        const std::string refusal = refusal_of([&] { read_lines("\n" + bad.first + "\n"); });
        INFO(refusal);
        CHECK(contains(refusal, "log.jsonl:3: " + bad.second));
    }
}

TEST_CASE("comments, CRLF, long lines and 1.0 for 1 change nothing in a log") {
    const std::string clean = text_of(read_lines(
        R"({"t": 1, "node": 2, "event": "update", "entity": 7, "version": 3, "state": {"hp": [1]}})"
        "\n"
        R"({"t": 2, "node": 2, "event": "send", "to": 4, "id": 5, "message": "a//b"})"));
    CHECK(contains(clean, R"("entity":"7")"));
    // Each length around that of the first buffer.
    for (std::size_t padding = 3990; padding < 4030; ++padding) {
        CHECK(text_of(read_lines(
                  "// one\r\n# two\r\n /* three\r\n{ */ /**/ "
                  R"({"state": {"hp": [1.0]}, "t": 1.0, "node": 2.0, "event": "update", /* four */)"
                  R"( "entity": 7e0, "version": 3.0} // five)"
                  "\r\n" +
                  std::string(padding, ' ') +
                  R"({"t": 2, "node": 2, "event": "send", "to": 4, "id": 5.0, "message": "a//b"})" +
                  (padding % 2 == 0 ? "\n" : ""))) == clean);
    }
    CHECK(contains(refusal_of([] { read_lines("/* for ever\n{}\n"); }), "inside a /* comment"));
}

TEST_CASE("a file that is no trace of this version is refused") {
    const Scratch scratch;
    const auto refusal = [](const fs::path& file) { return refusal_of([&] { read_trace(file); }); };
    const fs::path scenario = scratch.file("scenario", R"({"format": 1})");
    CHECK_FALSE(traces::is_trace_file(scenario));
    CHECK_FALSE(traces::is_trace_file(scratch / "missing"));
    CHECK(contains(refusal(scenario), "scenario:1: a trace begins with"));
    CHECK(contains(refusal(scratch.file("new", R"({"format": "ghostsim-trace", "version": 2})")),
                   "new:1: the trace has version 2"));
    CHECK(contains(refusal(scratch.file("empty", "\n")), "empty: the file is empty"));
    CHECK(contains(refusal(scratch / "missing"), "missing: No such file"));
    CHECK(contains(refusal(scratch / ""), "cannot read"));
}

TEST_CASE("docs/traces.md lists every event with every field") {
    const std::string page = content_of(GHOSTSIM_SOURCE_DIR "/docs/traces.md");
    for (const EventInfo& info : all_events()) {
        INFO(info.name);
        const std::size_t start = page.find("\n| `" + std::string(info.name) + "` |");
        REQUIRE(start != std::string::npos);
        const std::string row = page.substr(start, page.find('\n', start + 1) - start);
        std::stringstream keys;
        keys << info.name_key << ' ' << info.peer_key << ' ' << info.other_keys << ' '
             << info.entity_key << ' ' << info.route_key;
        for (std::string key; keys >> key;) {
            CHECK(contains(row, '`' + key + '`'));
        }
    }
}

TEST_CASE("each event has a sentence of its own, whatever a log leaves out") {
    const Names names{{"B", "A"}, {"{hero}"}, {"world"}};
    std::set<std::string> full;
    std::set<std::string> bare;
    for (const EventInfo& info : all_events()) {
        full.insert(traces::sentence(with_every_field(info), names));
        bare.insert(traces::sentence({.event = info.event}, names));
    }
    CHECK(full.size() == event_count);
    CHECK(bare.size() == event_count);
    Fact gain = with_every_field(info_of(Event::real_gain));
    gain.name = cause::offload;
    CHECK(traces::sentence(gain, names) == "B takes over {hero} from A");
}

TEST_CASE("a file is replaced whole or not at all") {
    const Scratch scratch;
    const fs::path file = scratch / "new/folder/file";
    write_file(file, writer_of("old"));
    const auto give_up = [](std::ostream& out) {
        out << "half" << std::flush;
        throw InputError("gave up");
    };
    CHECK(refusal_of([&] { write_file(file, give_up); }) == "gave up");
    CHECK(content_of(file) == "old");
    CHECK(std::distance(fs::directory_iterator(file.parent_path()), {}) == 1);

    fs::permissions(file, fs::perms::owner_all);
    fs::create_symlink(file, scratch / "link");
    write_file(scratch / "link", writer_of("new"));
    CHECK(fs::is_symlink(scratch / "link"));
    CHECK(content_of(file) == "new");
    CHECK(fs::status(file).permissions() == fs::perms::owner_all);

    CHECK(contains(refusal_of([&] { write_file(scratch / "new", writer_of("")); }),
                   "new: Is a directory"));
    CHECK(contains(refusal_of([&] { write_file(file / "below", writer_of("")); }), "cannot write"));
}

TEST_CASE("a pipe and standard output are written to, not replaced") {
    const Scratch scratch;
    const fs::path pipe = scratch / "pipe";
    REQUIRE(mkfifo(pipe.c_str(), S_IRWXU) == 0);
    const int reader = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
    write_file(pipe, writer_of("text"));
    std::array<char, 16> bytes{};
    CHECK(read(reader, bytes.data(), bytes.size()) == 4);
    close(reader);
    CHECK(fs::is_fifo(pipe));

    const std::ostringstream captured;
    std::streambuf* const original = std::cout.rdbuf(captured.rdbuf());
    write_file("/dev/stdout", writer_of("text"));
    std::cout.rdbuf(original);
    CHECK(captured.str() == "text");
}

}  // namespace ghostsim::tests
