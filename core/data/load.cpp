#include "core/data/load.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/format.h"
#include "core/data/formats.h"
#include "core/data/groups.h"
#include "core/data/sources.h"
#include "core/hub/hub_settings.h"

#include <algorithm>
#include <iterator>

namespace headway {
namespace fs = std::filesystem;

namespace {

std::vector<Path> dataFilesIn(const Path& folder) {
    std::vector<Path> files = filesIn(folder, tableExtensions());
    // TruthfulQA comes as two files that hold the same questions.
    const Path choices = folder / "mc_task.json";
    if (std::ranges::count(files, choices) + std::ranges::count(files, folder / "TruthfulQA.csv") ==
        2) {
        return {choices};
    }
    return files;
}

/// Sources read so far.
class Collection {
public:
    void addSource(const std::string& source, const Progress& progress) {
        if (const CatalogueEntry* entry = entryNamedBy(source, CatalogueKind::LabelledData)) {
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
        for (const Path& file :
             fs::is_directory(path, code) ? dataFilesIn(path) : std::vector{path}) {
            progress.step({"Reading " + file.filename().string()});
            addContent(readSource(file), file.string(), file.filename().string());
        }
        m_titles.push_back(titleOf(path));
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
                         concat("Give a file, a folder or one of: ",
                                catalogueNames(CatalogueKind::LabelledData), "."));
    }
    Collection collection;
    for (const std::string& source : sources) {
        collection.addSource(source, progress);
    }
    return collection.finish();
}

Dataset loadData(const std::vector<std::string>& sources, const ColumnChoice& /*columns*/,
                 const Progress& progress) {
    return loadData(sources, progress);
}

} // namespace headway
