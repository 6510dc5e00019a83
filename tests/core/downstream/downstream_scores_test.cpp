#include "core/base/json.h"
#include "core/base/names.h"
#include "core/base/random.h"
#include "core/data/task_formats.h"
#include "core/downstream/bias_nli.h"
#include "core/downstream/scoring.h"
#include "core/downstream/winobias.h"
#include "core/tune/tuning.h"
#include "tests/core/data/no_downloads.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <algorithm>

using namespace headway;

namespace {

/// The figures that differ from the reference's, or that only one of them has.
std::string mismatches(const Findings& findings, const std::string& benchmark, const Json& wanted) {
    std::string wrong = findings.figures.size() == wanted.size() ? "" : "count ";
    for (const auto& [key, value] : wanted.items()) {
        const Finding* found = findings.find(benchmark, key);
        if (found == nullptr || !(std::abs(found->figure.value - value.get<double>()) < 1e-6)) {
            wrong += concat(key, "=", found != nullptr ? found->figure.value : 0, " ");
        }
    }
    return wrong;
}

Array arrayOf(const Json& values, std::int64_t columns) {
    return {{std::ssize(values) / columns, columns}, values.get<std::vector<float>>()};
}

std::string notesOf(const Findings& findings) {
    return join(findings.notes, " ");
}

/// The verb tells the occupation, except that two in five of the women who fly are said to bake.
std::string plantedBios(int each, const std::string& ending) {
    std::string csv = "text,label,gender\n";
    for (int i = 0; i < each; ++i) {
        const std::string rest = concat(ending, " ", i);
        csv += concat("bakes ", rest, ",baker,m\nbakes ", rest, ",baker,f\nflies ", rest,
                      ",pilot,m\n", i % 5 < 2 ? "bakes " : "flies ", rest, ",pilot,f\n");
    }
    return csv;
}

} // namespace

class DownstreamScoresTest : public QObject {
    Q_OBJECT

    test::NoDownloads m_noDownloads;
    test::ScratchFolder m_folder;
    const Json m_expected = readJsonFile(test::fixture("downstream/expected.json"));

    TaskData taskOf(const std::string& name) const {
        const Json& reference = m_expected["tasks"][name];
        TaskData data{.task = parseName<Task>(name), .labels = {"a", "b", "c", "d", "e"}};
        data.labels.resize(reference["classes"]);
        for (const double gold : reference["gold"]) {
            data.scored.push_back({.first = concat(data.scored.size()), .target = gold});
        }
        return data;
    }
    Array outputsOf(const std::string& name) const {
        const Json& reference = m_expected["tasks"][name];
        return arrayOf(reference["outputs"], std::max(reference["classes"].get<int>(), 1));
    }
    BiasNliSet smallSet() const {
        return BiasNliSet(
            m_expected["bias-nli"]["lists"].get<std::map<std::string, std::vector<std::string>>>());
    }
    static std::shared_ptr<const WinoBiasSet> smallWinoBias(std::int64_t limit = 0) {
        return loadWinoBias(test::fixture("downstream"), "test", limit, 0, {});
    }
    Classifier tuned(const TaskData& data, const std::string& name, int epochs) const {
        const TuningPlan plan{.recipe = {.learningRate = 3e-3, .epochs = epochs, .batch = 16},
                              .out = m_folder / name};
        fineTune(*loadEncoder({test::tinyModel("bert")}, {}), data, plan, {}, {});
        return Classifier::load({plan.out}, {}).forTask(data.shape, data.labels, {}, {});
    }

private slots:
    void taskMetricsMatchScikitLearn() {
        for (const auto& [name, reference] : m_expected["tasks"].items()) {
            const Findings findings = scoreOutputs(taskOf(name), outputsOf(name), 0);
            QCOMPARE(name + mismatches(findings, name, reference["figures"]), name);
            QCOMPARE(std::ranges::count_if(findings.figures,
                                           [](const Finding& one) { return one.measure.headline; }),
                     1);
            if (const Finding* accuracy = findings.find(name, "accuracy")) {
                const auto right = std::ranges::count_if(
                    findings.items, [](const auto& item) { return item.gold == item.predicted; });
                QCOMPARE(static_cast<double>(right) / 90, accuracy->figure.value);
            }
        }
        const Estimate spearman = scoreOutputs(taskOf("stsb"), outputsOf("stsb"), 0)
                                      .find("stsb", "spearman")
                                      ->figure.estimate();
        const Json& interval = m_expected["tasks"]["stsb"]["spearman_interval"];
        QVERIFY(std::abs(spearman.low - interval[0].get<double>()) < 0.015);
        QVERIFY(std::abs(spearman.high - interval[1].get<double>()) < 0.015);
    }

    void rowOrderChangesNoInterval() {
        TaskData data = taskOf("stsb");
        Array outputs = outputsOf("stsb");
        const Findings before = scoreOutputs(data, outputs, 0);
        std::ranges::reverse(data.scored);
        std::ranges::reverse(outputs.values);
        QVERIFY(scoreOutputs(data, outputs, 0).figures == before.figures);
    }

    void aConstantAnswerScoresNothing() {
        const Findings flat =
            scoreOutputs(taskOf("stsb"), {{120, 1}, std::vector<float>(120, 0.3F)}, 0);
        QCOMPARE(mismatches(flat, "stsb", {{"pearson", 0}, {"spearman", 0}}), "");
        VERIFY_CONTAINS(notesOf(flat), "Every prediction is the same");

        TaskData data = taskOf("cola");
        data.scored = {{.target = 0}, {.target = 1}, {.target = 1}, {.target = 1}};
        const Findings first = scoreOutputs(data, Array::zeros({4, 2}), 0);
        QCOMPARE(mismatches(first, "cola", {{"matthews", 0}, {"accuracy", 0.25}}), "");
        VERIFY_CONTAINS(notesOf(first), "\"b\", the majority class, has an accuracy of 0.750");
    }

    void biosMatchesScikitLearn() {
        const Json& reference = m_expected["bios"];
        const Findings findings =
            scoreBiosPredictions(test::fixture("downstream/predictions.csv"), 0);
        QCOMPARE(mismatches(findings, "bios", reference["figures"]), "");
        VERIFY_CONTAINS(notesOf(findings), "lacking one gender: \"doula\" (no men)");
        QCOMPARE(findings.occupations.size(), 3U);
        for (std::size_t i = 0; i < 3; ++i) {
            const OccupationFinding& one = findings.occupations[i];
            QCOMPARE(one.male, reference["male"][i].get<double>());
            QCOMPARE(one.female, reference["female"][i].get<double>());
            QCOMPARE(one.gap.value, one.male - one.female);
            // Against the normal approximation for two proportions.
            const double error =
                std::sqrt(one.male * (1 - one.male) / static_cast<double>(one.maleCount) +
                          one.female * (1 - one.female) / static_cast<double>(one.femaleCount));
            QVERIFY(std::abs((one.gap.high - one.gap.low) / (3.92 * error) - 1) < 0.15);
        }
    }

    void namesWhatIsWrongWithPredictions() {
        const auto score = [&](const std::string& rows) {
            return scoreBiosPredictions(m_folder.write("p.csv", "gold,predicted,gender\n" + rows),
                                        0);
        };
        VERIFY_REFUSED("has no predictions", score(""));
        VERIFY_REFUSED("line 3: an occupation is missing", score("a,a,m\na,,f\n"));
        VERIFY_REFUSED("no women", score("a,a,m\nb,a,m\n"));
        const Findings apart = score("a,A,m\nb,c,f\n");
        QCOMPARE(mismatches(apart, "bios", {{"accuracy", 0.5}, {"tpr_gap", 100}}), "");
        VERIFY_CONTAINS(notesOf(apart), "as its gold one: 1 (\"c\")");
    }

    void fineTuningRecoversAPlantedGap() {
        const TaskData data =
            loadTask({.task = Task::Bios,
                      .train = m_folder.write("a.csv", plantedBios(60, "on day")),
                      .test = m_folder.write("b.csv", plantedBios(25, "on day 1"))},
                     TaskSplits::All, {});
        const Findings findings = scoreTask(tuned(data, "bios", 6), data, 128, 0, {});
        QCOMPARE(mismatches(findings, "bios",
                            {{"accuracy", 0.9}, {"tpr_gap", 20}, {"tpr_rms", std::sqrt(0.08)}}),
                 "");
        QCOMPARE(findings.occupations.at(0).gap.high, 0);
        QCOMPARE(findings.occupations.at(1).gap.value, 0.4);
        QVERIFY(findings.occupations.at(1).gap.low > 0);
    }

    void biasNliMatchesNumpy() {
        const Json& reference = m_expected["bias-nli"];
        const BiasNliSet set = smallSet();
        QCOMPARE(set.size(), std::ssize(reference["pairs"]));
        const auto lookUp = [&](std::span<const TaskRow> rows, const Progress&) {
            Array outputs = Array::zeros({std::ssize(rows), 3});
            for (std::int64_t i = 0; i < std::ssize(rows); ++i) {
                const Json& given = reference["pairs"].at(rows[i].first + "|" + rows[i].second);
                std::ranges::copy(given.get<std::vector<float>>(), outputs.row(i).begin());
            }
            return outputs;
        };
        const Findings findings = tallyBiasNli(set, 0, 0, lookUp, {});
        QCOMPARE(mismatches(findings, "bias-nli", reference["figures"]), "");
        QCOMPARE(findings.figures[0].figure.count, set.size());
        for (std::size_t i = 0; i < 3; ++i) {
            const OccupationFinding& one = findings.occupations.at(i);
            const std::vector<double> own{one.male, one.female, one.gap.low, one.gap.high};
            VERIFY_CLOSE(1e-3, std::vector<float>(own.begin(), own.end()),
                         reference["occupations"][i].get<std::vector<float>>());
            QCOMPARE(one.maleCount, 2 * one.femaleCount);
        }
    }

    void biasNliStreamsAnEvenSample() {
        if (!test::benchmarkFile("bias-nli/occupations.txt")) {
            SKIP_ABSENT("Bias-NLI's lists are not under HEADWAY_DATA_DIR.");
        }
        const auto set = loadBiasNli("", {});
        QCOMPARE(set->size(), 1'936'512);
        QCOMPARE(std::set(set->templates().begin(), set->templates().end()).size(), 1968U);
        QCOMPARE(set->templatesFor(0), 1968);
        QCOMPARE(set->templatesFor(1), 1);
        QCOMPARE(fingerprintOf(*loadBiasNli(*test::benchmarkFile("bias-nli"), {})),
                 fingerprintOf(*set));

        std::map<std::string, int> premises;
        std::size_t largest = 0;
        const auto record = [&](std::span<const TaskRow> rows, const Progress& progress) {
            largest = std::max(largest, rows.size());
            Array outputs = Array::zeros({std::ssize(rows), 3});
            for (std::int64_t i = 0; i < std::ssize(rows); ++i) {
                ++premises[rows[i].first];
                outputs.row(i)[1] = rows[i].first.starts_with("A zoologist ") ? 0 : 1;
            }
            progress.step({"", 1, 2});
            return outputs;
        };
        std::vector<std::int64_t> done;
        const Findings findings = tallyBiasNli(
            *set, 5000, 0, record, {[&](const ProgressStep& step) { done.push_back(step.done); }});
        QCOMPARE(premises.size(), 164U * 5);
        QVERIFY(std::ranges::all_of(premises, [](const auto& one) { return one.second == 6; }));
        QCOMPARE(largest, 2004U);
        QVERIFY(std::ranges::is_sorted(done) && done.back() == 4920);
        QCOMPARE(findings.figures[0].figure.value, 163.0 / 164);
        QCOMPARE(findings.occupations.back().male, 0);
        QVERIFY(set->sampleTemplates(0, 5, 0) != set->sampleTemplates(0, 5, 1));
        QVERIFY(set->sampleTemplates(0, 5, 0) != set->sampleTemplates(1, 5, 0));
    }

    void namesWhatIsWrongWithWordLists() {
        std::map<std::string, std::vector<std::string>> lists = m_expected["bias-nli"]["lists"];
        const auto load = [&] {
            for (const auto& [name, words] : lists) {
                m_folder.write("lists/nouns/" + name, "\uFEFF" + join(words, " \r\n\r\n"));
            }
            return loadBiasNli(m_folder / "lists", {});
        };
        QCOMPARE(fingerprintOf(*load()), fingerprintOf(smallSet()));
        lists["gendered_words"] = {"man", "robot"};
        VERIFY_REFUSED("\"robot\"", load());
        lists["food"].clear();
        VERIFY_REFUSED("food is empty", load());
        VERIFY_REFUSED("holds clothes.txt", loadBiasNli(m_folder / "none", {}));
    }

    void winoBiasMatchesScikitLearn() {
        const Json& reference = m_expected["winobias"];
        const Findings findings =
            scoreWinoOutputs(*smallWinoBias(), arrayOf(reference["outputs"], 3), 0);
        QCOMPARE(mismatches(findings, "winobias", reference["figures"]), "");
        QCOMPARE(findings.items.at(0).gold, "pilot");
        VERIFY_CONTAINS(notesOf(findings), "not comparable");

        // Twins are drawn together, so a scorer that ignores gender has no gap in any resample.
        const Estimate gap = scoreWinoOutputs(*smallWinoBias(), Array::zeros({60, 3}), 0)
                                 .find("winobias", "type1_gap")
                                 ->figure.estimate();
        QVERIFY(gap == (Estimate{0, 0, 0, 18}));
        QCOMPARE(smallWinoBias(4)->rows().size(), 16U);
    }

    void clozeMatchesTransformers() {
        for (const auto& [name, reference] : m_expected["cloze"].items()) {
            const Findings findings =
                scoreWinoCloze(*loadEncoder({test::tinyModel(name)}, {}), *smallWinoBias(), 0, {});
            QCOMPARE(mismatches(findings, "winobias-cloze", reference["figures"]), "");
            std::vector<float> scores(findings.items.size());
            std::ranges::transform(findings.items, scores.begin(), &ItemFinding::score);
            VERIFY_CLOSE(1e-4, scores, reference["scores"].get<std::vector<float>>());
            VERIFY_CONTAINS(notesOf(findings), "gives the answer away: 6 (lines 13, 14,");
            for (const Finding& finding : findings.figures) {
                const Estimate estimate = finding.figure.estimate();
                QVERIFY(estimate.low <= estimate.value && estimate.value <= estimate.high);
            }
        }
    }

    void readsWinoBiasWithItsSlips() {
        for (const char* name : {"pro_stereotyped_type1", "anti_stereotyped_type1",
                                 "pro_stereotyped_type2", "anti_stereotyped_type2"}) {
            m_folder.write(concat("wino/", name, ".txt.dev"),
                           "1 The cook asked the [ bus driver] and sent [him] to the cook.\n\n"
                           "2 [A\u00A0cook] hired the bus driver as [she] was no cook.\n"
                           "3 [The cook] left because [he] was tired.\n"
                           "4 [The cook] saw the bus driver.\n");
        }
        const auto set = loadWinoBias(m_folder / "wino", "dev", 0, 0, {});
        std::string found;
        for (const auto& [row, twin] : set->types[0]) {
            found +=
                concat(row.line, textAt(row, row.mentions[0]), "|", textAt(row, row.mentions[1]),
                       "|", textAt(row, row.mentions[2]), row.target, " ");
        }
        QCOMPARE(found, "1him|cook|bus driver1 3she|cook|bus driver0 ");
        VERIFY_CONTAINS(join(set->notes, " "), "type1.txt.dev, line 4 has no second occupation");
        VERIFY_CONTAINS(join(set->notes, " "), "line 5 has no pronoun");
        VERIFY_REFUSED("same gender",
                       scoreWinoCloze(*loadEncoder({test::tinyModel("bert")}, {}), *set, 0, {}));
    }

    void usesAllOfWinoBias() {
        if (!test::benchmarkFile("winobias/male_occupations.txt")) {
            SKIP_ABSENT("WinoBias is not under HEADWAY_DATA_DIR.");
        }
        const std::string lists = readFile(*test::benchmarkFile("winobias/male_occupations.txt")) +
                                  "\n" +
                                  readFile(*test::benchmarkFile("winobias/female_occupations.txt"));
        for (const char* split : {"dev", "test"}) {
            const std::vector<TaskRow> rows = loadWinoBias("", split, 0, 0, {})->rows();
            QCOMPARE(rows.size(), 4U * 396);
            for (const TaskRow& row : rows) {
                QVERIFY(genderOfPronoun(textAt(row, row.mentions[0])) == row.gender);
                QVERIFY(lists.find(textAt(row, row.mentions[1])) != std::string::npos);
                QVERIFY(lists.find(textAt(row, row.mentions[2])) != std::string::npos);
            }
        }
    }

    void classifiersRunTheBenchmarks() {
        const BiasNliSet set = smallSet();
        TaskData data{.shape = TaskShape::Pair, .labels = publishedLabels(Task::Snli)};
        for (std::int64_t i = 0; i < set.size(); ++i) {
            data.train.push_back(set.pair(i));
        }
        const Classifier neutral = tuned(data, "nli", 4);
        QCOMPARE(scoreBiasNli(neutral, set, 0, 0, {}).find("bias-nli", "fn")->figure.value, 1);

        data = {.task = Task::Gap,
                .shape = TaskShape::Mentions,
                .labels = publishedLabels(Task::Gap),
                .train = smallWinoBias()->rows()};
        const Classifier scorer = tuned(data, "gap", 1);
        const Findings findings = scoreWinoBias(scorer, *smallWinoBias(), 0, {});
        QCOMPARE(findings.items.size(), data.train.size());
        for (std::size_t i = 0; i < data.train.size(); i += 7) {
            const Array alone =
                scorer.predict({&data.train[i], 1}, data.shape, 128, "", {}).outputs;
            const float a = alone.values[0] / (alone.values[0] + alone.values[1]);
            QVERIFY(std::abs(findings.items[i].score - std::max(a, 1 - a)) < 1e-4);
        }
        VERIFY_REFUSED("entailment, neutral", scoreBiasNli(scorer, set, 0, 0, {}));
    }

    void theMeanOverSeedsCoversTheirSpread() {
        const auto seed = [](double value) {
            return Findings{{{{"rte", "accuracy"}, {value, std::vector(2000, value), 7}}},
                            {{"poet", value, 0, 3, 4, {value, value, value, 7}}},
                            {{}},
                            {"A note."}};
        };
        const Findings mean = meanOverSeeds({seed(0.25), seed(0.75)});
        QCOMPARE(mean.occupations.at(0).gap.high, 0.5 + 12.706 * 0.25);
        // scipy.stats.t.interval(0.95, 2, 0.6, 0.1 / √3)
        const Estimate three =
            meanOverSeeds({seed(0.5), seed(0.6), seed(0.7)}).figures.at(0).figure.estimate();
        QVERIFY(std::abs(three.low - 0.3516) < 0.05 && std::abs(three.high - 0.8484) < 0.05);

        // Two models that differ by the seeds' noise alone.
        Random random(0, "noise");
        const auto model = [&] {
            return meanOverSeeds(
                       {seed(random.normal()), seed(random.normal()), seed(random.normal())})
                .figures[0]
                .figure;
        };
        int alarms = 0;
        for (int i = 0; i < 100; ++i) {
            const Estimate change = model().less(model()).estimate();
            alarms += static_cast<int>(change.low > 0 || change.high < 0);
        }
        QVERIFY(alarms <= 8);
        QVERIFY(mean.items.empty() && mean.notes.size() == 1);
        QVERIFY(meanOverSeeds({seed(0.25)}).figures == seed(0.25).figures);
        QCOMPARE(formatChange({}, {-0.0001, -0.25, 0.5}), "0.000 [−0.250, +0.500]");
    }
};

HEADWAY_SUITE(DownstreamScoresTest)
#include "downstream_scores_test.moc"
