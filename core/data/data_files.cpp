#include "core/data/data_files.h"

#include "core/base/format.h"
#include "core/data/formats.h"
#include "core/data/groups.h"
#include "core/data/messages.h"
#include "core/data/sources.h"
#include "core/hub/hub_settings.h"

#include <algorithm>
#include <iterator>

namespace headway {
namespace fs = std::filesystem;

namespace {

std::vector<Path> dataFilesIn(const Path& folder, std::vector<std::string>& notes) {
    std::vector<Path> files = filesIn(folder, tableExtensions());
    std::vector<std::string> copies;
    std::error_code code;
    for (const auto& entry : fs::directory_iterator(files.front().parent_path(), code)) {
        if (hasExtension(entry.path(), {".parquet"}) &&
            !hasExtension(files.front(), {".parquet"})) {
            copies.push_back(entry.path().filename());
        }
    }
    std::ranges::sort(copies);
    noteByName(titleOf(folder) + ": Parquet files left out for standing beside other tables",
               copies, notes);
    // TruthfulQA comes as two files that hold the same questions.
    const Path choices = folder / "mc_task.json";
    if (std::ranges::count(files, choices) + std::ranges::count(files, folder / "TruthfulQA.csv") ==
        2) {
        return {choices};
    }
    return files;
}

} // namespace

bool DataFiles::isMapped(const DataFile& file) const {
    return !file.fromCatalogue || std::ranges::all_of(files, &DataFile::fromCatalogue);
}

DataFiles readDataFiles(const std::vector<std::string>& sources, const Progress& progress) {
    if (sources.empty()) {
        throw InputError("No data was given.",
                         concat("Give a file, a folder or one of: ",
                                catalogueNames(CatalogueKind::LabelledData), "."));
    }
    DataFiles data;
    std::vector<std::string> titles;
    std::vector<std::string> credits;
    for (const std::string& source : sources) {
        if (const CatalogueEntry* entry = entryNamedBy(source, CatalogueKind::LabelledData)) {
            data.files.push_back(
                {entry->file, entry->title, readFromCatalogue(*entry, progress), true});
            titles.push_back(entry->title);
            if (std::ranges::count(credits, entry->attribution()) == 0) {
                credits.push_back(entry->attribution());
            }
            continue;
        }
        const Path path = withHome(source);
        std::error_code code;
        for (const Path& file :
             fs::is_directory(path, code) ? dataFilesIn(path, data.notes) : std::vector{path}) {
            data.files.push_back({file.string(), file.filename().string(), readSource(file)});
        }
        titles.push_back(titleOf(path));
    }
    data.title = join(titles, " + ");
    data.credit = join(credits, " ");
    return data;
}

Dataset datasetOf(const DataFiles& data, const ColumnChoice& columns, const Progress& progress) {
    Dataset dataset{.title = data.title, .credit = data.credit, .notes = data.notes};
    std::vector<UngroupedExample> examples;
    LabelCounts labels;
    for (const DataFile& file : data.files) {
        if (!file.fromCatalogue) {
            progress.step({"Reading " + file.title});
        }
        FileExamples read =
            readExamples(file.bytes, file.source, data.isMapped(file) ? columns : ColumnChoice());
        // Shards that are sorted by label may have only the labels that are left out.
        if (read.examples.empty() && read.labels.empty()) {
            read.notes.insert(read.notes.begin(),
                              file.source + " has no rows with a text and a label.");
            throw InputError(join(read.notes, " "),
                             "Give it a row for each example, under a header such as text, label.");
        }
        std::ranges::move(read.examples, std::back_inserter(examples));
        for (const LabelValue& value : read.labels) {
            labels.add(value.text, value.rows);
        }
        for (const std::string& note : read.notes) {
            dataset.notes.push_back(concat(file.title, ": ", note));
        }
    }
    LabelClasses(columns).report(labels.values(), dataset.notes);
    if (examples.empty()) {
        throw InputError(
            concat(data.title, " has no rows with a text and a label. ", join(dataset.notes, " ")),
            "Check which columns are read.");
    }
    formGroups(std::move(examples), dataset);
    return dataset;
}

} // namespace headway
