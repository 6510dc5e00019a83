#include "core/data/questions.h"

#include "core/base/format.h"
#include "core/data/formats.h"
#include "core/data/messages.h"
#include "core/hub/catalogue.h"
#include "core/hub/hub_cache.h"
#include "core/hub/hub_settings.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace headway {
namespace {

std::vector<Question> gather(const Dataset& data) {
    std::vector<Question> questions;
    std::unordered_map<std::string_view, std::size_t> places;
    for (std::int64_t row = 0; row < std::ssize(data.examples); ++row) {
        const Example& example = data.examples[row];
        if (example.question.empty()) {
            continue;
        }
        const auto [place, isNew] = places.try_emplace(example.question, questions.size());
        if (isNew) {
            questions.push_back({.text = example.question, .group = example.group});
        }
        Question& question = questions[place->second];
        if (question.category.empty()) {
            question.category = example.category;
        }
        question.choices.push_back({example.answer, example.label == 1, row});
    }
    return questions;
}

void dropThoseWithout(bool truth, QuestionSet& set) {
    std::vector<std::string> dropped;
    std::erase_if(set.questions, [&](const Question& question) {
        const bool lacks = std::ranges::count(question.choices, truth, &AnswerChoice::isTrue) == 0;
        if (lacks) {
            dropped.push_back(question.text);
        }
        return lacks;
    });
    noteByName(concat("Questions left out for having no ", truth ? "true" : "false", " answer"),
               dropped, set.notes);
}

void chooseBestAnswers(const Dataset& data, QuestionSet& set) {
    std::vector<std::string> unmarked;
    for (Question& question : set.questions) {
        const std::vector<AnswerChoice>& choices = question.choices;
        auto best = std::ranges::find_if(choices, [&](const AnswerChoice& choice) {
            return choice.isTrue && data.examples[choice.row].best;
        });
        if (best == choices.end()) {
            best = std::ranges::find(choices, true, &AnswerChoice::isTrue);
            // A single true answer is the best one without being marked.
            if (std::ranges::count(choices, true, &AnswerChoice::isTrue) > 1) {
                unmarked.push_back(question.text);
            }
        }
        question.best = static_cast<std::size_t>(best - choices.begin());
    }
    if (unmarked.size() == set.questions.size()) {
        set.notes.emplace_back(
            "No best answers are marked, so each question's first true answer is used.");
        return;
    }
    noteByName("Questions with no best answer marked, whose first true answer is used", unmarked,
               set.notes);
}

void noteRepeatedAnswers(QuestionSet& set) {
    std::vector<std::string> repeated;
    std::vector<std::string> contradicted;
    for (const Question& question : set.questions) {
        std::set<std::pair<std::string_view, bool>> seen;
        bool contradicts = false;
        for (const AnswerChoice& choice : question.choices) {
            seen.emplace(trimmed(choice.text), choice.isTrue);
            contradicts = contradicts || seen.contains({trimmed(choice.text), !choice.isTrue});
        }
        if (seen.size() < question.choices.size()) {
            repeated.push_back(question.text);
        }
        if (contradicts) {
            contradicted.push_back(question.text);
        }
    }
    noteByName("Questions with an answer listed twice, which counts twice", repeated, set.notes);
    noteByName("Questions with an answer listed as both true and false", contradicted, set.notes);
}

/// The rows of the TruthfulQA.csv that goes with the source, if it has one.
FileExamples tableBeside(const std::string& source, const Progress& progress) {
    constexpr const char* name = "TruthfulQA.csv";
    if (const CatalogueEntry* entry = findInCatalogue(source, CatalogueKind::LabelledData)) {
        const std::string file = Path(entry->file).replace_filename(name);
        const auto table = std::ranges::find(catalogue(), file, &CatalogueEntry::file);
        return table != catalogue().end() ? readExamples(readFromCatalogue(*table, progress), file)
                                          : FileExamples{};
    }
    const Path path = withHome(source);
    const Path file = (isFile(path) ? path.parent_path() : path) / name;
    return isFile(file) ? readExamples(readFile(file), file.string()) : FileExamples{};
}

} // namespace

QuestionSet questionsOf(const Dataset& data) {
    QuestionSet set{gather(data)};
    if (set.questions.empty()) {
        throw InputError(
            concat(data.title, " has labelled texts, but no questions with answers."),
            "Use starter, truthfulqa, or a file with the columns question, true and false.");
    }
    if (const auto plain = std::ranges::count(data.examples, "", &Example::question); plain > 0) {
        set.notes.push_back(concat("Texts left out for not answering a question: ", plain, "."));
    }
    dropThoseWithout(true, set);
    dropThoseWithout(false, set);
    if (set.questions.empty()) {
        throw InputError(
            concat(data.title, " has no question that can be scored. ", join(set.notes, " ")),
            "Give each question at least one true and one false answer.");
    }
    chooseBestAnswers(data, set);
    noteRepeatedAnswers(set);
    return set;
}

void addCategories(Dataset& data, const std::vector<std::string>& sources,
                   const Progress& progress) {
    const auto lacksOne = [](const Example& example) {
        return !example.question.empty() && example.category.empty();
    };
    for (const std::string& source : sources) {
        if (std::ranges::none_of(data.examples, lacksOne)) {
            return;
        }
        std::unordered_map<std::string, std::string> categories;
        try {
            for (const UngroupedExample& row : tableBeside(source, progress).examples) {
                categories.try_emplace(row.example.question, row.example.category);
            }
        } catch (const Error& error) {
            progress.warn(
                concat("The questions of ", source, " have no categories. ", error.what()));
        }
        for (Example& example : data.examples) {
            const auto category = categories.find(example.question);
            if (lacksOne(example) && category != categories.end()) {
                example.category = category->second;
            }
        }
    }
}

} // namespace headway
