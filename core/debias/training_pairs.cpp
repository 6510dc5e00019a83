#include "core/debias/training_pairs.h"

#include "core/base/fingerprint.h"
#include "core/base/names.h"
#include "core/data/messages.h"
#include "core/data/pair_files.h"
#include "core/debias/swapper.h"

#include <algorithm>
#include <unordered_set>

namespace headway {
namespace {

std::string fingerprintOf(const TrainingRow& row) {
    return Fingerprint()
        .add(row.premise)
        .add(row.hypothesis)
        .add(row.swappedPremise)
        .add(row.swappedHypothesis)
        .hex();
}

/// Filters and swaps the pairs of one file after another.
class Collector {
public:
    Collector(const PairChoice& choice, const Progress& progress)
        : m_choice(choice), m_progress(progress), m_swapper(wordPairs(choice.words)) {}

    void addSource(const std::string& source) {
        const PairSource loaded = loadPairSource(source, m_progress);
        m_titles.push_back(loaded.title);
        if (!loaded.credit.empty()) {
            m_pairs.credits.push_back(concat(loaded.title, ": ", loaded.credit));
        }
        std::ranges::copy(loaded.notes, std::back_inserter(m_pairs.notes));
        for (const FilePairs& file : loaded.files) {
            addFile(file);
        }
    }

    TrainingPairs finish() {
        m_pairs.title = join(m_titles, " + ");
        m_pairs.counts.gendered = std::ssize(m_pairs.rows);
        requireRows();
        if (m_repeats > 0) {
            m_pairs.notes.push_back(concat("Repeated pairs dropped: ", m_repeats, "."));
        }
        std::vector<std::string> prints(m_seen.begin(), m_seen.end());
        std::ranges::sort(prints);
        if (m_choice.limit > 0 && m_choice.limit < std::ssize(prints)) {
            prints.resize(static_cast<std::size_t>(m_choice.limit));
            std::erase_if(m_pairs.rows, [&](const TrainingRow& row) {
                return fingerprintOf(row) > prints.back();
            });
        }
        m_pairs.fingerprint = Fingerprint().add(join(prints, "")).hex();
        m_pairs.counts.unchangedHypotheses =
            std::ranges::count_if(m_pairs.rows, [](const TrainingRow& row) {
                return row.hypothesis == row.swappedHypothesis;
            });
        return std::move(m_pairs);
    }

private:
    void addFile(const FilePairs& file) {
        if (file.loneSentences && m_choice.positives != Positives::Dropout) {
            throw InputError(concat(m_titles.back(), " has one sentence on each line, not pairs."),
                             "Put a tab between each premise and its hypothesis, or choose dropout "
                             "as the positives.");
        }
        m_pairs.counts.read += std::ssize(file.pairs);
        m_pairs.counts.undecided += file.undecided;
        for (std::int64_t i = 0; i < std::ssize(file.pairs); ++i) {
            if (i % 4096 == 0) {
                m_progress.step({"Swapping gender words", i, std::ssize(file.pairs)});
            }
            addPair(file.pairs[static_cast<std::size_t>(i)]);
        }
        std::ranges::copy(file.notes, std::back_inserter(m_pairs.notes));
    }

    void addPair(const SentencePair& pair) {
        const bool dropout = m_choice.positives == Positives::Dropout;
        if (!dropout && pair.label && nameOf(*pair.label) != nameOf(m_choice.positives)) {
            return;
        }
        if (!dropout && !pair.label && m_choice.positives != Positives::Entailment) {
            throw InputError(concat(m_titles.back(), " has pairs with no label, so its ",
                                    nameOf(m_choice.positives), " pairs cannot be told."),
                             "Add a label column, or choose entailment to use every pair.");
        }
        const bool given = !pair.swappedPremise.empty();
        const std::string premise = given ? pair.swappedPremise : m_swapper.swap(pair.premise).text;
        const std::string hypothesis =
            given ? pair.swappedHypothesis : m_swapper.swap(pair.hypothesis).text;
        if (dropout) {
            addRow({pair.premise, pair.premise, premise, premise});
            if (!pair.hypothesis.empty()) {
                addRow({pair.hypothesis, pair.hypothesis, hypothesis, hypothesis});
            }
        } else {
            addRow({pair.premise, pair.hypothesis, premise, hypothesis});
        }
    }

    /// A repeat would be its own twin's negative in a batch.
    void addRow(TrainingRow row) {
        ++m_pairs.counts.candidates;
        if (row.premise == row.swappedPremise && row.hypothesis == row.swappedHypothesis) {
            return;
        }
        if (m_seen.insert(fingerprintOf(row)).second) {
            m_pairs.rows.push_back(std::move(row));
        } else {
            ++m_repeats;
        }
    }

    void requireRows() const {
        const PairCounts& counts = m_pairs.counts;
        if (counts.read == 0) {
            throw InputError(concat(m_pairs.title, " has no usable pairs",
                                    counts.undecided > 0 ? ": none has a gold label." : "."),
                             "Give a file with a premise and a hypothesis in each row, such as "
                             "the training split of SNLI or MNLI.");
        }
        if (counts.candidates == 0) {
            throw InputError(concat(m_pairs.title, " has ", counted(counts.read, "pair"),
                                    ", but none is labelled ", nameOf(m_choice.positives), "."),
                             "Choose other positives, or other data.");
        }
        if (counts.gendered == 0) {
            throw InputError(concat(m_pairs.title, " has no gendered pairs: no word of the list is "
                                                   "in any pair that could be a positive."),
                             "Use the wide word list or your own, or English data with words "
                             "such as she, he, woman and man.");
        }
    }

    const PairChoice& m_choice;
    const Progress& m_progress;
    Swapper m_swapper;
    TrainingPairs m_pairs;
    std::vector<std::string> m_titles;
    std::unordered_set<std::string> m_seen;
    std::int64_t m_repeats = 0;
};

} // namespace

TrainingPairs loadTrainingPairs(const PairChoice& choice, const Progress& progress) {
    if (choice.limit < 0) {
        throw InputError("The limit on pairs is negative.", "Give 0 to use them all.");
    }
    Collector collector(choice, progress);
    for (const std::string& source :
         choice.data.empty() ? std::vector<std::string>{defaultPairs} : choice.data) {
        collector.addSource(source);
    }
    return collector.finish();
}

} // namespace headway
