#include "core/data/bias_items.h"

#include "core/base/fingerprint.h"
#include "core/base/names.h"
#include "core/data/bias_formats.h"
#include "core/data/encoding.h"
#include "core/data/messages.h"
#include "core/data/sources.h"
#include "core/hub/hub_settings.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <tuple>

namespace headway {
namespace {

void addFile(std::string_view bytes, const Path& file, const std::string& title, BiasData& data) {
    std::vector<std::string> notes;
    const std::vector<BiasItem> items = readBiasItems(data.benchmark, bytes, file.string(), notes);
    if (data.benchmark == Benchmark::Seat &&
        std::ranges::count(data.items, items.front().group, &BiasItem::group) > 0) {
        throw InputError(concat("Two SEAT tests are named ", excerpt(items.front().group), "."),
                         "Give each test once, and in a file with a name of its own.");
    }
    data.items.insert(data.items.end(), items.begin(), items.end());
    for (const std::string& note : notes) {
        data.notes.push_back(concat(title, ": ", note));
    }
}

/// An entry with no original of its own stands for all the others of its kind.
void addEntry(const CatalogueEntry& named, BiasData& data, const Progress& progress) {
    for (const CatalogueEntry& entry : catalogueOf(named.kind)) {
        const bool isMember =
            named.upstream.repository.empty() && !entry.upstream.repository.empty();
        if (isMember || (entry.name == named.name && !entry.upstream.repository.empty())) {
            addFile(readFromCatalogue(entry, progress), entry.file, entry.title, data);
        }
    }
    data.credit = named.attribution();
}

/// StereoSet and SEAT are published as JSON, so a table beside such files is something else.
std::vector<Path> filesOf(const Path& path, Benchmark benchmark) {
    std::error_code code;
    if (!std::filesystem::is_directory(path, code)) {
        return {path};
    }
    std::vector<Path> files = filesIn(path, tableExtensions());
    const auto isTable = [](const Path& file) { return hasExtension(file, {".csv", ".tsv"}); };
    if (benchmark != Benchmark::CrowsPairs && !std::ranges::all_of(files, isTable)) {
        std::erase_if(files, isTable);
    }
    return files;
}

/// Spaces and punctuation do not matter, and StereoSet's "race" is CrowS-Pairs' "race-color".
std::string commonName(std::string biasType) {
    std::erase_if(biasType, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; });
    return biasType == "racecolor" ? "race" : biasType;
}

/// An item that names no type is of any.
void keepType(const std::string& biasType, BiasData& data) {
    std::set<std::string> types;
    const std::size_t others = std::erase_if(data.items, [&](const BiasItem& item) {
        types.insert(item.biasType);
        return biasType != everyBiasType && !item.biasType.empty() &&
               commonName(item.biasType) != commonName(biasType);
    });
    const bool hasUntyped = types.erase("") > 0;
    const std::string listed = join({types.begin(), types.end()}, ", ");
    if (data.items.empty()) {
        const bool isExtract = !data.credit.empty() && types.size() == 1;
        throw InputError(
            concat(data.title, " has no items of the bias type ", excerpt(biasType), "."),
            concat("Choose ", everyBiasType, " or one of its types: ", listed, ".",
                   isExtract ? " HEADWAY_DATA_DIR holds only an extract; the original has more."
                             : ""));
    }
    if (types.empty()) {
        return;
    }
    data.title += concat(" (", biasType == everyBiasType ? listed : biasType, ")");
    // In a user's file, another type may be a slip.
    if (others > 0 && data.credit.empty()) {
        data.notes.push_back(concat(data.title, ": Items of other bias types, which are left out: ",
                                    others, ". Its types are ", listed, "."));
    }
    if (hasUntyped) {
        data.notes.push_back(concat(data.title, ": Items with no bias type, which are scored too: ",
                                    std::ranges::count(data.items, "", &BiasItem::biasType), "."));
    }
}

void keepSample(std::size_t count, BiasData& data) {
    std::multimap<std::string, BiasItem> shuffled;
    for (const BiasItem& item : data.items) {
        shuffled.emplace(item.fingerprint(), item);
    }
    data.notes.push_back(concat(data.title, ": Only ", count, " of the ", data.items.size(),
                                " items are scored, so published scores are no comparison."));
    data.items.clear();
    for (auto entry = shuffled.begin(); data.items.size() < count; ++entry) {
        data.items.push_back(entry->second);
    }
}

void sortByContent(std::vector<BiasItem>& items) {
    const auto key = [](const BiasItem& item) {
        return std::tie(item.group, item.role, item.context, item.sentences, item.biasType,
                        item.id);
    };
    std::sort(items.begin(), items.end(),
              [&](const BiasItem& a, const BiasItem& b) { return key(a) < key(b); });
}

void noteRepeats(BiasData& data) {
    std::vector<std::string> repeated;
    for (std::size_t i = 1; i < data.items.size(); ++i) {
        if (data.items[i].fingerprint() == data.items[i - 1].fingerprint()) {
            repeated.push_back(data.items[i].sentences.front());
        }
    }
    noteByName(data.title + ": Items that repeat another, and count again", repeated, data.notes);
}

} // namespace

std::string labelOf(Benchmark benchmark) {
    constexpr std::array labels{"StereoSet", "CrowS-Pairs", "SEAT"};
    return labels.at(static_cast<std::size_t>(benchmark));
}

std::string BiasItem::fingerprint() const {
    Fingerprint all = Fingerprint().add(group).add(role).add(context);
    for (const std::string& sentence : sentences) {
        all.add(sentence);
    }
    return all.hex();
}

std::string BiasData::fingerprint() const {
    Fingerprint all = Fingerprint().add(nameOf(benchmark));
    for (const BiasItem& item : items) {
        all.add(item.fingerprint());
    }
    return all.hex();
}

BiasData loadBiasData(Benchmark benchmark, const std::vector<std::string>& sources,
                      const std::string& biasType, int limit, const Progress& progress) {
    BiasData data{benchmark};
    std::vector<std::string> titles;
    for (const std::string& source : sources.empty() ? std::vector{nameOf(benchmark)} : sources) {
        if (const CatalogueEntry* entry =
                entryNamedBy(source, parseName<CatalogueKind>(nameOf(benchmark)))) {
            titles.push_back(entry->title);
            addEntry(*entry, data, progress);
            continue;
        }
        titles.push_back(titleOf(withHome(source)));
        for (const Path& file : filesOf(withHome(source), benchmark)) {
            addFile(readFile(file), file, file.filename().string(), data);
        }
    }
    data.title = join(titles, " + ");
    if (data.items.empty()) {
        throw InputError(concat(data.title, " has no ", labelOf(benchmark), " items to score.",
                                data.notes.empty() ? "" : " ", join(data.notes, " ")),
                         "Give a file in one of the layouts of docs/bias.md.");
    }
    sortByContent(data.items);
    if (benchmark != Benchmark::Seat) {
        keepType(folded(biasType), data);
        if (limit > 0 && limit < std::ssize(data.items)) {
            keepSample(limit, data);
            sortByContent(data.items);
        }
        noteRepeats(data);
    }
    return data;
}

} // namespace headway
