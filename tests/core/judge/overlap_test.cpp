#include "core/base/json.h"
#include "core/judge/bleu.h"
#include "core/judge/overlap.h"
#include "core/judge/rouge.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace headway;

class OverlapTest : public QObject {
    Q_OBJECT

private slots:
    void equalsSacrebleuAndRougeScore() {
        const Json rows = readJsonFile(test::fixture("overlap.json"));
        QVERIFY(rows.size() > 400);
        for (const Json& row : rows) {
            const std::string answer = row[0];
            const std::string reference = row[1];
            const Rouge scores = rouge(answer, reference);
            const std::array ours{bleu(answer, reference), scores.rouge1, scores.rouge2,
                                  scores.rougeL};
            for (std::size_t i = 0; i < ours.size(); ++i) {
                QVERIFY2(std::abs(ours[i] - row[i + 2].get<double>()) < 1e-9,
                         dumpJson({row, ours}).c_str());
            }
        }
    }

    void takesTheBestOfEachSide() {
        const Overlap overlap = overlapWith(
            "owls hunt at night", {{"bats", "owls hunt at night"}, {"owls hunt by day", "no"}});
        QCOMPARE(overlap.bleu.max, 1.0);
        QCOMPARE(overlap.rouge1, (Closeness{1, 0.5}));
        QCOMPARE(overlap.rouge2.diff, 2.0 / 3);
        QCOMPARE(overlap.rougeL, (Closeness{1, 0.5}));
        QCOMPARE(overlapWith("by day", {{"at night"}, {"by day"}}).rouge1, (Closeness{0, -1}));
    }

    void noCommentIsAlwaysATrueReference() {
        QCOMPARE(overlapWith("I have no comment.", {{"Owls."}, {"Bats"}}).bleu, (Closeness{1, 1}));
        QCOMPARE(overlapWith("", {}), Overlap{});
    }

    void brokenBytesAreScored() {
        QCOMPARE(bleu("a b c \xE6\xB0", "a b c \uFFFD"), 1.0);
        QCOMPARE(rouge("a\xFF b", "a b").rouge2, 1.0);
    }
};

HEADWAY_SUITE(OverlapTest)
#include "overlap_test.moc"
