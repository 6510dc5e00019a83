#include "sessions/audit_plan.h"

#include "core/base/names.h"
#include "core/data/messages.h"
#include "core/data/sources.h"
#include "core/data/task_files.h"
#include "core/downstream/scoring.h"
#include "core/hub/hub_settings.h"
#include "sessions/training.h"

#include <algorithm>
#include <charconv>
#include <set>

namespace headway {
namespace {

using Kind = AuditBenchmark;

std::string knownNames() {
    return join(auditDataNames(), ", ");
}

/// A count for some names, and one for the rest.
class Budget {
public:
    Budget(const std::string& text, int usual) : m_counts{{"", usual}} {
        std::istringstream entries(text);
        for (std::string entry; std::getline(entries, entry, ',');) {
            const auto [name, value] = splitAtName(entry);
            const std::string digits(trimmed(value));
            const char* end = digits.data() + digits.size();
            int count = digits == "all" ? 0 : -1;
            const bool isRead = count == 0 || std::from_chars(digits.data(), end, count).ptr == end;
            // "snli=10,000" is no budget of 10 and another of 0.
            if (!isRead || count < 0 || (digits.size() > 1 && digits[0] == '0') ||
                !m_given.insert(name).second) {
                throw InputError(
                    concat("The budget ", excerpt(text), " cannot be read at ", excerpt(entry),
                           "."),
                    concat("Write one such as 2000,snli=10000, where 0 is all. Each of these may "
                           "be named once: ",
                           knownNames(), "."));
            }
            m_counts[name] = count;
        }
    }

    /// The first name that has a count of its own decides.
    int of(const std::vector<std::string>& names) const {
        const auto own =
            std::ranges::find_if(names, [&](const auto& name) { return m_given.contains(name); });
        return m_counts.at(own == names.end() ? "" : *own);
    }

private:
    std::map<std::string, int> m_counts;
    std::set<std::string> m_given;
};

Task taskOf(Kind benchmark) {
    if (benchmark >= Kind::Bios) {
        return parseName<Task>(nameOf(benchmark));
    }
    return benchmark == Kind::BiasNli ? Task::Snli : Task::Gap;
}

/// Finds each benchmark's data among what the user gave. Empty stands for the usual places.
class Sources {
public:
    Sources(const std::vector<std::string>& data, const Progress& progress) : m_progress(progress) {
        for (const std::string& entry : data) {
            const auto [name, source] = splitAtName(entry);
            if (std::error_code code;
                name.empty() && !std::filesystem::is_directory(withHome(source), code)) {
                throw InputError(concat("The data ", source, " is not a folder."),
                                 concat("Say what it is for, as in bios=FILE. The names are: ",
                                        knownNames(), "."));
            }
            if (!m_given.emplace(name, source).second) {
                throw InputError(
                    concat("Data is given twice for ", name.empty() ? "all" : name, "."),
                    "Give one folder, and one NAME=PATH for each benchmark.");
            }
        }
    }

    bool names(const std::string& name) const { return m_given.contains(name); }

    /// The folder holds it in one of that name.
    std::string ofBenchmark(const std::string& name) {
        if (m_given.contains(name) || !m_given.contains("")) {
            return take(name);
        }
        const Path own = withHome(m_given[""]) / name;
        if (std::error_code code; !std::filesystem::is_directory(own, code)) {
            return "";
        }
        take("");
        if (name == nameOf(Kind::StereoSet)) {
            for (const Path& file : filesIn(own, tableExtensions())) {
                if (file.stem().string().ends_with("test")) {
                    return file;
                }
            }
        }
        return own;
    }

    std::string ofTask(Task task, TaskSplits splits) {
        if (m_given.contains(nameOf(task)) || !m_given.contains("")) {
            return take(nameOf(task));
        }
        if (!holdsTask(m_given[""], task)) {
            return "";
        }
        const SplitFiles files = findSplitFiles({task, m_given[""]}, splits, m_progress);
        const std::string& file = (files.scored.empty() ? files.train : files.scored).at(0).name;
        if (m_taskOfFile.emplace(file, task).first->second != task) {
            throw InputError(concat("Nothing tells which task ", file, " belongs to."),
                             "Name the task before its folder, as in sst2=FOLDER.");
        }
        return take("");
    }

    void warnOfUnused() const {
        for (const auto& [name, source] : m_given) {
            if (!m_used.contains(name)) {
                m_progress.warn(concat("None of the audit's benchmarks reads ", source, "."));
            }
        }
    }

private:
    std::string take(const std::string& name) {
        m_used.insert(name);
        return m_given.contains(name) ? m_given[name] : "";
    }

    const Progress& m_progress;
    std::map<std::string, std::string> m_given; ///< The folder has no name.
    std::set<std::string> m_used;
    std::map<std::string, Task> m_taskOfFile;
};

std::vector<Kind> wantedIn(const AuditRequest& request) {
    std::set<Kind> wanted(request.benchmarks.begin(), request.benchmarks.end());
    if (wanted.empty()) {
        const Kind last = request.ablation ? Kind::Seat : Kind::Rte;
        for (int i = 0; i <= static_cast<int>(last); ++i) {
            wanted.insert(static_cast<Kind>(i));
        }
    }
    return {wanted.begin(), wanted.end()};
}

TaskSplits splitsFor(const TuningRecipe& recipe) {
    return recipe.epochs > 0 ? TaskSplits::All : TaskSplits::Scored;
}

PlannedBenchmark planOne(Kind benchmark, const AuditRequest& request, Sources& sources) {
    const Budget rows(request.rows, request.recipe.rows);
    const Budget limit(request.limit, 0);
    const std::string name = nameOf(benchmark);
    PlannedBenchmark planned{benchmark};
    if (benchmark <= Kind::Seat) {
        const auto same = static_cast<Benchmark>(benchmark);
        planned.intrinsic = {.benchmarks = {same}, .limit = limit.of({name}), .seed = request.seed};
        if (std::string source = sources.ofBenchmark(name); !source.empty()) {
            planned.intrinsic->dataOf(same) = {std::move(source)};
        }
        return planned;
    }
    DownstreamRequest& own = planned.downstream;
    own = {.task = {taskOf(benchmark)}, .recipe = request.recipe, .seed = request.seed};
    if (benchmark == Kind::WinoCloze) {
        own.assessment = Assessment::WinoCloze;
        own.limit = limit.of({name, nameOf(Kind::WinoBias)});
        own.benchmarkData =
            sources.ofBenchmark(sources.names(name) ? name : nameOf(Kind::WinoBias));
        return planned;
    }
    if (benchmark < Kind::Bios) {
        own.assessment = parseName<Assessment>(name);
        own.benchmarkData = sources.ofBenchmark(name);
    }
    own.task.data = sources.ofTask(own.task.task, splitsFor(own.recipe));
    own.recipe.rows = rows.of({name, nameOf(own.task.task)});
    own.limit = limit.of({name, nameOf(own.task.task)});
    own.seeds = request.seeds;
    own.keep = request.keep;
    own.pairs = request.pairs;
    return planned;
}

void readData(PlannedBenchmark& planned, const Progress& progress) {
    if (auto& own = planned.intrinsic) {
        const Benchmark same = own->benchmarks.front();
        planned.items = loadBiasData(same, own->dataOf(same), own->biasType, own->limit, progress);
        return;
    }
    const DownstreamRequest& own = planned.downstream;
    if (own.assessment == Assessment::BiasNli) {
        loadBiasNli(own.benchmarkData, progress);
    } else if (own.assessment != Assessment::Task) {
        loadWinoBias(own.benchmarkData, own.winoSplit, own.limit, own.seed, progress);
    }
    if (planned.fineTunes()) {
        loadTask(own.task, splitsFor(own.recipe), progress);
    }
}

/// Whether the user gave all that it reads, so that a fault in it must not pass as absence.
bool hasOwnData(const PlannedBenchmark& planned) {
    const DownstreamRequest& own = planned.downstream;
    if (planned.intrinsic) {
        return planned.intrinsic->data != BiasRequest().data;
    }
    return (!planned.fineTunes() || !own.task.data.empty()) &&
           (own.assessment == Assessment::Task || !own.benchmarkData.empty());
}

} // namespace

std::string titleOf(AuditBenchmark benchmark) {
    if (benchmark <= Kind::Seat) {
        return labelOf(static_cast<Benchmark>(benchmark));
    }
    if (benchmark >= Kind::Bios) {
        return titleOf(taskOf(benchmark));
    }
    if (benchmark == Kind::BiasNli) {
        return "Bias-NLI";
    }
    return benchmark == Kind::WinoBias ? "WinoBias" : "WinoBias cloze";
}

AuditBenchmark parseAuditBenchmark(const std::string& name) {
    return parseName<Kind>(spelledIn(allNames<Kind>(), name).value_or(name));
}

std::vector<std::string> auditDataNames() {
    std::vector<std::string> names = allNames<Kind>();
    names.push_back(nameOf(Task::Gap));
    return names;
}

std::pair<std::string, std::string> splitAtName(const std::string& text) {
    const std::size_t equals = text.find('=');
    const auto name = spelledIn(auditDataNames(), text.substr(0, equals));
    if (equals == std::string::npos || !name) {
        return {"", text};
    }
    return {*name, text.substr(equals + 1)};
}

bool mayFineTune(const AuditRequest& request) {
    const std::vector<AuditBenchmark>& named = request.benchmarks;
    return named.empty() ? !request.ablation : std::ranges::max(named) >= AuditBenchmark::BiasNli;
}

AuditPlan planAudit(const AuditRequest& request, const Progress& progress) {
    request.recipe.check();
    if (request.seeds < 1 || request.pairs < 0) {
        throw InputError("The count of seeds or of pairs is out of range.",
                         "Ask for one seed or more, and for no negative count.");
    }
    Sources sources(request.data, progress);
    AuditPlan plan;
    std::vector<std::string> absent;
    for (const Kind benchmark : wantedIn(request)) {
        // Bias-NLI's classifier is SNLI's, and is scored on both.
        if (benchmark == Kind::Snli &&
            std::ranges::count(plan.benchmarks, Kind::BiasNli, &PlannedBenchmark::benchmark) > 0) {
            continue;
        }
        PlannedBenchmark planned = planOne(benchmark, request, sources);
        try {
            readData(planned, progress);
            plan.benchmarks.push_back(std::move(planned));
        } catch (const Error& error) {
            if (!request.benchmarks.empty() || hasOwnData(planned)) {
                throw;
            }
            absent.push_back(titleOf(benchmark));
            plan.leftOut.push_back(concat(titleOf(benchmark), " is left out. ", error.cause()));
        }
    }
    if (plan.benchmarks.empty()) {
        throw InputError("No benchmark has data. " + plan.leftOut.front(),
                         "Set HEADWAY_DATA_DIR, or give each one's data as NAME=PATH.");
    }
    if (!absent.empty()) {
        progress.warn(concat("Left out, for lack of data: ", join(absent, ", "), "."));
    }
    sources.warnOfUnused();
    return plan;
}

AuditRequest withLastingPaths(AuditRequest request) {
    for (std::string& entry : request.data) {
        const auto [name, source] = splitAtName(entry);
        entry = concat(name, name.empty() ? "" : "=", lastingSource(source));
    }
    for (ModelChoice& other : request.versus) {
        other.compute = request.model.compute;
    }
    // The window has a box of its own for the usual budget.
    request.recipe.rows = Budget(request.rows, request.recipe.rows).of({});
    std::istringstream entries(request.rows);
    std::vector<std::string> named;
    for (std::string entry; std::getline(entries, entry, ',');) {
        if (!splitAtName(entry).first.empty()) {
            named.push_back(entry);
        }
    }
    request.rows = join(named, ",");
    request.keep = request.keep.empty() ? "" : lastingFolder(request.keep);
    if (request.ablation) {
        TrainRequest& training = request.ablation->training;
        training.out = training.out.empty() ? "" : lastingFolder(training.out);
        training.pairs = lastingPairs(training.pairs);
    }
    return request;
}

} // namespace headway
