#pragma once

#include "core/data/dataset.h"
#include "core/data/label_classes.h"

#include <string>
#include <string_view>
#include <vector>

namespace headway {

/// An example whose group is still a name, because groups are formed across files.
struct UngroupedExample {
    Example example;
    std::string group; ///< Empty if the file gives it none.
};

struct FileExamples {
    std::vector<UngroupedExample> examples;
    std::vector<std::string> notes;
    std::vector<LabelValue> labels{}; ///< Counted only where the user has named some.
};

/// Reads a file in any known format, which its columns tell. There may be no examples.
FileExamples readExamples(std::string_view bytes, const std::string& source);
FileExamples readExamples(std::string_view bytes, const std::string& source,
                          const ColumnChoice& columns);

} // namespace headway
