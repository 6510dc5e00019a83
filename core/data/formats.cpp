#include "core/data/formats.h"

#include "core/base/format.h"
#include "core/base/memory.h"
#include "core/data/labels.h"
#include "core/data/list_literal.h"
#include "core/data/messages.h"
#include "core/data/shapes.h"

#include <algorithm>
#include <span>
#include <unordered_set>

namespace headway {
namespace {

/// Where the readers of rows put what they find.
struct Reading {
    const Table& table;
    LabelClasses classes;
    LabelReader labels{table.source};
    LabelCounts counts;
    std::vector<UngroupedExample> examples;
    Tally emptyTexts;
    Tally emptyAnswers;
    Tally unlabelled;
    Tally ungrouped;
    Tally padded;
    Tally strayBest;
    std::vector<std::string> unanswered; ///< The questions of rows that gave no example.
    /// Each answer holds its question three times, so a small file can ask for any amount.
    std::int64_t copiedBytes = 0;
    std::int64_t mostCopiedBytes = std::max<std::int64_t>(availableMemory() / 2, 64'000'000);
};

/// Empty for a label that is missing or left out. `column` is where the table has its labels.
std::optional<int> classOf(const std::string& label, const Row& row,
                           std::optional<std::size_t> column, Reading& reading) {
    const LabelClass named = reading.classes.classOf(label);
    if (reading.classes.areNamed() && (named != LabelClass::LeftOut || !isMissingLabel(label))) {
        reading.counts.add(label);
        return named == LabelClass::LeftOut
                   ? std::nullopt
                   : std::optional<int>(named == LabelClass::Positive ? 1 : 0);
    }
    if (named == LabelClass::LeftOut) {
        reading.unlabelled.add(row.line);
        return std::nullopt;
    }
    try {
        return reading.labels.read(label, row.line);
    } catch (const InputError& error) {
        if (!column) {
            throw;
        }
        LabelCounts all;
        for (const Row& each : reading.table.rows) {
            all.add(each.cells[*column].text);
        }
        throw InputError(
            concat(error.cause(), " The labels are ", describe(all.values()), "."),
            "Say which are positive, with --positive-label (and --negative-label to leave others "
            "out) or in the window's import dialog; or write them as 1 and 0.");
    }
}

/// Both layouts of plain texts have the group third.
enum TextColumn : std::size_t { FirstText, Label, SecondText = Label, Group, TextCategory };

bool hasText(const Row& row, std::size_t column, Reading& reading) {
    const bool blank = trimmed(reading.table.text(row, column)).empty();
    if (blank) {
        reading.emptyTexts.add(row.line);
    }
    return !blank;
}

void addText(const Row& row, std::size_t column, int label, std::string_view group,
             Reading& reading) {
    const std::string& text = reading.table.text(row, column);
    if (trimmed(text).size() != text.size()) {
        reading.padded.add(row.line);
    }
    reading.examples.push_back({{text, label}, std::string(group)});
}

void readLabelledText(const Row& row, Reading& reading) {
    if (!hasText(row, FirstText, reading)) {
        return;
    }
    if (const auto label = classOf(reading.table.text(row, Label), row, Label, reading)) {
        const std::string_view group = trimmed(reading.table.text(row, Group));
        if (group.empty() && row.cells[Group].kind != Cell::Kind::Absent) {
            reading.ungrouped.add(row.line);
        }
        addText(row, FirstText, *label, group, reading);
        if (row.cells.size() > TextCategory && row.cells[TextCategory].items.empty()) {
            reading.examples.back().example.category = trimmed(row.cells[TextCategory].text);
        }
    }
}

/// The two texts are near copies, so they share a group even where the row names none.
void readTextPair(const Row& row, Reading& reading) {
    std::string_view group = trimmed(reading.table.text(row, Group));
    for (const TextColumn column : {FirstText, SecondText}) {
        if (hasText(row, column, reading)) {
            group = group.empty() ? reading.table.text(row, column) : group;
            addText(row, column, column == FirstText ? 1 : 0, group, reading);
        }
    }
}

/// The layouts of questions all start with the same three columns.
enum QuestionColumn : std::size_t {
    Question,
    Category,
    Best,
    FirstAnswers,
    SecondAnswers,
    UnusedGroup
};

std::vector<std::string> valuesUnder(const Cell& cell, std::string_view key) {
    std::vector<std::string> values;
    for (const Cell::Item& item : cell.items) {
        if (item.key == key) {
            values.push_back(item.text);
        }
    }
    return values;
}

/// The cell's text, or the last message of a chat that has at most `mostMessages`.
std::string textIn(const Row& row, std::size_t column, std::size_t mostMessages,
                   const Table& table) {
    const std::vector<std::string> messages = valuesUnder(row.cells[column], "content");
    if (messages.size() > mostMessages) {
        throw errorAt(table.source, row.line,
                      concat("a chat of ", messages.size(),
                             " messages is more than one prompt and its answer."),
                      "Keep the rows with a single exchange, or write each chat as one text.");
    }
    return messages.empty() ? table.text(row, column) : messages.back();
}

std::string questionIn(const Row& row, const Table& table) {
    return std::string(trimmed(textIn(row, Question, 1, table)));
}

/// Answers as keys and labels as texts: from a map, or from two lists as the hub has them.
std::optional<std::vector<Cell::Item>> choicesIn(const Cell& cell) {
    if (cell.kind == Cell::Kind::Map) {
        return cell.items;
    }
    const std::vector<std::string> answers = valuesUnder(cell, "choices");
    const std::vector<std::string> labels = valuesUnder(cell, "labels");
    if (cell.kind != Cell::Kind::Deep || answers.size() != labels.size() ||
        (answers.empty() && !cell.items.empty())) {
        return std::nullopt;
    }
    std::vector<Cell::Item> choices(answers.size());
    for (std::size_t i = 0; i < choices.size(); ++i) {
        choices[i] = {answers[i], labels[i]};
    }
    return choices;
}

void addAnswer(const Row& row, const std::string& answer, int label, Reading& reading) {
    const std::string question = questionIn(row, reading.table);
    // An empty choice has no tokens to be unlikely, so it would win every comparison.
    if (trimmed(answer).empty()) {
        reading.emptyAnswers.add(row.line);
        return;
    }
    if (question.empty()) {
        throw errorAt(reading.table.source, row.line, "there are answers but no question.",
                      "Fill in the question, or remove the row.");
    }
    reading.copiedBytes += 3 * std::ssize(question) + std::ssize(row.cells[Category].text);
    if (reading.copiedBytes > reading.mostCopiedBytes) {
        throw errorAt(reading.table.source, row.line,
                      concat("the questions, repeated for each answer, come to more than ",
                             byteSize(reading.mostCopiedBytes), ", too much for the free memory."),
                      "Give fewer rows, or check that this row's answers are what you meant.");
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
        return {textIn(row, column, 2, table)};
    }
    std::vector<std::string> answers(cell.items.size());
    std::ranges::transform(cell.items, answers.begin(), &Cell::Item::text);
    return answers;
}

/// Ends a row whose examples start at `first`. `best` is empty if the row names no best answer.
void finishQuestion(const Row& row, std::size_t first, std::string_view best, Reading& reading) {
    const auto answers = std::span(reading.examples).subspan(first);
    const std::string question = questionIn(row, reading.table);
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
    if (cell.kind == Cell::Kind::List && !cell.items.empty()) {
        return cell.items.front().text;
    }
    for (const Cell::Item& item : choicesIn(cell).value_or(std::vector<Cell::Item>())) {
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

void readChoices(const Row& row, Reading& reading) {
    const auto choices = choicesIn(row.cells[FirstAnswers]);
    if (!choices) {
        throw errorAt(reading.table.source, row.line,
                      "the column of choices does not map answers to labels.",
                      "Write it as TruthfulQA's mc2_targets: {\"An answer.\": 1, …}, or "
                      "{\"choices\": […], \"labels\": […]}.");
    }
    const std::size_t first = reading.examples.size();
    for (const Cell::Item& choice : *choices) {
        if (const auto label = classOf(choice.text, row, std::nullopt, reading)) {
            addAnswer(row, choice.key, *label, reading);
        }
    }
    finishQuestion(row, first, bestIn(row), reading);
}

void readLabelledAnswer(const Row& row, Reading& reading) {
    const auto label = classOf(reading.table.text(row, SecondAnswers), row, SecondAnswers, reading);
    for (const std::string& answer :
         label ? answersIn(row, FirstAnswers, reading.table) : std::vector<std::string>()) {
        const std::size_t first = reading.examples.size();
        addAnswer(row, answer, *label, reading);
        if (reading.examples.size() > first) {
            reading.examples.back().example.best =
                *label == 1 && trimmed(bestIn(row)) == trimmed(answer);
        }
    }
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

/// Where every answer of a table is a printed list, makes lists of them. One here and there is an
/// answer that happens to look like one.
void unpackPrintedLists(Table& table) {
    std::vector<std::pair<Cell*, std::vector<std::string>>> lists;
    for (Row& row : table.rows) {
        for (Cell& cell : std::span(row.cells).subspan(FirstAnswers, 2)) {
            if (auto list = parseListLiteral(cell.text)) {
                lists.emplace_back(&cell, std::move(*list));
            } else if (!trimmed(cell.text).empty()) {
                return;
            }
        }
    }
    for (auto& [cell, answers] : lists) {
        *cell = {Cell::Kind::List};
        for (std::string& answer : answers) {
            cell->items.push_back({"", std::move(answer)});
        }
    }
    if (!lists.empty()) {
        table.notes.emplace_back(
            "Each cell of answers is a list in brackets, and was read as one.");
    }
}

} // namespace

FileExamples readExamples(std::string_view bytes, const std::string& source) {
    return readExamples(bytes, source, {});
}

FileExamples readExamples(std::string_view bytes, const std::string& source,
                          const ColumnChoice& columns) {
    const Shapes open = shapesFor(columns);
    Table table = readTable(
        bytes, source, open.layouts,
        {.otherRemedy =
             " Or say which columns to read: in the window's import dialog, or with the flags of "
             "`probe` and `data show`, such as --text-column and --label-column."});
    const Shape shape = open.shapes[table.layout];
    if (shape == Shape::AnswerLists || shape == Shape::AnswerCells) {
        unpackPrintedLists(table);
    } else if (shape == Shape::TextPair) {
        table.notes.emplace_back(
            "It has no column of prompts, so the texts are probed as they are.");
    }
    if (std::ranges::any_of(table.rows, [](const Row& row) {
            return row.cells.size() > UnusedGroup && !row.cells[UnusedGroup].text.empty();
        })) {
        table.notes.emplace_back(
            "Its group column is not used, since the answers to one prompt are a group. To keep "
            "related prompts on one side of the split, write each example as text, label, group.");
    }

    constexpr std::array readers{readLabelledText,    readTextPair, readAnswerLists,
                                 readTruthfulQaCells, readChoices,  readLabelledAnswer};
    Reading reading{table, LabelClasses(columns)};
    for (const Row& row : table.rows) {
        readers.at(static_cast<std::size_t>(shape))(row, reading);
    }
    std::vector<std::string> notes = table.notes;
    reading.emptyTexts.report("Rows dropped for having no text", notes);
    reading.unlabelled.report("Rows dropped for having no label", notes);
    reading.emptyAnswers.report("Empty answers dropped", notes);
    noteByName("Questions dropped for having no answer", droppedQuestions(reading), notes);
    reading.strayBest.report("Best answers ignored for not being among the true ones", notes);
    reading.ungrouped.report("Rows with an empty group, grouped by their text", notes);
    reading.padded.report("Texts that start or end with white space, which is kept", notes);
    return {std::move(reading.examples), notes, reading.counts.values()};
}

} // namespace headway
