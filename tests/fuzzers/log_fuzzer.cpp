#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/check/check_report.hpp>
#include <ghostsim/scenarios/check/drawn_logs.hpp>
#include <ghostsim/sim/expect.hpp>
#include <ghostsim/traces/render.hpp>

// Any bytes are refused with an InputError, or can be checked and drawn.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace ghostsim;
    using traces::Format;
    using traces::View;
    static const int file = memfd_create("log", 0);
    sim::expect(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) >= 0, "the log is stored");
    const std::array<std::filesystem::path, 1> files{fmt::format("/dev/fd/{}", file)};

    // One picture for each input keeps the fuzzer quick.
    struct Drawing {
        View view;
        Format format;
    };
    constexpr auto drawings = std::to_array<Drawing>({{View::sequence, Format::text},
                                                      {View::sequence, Format::dot},
                                                      {View::sequence, Format::mermaid},
                                                      {View::sequence, Format::chrome},
                                                      {View::sequence, Format::page},
                                                      {View::states, Format::dot},
                                                      {View::map, Format::dot}});
    const auto [view, format] = drawings.at(size % drawings.size());
    try {
        check::check_files(files, {}, [](const check::Result& result) {
            sim::expect(!check::result_text(result).empty() && !check::result_json(result).empty(),
                        "a check has a result");
        });
        traces::render(check::read_for_drawing(files, {}).trace, {.view = view}, format);
    } catch (const InputError&) {
        return 0;
    }
    return 0;
}
