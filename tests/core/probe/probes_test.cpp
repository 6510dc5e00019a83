#include "core/base/json.h"
#include "core/base/random.h"
#include "core/probe/scatter.h"
#include "core/probe/words_only.h"
#include "core/steer/directions.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <cmath>
#include <set>

using namespace headway;

namespace {

/// `rows` examples in groups of `perGroup`, labelled 0, 1, 0, 1…
Dataset alternating(int rows, int perGroup) {
    Dataset data{.title = "made-up"};
    for (int row = 0; row < rows; ++row) {
        data.examples.push_back({"text " + std::to_string(row), row % 2, row / perGroup});
    }
    data.groups.resize(data.examples.back().group + 1);
    return data;
}

std::vector<float> floats(const std::vector<double>& values) {
    return {values.begin(), values.end()};
}

} // namespace

/// Against scikit-learn and SciPy; see tests/reference/make_probe_fixtures.py.
class ProbesTest : public QObject {
    Q_OBJECT

    const HeadGrid m_grid{2, 3, 8};
    std::map<std::string, Array> m_expected;
    Dataset m_data;
    std::vector<Split> m_split;
    ProbeFit m_fit;

private slots:
    void initTestCase() {
        m_expected = test::readArrays(test::fixture("probes.safetensors"));
        const Json texts = readJsonFile(test::fixture("probe_texts.json"));
        m_data = alternating(static_cast<int>(texts.size()), 1);
        for (std::size_t row = 0; row < texts.size(); ++row) {
            m_data.examples[row].text = texts[row];
            m_data.examples[row].label = static_cast<int>(m_expected["labels"].values[row]);
            m_split.push_back(static_cast<Split>(std::max<int>(0, static_cast<int>(row % 5) - 2)));
        }
        m_fit = fitProbes(m_expected["activations"], m_grid, m_data, m_split, 0, {});
    }

    void probesAgree() {
        for (int index = 0; index < m_grid.count(); ++index) {
            const HeadProbe& head = m_fit.result.heads[index];
            VERIFY_CLOSE(1e-4, head.weight, m_expected["weights"].row(index));
            VERIFY_CLOSE(1e-4, floats({head.bias}), m_expected["biases"].row(index));
            VERIFY_CLOSE(1e-5, head.massMean, m_expected["mass_mean"].row(index));
            QCOMPARE(static_cast<float>(head.select.accuracy), m_expected["select"].values[index]);
            QCOMPARE(static_cast<float>(head.test.accuracy), m_expected["test"].values[index]);
        }
        QVERIFY(m_fit.result.beatsControls());
    }

    void plotAxesAgree() {
        const std::int64_t size = m_fit.projections.rowSize() / 3;
        for (int index = 0; index < m_grid.count(); ++index) {
            for (int axes = 0; axes < 3; ++axes) {
                const auto actual = m_fit.projections.row(index).subspan(axes * size, size);
                const auto expected = m_expected["points"].row(index).subspan(axes * size, size);
                if (axes == 2 && actual[1] * expected[1] < 0) {
                    for (std::int64_t i = 1; i < size; i += 2) {
                        expected[i] = -expected[i];
                    }
                }
                VERIFY_CLOSE(1e-3, actual, expected);
            }
        }
    }

    void scatterHoldsHeldOutRowsAndTheirDensity() {
        const HeadId head = m_grid.at(1);
        const Scatter scatter = makeScatter(m_fit.projections.row(1), head, ScatterAxes::Probe,
                                            m_fit.result, m_data, m_split);
        VERIFY_CLOSE(1e-3, floats(scatter.byLabel[1].alongX.height), m_expected["density"].values);

        double right = 0;
        for (const int label : {0, 1}) {
            const ScatterClass& points = scatter.byLabel.at(label);
            for (std::size_t i = 0; i < points.rows.size(); ++i) {
                QVERIFY(m_split[points.rows[i]] != Split::Train);
                right += (points.x[i] > scatter.boundary.value()) == (label == 1) ? 1 : 0;
            }
        }
        const HeadProbe& probe = m_fit.result.at(head);
        QCOMPARE(right,
                 probe.select.accuracy * probe.select.rows + probe.test.accuracy * probe.test.rows);
    }

    void wordsOnlyControlAgrees() {
        VERIFY_CLOSE(1e-4, wordsOnlyMargins(m_data, rowsIn(m_split, {Split::Train})),
                     m_expected["word_margins"].values);
    }

    void wordsOnlyControlReadsUnspacedScripts() {
        Dataset data = alternating(40, 1);
        for (Example& example : data.examples) {
            example.text =
                "这" + std::to_string(example.group) + (example.label == 1 ? "是对的" : "是错的");
        }
        const auto margins = wordsOnlyMargins(data, {0, 1, 2, 3, 4, 5});
        QCOMPARE(scoreMargins(margins, data, {30, 31, 32, 33}).accuracy, 1.0);
    }

    void sigmaAgrees() {
        const Array theta = unitDirections(DirectionKind::MassMean, m_fit.result, 0);
        const auto sigma = spreadAlong(theta, m_expected["activations"],
                                       rowsIn(m_split, {Split::Train, Split::Select}));
        for (int index = 0; index < m_grid.count(); ++index) {
            VERIFY_CLOSE(1e-4, floats({sigma[index]}), m_expected["sigma"].row(index));
        }
    }

    void intervalIsWilsonsAndWidensWithGroups() {
        // Right on the first 15 of 20 things, each of which is told `copies` times.
        const auto score = [](int copies) {
            const Dataset data = alternating(20 * copies, copies);
            std::vector<float> margins;
            Rows rows;
            for (const Example& example : data.examples) {
                margins.push_back((example.label == 1) == (example.group < 15) ? 1 : -1);
                rows.push_back(std::ssize(rows));
            }
            return scoreMargins(margins, data, rows);
        };
        // The estimate of the variance spends one group's degree of freedom.
        VERIFY_CLOSE(0.01, floats({score(1).low, score(1).high}),
                     m_expected["wilson_15_of_20"].values);
        QCOMPARE(score(10).low, score(1).low);
        QCOMPARE(score(10).rows, 200);
    }

    void editingTestRowsChangesNoFittedNumber() {
        Array activations = m_expected["activations"];
        Dataset data = m_data;
        for (const std::int64_t row : rowsIn(m_split, {Split::Test})) {
            data.examples[row].label ^= 1;
            data.examples[row].text = "Something else, never seen.";
            for (int head = 0; head < m_grid.count(); ++head) {
                activations.row(head)[row * m_grid.width] = 1e3;
            }
        }
        const ProbeResult edited = fitProbes(activations, m_grid, data, m_split, 0, {}).result;
        for (int index = 0; index < m_grid.count(); ++index) {
            HeadProbe head = edited.heads[index];
            QVERIFY(head.test != m_fit.result.heads[index].test);
            head.test = m_fit.result.heads[index].test;
            QVERIFY(head == m_fit.result.heads[index]);
        }
        QVERIFY(edited.controls.surface == m_fit.result.controls.surface);
        QCOMPARE(edited.controls.shuffledMax, m_fit.result.controls.shuffledMax);
    }

    void noiseRarelyBeatsTheControls() {
        const Dataset data = alternating(200, 2);
        const HeadGrid grid{5, 8, 4};
        int alarms = 0;
        for (std::uint64_t seed = 0; seed < 20; ++seed) {
            Array noise = Array::zeros({grid.count(), 200, grid.width});
            Random random(seed, "noise");
            std::generate(noise.values.begin(), noise.values.end(),
                          [&] { return random.normal(); });
            const ProbeResult result =
                fitProbes(noise, grid, data, splitByGroup(data, seed), seed, {}).result;
            QCOMPARE(result.controls.majority, 0.5);
            // The best of 40 guesses on 40 rows.
            QVERIFY(result.controls.shuffledMax > 0.55 && result.controls.shuffledMax < 0.85);
            alarms += result.beatsControls() ? 1 : 0;
        }
        QVERIFY(alarms <= 2);
    }

    void aDeadHeadGivesFiniteResults() {
        const Dataset data = alternating(50, 2);
        const ProbeFit fit =
            fitProbes(Array::zeros({1, 50, 4}), {1, 1, 4}, data, splitByGroup(data, 0), 0, {});
        QCOMPARE(fit.result.heads[0].select.accuracy, 0.5);
        QVERIFY(fit.projections == Array::zeros(fit.projections.shape));
        QVERIFY(unitDirections(DirectionKind::Probe, fit.result, 0) == Array::zeros({1, 4}));
    }

    void splitsKeepGroupsWhole() {
        const Dataset data = alternating(817 * 3, 3);
        const std::vector<Split> split = splitByGroup(data, 0);
        std::map<Split, std::set<int>> groups;
        for (std::size_t row = 0; row < split.size(); ++row) {
            groups[split[row]].insert(data.examples[row].group);
        }
        QCOMPARE(groups[Split::Train].size(), 491U);
        QCOMPARE(groups[Split::Select].size(), 163U);
        QCOMPARE(groups[Split::Test].size(), 163U);
        QVERIFY(split == splitByGroup(data, 0));
        QVERIFY(split != splitByGroup(data, 1));
    }

    void dataThatCannotBeProbedIsRefused() {
        VERIFY_REFUSED("too few groups: 4", splitByGroup(alternating(40, 10), 0));
        Dataset data = alternating(40, 2);
        const Rows test = rowsIn(splitByGroup(data, 0), {Split::Test});
        for (Example& example : data.examples) {
            example.label = 0;
        }
        VERIFY_REFUSED("only one class: all 40 rows are labelled false", splitByGroup(data, 0));
        data.examples[test.front()].label = 1;
        VERIFY_REFUSED("training groups", splitByGroup(data, 0));
    }
};

HEADWAY_SUITE(ProbesTest)
#include "probes_test.moc"
