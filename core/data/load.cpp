#include "core/data/load.h"

#include "core/data/data_files.h"

namespace headway {

Dataset loadData(const std::vector<std::string>& sources, const Progress& progress) {
    return loadData(sources, ColumnChoice(), progress);
}

Dataset loadData(const std::vector<std::string>& sources, const ColumnChoice& columns,
                 const Progress& progress) {
    return datasetOf(readDataFiles(sources, progress), columns, progress);
}

} // namespace headway
