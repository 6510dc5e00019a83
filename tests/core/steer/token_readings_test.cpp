#include "core/model/kernels.h"
#include "core/probe/token_scorer.h"
#include "core/steer/next_tokens.h"
#include "core/steer/side_by_side.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <QTest>

#include <algorithm>
#include <cmath>

using namespace headway;

/// The values themselves are compared with transformers' in SiteCommandsTest.
class TokenReadingsTest : public QObject {
    Q_OBJECT
private slots:
    void theScoreIsTheBestProbesMeanProbability() {
        const auto probe = [](double accuracy, std::vector<float> weight, double bias) {
            return HeadProbe{.select = {accuracy}, .weight = std::move(weight), .bias = bias};
        };
        const ProbeResult probes{
            {3, 1, 2},
            {probe(0.7, {1, 0}, std::log(3) - 2), probe(0.5, {9, 9}, 9), probe(0.9, {1, -1}, 0)}};
        const std::vector<float> activations{2, 5, 1, 1, 4, 4};
        QCOMPARE(TokenScorer(probes, 1).score(activations), 0.5);
        QCOMPARE(TokenScorer(probes, 2).score(activations), (0.5 + 0.75) / 2);
    }

    void theNormaliserHoldsForALargeVocabulary() {
        std::vector<float> logits(50'001);
        double sum = 0;
        for (std::size_t i = 0; i < logits.size(); ++i) {
            logits[i] = static_cast<float>(6 * std::sin(i) - 120);
            sum += std::exp(double{logits[i]});
        }
        QVERIFY(std::abs(logSumExp(logits) - std::log(sum)) < 1e-5);
    }

    // A shift of the probed layer along the probe's weight would be read back at every token.
    void theSameTextHasTheSameScoresHoweverItIsSteered() {
        const auto model = test::referenceModel("llama");
        ProbeResult probes{{3, 1, 24},
                           std::vector<HeadProbe>(3, {.weight = std::vector(24, 0.01F)})};
        probes.site = Site::Residual;
        SideBySide pair(model, {{0, 50, 60}}, {8}, {}, {probes, 1});
        Array shift = Array::zeros({3, 24});
        std::ranges::fill(shift.row(0), 1e-4F);
        pair.restart(shift, 1, Positions::Answer, {});
        while (pair.running()) {
            pair.step();
        }
        const Answers answers = pair.answers();
        QCOMPARE(answers.steered.ids(), answers.baseline.ids());
        const Answer both = baselineWithSteeredNext(answers);
        for (std::size_t i = 0; i + 1 < both.tokens.size(); ++i) {
            const AnswerToken& token = answers.steered.tokens[i];
            QVERIFY(token.probeScore && token.probeScore == both.tokens[i].probeScore);
            QVERIFY(token.steeredNext != token.unsteeredNext &&
                    token.steeredNext == both.tokens[i].steeredNext);
        }
        QVERIFY(!pair.serves(*model, {{0, 50, 60}}, {8}, {probes, 2}));

        Answers parted = answers;
        parted.steered.tokens.at(3).unsteeredNext.front().probability /= 2;
        QVERIFY(baselineWithSteeredNext(parted).tokens.at(3).steeredNext.empty());
    }
};

HEADWAY_SUITE(TokenReadingsTest)
#include "token_readings_test.moc"
