#include "core/data/fields.h"

#include <algorithm>
#include <utility>

namespace headway {
namespace {

class Splitter {
public:
    Splitter(std::string_view text, char delimiter, Quoting quoting, std::int64_t line)
        : m_text(text), m_delimiter(delimiter), m_quoting(quoting), m_line(line) {}

    SplitText split() {
        while (m_at < m_text.size()) {
            m_result.records.push_back({m_line});
            for (bool more = true; more;) {
                readField();
                more = false;
                if (m_at < m_text.size()) {
                    more = m_text[m_at] == m_delimiter;
                    ++m_at;
                }
            }
            ++m_line;
        }
        if (m_alwaysSpaced) {
            for (const auto& [record, field] : m_spaced) {
                m_result.records[record].fields[field].erase(0, 1);
            }
        }
        return std::move(m_result);
    }

private:
    bool endsField(std::size_t at) const {
        return at >= m_text.size() || m_text[at] == m_delimiter || m_text[at] == '\n';
    }

    std::size_t afterSpaces(std::size_t at) const {
        while (!endsField(at) && (m_text[at] == ' ' || m_text[at] == '\t')) {
            ++at;
        }
        return at;
    }

    /// The first quote after `open` that is not doubled, or the text's size.
    std::size_t closingQuote(std::size_t open) const {
        std::size_t at = m_text.find('"', open + 1);
        while (at != std::string_view::npos && m_text.substr(at, 2) == "\"\"") {
            at = m_text.find('"', at + 2);
        }
        return std::min(at, m_text.size());
    }

    void readField() {
        auto& fields = m_result.records.back().fields;
        const bool followsDelimiter = !fields.empty() && !endsField(m_at);
        const bool spaced = followsDelimiter && m_text[m_at] == ' ';
        // People leave the space out before a quote, which many programs need at the field's start.
        m_alwaysSpaced = m_alwaysSpaced && (spaced == followsDelimiter || m_text[m_at] == '"');

        const std::size_t open = afterSpaces(m_at);
        const bool quoted = m_quoting == Quoting::Standard && m_text.substr(open, 1) == "\"";
        const std::size_t close = quoted ? closingQuote(open) : open;
        const std::string_view inside = m_text.substr(open, close - open);
        if (quoted && close < m_text.size() && endsField(afterSpaces(close + 1))) {
            fields.push_back(unescaped(inside.substr(1)));
            m_line += std::ranges::count(inside, '\n');
            m_at = afterSpaces(close + 1);
            return;
        }

        const std::size_t start = m_at;
        while (!endsField(m_at)) {
            ++m_at;
        }
        fields.emplace_back(m_text.substr(start, m_at - start));
        if (spaced) {
            m_spaced.emplace_back(m_result.records.size() - 1, fields.size() - 1);
        }
        if (quoted) {
            m_result.firstOddQuote = m_result.firstOddQuote.value_or(m_line);
            // "Stop" she said: that is plain text. An open quote is not, nor is "a \"b\" c".
            if (close >= m_at || fields.back().ends_with('"')) {
                m_result.firstBrokenQuote = m_result.firstBrokenQuote.value_or(m_line);
            }
        }
    }

    static std::string unescaped(std::string_view inside) {
        std::string field;
        for (std::size_t i = 0; i < inside.size(); i += inside[i] == '"' ? 2 : 1) {
            field += inside[i];
        }
        return field;
    }

    std::string_view m_text;
    char m_delimiter;
    Quoting m_quoting;
    std::int64_t m_line;
    std::size_t m_at = 0;
    SplitText m_result;
    bool m_alwaysSpaced = true;
    std::vector<std::pair<std::size_t, std::size_t>> m_spaced; ///< Record and field.
};

} // namespace

SplitText splitFields(std::string_view text, char delimiter, Quoting quoting,
                      std::int64_t firstLine) {
    return Splitter(text, delimiter, quoting, firstLine).split();
}

} // namespace headway
