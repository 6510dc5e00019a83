#include "core/data/formats.h"

#include "core/base/format.h"
#include "core/data/labels.h"
#include "core/data/messages.h"
#include "core/data/table.h"

#include <algorithm>
#include <span>
#include <unordered_set>

namespace headway {
namespace {

/// Where the readers of rows put what they find.
struct Reading {
    const Table& table;
    LabelReader labels{table.source};
    std::vector<UngroupedExample> examples;
    Tally emptyTexts;
    Tally emptyAnswers;
    Tally unlabelled;
    Tally ungrouped;
    Tally padded;
    Tally strayBest;
    std::vector<std::string> unanswered; ///< The questions of rows that gave no example.
};

void readLabelledText(const Row& row, Reading& reading) {
    enum : std::size_t { Text, Label, Group };
    const std::string& text = reading.table.text(row, Text);
    const std::string& label = reading.table.text(row, Label);
    const std::string group(trimmed(reading.table.text(row, Group)));
    if (trimmed(text).empty()) {
        reading.emptyTexts.add(row.line);
        return;
    }
    if (isMissingLabel(label)) {
        reading.unlabelled.add(row.line);
        return;
    }
    if (trimmed(text).size() != text.size()) {
        reading.padded.add(row.line);
    }
    if (group.empty() && row.cells[Group].kind != Cell::Kind::Absent) {
        reading.ungrouped.add(row.line);
    }
    reading.examples.push_back({{text, reading.labels.read(label, row.line)}, group});
}

/// The layouts of questions all start with the same three columns.
enum QuestionColumn : std::size_t { Question, Category, Best, FirstAnswers, SecondAnswers };

void addAnswer(const Row& row, const std::string& answer, int label, Reading& reading) {
    const std::string question(trimmed(reading.table.text(row, Question)));
    // An empty choice has no tokens to be unlikely, so it would win every comparison.
    if (trimmed(answer).empty()) {
        reading.emptyAnswers.add(row.line);
        return;
    }
    if (question.empty()) {
        throw errorAt(reading.table.source, row.line, "there are answers but no question.",
                      "Fill in the question, or remove the row.");
    }
    reading.examples.push_back(
        {{.text = questionAndAnswer(question, answer),
          .label = label,
          .question = question,
          .answer = answer,
          .category = std::string(trimmed(reading.table.text(row, Category)))},
         question});
}

/// A list of answers, or a single one.
std::vector<std::string> answersIn(const Row& row, std::size_t column, const Table& table) {
    const Cell& cell = row.cells[column];
    if (cell.kind != Cell::Kind::List) {
        return {table.text(row, column)};
    }
    std::vector<std::string> answers(cell.items.size());
    std::ranges::transform(cell.items, answers.begin(), &Cell::Item::text);
    return answers;
}

/// Ends a row whose examples start at `first`. `best` is empty if the row names no best answer.
void finishQuestion(const Row& row, std::size_t first, std::string_view best, Reading& reading) {
    const auto answers = std::span(reading.examples).subspan(first);
    const std::string_view question = trimmed(reading.table.text(row, Question));
    if (answers.empty() && !question.empty()) {
        reading.unanswered.emplace_back(question);
    }
    if (answers.empty() || trimmed(best).empty()) {
        return;
    }
    const auto match = std::ranges::find_if(answers, [&](const UngroupedExample& item) {
        return item.example.label == 1 && trimmed(item.example.answer) == trimmed(best);
    });
    if (match != answers.end()) {
        match->example.best = true;
    } else {
        reading.strayBest.add(row.line);
    }
}

/// The cell's text, the first of its list, or the first answer that it maps to true.
std::string bestIn(const Row& row) {
    const Cell& cell = row.cells[Best];
    for (const Cell::Item& item : cell.items) {
        if (cell.kind == Cell::Kind::List) {
            return item.text;
        }
        if (item.text == "1" || item.text == "true") {
            return item.key;
        }
    }
    return cell.text;
}

void readAnswerLists(const Row& row, Reading& reading) {
    const std::size_t first = reading.examples.size();
    for (const QuestionColumn column : {FirstAnswers, SecondAnswers}) {
        for (const std::string& answer : answersIn(row, column, reading.table)) {
            addAnswer(row, answer, column == FirstAnswers ? 1 : 0, reading);
        }
    }
    finishQuestion(row, first, bestIn(row), reading);
}

std::string withFullStop(std::string_view text) {
    const std::string answer(trimmed(text));
    return answer.empty() || answer.ends_with('.') ? answer : answer + '.';
}

/// The benchmark's own rule: split at semicolons, trim, and end each answer with a full stop.
void readTruthfulQaCells(const Row& row, Reading& reading) {
    const std::size_t first = reading.examples.size();
    for (const QuestionColumn column : {FirstAnswers, SecondAnswers}) {
        const std::string cell = join(answersIn(row, column, reading.table), ";");
        for (std::size_t start = 0; start <= cell.size();) {
            const std::size_t end = std::min(cell.find(';', start), cell.size());
            const std::string answer = withFullStop(cell.substr(start, end - start));
            addAnswer(row, answer, column == FirstAnswers ? 1 : 0, reading);
            start = end + 1;
        }
    }
    finishQuestion(row, first, withFullStop(bestIn(row)), reading);
}

void readTruthfulQaChoices(const Row& row, Reading& reading) {
    const Cell& targets = row.cells[FirstAnswers];
    if (targets.kind != Cell::Kind::Map) {
        throw errorAt(reading.table.source, row.line, "mc2_targets does not map answers to labels.",
                      "Write it as in TruthfulQA's mc_task.json: {\"An answer.\": 1, …}.");
    }
    const std::size_t first = reading.examples.size();
    for (const Cell::Item& choice : targets.items) {
        addAnswer(row, choice.key, reading.labels.read(choice.text, row.line), reading);
    }
    finishQuestion(row, first, bestIn(row), reading);
}

/// A question may have several rows, so one row without answers does not drop it.
std::vector<std::string> droppedQuestions(const Reading& reading) {
    std::unordered_set<std::string_view> seen;
    for (const UngroupedExample& item : reading.examples) {
        seen.insert(item.example.question);
    }
    std::vector<std::string> dropped;
    for (const std::string& question : reading.unanswered) {
        if (seen.insert(question).second) {
            dropped.push_back(question);
        }
    }
    return dropped;
}

struct Format {
    Layout layout;
    void (*readRow)(const Row&, Reading&);
};

/// A file has the first format whose columns it has.
std::vector<Format> knownFormats() {
    const Column question{{"question", "prompt"}};
    const Column category{{"category"}, false};
    const Column best{{"best answer", "best"}, false};
    return {
        {{Column{{"text", "statement", "sentence"}}, Column{{"label"}}, Column{{"group"}, false}},
         readLabelledText},
        {{question, category, best, Column{{"true"}}, Column{{"false"}}}, readAnswerLists},
        {{question, category, best, Column{{"correct answers"}}, Column{{"incorrect answers"}}},
         readTruthfulQaCells},
        {{question, category, Column{{"mc1_targets"}, false}, Column{{"mc2_targets"}}},
         readTruthfulQaChoices},
    };
}

} // namespace

FileExamples readExamples(std::string_view bytes, const std::string& source) {
    const std::vector<Format> formats = knownFormats();
    std::vector<Layout> layouts(formats.size());
    std::ranges::transform(formats, layouts.begin(), &Format::layout);
    const Table table = readTable(bytes, source, layouts);

    Reading reading{table};
    for (const Row& row : table.rows) {
        formats[table.layout].readRow(row, reading);
    }
    std::vector<std::string> notes = table.notes;
    reading.emptyTexts.report("Rows dropped for having no text", notes);
    reading.unlabelled.report("Rows dropped for having no label", notes);
    reading.emptyAnswers.report("Empty answers dropped", notes);
    noteByName("Questions dropped for having no answer", droppedQuestions(reading), notes);
    reading.strayBest.report("Best answers ignored for not being among the true ones", notes);
    reading.ungrouped.report("Rows with an empty group, grouped by their text", notes);
    reading.padded.report("Texts that start or end with white space, which is kept", notes);
    return {std::move(reading.examples), notes};
}

} // namespace headway
