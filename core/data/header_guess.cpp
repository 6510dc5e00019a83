#include "core/data/header_guess.h"

#include "core/base/format.h"

#include <algorithm>
#include <map>

namespace headway {
namespace {

using Record = SplitText::Record;

std::size_t filledCells(const Record& record) {
    return std::ranges::count_if(record.fields,
                                 [](const std::string& field) { return !trimmed(field).empty(); });
}

/// The most common size among the records, and how many have it. The larger size wins a tie.
template <typename Size>
std::pair<std::size_t, std::size_t> usual(const std::vector<Record>& records, const Size& sizeOf) {
    std::map<std::size_t, std::size_t> counts;
    for (const Record& record : records) {
        ++counts[sizeOf(record)];
    }
    std::pair<std::size_t, std::size_t> best;
    for (const auto& [size, count] : counts) {
        best = count >= best.second ? std::pair(size, count) : best;
    }
    return best;
}

} // namespace

std::vector<Record> firstRecords(std::string_view text, char delimiter, std::int64_t firstLine) {
    constexpr std::size_t enoughBytes = 1 << 18;
    text = text.substr(0, text.find('\n', enoughBytes));
    SplitText split = splitFields(text, delimiter, Quoting::Standard, firstLine);
    if (delimiter == '\t' && split.firstOddQuote) {
        split = splitFields(text, delimiter, Quoting::None, firstLine);
    }
    std::erase_if(split.records, [](const Record& record) { return filledCells(record) == 0; });
    return std::move(split.records);
}

GuessedHeader guessHeader(std::string_view text) {
    std::string delimiters = "\t;,|";
    if (text.size() > 4 && asciiLower(text.substr(0, 4)) == "sep=") {
        delimiters = text.substr(4, 1);
    }
    // The right delimiter gives the most records one width. With none, there is a single column.
    GuessedHeader guess{'\x1F', firstRecords(text, '\x1F', 1)};
    std::size_t mostAlike = 0;
    for (const char delimiter : delimiters) {
        std::vector<Record> records = firstRecords(text, delimiter, 1);
        const auto [width, alike] =
            usual(records, [](const Record& record) { return record.fields.size(); });
        if (width > 1 && alike > mostAlike) {
            mostAlike = alike;
            guess = {delimiter, std::move(records)};
        }
    }
    // A title fills fewer cells than the rows do. So does a header over pandas' unnamed index.
    const std::size_t filled = usual(guess.records, filledCells).first;
    const auto header = std::ranges::find_if(guess.records, [&](const Record& record) {
        return filledCells(record) + (trimmed(record.fields.front()).empty() ? 1 : 0) >= filled;
    });
    guess.records.erase(guess.records.begin(), header);
    return guess;
}

} // namespace headway
