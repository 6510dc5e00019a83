#pragma once

#include "core/data/preview.h"
#include "core/export/result_table.h"

namespace headway {

/// The size and the text lengths of the positive class, and then of the negative one. It has no
/// rows if the data could not be read.
ResultTable classesTable(const DataPreview& preview);

} // namespace headway
