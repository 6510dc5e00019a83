#pragma once

#include "core/base/error.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace headway {

/// `problem` continues the sentence "data.csv, line 7: ".
InputError errorAt(const std::string& source, std::int64_t line, const std::string& problem,
                   const std::string& remedy);

/// "1 question", "2 questions".
std::string counted(std::int64_t count, std::string_view noun);

/// The start of a user's text, in quotes and on one line.
std::string excerpt(std::string_view text);

/// Adds `{what}: 2 ("One", "Two").` unless there are no cases. Past the tenth they are only
/// counted.
void noteByName(const std::string& what, const std::vector<std::string>& cases,
                std::vector<std::string>& notes);

/// Counts cases of one kind, for a single note about them all.
class Tally {
public:
    void add(std::int64_t line);
    /// Adds "{what}: 3 (the first on line 7)." unless there were none.
    void report(const std::string& what, std::vector<std::string>& notes) const;

private:
    std::int64_t m_count = 0;
    std::int64_t m_firstLine = 0;
};

} // namespace headway
