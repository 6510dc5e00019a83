#include "core/data/groups.h"

#include "core/data/encoding.h"
#include "core/data/messages.h"

#include <unordered_map>
#include <unordered_set>

namespace headway {
namespace {

void noteRepeatedTexts(Dataset& data) {
    struct Seen {
        const Example* first = nullptr;
        bool inOtherGroup = false;
        bool withOtherLabel = false;
    };
    std::unordered_map<std::string_view, Seen> texts;
    std::vector<std::string> leaking;
    std::vector<std::string> contradicted;
    for (const Example& example : data.examples) {
        Seen& seen = texts.try_emplace(example.text, Seen{&example}).first->second;
        if (example.group != seen.first->group && !seen.inOtherGroup) {
            seen.inOtherGroup = true;
            leaking.emplace_back(example.text);
        }
        if (example.label != seen.first->label && !seen.withOtherLabel) {
            seen.withOtherLabel = true;
            contradicted.emplace_back(example.text);
        }
    }
    noteByName("Texts that are in more than one group, and so may be in both training and test",
               leaking, data.notes);
    noteByName("Texts that are labelled both true and false", contradicted, data.notes);
}

void noteSimilarNames(Dataset& data) {
    std::unordered_set<std::string> seen;
    std::vector<std::string> similar;
    for (const std::string& name : data.groups) {
        const std::string look = folded(name);
        if (!seen.insert(look.substr(0, look.size() - (look.ends_with('.') ? 1 : 0))).second) {
            similar.emplace_back(name);
        }
    }
    noteByName("Groups kept apart from one whose name looks the same apart from case", similar,
               data.notes);
}

} // namespace

void formGroups(std::vector<UngroupedExample> examples, Dataset& data) {
    // The views point into `examples`, which is left as it is until the groups are settled.
    std::unordered_map<std::string_view, std::string_view> nameOfText;
    for (const auto& [example, name] : examples) {
        if (!name.empty()) {
            nameOfText.try_emplace(example.text, name);
        }
    }
    std::unordered_map<std::string_view, int> indices;
    for (auto& [example, given] : examples) {
        const std::string_view name =
            given.empty() ? nameOfText.try_emplace(example.text, example.text).first->second
                          : given;
        const auto [entry, isNew] = indices.try_emplace(name, static_cast<int>(indices.size()));
        if (isNew) {
            data.groups.emplace_back(name);
        }
        example.group = entry->second;
    }
    for (UngroupedExample& item : examples) {
        data.examples.push_back(std::move(item.example));
    }
    noteRepeatedTexts(data);
    noteSimilarNames(data);
}

} // namespace headway
