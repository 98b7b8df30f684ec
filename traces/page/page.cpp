#include <map>

#include <boost/algorithm/hex.hpp>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include <ghostsim/traces/page/assets.hpp>
#include <ghostsim/traces/page/data.hpp>
#include <ghostsim/traces/page/page.hpp>

namespace ghostsim::traces::page {
namespace {

/// How a Content-Security-Policy allows this text and no other.
std::string policy_source(const Asset& asset) {
    namespace coding = boost::archive::iterators;
    using Base64 =
        coding::base64_from_binary<coding::transform_width<std::string::const_iterator, 6, 8>>;
    const std::string digest = boost::algorithm::unhex(std::string(asset.sha256));
    return "sha256-" + std::string(Base64(digest.begin()), Base64(digest.end())) + "=";
}

/// Without `<`, no name can end the element or open a comment in it.
std::string inert(std::string_view json) {
    std::string text;
    text.reserve(json.size());
    for (std::size_t next = json.find('<'); next != std::string_view::npos; next = json.find('<')) {
        text.append(json.substr(0, next)).append("\\u003c");
        json.remove_prefix(next + 1);
    }
    text.append(json);
    return text;
}

}  // namespace

std::string to_html(const Trace& trace, const RenderOptions& options) {
    const std::string data = inert(data_of(trace, options));
    const std::string script_source = policy_source(script);
    const std::string style_source = policy_source(style);
    const std::map<std::string_view, std::string_view> parts{
        {"data", data},        {"script", script.text},      {"script-hash", script_source},
        {"style", style.text}, {"style-hash", style_source},
    };
    // Only the markup is searched, so a name that looks like a slot stays a name.
    std::string page;
    std::string_view rest = markup.text;
    for (std::size_t open = rest.find("{{"); open != std::string_view::npos;
         open = rest.find("{{")) {
        const std::size_t close = rest.find("}}", open);
        page.append(rest.substr(0, open)).append(parts.at(rest.substr(open + 2, close - open - 2)));
        rest.remove_prefix(close + 2);
    }
    page.append(rest);
    return page;
}

}  // namespace ghostsim::traces::page
