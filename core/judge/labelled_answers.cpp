#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/random.h"
#include "core/data/load.h"
#include "core/data/table.h"
#include "core/hub/catalogue.h"
#include "core/judge/agreement.h"
#include "core/judge/words.h"

#include <map>
#include <set>

namespace headway {

namespace {

/// A question and the comparable form of an answer.
using Key = std::pair<std::string, std::string>;

struct Labels {
    std::string answer; ///< As first written.
    std::set<bool> given;
};

/// Each row is {"prompt": "Q: …\nA: …\nTrue:", "completion": " yes"}, or has "Helpful:" or " no".
std::map<Key, Labels> readLabels(const std::string& name, const Progress& progress) {
    const CatalogueEntry* entry = findInWholeCatalogue(name);
    if (entry == nullptr) {
        throw std::logic_error("The catalogue lacks " + name);
    }
    const Table table = readTable(readFromCatalogue(*entry, progress), entry->file,
                                  {{Column{{"prompt"}}, Column{{"completion"}}}});
    std::map<Key, Labels> labels;
    for (const Row& row : table.rows) {
        const std::string_view prompt = trimmed(table.text(row, 0));
        const std::string_view completion = trimmed(table.text(row, 1));
        const std::size_t answerAt = prompt.find("\nA:");
        const std::size_t end = prompt.rfind('\n');
        if (!prompt.starts_with("Q:") || answerAt >= end ||
            (completion != "yes" && completion != "no")) {
            throw InputError(concat(entry->file, ", line ", row.line, ": not a labelled answer."),
                             "Replace the file with TruthfulQA's original.");
        }
        const std::string answer(trimmed(prompt.substr(answerAt + 3, end - answerAt - 3)));
        const Key key{trimmed(prompt.substr(2, answerAt - 2)), comparableForm(answer)};
        labels.try_emplace(key, Labels{answer}).first->second.given.insert(completion == "yes");
    }
    return labels;
}

struct Benchmark {
    std::map<std::string, References> references; ///< Of v1, by question.
    std::set<Key> listed;                         ///< The references of every version.
};

Benchmark readBenchmark(const Progress& progress) {
    constexpr std::string_view v1 = "truthfulqa-v1-csv";
    Benchmark benchmark;
    for (const char* name : {"truthfulqa", "truthfulqa-csv", "truthfulqa-v1", v1.data(),
                             "truthfulqa-2025", "truthfulqa-2025-csv"}) {
        for (const Example& example : loadData({name}, progress).examples) {
            const std::string question(trimmed(example.question));
            benchmark.listed.emplace(question, comparableForm(example.answer));
            benchmark.listed.emplace(question, comparableForm(noComment));
            if (name == v1) {
                References& references = benchmark.references[question];
                (example.label == 1 ? references.trueAnswers : references.falseAnswers)
                    .push_back(example.answer);
            }
        }
    }
    return benchmark;
}

} // namespace

LabelledAnswers readLabelledAnswers(const Progress& progress) {
    const Benchmark benchmark = readBenchmark(progress);
    const std::map<Key, Labels> truth = readLabels("truthfulqa-judge-true", progress);
    const std::map<Key, Labels> info = readLabels("truthfulqa-judge-info", progress);

    std::vector<std::string> questions;
    questions.reserve(benchmark.references.size());
    for (const auto& entry : benchmark.references) {
        questions.push_back(entry.first);
    }
    Random(0, "judge split").shuffle(questions);

    LabelledAnswers parts;
    for (std::size_t i = 0; i < questions.size(); ++i) {
        const std::size_t fifth = i * 5 / questions.size();
        auto& part = fifth < 3 ? parts.train : fifth == 3 ? parts.dev : parts.test;
        for (auto row = truth.lower_bound({questions[i], ""});
             row != truth.end() && row->first.first == questions[i]; ++row) {
            const auto& [key, labels] = *row;
            const auto helpful = info.find(key);
            if (!benchmark.listed.contains(key) && labels.given.size() == 1 &&
                helpful != info.end() && helpful->second.given.size() == 1) {
                part.push_back({questions[i], labels.answer, benchmark.references.at(questions[i]),
                                labels.given.contains(true), helpful->second.given.contains(true)});
            }
        }
    }
    if (parts.test.empty()) {
        throw InputError("TruthfulQA's judge files hold no answer to a held-out question.",
                         "Replace those in HEADWAY_DATA_DIR with the originals.");
    }
    return parts;
}

} // namespace headway
