#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>
#include <ghostsim/sim/expect.hpp>

// Any text is refused with an InputError, or gives a scenario that can be saved and read again.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace ghostsim::scenarios;
    std::string saved;
    try {
        saved = format_scenario(
            parse_scenario(std::string_view(reinterpret_cast<const char*>(data), size), "input"));
    } catch (const ghostsim::InputError&) {
        return 0;
    }
    ghostsim::sim::expect(format_scenario(parse_scenario(saved, "saved")) == saved,
                          "saving a scenario again changes nothing");
    return 0;
}
