#include "core/data/plain_text.h"

#include "core/base/format.h"
#include "core/data/messages.h"

#include <algorithm>

namespace headway {
namespace {

/// Lines with no blank line or heading between them.
using Block = std::vector<std::string>;

std::vector<Block> blocksOf(std::string_view text, std::vector<std::string>& notes) {
    std::vector<Block> blocks;
    Tally headings;
    bool open = false;
    for (std::int64_t number = 1; !text.empty(); ++number) {
        const std::size_t end = std::min(text.find('\n'), text.size());
        const std::string_view line = trimmed(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
        if (isHeading(line)) {
            headings.add(number);
        }
        if (line.empty() || isHeading(line)) {
            open = false;
            continue;
        }
        if (!open) {
            blocks.emplace_back();
        }
        open = true;
        blocks.back().emplace_back(line);
    }
    headings.report("Headings left out", notes);
    return blocks;
}

std::size_t characters(std::string_view text) {
    return std::ranges::count_if(text, startsCharacter);
}

bool endsSentence(std::string_view line) {
    return std::ranges::any_of(
        std::initializer_list<std::string_view>{".", "!", "?", "\"", "”", "…", "。", "！", "？"},
        [&](std::string_view mark) { return line.ends_with(mark); });
}

/// Wrapping breaks a line in mid-sentence, where the next word would reach a common margin.
bool isHardWrapped(const std::vector<Block>& blocks) {
    constexpr std::size_t narrowestMargin = 30;
    constexpr std::size_t widestMargin = 160;
    std::vector<std::size_t> widths;
    std::vector<std::size_t> reaches;
    for (const Block& block : blocks) {
        for (std::size_t i = 0; i + 1 < block.size(); ++i) {
            widths.push_back(characters(block[i]));
            if (!endsSentence(block[i])) {
                const std::string_view next = block[i + 1];
                reaches.push_back(widths.back() + 1 + characters(next.substr(0, next.find(' '))));
            }
        }
    }
    if (blocks.size() < 2 || widths.empty()) {
        return false;
    }
    // Not the longest line: a link or a table may run past the margin.
    std::ranges::sort(widths);
    const std::size_t margin = widths[widths.size() * 9 / 10];
    const std::size_t full =
        std::ranges::count_if(reaches, [&](std::size_t reach) { return 10 * reach >= 9 * margin; });
    return margin >= narrowestMargin && margin <= widestMargin && 2 * full > widths.size();
}

} // namespace

bool isHeading(std::string_view line) {
    return line.size() > 2 && line.starts_with('=') && line.ends_with('=');
}

std::vector<std::string> splitDocuments(std::string_view text, std::vector<std::string>& notes) {
    std::vector<Block> blocks = blocksOf(text, notes);
    const bool wrapped = isHardWrapped(blocks);
    if (wrapped) {
        notes.emplace_back("The text is hard-wrapped, so each paragraph is one document.");
    }
    std::vector<std::string> documents;
    for (Block& block : blocks) {
        if (wrapped) {
            documents.push_back(join(block, " "));
        } else {
            std::ranges::move(block, std::back_inserter(documents));
        }
    }
    return documents;
}

} // namespace headway
