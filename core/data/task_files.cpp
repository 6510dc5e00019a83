#include "core/data/task_files.h"

#include "core/base/names.h"
#include "core/data/encoding.h"
#include "core/data/parquet.h"
#include "core/data/sources.h"
#include "core/hub/hub_cache.h"
#include "core/hub/hub_settings.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

namespace headway {
namespace {

namespace fs = std::filesystem;
using Words = std::set<std::string>;
using Names = std::vector<std::string>;

enum Part : std::size_t { Train, Dev, Test };
constexpr std::array partNames{"train", "dev", "test"};

/// The runs of letters, in lower case.
Words wordsOf(const std::string& name) {
    std::string letters = asciiLower(name);
    std::ranges::replace_if(
        letters, [](char c) { return c < 'a' || c > 'z'; }, ' ');
    std::istringstream words(letters);
    return {std::istream_iterator<std::string>(words), {}};
}

bool hasAny(const Words& words, const Words& wanted) {
    return std::ranges::any_of(wanted, [&](const auto& word) { return words.contains(word); });
}

/// Without its extension, nor that of gzip.
Path stemOf(Path file) {
    if (hasExtension(file, {".gz"})) {
        file.replace_extension();
    }
    return file.replace_extension();
}

std::optional<Part> partOf(const Path& file, Task task) {
    const Words words = wordsOf(stemOf(file).filename());
    if (hasAny(words, {"train", "training"}) ||
        (task == Task::Gap && words.contains("development"))) {
        return Train;
    }
    if (hasAny(words, {"dev", "development", "validation", "valid", "val"})) {
        return Dev;
    }
    return words.contains("test") ? std::optional(Test) : std::nullopt;
}

/// The task that a path names, as people name their folders and files.
std::optional<Task> taskOf(const std::string& path) {
    static const std::map<std::string, Task> names{
        {"snli", Task::Snli},     {"cola", Task::Cola},         {"sst", Task::Sst2},
        {"mrpc", Task::Mrpc},     {"qqp", Task::Qqp},           {"sts", Task::Stsb},
        {"stsb", Task::Stsb},     {"stsbenchmark", Task::Stsb}, {"mnli", Task::Mnli},
        {"multinli", Task::Mnli}, {"qnli", Task::Qnli},         {"rte", Task::Rte},
        {"gap", Task::Gap},       {"bios", Task::Bios},         {"biasbios", Task::Bios}};
    for (const std::string& word : wordsOf(path)) {
        if (names.contains(word)) {
            return names.at(word);
        }
    }
    return std::nullopt;
}

/// The tables whose names tell their split. Of one that is there in several formats, the first.
Names splitTables(const Names& names, Task task) {
    std::map<Path, std::string> byStem;
    for (const char* extension :
         {".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".txt", ".gz", ".parquet"}) {
        for (const std::string& name : names) {
            const std::string file = Path(name).filename();
            if (hasExtension(name, {extension}) && partOf(name, task) && !file.starts_with('.') &&
                !file.starts_with("~$") && !hasAny(wordsOf(file), {"mismatched", "ids"})) {
                byStem.try_emplace(stemOf(name), name);
            }
        }
    }
    Names tables(byStem.size());
    std::ranges::transform(byStem, tables.begin(), [](const auto& entry) { return entry.second; });
    return tables;
}

std::int64_t depthOf(const std::string& name) {
    return std::ranges::count(name, '/');
}

/// Of the files nearest the top, those that name the task or, down to `freeDepth`, no other task.
Names tablesOfTask(const Names& names, Task task, std::int64_t freeDepth) {
    Names tables = splitTables(names, task);
    std::erase_if(tables, [&](const std::string& name) {
        const std::optional<Task> named = task == Task::Own ? std::nullopt : taskOf(name);
        // A copy of a hub data set keeps its shards in a folder named data.
        const bool isShard = name.starts_with("data/") && hasExtension(name, {".parquet"});
        return named ? *named != task : depthOf(name) > freeDepth + (isShard ? 1 : 0);
    });
    settleParquet(tables);
    if (!tables.empty()) {
        const std::int64_t top = depthOf(std::ranges::min(tables, {}, depthOf));
        std::erase_if(tables, [&](const std::string& name) { return depthOf(name) > top; });
    }
    return tables;
}

/// A file with a plain name goes before others. Shards, and CoLA's two domains, belong together.
Names filesOfPart(Names tables, Part part, Task task) {
    std::erase_if(tables, [&](const std::string& name) { return partOf(name, task) != part; });
    const auto isQualified = [](const std::string& name) {
        Words words = wordsOf(stemOf(name).filename());
        for (const char* word : {"of", "matched", "in", "out", "domain"}) {
            words.erase(word);
        }
        return words.size() > 1;
    };
    if (!std::ranges::all_of(tables, isQualified)) {
        std::erase_if(tables, isQualified);
    }
    const auto isPiece = [&](const std::string& name) {
        return hasAny(wordsOf(Path(name).filename()), {"of", "domain"}) &&
               Path(name).parent_path() == Path(tables.front()).parent_path();
    };
    if (tables.size() > 1 && !std::ranges::all_of(tables, isPiece)) {
        throw InputError(concat("Several files could be the ", partNames.at(part),
                                " split: ", join(tables, ", "), "."),
                         "Name the file of each split.");
    }
    return tables;
}

Names namesUnder(const Path& folder) {
    constexpr int deepest = 3;
    Names names;
    std::error_code code;
    for (fs::recursive_directory_iterator entry(folder,
                                                fs::directory_options::follow_directory_symlink |
                                                    fs::directory_options::skip_permission_denied,
                                                code);
         !code && entry != fs::end(entry); entry.increment(code)) {
        if (entry.depth() >= deepest || entry->path().filename().string().starts_with('.')) {
            entry.disable_recursion_pending();
        }
        if (isFile(entry->path())) {
            names.push_back(entry->path().lexically_relative(folder));
        }
    }
    return names;
}

const CatalogueEntry* entryOf(Task task, Part part) {
    if (task == Task::Snli) {
        return findInWholeCatalogue(std::array{"snli", "snli-dev", "snli-test"}.at(part));
    }
    return task == Task::Gap
               ? findInWholeCatalogue(std::array{"gap", "gap-validation", "gap-test"}.at(part))
               : nullptr;
}

/// Knows where each split of one task is, and reads only those that are asked for.
class Finder {
public:
    Finder(const TaskChoice& choice, const Progress& progress)
        : m_task(choice.task), m_given{choice.train, choice.dev, choice.test}, m_data(choice.data),
          m_progress(progress) {
        std::error_code code;
        if (m_data == nameOf(m_task) && !fs::exists(m_data, code)) {
            m_data.clear();
        }
        const bool anyGiven = !(choice.train + choice.dev + choice.test).empty();
        const auto shared = environment("HEADWAY_DATA_DIR");
        if (fs::is_directory(withHome(m_data), code)) {
            m_folder = withHome(m_data);
            m_tables = tablesOfTask(namesUnder(m_folder), m_task, 0);
        } else if (!m_data.empty()) {
            openFile();
        } else if (shared && (!anyGiven || m_task != Task::Bios)) {
            m_folder = withHome(*shared);
            m_tables = tablesOfTask(namesUnder(m_folder), m_task, -1);
        }
    }

    /// The one table that `data` is, if it is.
    std::optional<PackedFile>& lone() { return m_lone; }
    bool isGiven(Part part) const { return !m_given.at(part).empty(); }
    bool has(Part part) const {
        return isGiven(part) || (m_data.empty() && entryOf(m_task, part) != nullptr) ||
               std::ranges::any_of(
                   m_tables, [&](const std::string& name) { return partOf(name, m_task) == part; });
    }

    std::vector<PackedFile> read(Part part) const {
        if (isGiven(part)) {
            return {readOne(m_given.at(part))};
        }
        const CatalogueEntry* entry = m_data.empty() ? entryOf(m_task, part) : nullptr;
        const bool hasOriginal = entry != nullptr && isFile(m_folder / entry->file);
        const Names names = hasOriginal ? Names() : filesOfPart(m_tables, part, m_task);
        if (names.empty() && entry != nullptr) {
            return {unzipped({entry->file, readFromCatalogue(*entry, m_progress)})};
        }
        if (names.empty()) {
            throw missing(part);
        }
        std::vector<PackedFile> files;
        files.reserve(names.size());
        if (m_archive.empty()) {
            for (const std::string& name : names) {
                files.push_back(readOne(m_folder / name));
            }
            return files;
        }
        for (PackedFile& file : unpack(
                 m_archive, m_data, [&](const Names&) { return Names(names); }, m_progress)) {
            files.push_back(unzipped({concat(m_data, "/", file.name), std::move(file.bytes)}));
        }
        return files;
    }

private:
    PackedFile readPacked(const std::string& source) const {
        std::error_code code;
        const CatalogueEntry* entry = findInWholeCatalogue(source);
        if (entry != nullptr && !fs::exists(source, code)) {
            return {entry->file, readFromCatalogue(*entry, m_progress)};
        }
        return {withHome(source), readSource(withHome(source))};
    }
    PackedFile readOne(const std::string& source) const { return unzipped(readPacked(source)); }

    PackedFile unzipped(PackedFile file) const {
        if (!isPacked(file.bytes)) {
            return file;
        }
        const auto onlyOne = [](const Names& names) { return names.size() == 1 ? names : Names(); };
        std::vector<PackedFile> files = unpack(file.bytes, file.name, onlyOne, m_progress);
        if (files.empty()) {
            throw InputError(concat(file.name, " is a workbook or an archive, not one table."),
                             "Save each split as CSV, TSV or JSONL, named train, dev and test.");
        }
        return std::move(files.front());
    }

    void openFile() {
        PackedFile file = readPacked(m_data);
        if (isPacked(file.bytes)) {
            const auto list = [&](const Names& names) {
                const Names all = splitTables(names, m_task);
                if (names.size() > 1 && !all.empty()) {
                    m_tables =
                        tablesOfTask(all, m_task, depthOf(std::ranges::min(all, {}, depthOf)));
                    m_archive = file.bytes;
                }
                return Names();
            };
            std::vector<PackedFile> plain = unpack(file.bytes, file.name, list, m_progress);
            if (!plain.empty()) {
                file = std::move(plain.front());
            }
        }
        if (m_archive.empty()) {
            m_lone = unzipped(std::move(file));
        }
    }

    InputError missing(Part part) const {
        const std::string name = partNames.at(part);
        const std::string task = m_task == Task::Own ? "your own task" : titleOf(m_task);
        return {m_data.empty() ? concat("No ", name, " split was given for ", task,
                                        ", and Headway cannot download one.")
                               : concat(m_data, " has no ", name, " split for ", task, "."),
                concat("Give a folder or an archive with a file such as ", name,
                       ".tsv, or name that file. docs/downstream.md says where to get each set.")};
    }

    Task m_task;
    std::array<std::string, 3> m_given;
    std::string m_data;
    const Progress& m_progress;
    Path m_folder;
    std::string m_archive;
    Names m_tables; ///< In the folder or the archive.
    std::optional<PackedFile> m_lone;
};

Part scoredPart(const Finder& finder, Task task) {
    if (finder.isGiven(Test)) {
        return Test;
    }
    if (isGlue(task)) {
        // Of GLUE's test splits, only MRPC's original has labels.
        return task == Task::Mrpc && !finder.has(Dev) && finder.has(Test) ? Test : Dev;
    }
    return finder.has(Dev) && !finder.has(Test) ? Dev : Test;
}

} // namespace

SplitFiles findSplitFiles(const TaskChoice& choice, TaskSplits splits, const Progress& progress) {
    Finder finder(choice, progress);
    const bool isUsers = choice.task == Task::Own || choice.task == Task::Bios;
    const bool all = splits == TaskSplits::All;
    const Part scored = scoredPart(finder, choice.task);
    SplitFiles files{.scoredName = partNames.at(scored)};
    if (std::optional<PackedFile>& lone = finder.lone()) {
        // A ready classifier may have been trained on the rest of a user's table.
        const Part named = partOf(lone->name, choice.task).value_or(isUsers ? Train : scored);
        const bool isScored =
            !finder.has(scored) && (finder.isGiven(Train) || (!all && named != Train));
        (isScored ? files.scored : files.train).push_back(std::move(*lone));
        files.scoredName = isScored && named != Train ? partNames.at(named) : files.scoredName;
    }
    // The training split also tells a ready classifier's classes, where they are the user's.
    if (finder.isGiven(Train) ? all || isUsers
                              : !finder.lone() && (all || (isUsers && finder.has(Train)))) {
        files.train = finder.read(Train);
    }
    const bool splitsTrain = !files.train.empty() && (isUsers || finder.lone());
    if (finder.has(scored) || (files.scored.empty() && !splitsTrain)) {
        files.scored = finder.read(scored);
    }
    if (all && scored == Test && finder.has(Dev)) {
        files.select = finder.read(Dev);
    }
    return files;
}

bool holdsTask(const std::string& folder, Task task) {
    return !tablesOfTask(namesUnder(withHome(folder)), task, 0).empty();
}

Names readPublishedLines(const std::string& entry, const std::string& folder,
                         const Progress& progress) {
    const CatalogueEntry& published = *findInWholeCatalogue(entry);
    const std::string file = Path(published.file).filename();
    std::string bytes;
    if (folder.empty()) {
        bytes = readFromCatalogue(published, progress);
    } else {
        Names names = namesUnder(withHome(folder));
        std::erase_if(names, [&](const std::string& name) {
            const Path own = Path(name).filename();
            return own != file && own != Path(published.upstream.path).filename();
        });
        if (names.empty()) {
            throw InputError(concat(folder, " is not a folder that holds ", file, "."),
                             "Give the folder with all the benchmark's files, or none to use the "
                             "published ones.");
        }
        std::ranges::sort(names);
        bytes = readFile(withHome(folder) / std::ranges::min(names, {}, depthOf));
    }
    Names notes;
    std::istringstream text(decodeText(bytes, file, notes));
    for (const std::string& note : notes) {
        progress.warn(concat(file, ": ", note));
    }
    Names lines;
    for (std::string line; std::getline(text, line);) {
        constexpr std::string_view noBreakSpace = "\u00A0";
        for (std::size_t at = 0; (at = line.find(noBreakSpace, at)) != std::string::npos;) {
            line.replace(at, noBreakSpace.size(), " ");
        }
        lines.emplace_back(trimmed(line));
    }
    return lines;
}

} // namespace headway
