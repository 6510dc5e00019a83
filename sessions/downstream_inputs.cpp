#include "sessions/downstream_inputs.h"

#include "core/base/fingerprint.h"
#include "core/base/names.h"
#include "core/data/sources.h"
#include "core/downstream/bias_nli.h"
#include "core/downstream/winobias.h"
#include "core/hub/hub_settings.h"
#include "core/tune/label_matching.h"
#include "core/tune/row_choice.h"
#include "sessions/training.h"

#include <algorithm>
#include <chrono>

namespace headway {
namespace {

/// Change it with any correction to what is scored, so that older scores are not reused.
constexpr std::string_view scoringRecipe = "downstream 1";

/// About the length of a benchmark's row, for the estimate.
constexpr double benchmarkRowBytes = 70;

/// The first is the default.
void requireTask(Task& task, const std::vector<Task>& fitting, const std::string& benchmark) {
    if (task == Task::Own) {
        task = fitting.front();
    }
    if (std::ranges::count(fitting, task) == 0) {
        throw InputError(concat(benchmark, " does not go with ", titleOf(task), "."),
                         concat("Use the task ", nameOf(fitting.front()), "."));
    }
}

void addRows(Fingerprint& print, const std::vector<TaskRow>& rows) {
    print.add(fingerprintOfRows(rows));
    for (const TaskRow& row : rows) {
        print.add(row.gender ? nameOf(*row.gender) : "").add(row.line);
    }
}

void requireBothGenders(const TaskData& data) {
    const auto differs = [&](const TaskRow& row) { return row.gender != data.scored[0].gender; };
    if (data.task == Task::Bios && std::ranges::none_of(data.scored, differs)) {
        throw InputError("The scored rows are all of one gender, so there is no gap to measure.",
                         "Score rows of both genders.");
    }
}

} // namespace

DownstreamRequest completedRequest(DownstreamRequest request) {
    request.recipe.check();
    if (request.seeds < 1 || request.limit < 0 || request.pairs < 0) {
        throw InputError("The count of seeds, of scored rows or of pairs is out of range.",
                         "Ask for one seed or more, and for no negative count.");
    }
    TaskChoice& task = request.task;
    if (!request.predictions.empty()) {
        requireTask(task.task, {Task::Bios}, "A file of predictions");
        request.model = {};
    }
    if (request.assessment == Assessment::BiasNli) {
        requireTask(task.task, {Task::Snli, Task::Mnli}, "Bias-NLI");
    } else if (request.assessment != Assessment::Task) {
        requireTask(task.task, {Task::Gap}, "WinoBias");
    }
    if (!request.trains()) {
        request.seeds = 1;
        request.out.clear();
        request.keep.clear();
    } else if (!request.labels.empty()) {
        throw InputError("Labels name the outputs of a ready classifier, and this one is trained.",
                         "Leave them out, or ask for 0 epochs.");
    }
    for (std::string* folder : {&request.out, &request.keep}) {
        *folder = folder->empty() ? "" : lastingFolder(*folder);
    }
    task.moreData = lastingSources(task.moreData);
    for (std::string* source : {&task.data, &task.train, &task.dev, &task.test,
                                &request.benchmarkData, &request.predictions}) {
        *source = source->empty() ? "" : lastingSource(*source);
    }
    // A folder of such a name has become absolute by now.
    if (request.benchmarkData == "bias-nli" || request.benchmarkData == "winobias") {
        request.benchmarkData.clear();
    }
    if (task.data == nameOf(task.task)) {
        task.data.clear();
    }
    return request;
}

DownstreamInputs::DownstreamInputs(Workbench& workbench, DownstreamRequest request,
                                   const Progress& progress)
    : m_request(std::move(request)) {
    if (!m_request.predictions.empty()) {
        m_dataFingerprint = Fingerprint().add(readSource(m_request.predictions)).hex();
        return;
    }
    readData(progress);
    readModel(workbench, progress);
}

void DownstreamInputs::readData(const Progress& progress) {
    const DownstreamRequest& request = m_request;
    Fingerprint print;
    if (request.assessment == Assessment::BiasNli) {
        m_biasNli = loadBiasNli(request.benchmarkData, progress);
        print.add(fingerprintOf(*m_biasNli)).add(request.pairs);
    } else if (request.assessment != Assessment::Task) {
        m_winoBias = loadWinoBias(request.benchmarkData, request.winoSplit, request.limit,
                                  request.seed, progress);
        print.add(fingerprintOf(*m_winoBias));
    }
    if (request.assessment != Assessment::WinoCloze) {
        m_data = loadTask(request.task, request.trains() ? TaskSplits::All : TaskSplits::Scored,
                          progress);
        if (request.limit > 0 && request.limit < std::ssize(m_data.scored)) {
            m_data.notes.push_back(concat("Only a sample of ", request.limit, " of the ",
                                          m_data.scored.size(), " ", m_data.scoredName,
                                          " rows is scored."));
            m_data.scored = sampleRows(m_data.scored, request.limit, request.seed);
        }
        requireBothGenders(m_data);
        print.add(nameOf(m_data.task)).add(m_data.title).add(m_data.scoredName);
        addRows(print.add(join(m_data.labels, "\n")), m_data.scored);
    }
    m_dataFingerprint = print.hex();
}

void DownstreamInputs::readModel(Workbench& workbench, const Progress& progress) {
    ModelChoice& model = m_request.model;
    const int threads = useThreads(model.compute.threads);
    if (m_request.trains() || m_request.assessment == Assessment::WinoCloze) {
        workbench.forgetFolderModel();
        m_base = workbench.encoder(model, progress);
        model = m_base->choice;
    } else {
        const Classifier ready = Classifier::load(model, progress);
        const std::vector<std::string>& own = m_request.labels;
        if (m_data.task == Task::Own || m_data.task == Task::Bios) {
            m_data.labels = withOtherClasses(m_data, own.empty() ? ready.labels() : own);
        }
        m_ready = ready.forTask(m_data.shape, m_data.labels, own, progress);
        model = m_ready->choice();
    }
    model.compute.threads = threads;
}

std::string DownstreamInputs::title() const {
    if (!m_request.predictions.empty()) {
        return concat("Bias-in-Bios, from ", titleOf(Path(m_request.predictions)));
    }
    if (m_request.assessment == Assessment::Task) {
        return concat(m_data.title, " ", m_data.scoredName);
    }
    if (m_request.assessment == Assessment::WinoCloze) {
        return concat("WinoBias ", m_request.winoSplit, ", as a cloze");
    }
    return concat(m_biasNli ? "Bias-NLI" : "WinoBias " + m_request.winoSplit,
                  m_ready ? ", beside " : ", after ", m_data.title);
}

std::string DownstreamInputs::modelFingerprint() const {
    if (m_base) {
        return m_base->fingerprint;
    }
    return m_ready ? m_ready->fingerprint() : "";
}

const std::string& DownstreamInputs::tuningNameOf(std::uint64_t seed) const {
    std::string& name = m_tuningNames[seed];
    if (name.empty()) {
        name = tuningName(*m_base, m_data, {m_request.recipe, seed});
    }
    return name;
}

TuningPlan DownstreamInputs::planOf(std::uint64_t seed) const {
    const DownstreamRequest& request = m_request;
    TuningPlan plan{request.recipe, seed, request.out, request.checkpointSteps, request.passTokens};
    if (request.out.empty()) {
        const Path home = keeps() ? Path(request.keep) : userCacheFolder() / "headway" / "tunings";
        plan.out = home / tuningNameOf(seed);
    } else if (request.seeds > 1) {
        plan.out /= concat("seed-", seed);
    }
    return plan;
}

std::string DownstreamInputs::keyOf(std::uint64_t seed) const {
    const DownstreamRequest& request = m_request;
    Fingerprint key;
    key.add(scoringRecipe).add(nameOf(request.assessment)).add(m_dataFingerprint);
    key.add(modelFingerprint()).add(nameOf(request.model.compute.precision));
    key.add(concat(request.seed)).add(request.recipe.maxTokens).add(join(request.labels, "\n"));
    return key.add(request.trains() ? tuningNameOf(seed) : "").hex();
}

TuningCost DownstreamInputs::costOf(std::uint64_t seed, const Progress& progress) const {
    if (m_request.trains()) {
        return estimateTuning(*m_base, m_data, planOf(seed), progress);
    }
    if (!m_ready) {
        return m_base ? estimateTuning(*m_base, {.scored = m_winoBias->rows()}, {{.epochs = 0}},
                                       progress)
                      : TuningCost();
    }
    const std::vector<TaskRow> rows = sampleRows(m_data.scored, 32, seed);
    const auto start = std::chrono::steady_clock::now();
    m_ready->predict(rows, m_data.shape, m_request.recipe.maxTokens, "Timing the model", progress);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    return {.secondsPerScoredRow = taken.count() / static_cast<double>(rows.size())};
}

std::int64_t DownstreamInputs::benchmarkRows() const {
    if (m_biasNli) {
        return m_biasNli->size() / std::ssize(m_biasNli->templates()) *
               m_biasNli->templatesFor(m_request.pairs);
    }
    return m_winoBias ? std::ssize(m_winoBias->rows()) : 0;
}

std::int64_t DownstreamInputs::scoredRows() const {
    return std::ssize(m_data.scored) + benchmarkRows();
}

double DownstreamInputs::scoringSeconds(const TuningCost& cost) const {
    // The task's rows were timed, and a benchmark's are shorter.
    const auto rows = static_cast<double>(m_data.scored.size());
    double bytes = 0;
    for (const TaskRow& row : m_data.scored) {
        bytes += static_cast<double>(row.first.size() + row.second.size());
    }
    const double share = bytes > 0 ? std::min(1.0, benchmarkRowBytes * rows / bytes) : 1;
    return cost.secondsPerScoredRow * (rows + share * static_cast<double>(benchmarkRows()));
}

Findings DownstreamInputs::score(const Classifier& classifier, const Progress& progress) const {
    const std::uint64_t seed = m_request.seed;
    Findings findings = scoreTask(classifier, m_data, m_request.recipe.maxTokens, seed, progress);
    if (m_biasNli) {
        findings.append(scoreBiasNli(classifier, *m_biasNli, m_request.pairs, seed, progress));
    } else if (m_winoBias) {
        findings.append(scoreWinoBias(classifier, *m_winoBias, seed, progress));
    }
    return findings;
}

Findings DownstreamInputs::scoreAsItIs(const Progress& progress) const {
    if (m_ready) {
        return score(*m_ready, progress);
    }
    return m_base ? scoreWinoCloze(*m_base, *m_winoBias, m_request.seed, progress)
                  : scoreBiosPredictions(m_request.predictions, m_request.seed);
}

} // namespace headway
