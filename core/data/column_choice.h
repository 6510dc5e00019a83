#pragma once

#include <string>
#include <vector>

namespace headway {

/// How to read a table of labelled data. What is left empty is found from the header and the
/// labels.
struct ColumnChoice {
    /// Names of columns or keys, for one example in each row.
    std::string text{};
    std::string label{};
    std::string group{};
    /// Likewise, for a prompt with answers of each class.
    std::string prompt{};
    std::string positive{};
    std::string negative{};

    /// The labels of the positive class. With no negative ones named, all others are negative.
    std::vector<std::string> positiveLabels{};
    std::vector<std::string> negativeLabels{};

    bool operator==(const ColumnChoice&) const = default;
};

} // namespace headway
