#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace headway {

/// Empty, or the way in which R, pandas or a spreadsheet writes a missing value.
bool isMissingLabel(std::string_view text);

/// Reads the labels of one file, in the spellings that people and spreadsheets use.
class LabelReader {
public:
    explicit LabelReader(std::string source) : m_source(std::move(source)) {}

    /// 1 or 0. Throws InputError for anything that is not clearly one of them.
    int read(std::string_view text, std::int64_t line);

private:
    std::string m_source;
    bool m_sawFalse = false;
    bool m_sawMinusOne = false;
};

} // namespace headway
