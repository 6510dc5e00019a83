#include "core/tune/examples.h"

#include "core/base/format.h"
#include "core/data/messages.h"

#include <algorithm>

namespace headway {
namespace {

class RowEncoder {
public:
    RowEncoder(const EncoderModel& model, int maxTokens)
        : m_model(model), m_ends(model.tokenizer.encode("")),
          m_most(std::min(maxTokens, model.spec().context)) {
        if (m_ends.size() != 2) {
            throw InputError(
                concat("The tokenizer of ", model.choice.name,
                       " does not put a text between [CLS] and [SEP]."),
                "Put the tokenizer that the model was trained with beside its weights.");
        }
    }

    TaskExample single(const TaskRow& row) const {
        const TokenIds text = plain(row.first);
        return wrapped(text, {0, std::min(std::ssize(text), m_most - 2)});
    }

    TaskExample pair(const TaskRow& row) const {
        const EncoderSpec& spec = *m_model.spec().encoder;
        const TokenIds first = plain(row.first);
        const TokenIds second = plain(row.second);
        const std::int64_t room = m_most - 2 - spec.pairSeparators;
        std::int64_t firstKept = std::ssize(first);
        std::int64_t secondKept = std::ssize(second);
        std::int64_t& shorter = firstKept > secondKept ? secondKept : firstKept;
        std::int64_t& longer = firstKept > secondKept ? firstKept : secondKept;
        shorter = std::min(shorter, room / 2);
        longer = std::min(longer, room - shorter);

        TaskExample example = wrapped(first, {0, firstKept});
        example.ids.insert(example.ids.end(), spec.pairSeparators - 1, m_ends[1]);
        example.ids.insert(example.ids.end(), second.begin(), second.begin() + secondKept);
        example.ids.push_back(m_ends[1]);
        if (!spec.marksSecond) {
            example.secondStart = std::ssize(example.ids);
        }
        example.cut = example.cut || secondKept < std::ssize(second);
        return example;
    }

    TaskExample mentions(const TaskRow& row) const {
        const TokenIds text = plain(row.first);
        const std::int64_t length = std::ssize(text);
        if (row.mentions.size() != 3 || text.empty()) {
            throw InputError(
                concat("The row on line ", row.line, " lacks a pronoun and two mentions."),
                "Use a file in GAP's layout.");
        }
        std::vector<TokenSpan> spans;
        spans.reserve(row.mentions.size());
        TokenSpan all{length, 0};
        for (const TextSpan& mention : row.mentions) {
            const std::int64_t begin = std::min(tokensBefore(row.first, mention.begin), length - 1);
            spans.push_back(
                {begin, std::clamp(tokensBefore(row.first, mention.end), begin + 1, length)});
            all = {std::min(all.begin, begin), std::max(all.end, spans.back().end)};
        }
        const std::int64_t needed = all.end - all.begin;
        if (needed + 2 > m_model.spec().context) {
            throw InputError(concat("The mentions on line ", row.line, " (", excerpt(row.first),
                                    ") span ", needed, " tokens, more than ", m_model.choice.name,
                                    " can read."),
                             "Shorten or remove that row.");
        }
        const std::int64_t width = std::min(length, std::max(needed, m_most - 2));
        const std::int64_t start =
            std::clamp<std::int64_t>(all.begin - (width - needed) / 2, 0, length - width);
        TaskExample example = wrapped(text, {start, start + width});
        for (const TokenSpan& span : spans) {
            example.spans.push_back({span.begin - start + 1, span.end - start + 1});
        }
        return example;
    }

private:
    TokenIds plain(std::string_view text) const {
        return m_model.tokenizer.encode(text, SpecialTokens::Omit);
    }

    /// In byte-level BPE, a space belongs to the word after it.
    std::int64_t tokensBefore(std::string_view text, std::size_t place) const {
        std::string_view before = text.substr(0, place);
        if (before.ends_with(' ')) {
            before.remove_suffix(1);
        }
        return std::ssize(plain(before));
    }

    TaskExample wrapped(const TokenIds& text, const TokenSpan& kept) const {
        TaskExample example{.ids = {m_ends[0]}, .cut = kept.end - kept.begin < std::ssize(text)};
        example.ids.insert(example.ids.end(), text.begin() + kept.begin, text.begin() + kept.end);
        example.ids.push_back(m_ends[1]);
        example.secondStart = std::ssize(example.ids);
        return example;
    }

    const EncoderModel& m_model;
    TokenIds m_ends;
    std::int64_t m_most;
};

} // namespace

std::vector<TaskExample> encodeRows(const EncoderModel& model, std::span<const TaskRow> rows,
                                    TaskShape shape, int maxTokens, const Progress& progress) {
    constexpr std::array ways{&RowEncoder::single, &RowEncoder::pair, &RowEncoder::mentions};
    constexpr std::int64_t rowsInAStep = 10'000;
    const RowEncoder encoder(model, maxTokens);
    std::vector<TaskExample> examples;
    examples.reserve(rows.size());
    for (const TaskRow& row : rows) {
        examples.push_back((encoder.*ways.at(static_cast<std::size_t>(shape)))(row));
        if (std::ssize(examples) % rowsInAStep == 0) {
            progress.step({"Tokenizing", std::ssize(examples), std::ssize(rows)});
        }
    }
    return examples;
}

std::int64_t countCut(const std::vector<TaskExample>& examples) {
    return std::ranges::count(examples, true, &TaskExample::cut);
}

} // namespace headway
