#pragma once

#include "core/base/error.h"
#include "core/base/progress.h"
#include "core/data/data_statistics.h"
#include "core/data/label_classes.h"

namespace headway {

/// Labelled data as a choice of columns reads it. As much is filled in as could be found out.
struct DataPreview {
    /// The start of the first file that the choice applies to. Each row has a cell for each column,
    /// on one line and cut short.
    std::vector<std::string> columns;
    std::vector<std::vector<std::string>> firstRows;
    /// The choice, with the names of the columns that were found.
    ColumnChoice mapping;
    /// Of the label column, in all files.
    std::vector<LabelValue> labels;

    /// What loadData() throws. If there is one, `data` and `statistics` are empty.
    std::optional<InputError> problem;
    Dataset data;
    DataStatistics statistics;
};

/// Throws only what is no fault of the data, such as a failed download.
DataPreview previewData(const std::vector<std::string>& sources, const ColumnChoice& columns,
                        const Progress& progress);

} // namespace headway
