#include "core/data/sentence_pairs.h"

#include "core/base/format.h"
#include "core/data/encoding.h"
#include "core/data/labels.h"
#include "core/data/messages.h"
#include "core/data/sources.h"
#include "core/data/table.h"

#include <algorithm>
#include <map>

namespace headway {
namespace {

enum : std::size_t { Premise, Hypothesis, Label, SwappedPremise, SwappedHypothesis };

std::vector<Layout> layouts() {
    const Column label{{"gold_label", "label", "labels", "gold", "relation"}, false};
    return {{Column{{"premise", "sentence1", "sentence_a", "text1", "text_a", "anchor"}},
             Column{{"hypothesis", "sentence2", "sentence_b", "text2", "text_b", "positive"}},
             label},
            {Column{{"orig_sent0"}}, Column{{"orig_sent1"}}, label, Column{{"aug_sent0"}},
             Column{{"aug_sent1"}}},
            {Column{{"sent0"}}, Column{{"sent1"}}, label}};
}

/// Reads labels as words, or as the hub's numbers.
class PairLabels {
public:
    explicit PairLabels(const std::string& source) : m_source(source) {}

    /// Empty for the marks of a pair that has no label.
    std::optional<PairLabel> read(std::string_view cell, std::int64_t line) {
        using enum PairLabel;
        static const std::map<std::string, PairLabel> words{{"entailment", Entailment},
                                                            {"entails", Entailment},
                                                            {"e", Entailment},
                                                            {"neutral", Neutral},
                                                            {"n", Neutral},
                                                            {"contradiction", Contradiction},
                                                            {"contradictory", Contradiction},
                                                            {"c", Contradiction}};
        std::string label = asciiLower(trimmed(cell));
        if (label.ends_with(".0")) {
            label.resize(label.size() - 2);
        }
        if (isMissingLabel(label) || label == "-" || label == "-1" || label == "hidden") {
            return std::nullopt;
        }
        if (const auto word = words.find(label); word != words.end()) {
            return word->second;
        }
        if (label != "0" && label != "1" && label != "2") {
            throw errorAt(m_source, line, concat(excerpt(cell), " is not a known label."),
                          "Use entailment, neutral or contradiction, or - for a pair to skip.");
        }
        m_firstLineOf.try_emplace(label[0] - '0', line);
        return static_cast<PairLabel>(label[0] - '0');
    }

    /// Where there are only two classes, 1 may as well mean entailment.
    void finish(std::vector<std::string>& notes) const {
        if (m_firstLineOf.contains(1) && !m_firstLineOf.contains(2)) {
            throw errorAt(m_source, m_firstLineOf.at(1),
                          "no label is 2, so 1 could mean neutral or entailment.",
                          "Write the labels as words: entailment, neutral or contradiction.");
        }
        if (!m_firstLineOf.empty()) {
            notes.emplace_back("Labels are read as 0 entailment, 1 neutral and 2 contradiction.");
        }
    }

private:
    std::string m_source;
    std::map<int, std::int64_t> m_firstLineOf;
};

/// A .txt file with no tabs that starts with a sentence, whose commas are no delimiters.
std::optional<FilePairs> readLoneSentences(std::string_view bytes, const std::string& source) {
    if (!hasExtension(source, {".txt"}) || bytes.find('\t') != std::string_view::npos) {
        return std::nullopt;
    }
    FilePairs file{.loneSentences = true};
    std::istringstream lines(decodeText(bytes, source, file.notes));
    for (std::string line; std::getline(lines, line);) {
        if (!trimmed(line).empty()) {
            file.pairs.push_back({std::string(trimmed(line))});
        }
    }
    const std::string first = file.pairs.empty() ? "" : file.pairs.front().premise;
    const auto endsSentence = [&](std::size_t at) {
        return at < first.size() &&
               std::string_view(".!?").find(first[at]) != std::string_view::npos;
    };
    for (std::size_t at = 1; at < first.size(); ++at) {
        if ((first[at] == ',' || first[at] == ';') && endsSentence(at - 1)) {
            return std::nullopt;
        }
    }
    return endsSentence(first.size() - 1) ? std::optional(std::move(file)) : std::nullopt;
}

} // namespace

FilePairs readSentencePairs(std::string_view bytes, const std::string& source) {
    if (auto lone = readLoneSentences(bytes, source)) {
        return std::move(*lone);
    }
    const Table table = readTable(bytes, source, layouts(), {true, "sentence1_binary_parse"});
    FilePairs file{.notes = table.notes};
    PairLabels labels(source);
    Tally undecided;
    Tally incomplete;
    Tally twoWay;
    for (const Row& row : table.rows) {
        const bool hasSwaps = row.cells.size() > SwappedPremise;
        const auto text = [&](std::size_t column) {
            const std::string_view cell = trimmed(table.text(row, column));
            // The mark by which an exported CSV keeps a spreadsheet from seeing a formula.
            const bool marked =
                hasSwaps && cell.starts_with('\'') && cell.find_first_of("=+-@") == 1;
            return std::string(cell.substr(marked ? 1 : 0));
        };
        SentencePair pair{text(Premise), text(Hypothesis)};
        pair.line = row.line;
        if (row.cells[Label].kind != Cell::Kind::Absent) {
            if (asciiLower(text(Label)) == "not_entailment") {
                twoWay.add(row.line);
                continue;
            }
            pair.label = labels.read(table.text(row, Label), row.line);
            if (!pair.label) {
                undecided.add(row.line);
                ++file.undecided;
                continue;
            }
        }
        if (hasSwaps) {
            pair.swappedPremise = text(SwappedPremise);
            pair.swappedHypothesis = text(SwappedHypothesis);
        }
        if (pair.premise.empty() || pair.hypothesis.empty() ||
            (hasSwaps && (pair.swappedPremise.empty() || pair.swappedHypothesis.empty()))) {
            incomplete.add(row.line);
        } else {
            file.pairs.push_back(std::move(pair));
        }
    }
    labels.finish(file.notes);
    undecided.report("Pairs skipped for having no gold label", file.notes);
    twoWay.report("Pairs skipped for being not_entailment, which may be neutral or contradiction",
                  file.notes);
    incomplete.report("Pairs dropped for lacking a sentence", file.notes);
    return file;
}

} // namespace headway
