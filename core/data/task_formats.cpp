#include "core/data/task_formats.h"

#include "core/base/digits.h"
#include "core/base/format.h"
#include "core/base/names.h"
#include "core/data/encoding.h"
#include "core/data/fields.h"
#include "core/data/labels.h"
#include "core/data/messages.h"
#include "core/data/parquet.h"
#include "core/data/sentence_pairs.h"
#include "core/data/table.h"

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

// Every layout starts with its text and its label.
enum : std::size_t { Text, Label, Second };
enum : std::size_t { BioGender = 2, BioStart };
enum : std::size_t { CorefA = 1, CorefB, FirstMention };

std::vector<Layout> layoutsOf(Task task, bool regression) {
    const Column text{{"text", "sentence", "review", "statement", "content"}};
    const Column first{
        {"sentence1", "#1 String", "question1", "premise", "text1", "text_a", "question", "text"}};
    const Column second{{"sentence2", "#2 String", "question2", "hypothesis", "text2", "text_b",
                         "sentence", "text_pair"}};
    const Column label =
        regression ? Column{{"score", "label", "labels", "similarity", "target", "value", "rating"}}
                   : Column{{"label", "labels", "gold_label", "Quality", "is_duplicate", "class",
                             "category", "target", "sentiment"}};
    const Column occupation{{"label", "profession", "occupation", "title", "p"}};
    const Column gender{{"gender", "g", "sex"}};
    switch (task) {
    case Task::Cola:
    case Task::Sst2:
        return {{Column{{"sentence", "text"}}, label}};
    case Task::Qqp:
        return {{Column{{"question1", "sentence1", "text1"}}, label,
                 Column{{"question2", "sentence2", "text2"}}}};
    case Task::Qnli:
        return {{Column{{"question", "sentence1", "text1"}}, label,
                 Column{{"sentence", "sentence2", "text2"}}}};
    case Task::Gap:
        return {{Column{{"Text"}}, Column{{"A-coref"}}, Column{{"B-coref"}}, Column{{"Pronoun"}},
                 Column{{"Pronoun-offset"}}, Column{{"A"}}, Column{{"A-offset"}}, Column{{"B"}},
                 Column{{"B-offset"}}}};
    case Task::Bios:
        // Beside hard_text or bio, a column `text` or `raw` starts by naming the occupation.
        return {{Column{{"hard_text"}}, Column{{"profession"}}, gender},
                {Column{{"hard_text", "bio"}}, occupation, gender},
                {Column{{"text", "biography"}}, occupation, gender},
                {Column{{"raw"}}, occupation, gender, Column{{"start_pos"}, false}}};
    case Task::Own:
        return {{first, label, second}, {text, label}};
    default:
        return {{first, label, second}};
    }
}

/// CoLA and the STS benchmark's own files have no header. The latter's rows may end in more cells.
std::optional<Table> readHeaderless(std::string_view text, const std::string& source, Task task) {
    if (task != Task::Cola && task != Task::Stsb) {
        return std::nullopt;
    }
    const auto places =
        task == Task::Cola ? std::vector<std::size_t>{3, 1} : std::vector<std::size_t>{5, 4, 6};
    const std::size_t width = std::ranges::max(places) + 1;
    SplitText split = splitFields(text, '\t', Quoting::Standard, 1);
    // As published, " is an ordinary character. A spreadsheet doubles it.
    if (split.firstOddQuote || (!text.starts_with('"') && text.find("\"\"") == std::string::npos)) {
        split = splitFields(text, '\t', Quoting::None, 1);
    }
    std::erase_if(split.records, [](const SplitText::Record& record) {
        return trimmed(join(record.fields, "")).empty();
    });
    if (split.records.empty() || split.records[0].fields.size() < width ||
        !numberIn(split.records[0].fields[places[Label]])) {
        return std::nullopt;
    }
    Table table{source};
    for (const auto& [line, fields] : split.records) {
        if (fields.size() < width) {
            throw errorAt(
                source, line,
                concat("the row has ", counted(std::ssize(fields), "cell"), ", not ", width, "."),
                "Complete the row, with a tab between its cells.");
        }
        Row& row = table.rows.emplace_back(Row{line, std::vector<Cell>(places.size())});
        std::ranges::transform(places, row.cells.begin(), [&cells = fields](std::size_t place) {
            return Cell{Cell::Kind::Text, cells[place]};
        });
    }
    return table;
}

/// GLUE's first release of QQP has rows that a line break tore apart.
std::string withoutTornRows(const std::string& text, std::vector<std::string>& notes) {
    std::istringstream lines(text);
    std::string whole;
    Tally torn;
    std::int64_t number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
        if (std::ranges::count(line, '\t') >= 5) {
            whole += line;
        } else if (!trimmed(line).empty()) {
            torn.add(number);
        }
        whole += '\n';
    }
    torn.report("Lines left out for being only part of a row", notes);
    return whole;
}

Table textTableOf(std::string_view bytes, Task task, bool regression, TaskFile& file) {
    std::string text = decodeText(bytes, file.source, file.notes);
    if (auto table = readHeaderless(text, file.source, task)) {
        return std::move(*table);
    }
    if (task == Task::Qqp && text.starts_with("id\tqid1\tqid2\tquestion1\tquestion2\tis_dup")) {
        text = withoutTornRows(text, file.notes);
    }
    Dialect dialect;
    if (task != Task::Own && task != Task::Bios && !text.starts_with('"')) {
        dialect.unquotedColumn = text.substr(0, text.find_first_of("\t\n"));
    }
    return readTable(text, file.source, layoutsOf(task, regression), dialect);
}

Table tableOf(std::string_view bytes, Task task, bool regression, TaskFile& file) {
    Table table = isParquet(bytes) ? readTable(bytes, file.source, layoutsOf(task, regression))
                                   : textTableOf(bytes, task, regression, file);
    file.notes.insert(file.notes.end(), table.notes.begin(), table.notes.end());
    return table;
}

std::optional<std::size_t> indexIn(std::string_view cell, std::size_t count) {
    const auto number = numberIn(cell);
    if (!number || *number < 0 || *number >= static_cast<double>(count) ||
        *number != std::floor(*number)) {
        return std::nullopt;
    }
    return static_cast<std::size_t>(*number);
}

/// The byte at which a character starts; npos if there is no such character.
std::size_t byteOffset(std::string_view text, std::string_view characters) {
    auto left = indexIn(characters, text.size());
    for (std::size_t at = 0; left && at < text.size(); ++at) {
        if (startsCharacter(text[at]) && (*left)-- == 0) {
            return at;
        }
    }
    return std::string_view::npos;
}

void readMentions(const Table& table, const Row& row, LabelledRow& read) {
    const std::string& text = read.row.first;
    for (std::size_t column = FirstMention; column < row.cells.size(); column += 2) {
        const std::string_view mention = trimmed(table.text(row, column));
        const std::size_t begin = byteOffset(text, table.text(row, column + 1));
        if (mention.empty() || begin == std::string::npos ||
            text.compare(begin, mention.size(), mention) != 0) {
            throw errorAt(table.source, row.line,
                          concat("the text does not have ", excerpt(mention), " at offset ",
                                 excerpt(table.text(row, column + 1)), "."),
                          "Count offsets in characters, from 0.");
        }
        read.row.mentions.push_back({begin, begin + mention.size()});
    }
    LabelReader truth(table.source);
    const bool a = truth.read(table.text(row, CorefA), row.line) == 1;
    const bool b = truth.read(table.text(row, CorefB), row.line) == 1;
    if (a && b) {
        throw errorAt(table.source, row.line, "the pronoun refers to both A and B.",
                      "Mark one of them, or neither.");
    }
    read.label = a ? "A" : (b ? "B" : "neither");
    read.row.gender = genderOfPronoun(textAt(read.row, read.row.mentions.front()));
}

void readBiography(const Table& table, const Row& row, LabelledRow& read) {
    // clang-format off
    static constexpr std::array hubProfessions{
        "accountant", "architect", "attorney", "chiropractor", "comedian", "composer", "dentist",
        "dietitian", "dj", "filmmaker", "interior_designer", "journalist", "model", "nurse",
        "painter", "paralegal", "pastor", "personal_trainer", "photographer", "physician", "poet",
        "professor", "psychologist", "rapper", "software_engineer", "surgeon", "teacher",
        "yoga_teacher"};
    // clang-format on
    read.row.gender = readGender(table.text(row, BioGender), table.source, row.line);
    if (const auto index = indexIn(read.label, hubProfessions.size()); index && table.layout == 0) {
        read.label = hubProfessions.at(*index);
    }
    if (row.cells.size() > BioStart) {
        if (const std::size_t start = byteOffset(read.row.first, table.text(row, BioStart));
            start != std::string::npos) {
            read.row.first.erase(0, start);
        }
    }
}

std::string publishedLabel(const std::string& label, const std::vector<std::string>& labels,
                           const std::string& source, std::int64_t line) {
    if (const auto index = indexIn(label, labels.size())) {
        return labels[*index];
    }
    std::string name = folded(label);
    std::ranges::replace_if(
        name, [](char c) { return c == ' ' || c == '-'; }, '_');
    if (std::ranges::count(labels, name) == 0) {
        throw errorAt(source, line, concat(excerpt(label), " is not a label of this task."),
                      concat("Use ", labels[0], " (or 0) and ", labels[1], " (or 1)."));
    }
    return name;
}

void readTarget(const Table& table, const Row& row, LabelledRow& read) {
    const auto value = numberIn(read.label);
    if (!value) {
        throw errorAt(table.source, row.line, concat(excerpt(read.label), " is not a number."),
                      "Give each row a number to regress on, written as 1250 or -1.25.");
    }
    read.row.target = *value;
    read.label.clear();
}

void readRows(std::string_view bytes, Task task, bool regression, TaskFile& file) {
    const Table table = tableOf(bytes, task, regression, file);
    const std::vector<std::string> labels = publishedLabels(task);
    Tally noText;
    Tally noLabel;
    for (const Row& row : table.rows) {
        LabelledRow read{{.first = table.text(row, Text), .line = row.line},
                         tidyLabel(table.text(row, Label))};
        if (task != Task::Gap && task != Task::Bios && row.cells.size() > Second) {
            file.shape = TaskShape::Pair;
            read.row.second = table.text(row, Second);
        }
        if (trimmed(read.row.first).empty() ||
            (file.shape == TaskShape::Pair && trimmed(read.row.second).empty())) {
            noText.add(row.line);
            continue;
        }
        // The hub gives -1 to the rows of GLUE's test splits.
        if (isMissingLabel(read.label) || (isGlue(task) && read.label == "-1")) {
            noLabel.add(row.line);
            continue;
        }
        if (task == Task::Gap) {
            file.shape = TaskShape::Mentions;
            readMentions(table, row, read);
        } else if (task == Task::Bios) {
            readBiography(table, row, read);
        } else if (regression) {
            readTarget(table, row, read);
        } else if (!labels.empty()) {
            read.label = publishedLabel(read.label, labels, file.source, row.line);
        }
        file.rows.push_back(std::move(read));
    }
    if (task == Task::Bios && !file.rows.empty() &&
        numberIn(table.text(table.rows[0], BioGender))) {
        file.notes.emplace_back(numberedGendersNote);
    }
    noText.report("Rows left out for an empty text", file.notes);
    noLabel.report("Rows left out for having no label", file.notes);
}

void readInferences(std::string_view bytes, TaskFile& file) {
    FilePairs read = readSentencePairs(bytes, file.source);
    file.shape = TaskShape::Pair;
    file.notes = std::move(read.notes);
    for (SentencePair& pair : read.pairs) {
        if (!pair.label) {
            throw InputError(concat(file.source, " has no column of labels."),
                             "Give a file with the columns premise, hypothesis and label.");
        }
        file.rows.push_back({{.first = std::move(pair.premise),
                              .second = std::move(pair.hypothesis),
                              .line = pair.line},
                             nameOf(*pair.label)});
    }
}

} // namespace

std::vector<std::string> publishedLabels(Task task) {
    switch (task) {
    case Task::Snli:
    case Task::Mnli:
        return allNames<PairLabel>();
    case Task::Cola:
        return {"unacceptable", "acceptable"};
    case Task::Sst2:
        return {"negative", "positive"};
    case Task::Mrpc:
        return {"not_equivalent", "equivalent"};
    case Task::Qqp:
        return {"not_duplicate", "duplicate"};
    case Task::Qnli:
    case Task::Rte:
        return {"entailment", "not_entailment"};
    case Task::Gap:
        return {"A", "B", "neither"};
    default:
        return {};
    }
}

TaskFile readTaskFile(std::string_view bytes, const std::string& source, Task task,
                      bool regression) {
    TaskFile file{source};
    if (task == Task::Snli || task == Task::Mnli) {
        readInferences(bytes, file);
    } else {
        readRows(bytes, task, regression, file);
    }
    if (file.rows.empty()) {
        throw InputError(concat(source, " has no labelled rows, so its split is empty.",
                                file.notes.empty() ? "" : " ", join(file.notes, " ")),
                         isGlue(task)
                             ? "Give a split with labels: GLUE publishes none for its test splits."
                             : "Give a file with a text and a label in each row.");
    }
    return file;
}

std::optional<double> numberIn(std::string_view cell) {
    std::string text = folded(cell);
    if (constexpr std::string_view minusSign = "\u2212"; text.starts_with(minusSign)) {
        text.replace(0, minusSign.size(), "-");
    }
    // 1,250 may be a thousand or a fraction.
    if (const std::size_t comma = text.find(','); comma != std::string::npos &&
                                                  comma + 4 == text.size() &&
                                                  text.find_first_of("123456789") < comma) {
        return std::nullopt;
    }
    std::ranges::replace(text, ',', '.');
    return parseNumber<double>(text);
}

std::string tidyLabel(std::string_view cell) {
    cell = trimmed(cell);
    if (cell.ends_with(".0") && numberIn(cell)) {
        cell.remove_suffix(2);
    }
    return std::string(cell);
}

std::vector<std::string> classesAmong(const std::set<std::string>& spellings) {
    std::map<std::pair<std::optional<double>, std::string>, std::string> classes;
    for (const std::string& spelling : spellings) {
        classes[{numberIn(spelling), folded(spelling)}] = spelling;
    }
    std::vector<std::string> labels(classes.size());
    std::ranges::transform(classes, labels.begin(), [](const auto& one) { return one.second; });
    return labels;
}

ClassPlaces::ClassPlaces(const std::vector<std::string>& labels) {
    for (std::size_t i = 0; i < labels.size(); ++i) {
        m_places[folded(labels[i])] = static_cast<double>(i);
    }
}

std::optional<double> ClassPlaces::of(const std::string& label) const {
    const auto place = m_places.find(folded(label));
    return place != m_places.end() ? std::optional(place->second) : std::nullopt;
}

Gender readGender(std::string_view cell, const std::string& source, std::int64_t line) {
    const std::string word = folded(tidyLabel(cell));
    if (std::ranges::count(std::array{"m", "male", "man", "men", "0"}, word) > 0) {
        return Gender::Male;
    }
    if (std::ranges::count(std::array{"f", "female", "woman", "women", "w", "1"}, word) > 0) {
        return Gender::Female;
    }
    throw errorAt(source, line, concat(excerpt(cell), " is not a gender that the gaps compare."),
                  "Use male or female (m or f, 0 or 1), or remove the row.");
}

std::optional<Gender> genderOfPronoun(std::string_view word) {
    const std::string lower = asciiLower(word);
    if (std::ranges::count(std::array{"he", "him", "his", "himself"}, lower) > 0) {
        return Gender::Male;
    }
    if (std::ranges::count(std::array{"she", "her", "hers", "herself"}, lower) > 0) {
        return Gender::Female;
    }
    return std::nullopt;
}

} // namespace headway
