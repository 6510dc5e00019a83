#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace headway {

/// The strings of a list as JSON, Python or NumPy prints it, which is how one ends up in a cell of
/// a CSV file. Empty if the text is anything else.
std::optional<std::vector<std::string>> parseListLiteral(std::string_view text);

} // namespace headway
