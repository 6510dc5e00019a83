#include "core/data/pair_files.h"

#include "core/base/format.h"
#include "core/data/archive.h"
#include "core/data/messages.h"
#include "core/data/parquet.h"
#include "core/data/sources.h"
#include "core/hub/hub_settings.h"

#include <algorithm>
#include <map>

namespace headway {
namespace {

/// A file that is there in several formats is read in the first of these.
std::vector<std::string> pairExtensions() {
    return {".jsonl", ".ndjson", ".json", ".csv", ".tsv",
            ".txt",   ".gz",     ".tgz",  ".zip", ".parquet"};
}

bool isLitter(const Path& file) {
    const std::string stem = asciiLower(file.stem().string());
    return file.string().find("__MACOSX/") != std::string::npos || stem.starts_with('.') ||
           stem == "readme" || stem == "license" || stem == "licence";
}

bool isTrainingSplit(const std::string& file) {
    std::string name = asciiLower(Path(file).filename().string());
    std::ranges::replace_if(
        name, [](char c) { return c < 'a' || c > 'z'; }, ' ');
    name = concat(' ', name, ' ');
    return name.find(" train ") != std::string::npos ||
           name.find(" training ") != std::string::npos;
}

std::vector<std::string> chooseFiles(std::vector<std::string> names, PairSource& source) {
    std::erase_if(names, [](const std::string& name) {
        return !hasExtension(name, pairExtensions()) || isLitter(name);
    });
    settleParquet(names);
    std::vector<std::string> chosen;
    std::map<Path, std::string> byStem;
    for (const std::string& extension : pairExtensions()) {
        for (const std::string& name : names) {
            if (hasExtension(name, {extension})) {
                const Path plain = extension == ".gz" ? Path(name).replace_extension() : Path(name);
                byStem.try_emplace(Path(plain).replace_extension(), name);
            }
        }
    }
    const bool hasSplits = std::any_of(byStem.begin(), byStem.end(), [](const auto& entry) {
        return isTrainingSplit(entry.second);
    });
    std::vector<std::string> others;
    for (const auto& [stem, name] : byStem) {
        if (!hasSplits || isTrainingSplit(name)) {
            chosen.push_back(name);
        } else {
            others.push_back(Path(name).filename());
        }
    }
    noteByName(source.title + ": Files left out for not being the training split", others,
               source.notes);
    return chosen;
}

void addTable(std::string_view bytes, const std::string& name, PairSource& source) {
    FilePairs& file = source.files.emplace_back(readSentencePairs(bytes, name));
    if (file.pairs.empty()) {
        file.notes.emplace_back("It has no pairs.");
    } else if (!file.pairs.front().swappedPremise.empty()) {
        file.notes.emplace_back("Its own swaps are used, and not the word list.");
    } else if (!file.pairs.front().label && !file.loneSentences) {
        file.notes.emplace_back("It has no labels, so every pair counts as a positive.");
    }
    for (std::string& note : file.notes) {
        note = concat(Path(name).filename().string(), ": ", note);
    }
}

void addFile(std::string_view bytes, const std::string& name, PairSource& source,
             const Progress& progress) {
    if (!isPacked(bytes)) {
        addTable(bytes, name, source);
        return;
    }
    const auto choose = [&](const std::vector<std::string>& names) {
        return chooseFiles(names, source);
    };
    const std::vector<PackedFile> files = unpack(bytes, name, choose, progress);
    if (files.empty()) {
        throw InputError(concat(name, " is a workbook or an archive with no table in it."),
                         "Save the pairs as CSV, TSV or JSONL.");
    }
    for (const PackedFile& file : files) {
        progress.step({"Reading " + Path(file.name).filename().string()});
        addTable(file.bytes, name.starts_with(file.name) ? file.name : concat(name, "/", file.name),
                 source);
    }
}

} // namespace

PairSource loadPairSource(const std::string& source, const Progress& progress) {
    if (const CatalogueEntry* entry = entryNamedBy(source, CatalogueKind::SentencePairs)) {
        PairSource pairs{entry->title, entry->attribution()};
        addFile(readFromCatalogue(*entry, progress), entry->file, pairs, progress);
        return pairs;
    }
    const Path path = withHome(source);
    PairSource pairs{titleOf(path)};
    std::vector<std::string> files{path};
    if (std::error_code code; std::filesystem::is_directory(path, code)) {
        const std::vector<Path> all = filesIn(path, pairExtensions());
        files = chooseFiles({all.begin(), all.end()}, pairs);
    }
    for (const std::string& file : files) {
        progress.step({"Reading " + Path(file).filename().string()});
        addFile(readSource(file), file, pairs, progress);
    }
    return pairs;
}

} // namespace headway
