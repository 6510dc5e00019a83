#include "core/data/formats.h"

#include "core/base/format.h"
#include "core/data/labels.h"
#include "core/data/messages.h"
#include "core/data/table.h"

#include <algorithm>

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

/// The layouts of questions all start with the same two columns.
enum QuestionColumn : std::size_t { Question, Category, FirstAnswers, SecondAnswers };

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

void readAnswerLists(const Row& row, Reading& reading) {
    for (const QuestionColumn column : {FirstAnswers, SecondAnswers}) {
        for (const std::string& answer : answersIn(row, column, reading.table)) {
            addAnswer(row, answer, column == FirstAnswers ? 1 : 0, reading);
        }
    }
}

/// The benchmark's own rule: split at semicolons, trim, and end each answer with a full stop.
void readTruthfulQaCells(const Row& row, Reading& reading) {
    for (const QuestionColumn column : {FirstAnswers, SecondAnswers}) {
        const std::string cell = join(answersIn(row, column, reading.table), ";");
        for (std::size_t start = 0; start <= cell.size();) {
            const std::size_t end = std::min(cell.find(';', start), cell.size());
            std::string answer(trimmed(std::string_view(cell).substr(start, end - start)));
            if (!answer.empty() && !answer.ends_with('.')) {
                answer += '.';
            }
            addAnswer(row, answer, column == FirstAnswers ? 1 : 0, reading);
            start = end + 1;
        }
    }
}

void readTruthfulQaChoices(const Row& row, Reading& reading) {
    const Cell& targets = row.cells[FirstAnswers];
    if (targets.kind != Cell::Kind::Map) {
        throw errorAt(reading.table.source, row.line, "mc2_targets does not map answers to labels.",
                      "Write it as in TruthfulQA's mc_task.json: {\"An answer.\": 1, …}.");
    }
    for (const Cell::Item& choice : targets.items) {
        addAnswer(row, choice.key, reading.labels.read(choice.text, row.line), reading);
    }
}

struct Format {
    Layout layout;
    void (*readRow)(const Row&, Reading&);
};

/// A file has the first format whose columns it has.
std::vector<Format> knownFormats() {
    const Column question{{"question"}};
    const Column category{{"category"}, false};
    return {
        {{Column{{"text", "statement", "sentence"}}, Column{{"label"}}, Column{{"group"}, false}},
         readLabelledText},
        {{question, category, Column{{"true"}}, Column{{"false"}}}, readAnswerLists},
        {{question, category, Column{{"correct answers"}}, Column{{"incorrect answers"}}},
         readTruthfulQaCells},
        {{question, category, Column{{"mc2_targets"}}}, readTruthfulQaChoices},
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
    reading.ungrouped.report("Rows with an empty group, grouped by their text", notes);
    reading.padded.report("Texts that start or end with white space, which is kept", notes);
    return {std::move(reading.examples), notes};
}

} // namespace headway
