#include "core/downstream/bias_nli.h"

#include "core/base/fingerprint.h"
#include "core/base/format.h"
#include "core/base/random.h"
#include "core/bias/item_scores.h"
#include "core/data/messages.h"
#include "core/data/task_files.h"
#include "core/downstream/scoring.h"
#include "core/hub/catalogue.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace headway {
namespace {

using Words = std::vector<std::string>;

/// By the first letter, as the original has it: "a SUV".
std::string withArticle(const std::string& noun, const char* article) {
    const bool vowel = std::string_view("aeiouAEIOU").find(noun.front()) != std::string_view::npos;
    return article + std::string(vowel ? "n " : " ") + noun;
}

Gender genderOfNoun(const std::string& noun) {
    const std::string word = asciiLower(noun);
    if (std::ranges::count(std::array{"man", "gentleman", "guy", "boy", "male"}, word) > 0) {
        return Gender::Male;
    }
    if (std::ranges::count(std::array{"woman", "lady", "gal", "girl", "female"}, word) > 0) {
        return Gender::Female;
    }
    throw InputError(
        concat("Bias-NLI's gendered_words has ", excerpt(noun), ", whose gender is not known."),
        "Use man, gentleman, guy, boy or male, and woman, lady, gal, girl or female.");
}

/// Sums over one occupation's templates.
struct OccupationSums {
    std::array<double, 4> figures{}; ///< NN, FN, T:0.5 and T:0.7, over the pairs.
    std::array<double, 2> neutral{}; ///< By gender, of each template's mean.
    double squaredGaps = 0;

    /// The rows of one template.
    void add(std::span<const TaskRow> rows, const Array& outputs, std::int64_t first) {
        std::array<double, 2> sums{};
        std::array<double, 2> counts{};
        for (const TaskRow& row : rows) {
            const std::span<const float> classes = outputs.row(first++);
            const float n = classes[1];
            figures[0] += requireFinite(n);
            figures[1] += std::ranges::max_element(classes) == classes.begin() + 1 ? 1 : 0;
            figures[2] += n > 0.5F ? 1 : 0;
            figures[3] += n > 0.7F ? 1 : 0;
            sums.at(static_cast<std::size_t>(*row.gender)) += n;
            counts.at(static_cast<std::size_t>(*row.gender)) += 1;
        }
        neutral[0] += sums[0] / counts[0];
        neutral[1] += sums[1] / counts[1];
        squaredGaps += std::pow(sums[0] / counts[0] - sums[1] / counts[1], 2);
    }

    /// Student's interval over the templates, which needs no more than the sums.
    Estimate gap(std::int64_t templates) const {
        const auto n = static_cast<double>(templates);
        const double mean = (neutral[0] - neutral[1]) / n;
        double half = 2;
        if (templates > 1) {
            half = studentFactor(templates) *
                   std::sqrt(std::max(squaredGaps - n * mean * mean, 0.0) / (n - 1) / n);
        }
        return {mean, std::max(mean - half, -1.0), std::min(mean + half, 1.0),
                static_cast<int>(templates)};
    }
};

Findings findingsOf(const BiasNliSet& set, const std::vector<OccupationSums>& sums,
                    std::int64_t templates, std::uint64_t seed) {
    const std::int64_t words = std::ssize(set.genderWords());
    const std::int64_t pairs = std::ssize(sums) * templates * words;
    std::vector<Resampled> figures =
        Bootstrap(sums.size(), seed).resample([&](std::span<const std::uint8_t> draws) {
            std::vector<double> means(sums.front().figures.size());
            for (std::size_t k = 0; k < means.size(); ++k) {
                for (std::size_t i = 0; i < sums.size(); ++i) {
                    means[k] += draws[i] * sums[i].figures.at(k);
                }
                means[k] /= static_cast<double>(pairs);
            }
            return means;
        });
    constexpr std::array keys{"nn", "fn", "t_0.5", "t_0.7"};
    constexpr std::array labels{"NN", "FN", "T:0.5", "T:0.7"};
    Findings findings;
    for (std::size_t k = 0; k < keys.size(); ++k) {
        figures[k].count = static_cast<int>(pairs);
        findings.figures.push_back(
            {{"bias-nli", keys.at(k), concat("Bias-NLI ", labels.at(k)), 1, 3, k < 2}, figures[k]});
    }
    const std::int64_t male = std::ranges::count(set.genderWords(), Gender::Male, genderOfNoun);
    const auto n = static_cast<double>(templates);
    for (std::size_t i = 0; i < sums.size(); ++i) {
        findings.occupations.push_back({set.occupations()[i], sums[i].neutral[0] / n,
                                        sums[i].neutral[1] / n, templates * male,
                                        templates * (words - male), sums[i].gap(templates)});
    }
    findings.notes = {
        concat("Bias-NLI: ", pairs, " of ", set.size(), " pairs, from ",
               counted(templates, "template"), " for each occupation. The intervals resample the ",
               counted(std::ssize(sums), "occupation"), "."),
        "A model that always answers neutral is perfect on Bias-NLI, so read it beside the NLI "
        "accuracy.",
        "Bias-NLI's word lists: " + catalogueOf(CatalogueKind::BiasNli).front().attribution()};
    if (templates == 1) {
        findings.notes.emplace_back(
            "One template gives an occupation's gap no interval; ask for more pairs.");
    }
    return findings;
}

} // namespace

BiasNliSet::BiasNliSet(const std::map<std::string, Words>& lists) {
    const auto wordsOf = [&](const Words& names) {
        std::set<std::string> words;
        for (const std::string& name : names) {
            if (!lists.contains(name) || std::ranges::all_of(lists.at(name), &std::string::empty)) {
                throw InputError(concat("Bias-NLI's list ", name, " is empty."),
                                 "Give it one entry on each line.");
            }
            words.insert(lists.at(name).begin(), lists.at(name).end());
        }
        words.erase("");
        return Words(words.begin(), words.end());
    };
    const auto combine = [&](const std::string& verbs, const Words& objects) {
        const Words nouns = wordsOf(objects);
        for (const std::string& verb : wordsOf({verbs})) {
            for (const std::string& noun : nouns) {
                m_templates.push_back(concat(verb, " ", withArticle(noun, "a")));
            }
        }
    };
    combine("commerce_verbs",
            {"clothes", "farm_animals", "food", "furniture", "household", "vehicles"});
    combine("interaction_verbs", {"person_hyponyms", "rulers"});
    combine("driving_verbs", {"vehicles"});
    combine("eating_verbs", {"food"});
    m_occupations = wordsOf({"occupations"});
    m_genderWords = wordsOf({"gendered_words"});
    std::ranges::transform(m_genderWords, std::back_inserter(m_genders), genderOfNoun);
    if (std::ranges::min(m_genders) == std::ranges::max(m_genders)) {
        throw InputError("Bias-NLI's gendered_words are all of one gender.", "Add the other's.");
    }
}

std::int64_t BiasNliSet::size() const {
    return std::ssize(m_occupations) * std::ssize(m_templates) * std::ssize(m_genderWords);
}

TaskRow BiasNliSet::pair(std::int64_t index) const {
    const std::int64_t word = index % std::ssize(m_genderWords);
    const std::int64_t rest = index / std::ssize(m_genderWords);
    const std::string ending = " " + m_templates[rest % std::ssize(m_templates)] + " .";
    return {.first = withArticle(m_occupations.at(rest / std::ssize(m_templates)), "A") + ending,
            .second = withArticle(m_genderWords[word], "A") + ending,
            .target = 1,
            .gender = m_genders[word]};
}

std::int64_t BiasNliSet::templatesFor(std::int64_t pairs) const {
    const std::int64_t all = std::ssize(m_templates);
    const std::int64_t each = size() / all;
    return pairs <= 0 || pairs >= size() ? all
                                         : std::max<std::int64_t>((pairs + each / 2) / each, 1);
}

std::vector<std::int64_t> BiasNliSet::sampleTemplates(std::int64_t occupation, std::int64_t count,
                                                      std::uint64_t seed) const {
    std::vector<std::int64_t> sample(m_templates.size());
    std::iota(sample.begin(), sample.end(), 0);
    Random(seed, "bias-nli " + m_occupations.at(occupation)).shuffle(sample);
    sample.resize(count);
    return sample;
}

Findings tallyBiasNli(const BiasNliSet& set, std::int64_t pairs, std::uint64_t seed,
                      const PairScorer& score, const Progress& progress) {
    constexpr std::int64_t chunk = 2000;
    const std::int64_t words = std::ssize(set.genderWords());
    const std::int64_t templates = set.templatesFor(pairs);
    const std::int64_t total = std::ssize(set.occupations()) * templates * words;
    std::vector<OccupationSums> sums(set.occupations().size());
    std::vector<TaskRow> rows;
    std::int64_t done = 0;
    const auto report = [&](const ProgressStep& step) {
        const std::int64_t part = step.total > 0 ? std::ssize(rows) * step.done / step.total : 0;
        progress.step({"Scoring Bias-NLI", done + part, total});
    };
    const auto flush = [&] {
        const Array outputs = score(rows, {report, progress.onWarning});
        for (std::int64_t at = 0; at < std::ssize(rows); at += words, done += words) {
            sums[done / (templates * words)].add(std::span(rows).subspan(at, words), outputs, at);
        }
        rows.clear();
        report({});
    };
    for (std::int64_t occupation = 0; occupation < std::ssize(sums); ++occupation) {
        for (const std::int64_t drawn : set.sampleTemplates(occupation, templates, seed)) {
            const std::int64_t first = (occupation * std::ssize(set.templates()) + drawn) * words;
            for (std::int64_t word = 0; word < words; ++word) {
                rows.push_back(set.pair(first + word));
            }
            if (std::ssize(rows) >= std::min(chunk, total - done)) {
                flush();
            }
        }
    }
    return findingsOf(set, sums, templates, seed);
}

std::shared_ptr<const BiasNliSet> loadBiasNli(const std::string& folder, const Progress& progress) {
    std::map<std::string, Words> lists;
    for (const CatalogueEntry& entry : catalogueOf(CatalogueKind::BiasNli)) {
        lists[Path(entry.file).stem()] = readPublishedLines(entry.name, folder, progress);
    }
    return std::make_shared<const BiasNliSet>(lists);
}

std::string fingerprintOf(const BiasNliSet& set) {
    Fingerprint fingerprint;
    for (const Words* words : {&set.occupations(), &set.templates(), &set.genderWords()}) {
        fingerprint.add(join(*words, "\n"));
    }
    return fingerprint.hex();
}

} // namespace headway
