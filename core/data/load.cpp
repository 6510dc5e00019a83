#include "core/data/load.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/format.h"
#include "core/data/formats.h"
#include "core/data/groups.h"
#include "core/hub/catalogue.h"
#include "core/hub/hub_settings.h"

#include <algorithm>
#include <array>
#include <iterator>

namespace headway {
namespace fs = std::filesystem;

namespace {

bool isDataFile(const fs::directory_entry& entry) {
    constexpr std::array extensions{".csv", ".tsv", ".json", ".jsonl", ".ndjson"};
    const std::string name = entry.path().filename().string();
    std::error_code code;
    // Editors and file managers leave hidden copies and ~$ locks beside the real files.
    return !entry.is_directory(code) && !name.starts_with('.') && !name.starts_with("~$") &&
           std::ranges::count(extensions, asciiLower(entry.path().extension().string())) > 0;
}

std::vector<Path> dataFilesIn(const Path& folder) {
    std::vector<Path> files;
    std::error_code code;
    for (const auto& entry : fs::directory_iterator(folder, code)) {
        if (isDataFile(entry)) {
            files.push_back(entry.path());
        }
    }
    if (code) {
        throw InputError(concat("Cannot read ", folder.string(), ": ", code.message(), "."),
                         "Check the folder's permissions.");
    }
    if (files.empty()) {
        throw InputError(concat("The folder ", folder.string(), " has no data files."),
                         "Choose one with .csv, .tsv, .json or .jsonl files directly in it.");
    }
    // TruthfulQA comes as two files that hold the same questions.
    const Path choices = folder / "mc_task.json";
    if (std::ranges::count(files, choices) + std::ranges::count(files, folder / "TruthfulQA.csv") ==
        2) {
        return {choices};
    }
    std::sort(files.begin(), files.end());
    return files;
}

std::string catalogueNames() {
    std::vector<std::string> names;
    for (const CatalogueEntry& entry : catalogue()) {
        names.push_back(entry.name);
    }
    return join(names, ", ");
}

/// Sources read so far.
class Collection {
public:
    void addSource(const std::string& source, const Progress& progress) {
        if (const CatalogueEntry* entry = findInCatalogue(source)) {
            addContent(readFromCatalogue(*entry, progress), entry->file, entry->title);
            m_titles.push_back(entry->title);
            const std::string credit = entry->attribution();
            if (std::ranges::count(m_credits, credit) == 0) {
                m_credits.push_back(credit);
            }
            return;
        }
        const Path path = withHome(source);
        std::error_code code;
        if (fs::status(path, code).type() == fs::file_type::not_found) {
            throw InputError(
                concat("\"", source, "\" is not a file, a folder or a name in the catalogue."),
                concat("Check the path, or use one of: ", catalogueNames(), "."));
        }
        for (const Path& file :
             fs::is_directory(path, code) ? dataFilesIn(path) : std::vector{path}) {
            progress.step({"Reading " + file.filename().string()});
            addContent(readFile(file), file.string(), file.filename().string());
        }
        const Path whole = fs::absolute(path).lexically_normal();
        m_titles.push_back((whole.has_filename() ? whole : whole.parent_path()).filename());
    }

    Dataset finish() {
        Dataset data{
            .title = join(m_titles, " + "), .credit = join(m_credits, " "), .notes = m_notes};
        formGroups(std::move(m_examples), data);
        return data;
    }

private:
    void addContent(std::string_view bytes, const std::string& source, const std::string& title) {
        FileExamples file = readExamples(bytes, source);
        if (file.examples.empty()) {
            file.notes.insert(file.notes.begin(), source + " has no rows with a text and a label.");
            throw InputError(join(file.notes, " "),
                             "Give it the columns text and label, and a row for each example.");
        }
        std::ranges::move(file.examples, std::back_inserter(m_examples));
        for (const std::string& note : file.notes) {
            m_notes.push_back(concat(title, ": ", note));
        }
    }

    std::vector<UngroupedExample> m_examples;
    std::vector<std::string> m_titles;
    std::vector<std::string> m_credits;
    std::vector<std::string> m_notes;
};

} // namespace

Dataset loadData(const std::vector<std::string>& sources, const Progress& progress) {
    if (sources.empty()) {
        throw InputError("No data was given.",
                         concat("Give a file, a folder or one of: ", catalogueNames(), "."));
    }
    Collection collection;
    for (const std::string& source : sources) {
        collection.addSource(source, progress);
    }
    return collection.finish();
}

} // namespace headway
