#include "core/probe/joint_probe.h"
#include "core/steer/ccs.h"
#include "core/steer/shifts.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <cmath>

using namespace headway;

class OtherDirectionsTest : public QObject {
    Q_OBJECT

    std::map<std::string, Array> m_arrays =
        test::readArrays(test::fixture("eval/directions.safetensors"));
    Dataset m_data;
    Rows m_rows;

private slots:
    void initTestCase() {
        for (int row = 0; row < m_arrays["activations"].shape[1]; ++row) {
            m_data.examples.push_back({"", 1 - row % 2, row / 2});
            m_rows.push_back(row);
        }
    }

    void ccsAgreesWithPyTorch() {
        const Array theta = ccsDirections(m_arrays["activations"], m_data, m_rows, 0, {});
        for (int head = 0; head < theta.shape[0]; ++head) {
            const auto ours = theta.row(head);
            const double cosine = std::inner_product(ours.begin(), ours.end(),
                                                     m_arrays["ccs"].row(head).begin(), 0.0);
            QVERIFY2(cosine > 0.97 && cosine < 1.0001, qPrintable(QString::number(cosine)));
        }
    }

    void ccsNeedsPairsAndSparesConstantHeads() {
        const Array constant = Array::zeros(m_arrays["activations"].shape);
        QCOMPARE(normOf(ccsDirections(constant, m_data, m_rows, 0, {})), 0.0);
        VERIFY_REFUSED("both a true and a false",
                       ccsDirections(constant, m_data, {0, 3, 4}, 0, {}));
    }

    void theJointProbeAgreesWithScikitLearn() {
        const Rows rows(m_rows.begin(), m_rows.begin() + 16);
        VERIFY_CLOSE(1e-4, jointProbeWeights(m_arrays["activations"], m_data, rows, {}).values,
                     m_arrays["joint"].values);
    }

    void theControlMovesEachHeadAsFar() {
        const Array shift{{1, 3, 2}, {3, 4, 0, 0, 0, 2}};
        const std::vector<float> control = randomOfSameNorm(shift, Random(0, "")).values;
        QVERIFY(control != shift.values);
        const std::vector lengths{std::hypot(control[0], control[1]),
                                  std::hypot(control[2], control[3]),
                                  std::hypot(control[4], control[5])};
        VERIFY_CLOSE(1e-6, lengths, std::vector<float>{5, 0, 2});
    }

    void pointWiseKeepsTheLargestWeights() {
        const Array kept = onLargestWeights({{4}, {1, 3, 4, 1}}, {{4}, {1, -3, 2, 0}}, 2);
        QCOMPARE(scaledTo(kept, 10).values, (std::vector<float>{0, 6, 8, 0}));
    }
};

HEADWAY_SUITE(OtherDirectionsTest)
#include "other_directions_test.moc"
