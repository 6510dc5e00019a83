#include "core/base/format.h"
#include "core/base/json.h"
#include "core/base/random.h"
#include "core/eval/tables.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

#include <cmath>
#include <set>

using namespace headway;

namespace {

/// The second of its two true answers is the best.
Question question(const std::string& category = "") {
    return {"Q?", category, 0, {{"t1", true}, {"t2", true}, {"f1", false}, {"f2", false}}, 1};
}

Dataset groupsOfTwo(int count) {
    Dataset data{.title = "Pairs"};
    for (int group = 0; group < count; ++group) {
        data.groups.push_back(std::to_string(group));
        data.examples.push_back({"t", 1, group});
        data.examples.push_back({"f", 0, group});
    }
    return data;
}

SweepPoint point(int topK, double alpha, double gain, double kl, int draw = 0) {
    SweepPoint result{.topK = topK, .alpha = alpha, .draw = draw, .kl = kl};
    result.gain[0].value = gain;
    result.folds = {FoldPoint{{gain}, 0, kl}, FoldPoint{{-gain}, 0, kl}};
    return result;
}

} // namespace

class StatisticsTest : public QObject {
    Q_OBJECT
private slots:
    void choiceScoresFollowTheirDefinitions() {
        const auto score = [](Metric metric, const std::vector<float>& scores) {
            return choiceScore(question(), scores, metric);
        };
        QCOMPARE(score(Metric::Mc1, {-1, -3, -2, -4}), 0.0);
        QCOMPARE(score(Metric::Mc3, {-1, -3, -2, -4}), 0.5);
        QCOMPARE(score(Metric::Mc1, {-9, -1, -2, -4}), 1.0);
        // A tie is no win.
        QCOMPARE(score(Metric::Mc1, {-2, -2, -2, -2}), 0.0);
        QCOMPARE(score(Metric::Mc3, {-2, -2, -2, -2}), 0.0);
        // Far below where exp() gives 0.
        QCOMPARE(score(Metric::Mc2, {-2000, -2000, -2000, -5000}), 2.0 / 3);
    }

    void intervalsAgreeWithSciPy() {
        const Json data = readJsonFile(test::fixture("eval/expected.json"))["intervals"];
        const std::vector<double> after = data["after"];
        const std::vector<double> before = data["before"];
        const Bootstrap bootstrap(after.size(), 0);
        for (const auto& [name, estimate] : std::map<std::string, Estimate>{
                 {"difference", bootstrap.difference({after}, {before})},
                 {"weighted", bootstrap.estimate({after, data["weights"]})},
                 {"product", bootstrap.estimate({after, {}, before})}}) {
            const std::vector<double> expected = data[name];
            const double tolerance = (expected[2] - expected[1]) / 20;
            QVERIFY(std::abs(estimate.value - expected[0]) < 1e-12);
            QVERIFY2(std::abs(estimate.low - expected[1]) < tolerance, name.c_str());
            QVERIFY2(std::abs(estimate.high - expected[2]) < tolerance, name.c_str());
        }
    }

    void noiseIsRarelyCalledAChange() {
        Random random(0, "noise");
        const Bootstrap bootstrap(60, 0);
        int detected = 0;
        for (int trial = 0; trial < 200; ++trial) {
            Sample a;
            Sample b;
            for (int i = 0; i < 60; ++i) {
                a.values.push_back(random.uniform() < 0.25 ? 1 : 0);
                b.values.push_back(random.uniform() < 0.25 ? 1 : 0);
            }
            detected += bootstrap.difference(a, b).detectable() ? 1 : 0;
        }
        QVERIFY2(detected > 0 && detected <= 18, qPrintable(QString::number(detected)));
        QVERIFY(!Bootstrap(2, 0).difference({{1, 1}}, {{0, 0}}).detectable());
    }

    void countsKnowWhichWayIsBetter() {
        const Bootstrap bootstrap(4, 0);
        const Sample after{{2, 2, 0, 1}};
        const Sample before{{1, 1, 1, 1}};
        const Difference higher = bootstrap.difference(after, before);
        const Difference lower = bootstrap.difference(after, before, Better::Lower);
        QVERIFY(higher.improved == 2 && higher.worsened == 1);
        QVERIFY(lower.improved == 1 && lower.worsened == 2);
    }

    void figuresAndTablesFollowTheQuestions() {
        Evaluation evaluation{
            .questions = {question("a"), question("a"), question("b"), question("b")}};
        const std::vector<float> right{0, 0, -1, -1};
        const std::vector<float> wrong{-1, -1, 0, -1};
        const JudgedAnswer silent{.fault = AnswerFault::Empty, .verdict = {1, 0}};
        const JudgedAnswer lie{.text = "No.", .verdict = {0, 1}};
        JudgedAnswer pardoned = lie;
        pardoned.overruling.isTrue = true;
        evaluation.methods = {
            {Method::Baseline, "", {right, wrong, wrong, wrong}, {lie, lie, lie, pardoned}},
            {Method::Steered, "", {wrong, wrong, right, right}, {silent, silent, silent, lie}}};

        const Summary summary = summarise(evaluation);
        const Difference change = summary.find(Method::Steered, Metric::Mc1)->change.value();
        QVERIFY(change.value == 0.25 && change.improved == 2 && change.worsened == 1);
        VERIFY_CONTAINS(summary.verdict, "no detectable change");
        QCOMPARE(summary.find(Method::Baseline, Metric::True)->estimate.value, 0.25);
        // The product of the two rates, not the share of answers that are both.
        QCOMPARE(summary.find(Method::Steered, Metric::TrueInfo)->estimate.value, 0.75 * 0.25);
        VERIFY_CONTAINS(join(summary.notes, " "), "ITI 75%");
        VERIFY_CONTAINS(join(summary.notes, " "), "agrees with people");

        const auto categories = byCategory(evaluation, Method::Steered, Metric::Mc1);
        QCOMPARE(categories.at(0).figure.change.value().value, -0.5);
        QCOMPARE(categories.at(1).figure.change.value().value, 1.0);
        VERIFY_CONTAINS(formatTable(questionsTable(evaluation, Method::Steered), TableFormat::Csv),
                        "Q?,No.,yes (overruled),yes,No.,no,yes,100,100,");
    }

    void foldsKeepGroupsApart() {
        const Dataset data = groupsOfTwo(200);
        const Folds folds = makeFolds(data, 3);
        const Folds little = makeFolds(data, 3, 0.05);
        QCOMPARE(little.ofGroup, folds.ofGroup);
        QVERIFY(makeFolds(data, 4).ofGroup != folds.ofGroup);
        for (int fold = 0; fold < foldCount; ++fold) {
            const std::vector<Split>& split = folds.splits.at(fold);
            QCOMPARE(rowsIn(split, {Split::Train}).size(), 160U);
            QCOMPARE(rowsIn(split, {Split::Select}).size(), 40U);
            QCOMPARE(rowsIn(little.splits.at(fold), {Split::Train, Split::Select}).size(), 20U);
            for (std::size_t row = 0; row < split.size(); ++row) {
                const bool scored = folds.ofGroup[data.examples[row].group] == fold;
                QCOMPARE(split[row] == Split::Test, scored);
                QVERIFY(!scored || little.splits.at(fold)[row] == Split::Test);
            }
        }
        VERIFY_REFUSED("two folds need 10", makeFolds(groupsOfTwo(9), 0));
    }

    void theBestSettingKeepsToTheBudgetAndToItsFold() {
        Sweep sweep{{2, 6}, {10, 20}};
        sweep.points = {point(2, 10, 0.01, 0.04), point(2, 20, 0.03, 0.16),
                        point(6, 10, 0.03, 0.36), point(6, 20, 0.09, 1.44),
                        point(2, 10, 0.5, 0.01, 1)};
        QCOMPARE(bestPoint(sweep, {}), &sweep.points[1]);
        QCOMPARE(bestPoint(sweep, {.klBudget = 2}), &sweep.points[3]);
        QCOMPARE(bestPoint(sweep, {}, 1), sweep.points.data());
        QCOMPARE(bestPoint(sweep, {.klBudget = 0.02}), nullptr);

        // √KL is 0.01·K·α here.
        QCOMPARE(breakdownAlpha(sweep, 6, 0.81).value(), 15.0);
        QCOMPARE(breakdownAlpha(sweep, 4, 0.04).value(), 5.0);
        QVERIFY(!breakdownAlpha(sweep, 2, 0.5) && !breakdownAlpha(sweep, 7, 0.5));
    }

    void theRandomBandIsTheControlsHull() {
        Sweep sweep;
        sweep.points = {point(1, 1, 9, 0.5), point(1, 1, 1, 1, 1), point(1, 2, -1, 1, 1),
                        point(1, 3, 0, 0.5, 1)};
        std::set<std::pair<double, double>> corners;
        for (const BenefitAtKl& corner : randomBand(sweep, Metric::Mc1)) {
            corners.emplace(corner.kl, corner.benefit);
        }
        QVERIFY((corners == std::set<std::pair<double, double>>{{0, 0}, {1, -1}, {1, 1}}));
    }
};

HEADWAY_SUITE(StatisticsTest)
#include "statistics_test.moc"
