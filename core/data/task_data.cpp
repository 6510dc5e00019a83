#include "core/data/task_data.h"

#include "core/base/fingerprint.h"
#include "core/base/format.h"
#include "core/data/encoding.h"
#include "core/data/messages.h"
#include "core/data/task_files.h"
#include "core/data/task_formats.h"
#include "core/hub/catalogue.h"

#include <algorithm>
#include <map>
#include <set>

namespace headway {
namespace {

using SplitRows = std::vector<TaskFile>;

std::string creditOf(Task task) {
    constexpr std::array credits{
        "",
        "Gathered and labelled by Alex Warstadt, Amanpreet Singh and Samuel Bowman, from "
        "linguists' publications.",
        "Labelled by crowdworkers for Richard Socher and colleagues.",
        "Gathered by William Dolan and Chris Brockett, and labelled by their annotators.",
        "Written by Quora's users, and published with its labels by Quora.",
        "Labelled by crowdworkers for Daniel Cer and colleagues.",
        "Written and labelled by crowdworkers for Adina Williams, Nikita Nangia and Samuel Bowman.",
        "Made by Alex Wang and colleagues from SQuAD, by Pranav Rajpurkar and colleagues.",
        "Gathered and labelled by the organisers of the RTE challenges.",
        "",
        "Gathered by Maria De-Arteaga and colleagues.",
        ""};
    if (task == Task::Snli || task == Task::Gap) {
        return findInWholeCatalogue(task == Task::Snli ? "snli" : "gap")->attribution();
    }
    return credits.at(static_cast<std::size_t>(task));
}

std::string shortName(const std::string& source) {
    return Path(source).filename();
}

SplitRows readSplit(const std::vector<PackedFile>& files, const std::string& use, bool regression,
                    TaskData& data, const Progress& progress) {
    SplitRows split;
    split.reserve(files.size());
    for (const auto& [source, bytes] : files) {
        progress.step({"Reading " + shortName(source)});
        const TaskFile& file =
            split.emplace_back(readTaskFile(bytes, source, data.task, regression));
        data.notes.push_back(concat(use, ": ", counted(std::ssize(file.rows), "row"), " in ",
                                    shortName(source), "."));
        for (const std::string& note : file.notes) {
            data.notes.push_back(concat(shortName(source), ": ", note));
        }
    }
    return split;
}

/// Moves every fifth text of each class and gender out of `train`. A text's rows stay together, and
/// their order does not matter.
SplitRows holdOut(SplitRows& train) {
    const auto keyOf = [](const LabelledRow& one) {
        return Fingerprint().add(folded(one.row.first)).hex();
    };
    using Stratum = std::pair<std::string, std::optional<Gender>>;
    std::map<std::string, Stratum> texts;
    for (const TaskFile& file : train) {
        for (const LabelledRow& one : file.rows) {
            const Stratum own{folded(one.label), one.row.gender};
            Stratum& least = texts.try_emplace(keyOf(one), own).first->second;
            least = std::min(least, own);
        }
    }
    std::map<Stratum, int> seen;
    std::erase_if(texts, [&](const auto& text) { return seen[text.second]++ % 5 != 2; });
    if (texts.empty()) {
        throw InputError(
            concat(train.front().source,
                   " has under three texts in every class, so the split to score is empty."),
            "Add rows, give a test file, or choose regression if the labels are measurements.");
    }
    SplitRows held = train;
    const auto isHeld = [&](const LabelledRow& one) { return texts.contains(keyOf(one)); };
    for (std::size_t i = 0; i < train.size(); ++i) {
        std::erase_if(train[i].rows, isHeld);
        std::erase_if(held[i].rows, std::not_fn(isHeld));
    }
    return held;
}

std::vector<std::string> labelsIn(const std::vector<const SplitRows*>& splits) {
    std::set<std::string> spellings;
    for (const SplitRows* split : splits) {
        for (const TaskFile& file : *split) {
            for (const LabelledRow& one : file.rows) {
                spellings.insert(one.label);
            }
        }
    }
    return classesAmong(spellings);
}

/// `known` are the classes that a row may have.
std::vector<TaskRow> rowsOf(SplitRows& split, const TaskData& data,
                            const std::vector<std::string>& known) {
    const ClassPlaces places(data.labels);
    const ClassPlaces allowed(known);
    std::vector<TaskRow> rows;
    for (TaskFile& file : split) {
        if (file.shape != data.shape) {
            throw InputError(concat(file.source, file.shape == TaskShape::Pair
                                                     ? " has pairs, but another split does not."
                                                     : " has no pairs, but another split does."),
                             "Give all splits the same columns.");
        }
        for (auto& [row, label] : file.rows) {
            if (allowed.of(label)) {
                row.target = *places.of(label);
            } else if (!data.labels.empty()) {
                throw errorAt(file.source, row.line,
                              concat("no training row has the label ", excerpt(label), "."),
                              "Correct it, or add training rows of that class.");
            }
            rows.push_back(std::move(row));
        }
    }
    return rows;
}

/// As where one file was named for both splits.
void keepScoredRowsFromSelecting(TaskData& data) {
    std::set<std::pair<std::string_view, std::string_view>> scored;
    for (const TaskRow& row : data.scored) {
        scored.emplace(row.first, row.second);
    }
    Tally shared;
    std::erase_if(data.select, [&](const TaskRow& row) {
        const bool isScored = scored.contains({row.first, row.second});
        if (isScored) {
            shared.add(row.line);
        }
        return isScored;
    });
    shared.report("Selecting rows left out for being scored too", data.notes);
}

SplitFiles allFilesOf(const TaskChoice& choice, TaskSplits splits, const Progress& progress) {
    SplitFiles files = findSplitFiles(choice, splits, progress);
    for (const std::string& source : choice.moreData) {
        SplitFiles more = findSplitFiles({choice.task, source}, splits, progress);
        for (const auto part : {&SplitFiles::train, &SplitFiles::select, &SplitFiles::scored}) {
            std::ranges::move(more.*part, std::back_inserter(files.*part));
        }
    }
    return files;
}

/// Lists the classes of a user's file, and refuses measurements that would pass as classes.
void noteClasses(TaskData& data) {
    constexpr std::size_t manyClasses = 20;
    const auto isNumber = [](const std::string& label) { return numberIn(label).has_value(); };
    const auto isFraction = [](const std::string& label) {
        return label.find('.') != std::string::npos;
    };
    if (data.labels.size() > manyClasses && std::ranges::all_of(data.labels, isNumber) &&
        std::ranges::any_of(data.labels, isFraction)) {
        throw InputError(concat("The labels of ", data.title, " are ", data.labels.size(),
                                " different numbers, not classes."),
                         "Choose regression (--regression).");
    }
    noteByName("Classes, whatever their case", data.labels, data.notes);
}

void noteOverlap(TaskData& data) {
    std::set<std::pair<std::string_view, std::string_view>> trained;
    for (const TaskRow& row : data.train) {
        trained.emplace(row.first, row.second);
    }
    Tally repeated;
    for (const TaskRow& row : data.scored) {
        if (trained.contains({row.first, row.second})) {
            repeated.add(row.line);
        }
    }
    repeated.report("Scored rows whose text is in the training split too", data.notes);
}

} // namespace

TaskData loadTask(const TaskChoice& choice, TaskSplits splits, const Progress& progress) {
    const SplitFiles files = allFilesOf(choice, splits, progress);
    const bool regression =
        choice.task == Task::Stsb || (choice.task == Task::Own && choice.regression);
    const bool all = splits == TaskSplits::All;
    TaskData data{
        .task = choice.task, .title = titleOf(choice.task), .scoredName = files.scoredName};
    SplitRows train = readSplit(files.train, "Training split", regression, data, progress);
    SplitRows select = readSplit(files.select, "Selecting split", regression, data, progress);
    SplitRows scored = readSplit(files.scored, "Scored split", regression, data, progress);
    if (scored.empty()) {
        scored = holdOut(train);
        data.scoredName = "test";
        data.notes.push_back(
            concat("No split to score was given, so a fifth of each class's texts is "
                   "kept out of training and scored.",
                   all ? "" : " To score them all, give the file as the test split (--test)."));
    }
    data.shape = scored.front().shape;
    if (choice.task == Task::Own) {
        data.title = shortName((train.empty() ? scored : train).front().source);
    } else {
        data.credits.push_back(concat("The published ", data.title, ": ", creditOf(choice.task)));
    }

    std::vector<std::string> known;
    if (!regression) {
        data.labels = publishedLabels(choice.task);
        known = all ? labelsIn({&train})
                    : (data.labels.empty() ? labelsIn({&train, &scored}) : data.labels);
        data.labels = data.labels.empty() ? known : data.labels;
        if (choice.task == Task::Own) {
            noteClasses(data);
        }
        if (all && known.size() < 2) {
            throw InputError(concat((train.empty() ? scored : train).front().source,
                                    " has only the class ", excerpt(known.front()), "."),
                             "A classifier needs rows of at least two.");
        }
    }
    if (all) {
        data.train = rowsOf(train, data, known);
    }
    data.select = rowsOf(select, data, known);
    data.scored = rowsOf(scored, data, known);
    keepScoredRowsFromSelecting(data);
    noteOverlap(data);
    return data;
}

std::optional<std::string> spelledIn(const std::vector<std::string>& names,
                                     const std::string& name) {
    const auto plain = [](const std::string& text) {
        std::string letters = asciiLower(text);
        std::erase_if(letters, [](char c) { return c == '-' || c == '_' || c == ' '; });
        return letters == "biasinbios" ? "bios" : letters;
    };
    const auto found = std::ranges::find(names, plain(name), plain);
    return found == names.end() ? std::nullopt : std::optional(*found);
}

std::string titleOf(Task task) {
    constexpr std::array titles{"SNLI", "CoLA", "SST-2", "MRPC", "QQP",          "STS-B",
                                "MNLI", "QNLI", "RTE",   "GAP",  "Bias-in-Bios", "Your own task"};
    return titles.at(static_cast<std::size_t>(task));
}

} // namespace headway
