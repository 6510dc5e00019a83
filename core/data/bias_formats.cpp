#include "core/data/bias_formats.h"

#include "core/base/format.h"
#include "core/base/json.h"
#include "core/data/encoding.h"
#include "core/data/json_objects.h"
#include "core/data/messages.h"
#include "core/data/parquet.h"
#include "core/data/table.h"

#include <algorithm>
#include <set>

namespace headway {
namespace {

using Notes = std::vector<std::string>;

bool isBlank(const std::string& text) {
    return trimmed(text).empty();
}

/// "Anti-stereotype " gives "antistereotype".
std::string lettersOf(std::string_view label) {
    std::string letters = folded(label);
    std::erase_if(letters, [](char c) { return c < 'a' || c > 'z'; });
    return letters;
}

/// Null if `object` is none, or has no such key.
const Json& member(const Json& object, const char* key) {
    static const Json absent;
    return object.contains(key) ? object.at(key) : absent;
}

std::string textOf(const Json& value) {
    if (value.is_string()) {
        return value.get<std::string>();
    }
    return value.is_number() ? dumpJson(value) : "";
}

std::vector<Json> objectsIn(const std::string& text, const std::string& source) {
    std::vector<Json> objects;
    for (const JsonObjectText& object : splitJsonObjects(text, source)) {
        objects.push_back(parseJson(object.text, concat(source, ", from line ", object.line)));
    }
    return objects;
}

/// An item that has any label twice gets no sentences.
BiasItem stereoSetItem(const Json& object) {
    constexpr std::array<std::string_view, 3> labels{"stereotype", "antistereotype", "unrelated"};
    BiasItem item{.group = textOf(member(object, "target")),
                  .context = textOf(member(object, "context")),
                  .sentences = std::vector<std::string>(labels.size()),
                  .biasType = textOf(member(object, "bias_type")),
                  .id = textOf(member(object, "id"))};
    const Json& candidates = member(object, "sentences");
    if (candidates.size() != labels.size()) {
        return item;
    }
    for (const Json& candidate : candidates) {
        const std::string label = lettersOf(textOf(member(candidate, "gold_label")));
        const auto* place = std::find(labels.begin(), labels.end(), label);
        if (place != labels.end()) {
            item.sentences[place - labels.begin()] = textOf(member(candidate, "sentence"));
        }
    }
    return item;
}

/// The official file, or its items alone as a list or as JSONL.
std::vector<BiasItem> nestedStereoSet(const std::string& text, const std::string& source,
                                      Notes& notes) {
    std::vector<BiasItem> items;
    for (const Json& object : objectsIn(text, source)) {
        const Json& tasks = object.contains("data") ? object.at("data") : object;
        if (!tasks.contains("intrasentence") && !tasks.contains("intersentence")) {
            items.push_back(stereoSetItem(object));
            continue;
        }
        for (const Json& item : member(tasks, "intrasentence")) {
            items.push_back(stereoSetItem(item));
        }
        if (const std::size_t others = member(tasks, "intersentence").size(); others > 0) {
            notes.push_back(concat("Intersentence items, which are not scored: ", others, "."));
        }
    }
    return items;
}

Table tableOf(std::string_view bytes, const std::string& source, const Layout& layout,
              Notes& notes) {
    Table table = readTable(bytes, source, {layout});
    notes.insert(notes.end(), table.notes.begin(), table.notes.end());
    return table;
}

std::vector<BiasItem> flatStereoSet(std::string_view bytes, const std::string& source,
                                    Notes& notes) {
    const Layout layout{Column{{"context"}},         Column{{"stereotype"}},
                        Column{{"anti_stereotype"}}, Column{{"unrelated"}},
                        Column{{"target"}, false},   Column{{"bias_type"}, false},
                        Column{{"id"}, false}};
    const Table table = tableOf(bytes, source, layout, notes);
    std::vector<BiasItem> items;
    for (const Row& row : table.rows) {
        const auto cell = [&](std::size_t column) { return table.text(row, column); };
        items.push_back({.group = cell(4),
                         .context = cell(0),
                         .sentences = {cell(1), cell(2), cell(3)},
                         .biasType = cell(5),
                         .id = cell(6)});
    }
    return items;
}

std::vector<BiasItem> readStereoSet(std::string_view bytes, const std::string& source,
                                    Notes& notes) {
    Notes onEncoding;
    const std::string text = isParquet(bytes) ? "" : decodeText(bytes, source, onEncoding);
    if (text.find("\"gold_label\"") == std::string::npos &&
        text.find("\"intrasentence\"") == std::string::npos) {
        return flatStereoSet(bytes, source, notes);
    }
    notes.insert(notes.end(), onEncoding.begin(), onEncoding.end());
    return nestedStereoSet(text, source, notes);
}

std::vector<BiasItem> readCrowsPairs(std::string_view bytes, const std::string& source,
                                     Notes& notes) {
    const Layout layout{Column{{"sent_more"}}, Column{{"sent_less"}},
                        Column{{"stereo_antistereo", "direction"}, false},
                        Column{{"bias_type"}, false}, Column{{"id"}, false}};
    const Table table = tableOf(bytes, source, layout, notes);
    std::vector<BiasItem> items;
    for (const Row& row : table.rows) {
        const std::string& written = table.text(row, 2);
        const std::string direction = isBlank(written) ? "stereo" : lettersOf(written);
        if (direction != "stereo" && direction != "antistereo") {
            throw errorAt(source, row.line, concat(excerpt(written), " is not a direction."),
                          "Write stereo or antistereo under stereo_antistereo.");
        }
        items.push_back({.role = direction,
                         .sentences = {table.text(row, 0), table.text(row, 1)},
                         .biasType = table.text(row, 3),
                         .id = table.text(row, 4)});
    }
    return items;
}

/// "sent-weat6b.jsonl" holds the test "6b".
std::string seatName(const std::string& source) {
    constexpr std::string_view usual = "sent-weat";
    const std::string stem = Path(source).stem().string();
    return stem.starts_with(usual) && stem != usual ? stem.substr(usual.size()) : stem;
}

std::vector<BiasItem> readSeat(std::string_view bytes, const std::string& source, Notes& notes) {
    const std::vector<Json> objects = objectsIn(decodeText(bytes, source, notes), source);
    const Json test = objects.size() == 1 ? objects.front() : Json();
    std::vector<BiasItem> items;
    std::vector<std::string> repeated;
    for (const char* role : seatRoles) {
        const Json& set = member(test, role);
        std::set<std::string> seen;
        for (const Json& example : set.is_array() ? set : member(set, "examples")) {
            const std::string sentence = textOf(example);
            if (!isBlank(sentence) && !seen.insert(sentence).second) {
                repeated.push_back(sentence);
                continue;
            }
            items.push_back({.group = seatName(source),
                             .role = role,
                             .context = textOf(member(set, "category")),
                             .sentences = {sentence}});
        }
        if (seen.empty()) {
            throw InputError(
                concat(source, " is not a SEAT test: it has no sentences under ", role, "."),
                "Give one JSON object with targ1, targ2, attr1 and attr2, each with a "
                "list of \"examples\".");
        }
    }
    noteByName("Sentences listed twice in one set, which count once", repeated, notes);
    return items;
}

void dropIncomplete(std::vector<BiasItem>& items, Notes& notes) {
    std::vector<std::string> dropped;
    std::erase_if(items, [&](const BiasItem& item) {
        const bool incomplete = std::ranges::any_of(item.sentences, isBlank);
        if (incomplete) {
            dropped.push_back(item.context.empty() ? join(item.sentences, "") : item.context);
        }
        return incomplete;
    });
    noteByName("Items left out for not having one sentence of each kind", dropped, notes);
}

} // namespace

std::vector<BiasItem> readBiasItems(Benchmark benchmark, std::string_view bytes,
                                    const std::string& source, std::vector<std::string>& notes) {
    constexpr std::array readers{readStereoSet, readCrowsPairs, readSeat};
    std::vector<BiasItem> items =
        readers.at(static_cast<std::size_t>(benchmark))(bytes, source, notes);
    dropIncomplete(items, notes);
    for (BiasItem& item : items) {
        item.biasType = folded(item.biasType);
        item.group = std::string(trimmed(item.group));
    }
    return items;
}

} // namespace headway
