#include "core/data/preview.h"

#include "core/base/format.h"
#include "core/data/data_files.h"
#include "core/data/shapes.h"

#include <algorithm>

namespace headway {
namespace {

constexpr std::size_t rowsShown = 50;

std::string shown(const Cell& cell) {
    constexpr std::size_t mostBytes = 300;
    std::string text = cell.text;
    for (std::size_t i = 0; i < cell.items.size() && text.size() <= mostBytes; ++i) {
        const Cell::Item& item = cell.items[i];
        const bool newKey = !item.key.empty() && (i == 0 || item.key != cell.items[i - 1].key);
        text += concat(i == 0 ? "" : " | ", newKey ? item.key + ": " : "", item.text);
    }
    std::size_t end = std::min(text.size(), mostBytes);
    while (end < text.size() && !startsCharacter(text[end])) {
        ++end;
    }
    text = end < text.size() ? text.substr(0, end) + "…" : text;
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' '; }, ' ');
    return text;
}

void showStart(const DataFile& file, const ColumnChoice& columns, DataPreview& preview) {
    // A choice that contradicts itself must not hide the rows.
    std::vector<Layout> layouts = shapesFor({}).layouts;
    try {
        layouts = shapesFor(columns).layouts;
    } catch (const InputError&) {
    }
    const FirstRows first = readFirstRows(file.bytes, file.source, layouts, rowsShown);
    for (const std::string& name : first.names) {
        preview.columns.emplace_back(trimmed(name));
    }
    for (const Row& row : first.rows) {
        std::vector<std::string>& cells = preview.firstRows.emplace_back(row.cells.size());
        std::ranges::transform(row.cells, cells.begin(), shown);
        cells.resize(first.names.size());
    }
    preview.mapping = mappingOf(first.names, columns, file.source);
}

std::vector<LabelValue> labelsIn(const DataFiles& data, const ColumnChoice& mapping,
                                 const Progress& progress) {
    // With the text's column too, a title that is the label's name does not pass for the header.
    Layout layout{Column{{mapping.label}, true, true}};
    if (!mapping.text.empty()) {
        layout.push_back({{mapping.text}, true, true});
    }
    LabelCounts counts;
    for (const DataFile& file : data.files) {
        if (data.isMapped(file)) {
            progress.step({"Counting the labels"});
            const Table table = readTable(file.bytes, file.source, {layout});
            for (const Row& row : table.rows) {
                counts.add(table.text(row, 0));
            }
        }
    }
    return LabelClasses(mapping).classify(counts.values());
}

} // namespace

DataPreview previewData(const std::vector<std::string>& sources, const ColumnChoice& columns,
                        const Progress& progress) {
    DataPreview preview;
    DataFiles data;
    try {
        data = readDataFiles(sources, progress);
        preview.data = datasetOf(data, columns, progress);
        preview.statistics = statisticsOf(preview.data);
    } catch (const InputError& error) {
        preview.problem = error;
    }
    try {
        const auto first = std::ranges::find_if(
            data.files, [&](const DataFile& file) { return data.isMapped(file); });
        if (first != data.files.end()) {
            showStart(*first, columns, preview);
        }
        if (!preview.mapping.label.empty()) {
            preview.labels = labelsIn(data, preview.mapping, progress);
        }
    } catch (const InputError&) {
        // Either the problem says why, or the files differ in shape and have no one label column.
    }
    return preview;
}

} // namespace headway
