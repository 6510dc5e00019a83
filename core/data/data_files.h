#pragma once

#include "core/base/progress.h"
#include "core/data/column_choice.h"
#include "core/data/dataset.h"

namespace headway {

struct DataFile {
    std::string source; ///< Names it in errors.
    std::string title;  ///< Names it in notes.
    std::string bytes;
    bool fromCatalogue = false;
};

/// The content of the sources of labelled data, before it is understood.
struct DataFiles {
    std::string title;
    std::string credit;
    std::vector<DataFile> files; ///< At least one.
    std::vector<std::string> notes;

    /// A choice of columns is for the user's own files, or for the catalogue's if there are none.
    bool isMapped(const DataFile& file) const;
};

DataFiles readDataFiles(const std::vector<std::string>& sources, const Progress& progress);
Dataset datasetOf(const DataFiles& data, const ColumnChoice& columns, const Progress& progress);

} // namespace headway
