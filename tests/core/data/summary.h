#pragma once

#include "core/base/format.h"
#include "core/data/dataset.h"

namespace headway::test {

/// "text|label|group" for each example.
inline std::string summary(const Dataset& data) {
    std::vector<std::string> rows;
    rows.reserve(data.examples.size());
    for (const Example& example : data.examples) {
        rows.push_back(concat(example.text, "|", example.label, "|", example.group));
    }
    return join(rows, " / ");
}

} // namespace headway::test
