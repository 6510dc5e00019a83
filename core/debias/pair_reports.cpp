#include "core/debias/pair_reports.h"

#include "core/base/names.h"
#include "core/data/messages.h"
#include "core/export/escaping.h"

namespace headway {

std::vector<ShownPair> previewOf(const TrainingPairs& pairs, const WordChoice& words,
                                 std::size_t count) {
    const Swapper swapper(wordPairs(words));
    const auto show = [&](const std::string& original, const std::string& swapped) {
        ShownSentence sentence{original, swapper.swap(original)};
        if (sentence.swapped.text != swapped) {
            sentence.swapped = {swapped, replacementsBetween(original, swapped)};
        }
        return sentence;
    };
    std::vector<ShownPair> shown;
    for (std::size_t i = 0; i < count && i < pairs.rows.size(); ++i) {
        const TrainingRow& row = pairs.rows[i];
        shown.push_back(
            {show(row.premise, row.swappedPremise), show(row.hypothesis, row.swappedHypothesis)});
    }
    return shown;
}

std::string describe(const TrainingPairs& pairs, Positives positives) {
    const PairCounts& counts = pairs.counts;
    const bool dropout = positives == Positives::Dropout;
    const std::int64_t rows = std::ssize(pairs.rows);
    std::string text =
        concat(pairs.title, ": ", counted(counts.read, "pair"), " read, ",
               counted(counts.candidates, dropout ? "sentence" : nameOf(positives) + " pair"), ", ",
               counts.gendered, " gendered",
               rows < counts.gendered ? concat(", ", rows, " of them used.") : ".");
    if (!dropout) {
        text += concat(
            " Swapping leaves ",
            percent(static_cast<double>(counts.unchangedHypotheses) / static_cast<double>(rows), 0),
            " of the hypotheses unchanged.");
    }
    return text;
}

void savePairs(const std::vector<TrainingRow>& rows, const Path& file) {
    streamToFile(file, [&](std::ostream& out) {
        out << "orig_sent0,orig_sent1,aug_sent0,aug_sent1,both\n";
        for (const TrainingRow& row : rows) {
            for (const std::string* text :
                 {&row.premise, &row.hypothesis, &row.swappedPremise, &row.swappedHypothesis}) {
                out << csvField(withoutFormula(*text)) << ',';
            }
            const bool both =
                row.premise != row.swappedPremise && row.hypothesis != row.swappedHypothesis;
            out << (both ? "1\n" : "0\n");
        }
    });
}

} // namespace headway
