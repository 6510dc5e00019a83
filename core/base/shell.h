#pragma once

#include <string>
#include <vector>

namespace headway {

/// For a POSIX shell, which reads it back as exactly this word.
std::string shellWord(const std::string& word);
std::string shellLine(const std::vector<std::string>& words);

} // namespace headway
