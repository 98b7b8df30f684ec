#include <cstddef>
#include <ostream>

#include <fmt/format.h>

#include <ghostsim/scenarios/report/summary.hpp>
#include <ghostsim/scenarios/report/wording.hpp>
#include <ghostsim/traces/write_file.hpp>

namespace ghostsim::report {
namespace {

// GitHub drops a job summary of more than 1 MiB whole. The rest is left for the words.
constexpr std::size_t diagrams_size_max = 800'000;

/// One line, in which nothing is markup.
std::string markdown_text(std::string_view text) {
    constexpr std::string_view markup = R"(\`*_[]<>|&#~$)";
    // At the beginning these open a list or a block of code.
    constexpr std::string_view block_openers = "-+ 0123456789";
    std::string escaped;
    for (const char letter : printable(text)) {
        if (escaped.empty() && block_openers.find(letter) != std::string_view::npos) {
            escaped = fmt::format("&#{};", int{letter});
            continue;
        }
        if (markup.find(letter) != std::string_view::npos) {
            escaped += '\\';
        }
        escaped += letter;
    }
    return escaped;
}

std::string fenced(std::string_view language, std::string_view lines) {
    std::string fence = "```";
    while (lines.find(fence) != std::string_view::npos) {
        fence += '`';
    }
    return fmt::format("{0}{1}\n{2}{3}{0}\n\n", fence, language, lines,
                       lines.ends_with('\n') ? "" : "\n");
}

std::string overview_of(const std::vector<Summary::Finding>& findings) {
    std::string table = "| | Property | Cause | What went wrong |\n|--:|---|---|---|\n";
    std::size_t number = 0;
    for (const Summary::Finding& finding : findings) {
        table += fmt::format(
            "| {} | {} | {} | {} |\n", ++number, markdown_text(finding.violation.property),
            markdown_text(finding.cause), markdown_text(finding.violation.message));
    }
    return table + '\n';
}

}  // namespace

std::string markdown_of(const Summary& summary, std::string_view program) {
    std::string text = fmt::format("## {}\n\n**{}**\n\n", markdown_text(summary.command),
                                   markdown_text(summary.verdict)) +
                       fenced("text", summary.figures);
    if (summary.findings.size() > 1) {
        text += overview_of(summary.findings);
    }
    std::size_t number = 0;
    std::size_t diagrams_size = 0;
    for (const auto& [violation, cause, details, reproducer] : summary.findings) {
        text += fmt::format("### {}. {}\n\n> {}\n\n", ++number, markdown_text(violation.property),
                            markdown_text(violation.message)) +
                fenced("text", details + next_steps_text(reproducer, program));
        diagrams_size += reproducer.mermaid.size();
        if (diagrams_size > diagrams_size_max) {
            text += "This summary has no room for the diagram. The page has it.\n\n";
        } else if (!reproducer.mermaid.empty()) {
            text += fmt::format("<details{}><summary>What led to it</summary>\n\n{}</details>\n\n",
                                number == 1 ? " open" : "", fenced("mermaid", reproducer.mermaid));
        }
    }
    return text;
}

void write_summary(const std::filesystem::path& file, const Summary& summary,
                   std::string_view program) {
    traces::write_file(file, [&](std::ostream& out) { out << markdown_of(summary, program); });
}

}  // namespace ghostsim::report
