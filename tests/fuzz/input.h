#pragma once

#include "core/base/random.h"

#include <string>
#include <string_view>
#include <vector>

namespace headway::fuzz {

/// A file, or a cell of a session. Only its content is ever damaged.
struct Part {
    std::string name;
    std::string content;
};
using Input = std::vector<Part>;

/// As one file of a corpus, and back. Any bytes give some input, perhaps an empty one.
std::string packed(const Input& input);
Input unpacked(std::string_view bytes);

/// One change, as a cut download, a bad disk or a careless edit makes it. Where the content is
/// JSON, most leave it JSON.
void damage(std::string& content, Random& random);

} // namespace headway::fuzz
