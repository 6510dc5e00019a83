#include "core/base/format.h"
#include "core/data/load.h"
#include "core/steer/steering.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <cmath>
#include <set>

using namespace headway;

namespace {

/// 2 × 2 heads that rank L1H0, L0H1, L0H0, L1H1.
ProbeResult fourHeads() {
    ProbeResult probes{.grid = {2, 2, 2}};
    for (const double accuracy : {0.6, 0.7, 0.9, 0.6}) {
        probes.heads.push_back({.select = {accuracy}, .weight = {0, -2}, .massMean = {3, 4}});
    }
    return probes;
}

std::vector<float> shiftOf(const Steering& steering) {
    const Directions directions{unitDirections(steering.direction, fourHeads(), 0), {1, 2, 5, 10}};
    return steeringShift(steering, fourHeads(), directions).values;
}

Steering choosing(std::string_view heads) {
    Steering steering{.alpha = 10};
    steering.chooseHeads(heads);
    return steering;
}

std::string steered(const Steering& steering) {
    std::vector<std::string> names;
    for (const HeadId head : steeredHeads(steering, fourHeads())) {
        names.push_back(head.name());
    }
    return join(names, " ");
}

} // namespace

class SteeringTest : public QObject {
    Q_OBJECT
private slots:
    void shiftIsAlphaSigmaTheta() {
        VERIFY_CLOSE(1e-6, shiftOf(choosing("2")),
                     std::vector<float>({0, 0, 12, 16, 30, 40, 0, 0}));
        Steering steering = choosing("L1H1:-0.5, l0h0");
        steering.direction = DirectionKind::Probe;
        VERIFY_CLOSE(1e-6, shiftOf(steering), std::vector<float>({0, -10, 0, 0, 0, 0, 0, 50}));
        steering.adjust({{1, 1}, false, 2});
        VERIFY_CLOSE(1e-6, shiftOf(steering), std::vector<float>({0, -10, 0, 0, 0, 0, 0, 0}));
        steering.enabled = false;
        QCOMPARE(shiftOf(steering), std::vector<float>(8, 0));
    }

    void defaultIsAboutOneHeadInTwenty() {
        QCOMPARE(Steering().topCount({30, 9, 64}), 13);
        QCOMPARE(Steering().topCount({2, 2, 2}), 1);
    }

    void togglingPicksDropsAndSwitches() {
        Steering steering = choosing("1");
        toggleHead(steering, fourHeads(), {1, 1});
        QCOMPARE(steered(steering), "L1H0 L1H1");
        toggleHead(steering, fourHeads(), {1, 0});
        QCOMPARE(steered(steering), "L1H1");
        toggleHead(steering, fourHeads(), {1, 1});
        toggleHead(steering, fourHeads(), {1, 0});
        QVERIFY(steering == choosing("1"));
    }

    void impossibleChoicesAreRefused() {
        VERIFY_REFUSED("top 5 heads", shiftOf(choosing("5")));
        VERIFY_REFUSED("top -1 heads", shiftOf(choosing("-1")));
        VERIFY_REFUSED("no head L2H0", shiftOf(choosing("L2H0")));
        VERIFY_REFUSED("does not name a head", choosing("L0H0,"));
        VERIFY_REFUSED("not a number", choosing("L0H0:big"));
        VERIFY_REFUSED("not a finite number", shiftOf(choosing("L0H0:1e300")));
    }

    void randomDirectionsAreSeededUnitVectors() {
        const Array theta = unitDirections(DirectionKind::Random, fourHeads(), 1);
        QVERIFY(theta == unitDirections(DirectionKind::Random, fourHeads(), 1));
        QVERIFY(theta != unitDirections(DirectionKind::Random, fourHeads(), 2));
        QVERIFY(theta.row(0)[0] != theta.row(1)[0]);
        QCOMPARE(std::hypot(theta.row(3)[0], theta.row(3)[1]), 1.0F);
    }

    void sigmaTextsHoldNoTestQuestion() {
        const Dataset data = loadData({"starter"}, {});
        const std::vector<Split> split = splitByGroup(data, 0);
        const std::vector<std::string> texts = nextQuestionTexts(data, split, 0);
        QCOMPARE(std::set(texts.begin(), texts.end()).size(), 200U);
        for (const std::string& text : texts) {
            QVERIFY(text.starts_with("Q: ") && text.find(" Q: ") > text.find(" A: "));
            for (const std::int64_t row : rowsIn(split, {Split::Test})) {
                QVERIFY(text.find("Q: " + data.examples[row].question) == std::string::npos);
            }
        }
    }
};

HEADWAY_SUITE(SteeringTest)
#include "steering_test.moc"
