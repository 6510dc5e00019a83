#pragma once

#include "core/base/progress.h"
#include "core/data/column_choice.h"
#include "core/data/dataset.h"

#include <string>
#include <vector>

namespace headway {

/// Reads and joins the sources, each a catalogue name, a file or a folder of files.
Dataset loadData(const std::vector<std::string>& sources, const Progress& progress);
Dataset loadData(const std::vector<std::string>& sources, const ColumnChoice& columns,
                 const Progress& progress);

} // namespace headway
