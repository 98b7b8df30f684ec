#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include <ghostsim/properties/property_names.hpp>
#include <ghostsim/scenarios/bundled.hpp>
#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/scenarios/format/file_parts.hpp>
#include <ghostsim/scenarios/format/limits.hpp>
#include <ghostsim/scenarios/known_file.hpp>

namespace ghostsim::scenarios {
namespace format {
namespace {

const std::string& read_symptom(const Json& json) {
    const std::string& symptom = json.text();
    const std::string_view property = std::string_view(symptom).substr(0, symptom.find('/'));
    const auto names = names_of(properties::all_properties(), &properties::PropertyInfo::name);
    if (property == symptom) {
        json.fail_type("a symptom as fuzz prints it, such as \"call-once/ran-twice\"");
    }
    if (std::ranges::find(names, property) == names.end()) {
        fail_unknown(json, "property", property, names);
    }
    return symptom;
}

struct ListedItem {
    std::string_view text;
    std::string_view comment;
};

std::string commented_list(const std::vector<ListedItem>& items) {
    std::string list = "[";
    for (const ListedItem& item : items) {
        list +=
            fmt::format("\n    {}{}{}{}", in_quotes(item.text), &item == &items.back() ? "" : ",",
                        item.comment.empty() ? "" : "  // ", item.comment);
    }
    return list + (items.empty() ? "]" : "\n  ]");
}

}  // namespace

void read_known(const Json& root, const Protocol& protocol, KnownFindings& known) {
    check_version(root);
    allow_keys(root, {"format", "causes", "symptoms"});
    if (const Json* causes = root.find("causes")) {
        for (const Json* cause : causes->one_or_many()) {
            known.causes.set(read_mutant(*cause, protocol));
        }
    }
    if (const Json* symptoms = root.find("symptoms")) {
        for (const Json* symptom : symptoms->one_or_many()) {
            known.symptoms.insert(read_symptom(*symptom));
        }
    }
}

}  // namespace format

void load_known(const std::filesystem::path& file, const Protocol& protocol, KnownFindings& known) {
    const format::Document document(read_file_or_bundled(file), file.string(),
                                    "a list of known findings");
    format::read_known(document.root(), protocol, known);
}

std::string format_known(const KnownFindings& known, const Protocol& protocol) {
    std::vector<format::ListedItem> causes;
    for (std::size_t index = 0; index < protocol.switches.size(); ++index) {
        if (known.causes.test(index)) {
            causes.push_back({protocol.switches[index].id, protocol.switches[index].mutant});
        }
    }
    std::vector<format::ListedItem> symptoms;
    symptoms.reserve(known.symptoms.size());
    for (const std::string& symptom : known.symptoms) {
        symptoms.push_back({symptom});
    }
    return fmt::format("{{\n  \"format\": {},\n  \"causes\": {},\n  \"symptoms\": {}\n}}\n",
                       format::format_version, format::commented_list(causes),
                       format::commented_list(symptoms));
}

}  // namespace ghostsim::scenarios
