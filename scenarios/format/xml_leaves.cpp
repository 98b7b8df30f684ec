#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <pugixml.hpp>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/format/file_parts.hpp>
#include <ghostsim/scenarios/format/limits.hpp>
#include <ghostsim/scenarios/format/xml_leaves.hpp>

namespace ghostsim::scenarios::format {
namespace {

/// The size of a code unit once it is UTF-8. Each half of a surrogate pair counts for two.
std::size_t size_in_utf8(std::uint32_t unit) {
    if (unit < 0x80) {
        return 1;
    }
    if (unit < 0x800 || (unit >= 0xD800 && unit < 0xE000)) {
        return 2;
    }
    return unit < 0x10000 ? 3 : 4;
}

/// pugixml gives no lines, only offsets into its own copy of the text, which is UTF-8.
std::vector<std::ptrdiff_t> line_ends_in(std::string_view bytes, pugi::xml_encoding encoding) {
    const bool is_big_endian =
        encoding == pugi::encoding_utf16_be || encoding == pugi::encoding_utf32_be;
    std::size_t width = 1;
    if (encoding == pugi::encoding_utf16_le || encoding == pugi::encoding_utf16_be) {
        width = 2;
    } else if (encoding == pugi::encoding_utf32_le || encoding == pugi::encoding_utf32_be) {
        width = 4;
    }
    std::vector<std::ptrdiff_t> ends;
    std::size_t offset = 0;
    std::uint32_t previous = 0;
    for (; bytes.size() >= width; bytes.remove_prefix(width)) {
        std::uint32_t unit = 0;
        for (std::size_t index = 0; index < width; ++index) {
            unit = (unit << 8U) |
                   static_cast<unsigned char>(bytes[is_big_endian ? index : width - 1 - index]);
        }
        if (unit == '\r' || (unit == '\n' && previous != '\r')) {
            ends.push_back(static_cast<std::ptrdiff_t>(offset));
        }
        previous = unit;
        offset += encoding == pugi::encoding_utf8 ? 1 : size_in_utf8(unit);
    }
    return ends;
}

class XmlReader {
public:
    explicit XmlReader(const std::string& file) : file_(file) {
        const std::string bytes = read_file(file);
        const pugi::xml_parse_result result = document_.load_buffer(
            bytes.data(), bytes.size(), pugi::parse_default | pugi::parse_trim_pcdata);
        line_ends_ = line_ends_in(bytes, result.encoding);
        if (result.status == pugi::status_no_document_element) {
            throw InputError(fmt::format("{}: the file has no XML element in it", file));
        }
        if (!result) {
            fail(result.offset, fmt::format("bad XML: {}", result.description()));
        }
    }

    std::vector<XmlLeaf> leaves() && {
        const pugi::xml_node root = document_.document_element();
        if (const pugi::xml_node second = root.next_sibling();
            second.type() == pugi::node_element) {
            fail(second.offset_debug(), "bad XML: a second element at the top; put all in <root>");
        }
        collect(root, "", "", 0);
        return std::move(leaves_);
    }

private:
    [[nodiscard]] std::uint32_t line_at(std::ptrdiff_t offset) const {
        return static_cast<std::uint32_t>(std::ranges::lower_bound(line_ends_, offset) -
                                          line_ends_.begin() + 1);
    }

    [[noreturn]] void fail(std::ptrdiff_t offset, std::string_view cause) const {
        throw InputError(fmt::format("{}:{}: {}", file_, line_at(offset), cause));
    }

    void collect(pugi::xml_node element, const std::string& path, const std::string& repeated,
                 std::uint32_t depth) {
        if (depth > depth_max) {
            fail(element.offset_debug(), fmt::format("nested more than {} deep", depth_max));
        }
        const std::uint32_t line = line_at(element.offset_debug());
        const std::string folder = path.empty() ? "" : path + '/';
        for (const pugi::xml_attribute attribute : element.attributes()) {
            leaves_.push_back({folder + '@' + attribute.name(), attribute.value(), line, repeated});
        }
        std::set<std::string_view> seen;
        std::string text;
        for (const pugi::xml_node child : element.children()) {
            if (child.type() != pugi::node_element) {
                text.append(text.empty() ? "" : " ").append(child.value());
                continue;
            }
            const bool is_first = seen.insert(child.name()).second;
            collect(child, folder + child.name(),
                    is_first || !repeated.empty() ? repeated : child.name(), depth + 1);
        }
        if (seen.empty() && depth > 0) {
            // The parser trims text, but not CDATA.
            constexpr std::string_view space = " \t\n";
            text.erase(text.find_last_not_of(space) + 1).erase(0, text.find_first_not_of(space));
            leaves_.push_back({path, std::move(text), line, repeated});
        }
    }

    std::string file_;
    pugi::xml_document document_;
    std::vector<std::ptrdiff_t> line_ends_;
    std::vector<XmlLeaf> leaves_;
};

}  // namespace

std::vector<XmlLeaf> read_xml_leaves(const std::string& file) {
    return XmlReader(file).leaves();
}

}  // namespace ghostsim::scenarios::format
