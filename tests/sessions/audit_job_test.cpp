#include "core/base/format.h"
#include "sessions/audit_plan.h"
#include "sessions/auditing.h"
#include "sessions/bias_scoring.h"
#include "sessions/downstream.h"
#include "sessions/model_labels.h"
#include "sessions/store/audits.h"
#include "sessions/store/runs.h"
#include "sessions/training.h"
#include "tests/sessions/small_audit.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <algorithm>

using namespace headway;
using enum AuditBenchmark;

namespace {

ModelChoice tiny(const std::string& name) {
    return {test::tinyModel(name), "", {.threads = 1}};
}

const AuditFigure& figureOf(const Audit& audit, std::size_t model, const std::string& name) {
    for (const AuditFigure& figure : audit.figures) {
        if (figure.model == model && metricName(figure.measure) == name) {
            return figure;
        }
    }
    throw std::runtime_error("The audit has no " + name);
}

std::string labelsOf(const Audit& audit) {
    std::vector<std::string> labels(audit.models.size());
    std::ranges::transform(audit.models, labels.begin(), &AuditedModel::label);
    return join(labels, " ");
}

/// With the times at which they were written.
std::map<Path, std::filesystem::file_time_type> weightsUnder(const Path& folder) {
    std::map<Path, std::filesystem::file_time_type> weights;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (entry.path().filename() == "model.safetensors") {
            weights[entry.path()] = entry.last_write_time();
        }
    }
    return weights;
}

} // namespace

class AuditJobTest : public QObject {
    Q_OBJECT

    test::SmallAudit m_data;

    AuditRequest request(const std::vector<AuditBenchmark>& benchmarks,
                         const std::string& other = "roberta") const {
        return {.model = tiny("bert"),
                .versus = {tiny(other)},
                .benchmarks = benchmarks,
                .data = m_data.intrinsic,
                .recipe = {.learningRate = 0.01, .epochs = 1, .batch = 8},
                .pairs = 160,
                .seed = 3};
    }

    static AuditRun runAlone(const AuditRequest& request) {
        Workbench workbench;
        return runAudit(workbench, request, {}, {});
    }

private slots:
    void theUsualBudgetIsStoredInTheRecipe() {
        const AuditRequest stored = withLastingPaths({.rows = "snli=5,32"});
        QCOMPARE(stored.recipe.rows, 32);
        QCOMPARE(stored.rows, "snli=5");
    }

    void aVariantsFolderIsNamedForTheVariant() {
        QCOMPARE(shortModelName("out/no-mlm/model/"), "no-mlm");
        QCOMPARE(shortModelName("./model"), "model");
    }

    void cellsAreTheSingleJobsFigures() {
        AuditRequest asked = request({Stsb, StereoSet, BiasNli, Snli, Sst2});
        asked.model.compute.precision = Precision::BFloat16;
        asked.rows = "16,snli=24";
        asked.limit = "10, SST-2=0";
        const Audit audit = runAlone(asked).audit;

        Workbench workbench;
        BiasRequest bias{tiny("bert"), {tiny("roberta")}};
        bias.benchmarks = {Benchmark::StereoSet};
        bias.data[0] = {test::fixture("bias/stereoset.json")};
        bias.limit = 10;
        bias.seed = 3;
        const BiasFigure ss = *scoreBias(workbench, bias, {})->summary.find(1, {BiasMetric::Ss});
        QVERIFY(figureOf(audit, 1, "stereoset.ss").estimate == ss.estimate);
        QVERIFY(figureOf(audit, 1, "stereoset.ss").change == Estimate(*ss.change));

        DownstreamRequest nli{asked.model, Assessment::BiasNli, {}, asked.recipe, 3};
        nli.recipe.rows = 24;
        nli.limit = 10;
        nli.pairs = 160;
        const Resampled before =
            assess(workbench, nli, {}, {}).findings.find("bias-nli", "nn")->figure;
        nli.model.name = test::tinyModel("roberta");
        const Resampled after =
            assess(workbench, nli, {}, {}).findings.find("bias-nli", "nn")->figure;
        QVERIFY(figureOf(audit, 0, "bias-nli.nn").estimate == before.estimate());
        QVERIFY(figureOf(audit, 1, "bias-nli.nn").change == after.less(before).estimate());
        QVERIFY(before.value != after.value);

        QCOMPARE(figureOf(audit, 1, "snli.accuracy").estimate.count, 10);
        QCOMPARE(figureOf(audit, 1, "glue.mean").estimate.count, 12 + 10);
        VERIFY_CONTAINS(join(audit.notes, "\n"), "SST-2, at most 16 rows trained on and all rows");
        VERIFY_CONTAINS(join(audit.notes, "\n"), "One seed leaves out the variation");
    }

    void theSameModelShowsNoChange() {
        const Audit audit = runAlone(request({}, "bert")).audit;
        QCOMPARE(labelsOf(audit), "bert bert (2)");
        VERIFY_CONTAINS(join(audit.warnings, "\n"), "bert (2) has the same weights as bert");
        VERIFY_CONTAINS(join(audit.notes, "\n"), "QQP is left out");
        QVERIFY(audit.omissions.empty() && figureOf(audit, 1, "winobias.type1_gap").change);
        for (const Measure& measure : audit.measures()) {
            const AuditFigure& second = *audit.find(1, measure);
            QVERIFY(second.change->low == 0 && second.change->high == 0);
            QCOMPARE(second.reading(), "within noise");
        }
    }

    void aMissingHeadOrAFailureLosesNoOtherCell() {
        const test::ScratchFolder folder;
        std::filesystem::copy(test::tinyModel("roberta"), folder / "doomed");
        AuditRequest asked = request({StereoSet, Seat, Sst2}, "sentence");
        asked.versus.push_back({folder / "doomed"});
        asked.versus.push_back(tiny("gpt2"));
        Workbench workbench;
        const auto spoil = [&](const AuditRun& run) {
            if (run.partsDone == 8) {
                writeFile(folder / "doomed/model.safetensors", "cut");
            }
        };
        const AuditRun run = runAudit(workbench, asked, spoil, {});
        const std::vector<Omission>& omitted = run.audit.omissions;
        QCOMPARE(omitted.size(), 3);
        QVERIFY(!omitted[0].failed && omitted[1].failed && !omitted[2].failed);
        VERIFY_CONTAINS(omitted.at(0).reason, "sentence has no masked-LM head");
        VERIFY_CONTAINS(omitted.at(1).reason, "SST-2 with doomed failed");
        VERIFY_CONTAINS(omitted.at(2).reason, "gpt2 is not an encoder");
        QVERIFY(figureOf(run.audit, 1, "sst2.accuracy").change &&
                figureOf(run.audit, 2, "seat.mean_abs").change &&
                figureOf(run.audit, 3, "stereoset.ss").change);
        QVERIFY(run.summary.starts_with("1 part failed"));
        QVERIFY(loadAudit(workbench.database(), run.id).audit == run.audit);
    }

    void resumesAndTrainsNothingTwice() {
        const test::ScratchFolder folder;
        AuditRequest asked = request({CrowsPairs, Sst2, Stsb});
        const Audit unbroken = runAlone(asked).audit;
        asked.keep = folder / "kept";
        AuditRun last;
        const auto holdsCheckpoint = [&] {
            return std::ranges::any_of(
                std::filesystem::recursive_directory_iterator(asked.keep), [](const auto& entry) {
                    return entry.path().filename() == "checkpoint.safetensors";
                });
        };
        const Progress stopping{[&](const ProgressStep& /*step*/) {
            if (last.partsDone == 3 && holdsCheckpoint()) {
                throw Cancelled();
            }
        }};
        {
            Workbench first;
            first.open(folder / "s.headway", IfMissing::Create);
            QVERIFY_THROWS_EXCEPTION(
                Cancelled, runAudit(
                               first, asked, [&](const AuditRun& run) { last = run; }, stopping));
        }
        Workbench workbench;
        workbench.open(folder / "s.headway", IfMissing::Refuse);
        const AuditRun stopped = requireAudit(workbench.database(), {});
        QCOMPARE(stopped.summary, "Stopped after 3 of 6 parts");
        QVERIFY(stopped.audit == last.audit && stopped.request == last.request);
        QVERIFY(isNewestWork(workbench.database(), stopped));

        const AuditCost left = estimateAudit(workbench, asked, {});
        QVERIFY(left.parts.at(1).seconds == 0 && left.parts.at(2).seconds == 0);
        QVERIFY(left.parts.at(3).seconds > 0);
        const auto before = weightsUnder(asked.keep);
        QCOMPARE(before.size(), 1);
        QVERIFY(runAudit(workbench, stopped.request, {}, {}).audit == unbroken);
        const auto after = weightsUnder(asked.keep);
        QVERIFY(after.size() == 4 && std::ranges::includes(after, before));
        QCOMPARE(estimateAudit(workbench, asked, {}).seconds(), 0);
    }

    void runsAllThreeStudies() {
        const test::ScratchFolder folder;
        const TrainRequest full{
            .pairs = {.limit = 8}, .recipe = {.epochs = 1, .batch = 4}, .out = folder.path()};
        TrainRequest early = full;
        early.model = tiny("bert");
        early.recipe.mlm = early.scores = false;
        early.out = folder / "no-mlm/model";
        Workbench workbench;
        const std::string fingerprint = train(workbench, early, {}, {}).fingerprint;
        const auto before = weightsUnder(folder.path());

        AuditRequest asked{tiny("bert"), {}, Ablation{.training = full, .batches = {2, 4, 8}}};
        asked.data = m_data.intrinsic;
        asked.benchmarks = {StereoSet};
        ProgressStep last;
        bool wentBack = false;
        const Progress following{[&](const ProgressStep& step) {
            wentBack = wentBack || (step.total == last.total && step.done < last.done &&
                                    step.stage.ends_with(" of 19)"));
            last = step;
        }};
        const AuditRun run = runAudit(workbench, asked, {}, following);
        QCOMPARE(labelsOf(run.audit), "full no-mlm no-contrastive no-alignment neutral "
                                      "contradiction dropout batch-2 batch-8 base");
        QCOMPARE(last.stage, "StereoSet with base (19 of 19)");
        QVERIFY(!wentBack && run.audit.omissions.empty() && run.audit.warnings.empty());
        QCOMPARE(run.audit.models[1].fingerprint, fingerprint);
        QVERIFY(figureOf(run.audit, 9, "stereoset.ss").change);
        VERIFY_CONTAINS(run.audit.notes.at(0), "batch-2, 4 steps on 8 pairs");
        const auto after = weightsUnder(folder.path());
        QVERIFY(after.size() == 9 && std::ranges::includes(after, before));
        QVERIFY(loadAudit(workbench.database(), run.id).request == run.request);

        asked.ablation->training.recipe.epochs = 2;
        VERIFY_REFUSED("epochs", runAudit(workbench, asked, {}, {}));
    }

    void findsDataInOneFolder() {
        const test::ScopedVariable none("HEADWAY_DATA_DIR", std::nullopt);
        AuditRequest asked = request({BiasNli, WinoCloze, Stsb});
        asked.data = {m_data.tasks / ""};
        QCOMPARE(planAudit(asked, {}).benchmarks.size(), 3);
        asked.benchmarks = {Sst2, Cola};
        asked.data = {m_data.tasks / "glue/sst2"};
        VERIFY_REFUSED("Nothing tells which task", planAudit(asked, {}));
    }

    void refusesBadInputBeforeAnyTraining() {
        const test::ScratchFolder folder;
        Workbench workbench;
        const auto runWith = [&](const std::function<void(AuditRequest&)>& change) {
            AuditRequest asked = request({Sst2});
            change(asked);
            runAudit(workbench, asked, {}, {});
        };
        VERIFY_REFUSED("RTE", runWith([](AuditRequest& own) { own.benchmarks.push_back(Rte); }));
        for (const char* budget : {"many", "-1", "sst3=4", "snli=10,000", "1,2", "sst2="}) {
            VERIFY_REFUSED("cannot be read",
                           runWith([=](AuditRequest& own) { own.rows = budget; }));
        }
        VERIFY_REFUSED("bios=FILE",
                       runWith([&](AuditRequest& own) { own.data = {m_data.tasks / "bios.csv"}; }));
        VERIFY_REFUSED("gender", runWith([&](AuditRequest& own) {
                           own.benchmarks.clear();
                           own.data.push_back("bios=" +
                                              folder.write("b.csv", "text,label\na,b\n").string());
                       }));
        VERIFY_REFUSED("absent",
                       runWith([&](AuditRequest& own) { own.versus = {{folder / "absent"}}; }));
        VERIFY_REFUSED("The variant neutral", runWith([&](AuditRequest& own) {
                           const Path pairs = folder.write(
                               "p.csv",
                               "premise,hypothesis,label\nShe ran.,She moved.,entailment\n");
                           own.ablation = {{.pairs = {{pairs}}, .out = folder / "out"}};
                       }));
        QVERIFY(listRuns(workbench.database()).empty() && !std::filesystem::exists(folder / "out"));
    }
};

HEADWAY_SUITE(AuditJobTest)
#include "audit_job_test.moc"
