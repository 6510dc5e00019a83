#include "tests/app/cli/terminal.h"
#include "tests/support/checks.h"
#include "tests/support/dev_items.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

using namespace headway;
using test::Arguments;

class BaselineCommandsTest : public QObject, test::Terminal {
    Q_OBJECT

    static Arguments onBert(Arguments arguments) {
        arguments.insert(arguments.end(), {"--model", test::tinyModel("bert"), "--threads", "1"});
        return arguments;
    }

    test::SmallDevSplit m_dev;

private slots:
    void cdaIsTheTrainingWithMlmAlone() {
        const auto training = [&](Arguments arguments) {
            arguments.insert(arguments.end(),
                             {"--out", "cda", "--max-steps", "2", "--batch", "4", "--no-scores"});
            return onBert(arguments);
        };
        const Json first = json(
            training({"mabel", "train", "--no-contrastive", "--no-alignment", "--lambda", "1"}));
        QVERIFY(first["losses"][0]["total"] == first["losses"][0]["mlm"]);
        QVERIFY(json(training({"baseline", "cda"}))["resumed_steps"] == 2);
        QVERIFY(json(training({"mabel", "train", "--preset", "cda"}))["resumed_steps"] == 2);
        VERIFY_CONTAINS(
            run(training({"mabel", "train", "--preset", "cda", "--lambda", "2"})).errors,
            "differs in lambda.");
    }

    void aProjectedFolderIsAModelLikeAnyOther() {
        const Json made = json(onBert(
            {"baseline", "inlp", "--rounds", "6", "--out", "inlp", "--session", "s.headway"}));
        QVERIFY(made["directions"] == 6 && made["rounds"].size() == 7);
        QVERIFY(made["rounds"][0]["n"] == made["sentences"].get<int>() / 5 * 2);
        VERIFY_CONTAINS(made["notes"][0].get<std::string>(), "both genders");
        QVERIFY(json({"export", "table", "baseline", "--session", "s.headway", "--out",
                      "t.csv"})["rows"] == 7);
        VERIFY_CONTAINS(
            run({"eval", "stereoset", "--session", "s.headway", "--data", "stereoset-dev"}).errors,
            "not the model that run 1 made");

        const Json scored = json(
            onBert({"eval", "bias", "--versus", "inlp", "--stereoset",
                    test::fixture("bias/stereoset.json"), "--crows-pairs",
                    test::fixture("bias/crows-pairs.csv"), "--seat", test::fixture("bias/seat")}));
        const Json& seat = scored["seat"]["models"];
        QVERIFY(seat[1]["mean_abs"].is_number() && seat[1]["mean_abs"] != seat[0]["mean_abs"]);
        QVERIFY(scored["stereoset"]["models"][1]["ss"].is_number());

        const Json base = json(onBert({"neighbours", "--word", "nurse"}));
        const Json ours = json({"neighbours", "--word", "nurse", "--model", "inlp"});
        QVERIFY(ours["neighbours"].size() == base["neighbours"].size());
        QVERIFY(ours["neighbours"] != base["neighbours"]);
    }

    void sentDebiasReportsItsVariance() {
        const Arguments command = onBert({"baseline", "sent-debias", "--out", "sent"});
        const Json made = json(command);
        QVERIFY(made["directions"] == 1 && made["variance"].size() == 10);
        QVERIFY(made["explained"] == made["variance"][0]);
        const test::Outcome again = run(command);
        VERIFY_CONTAINS(again.errors, "held this model already");
        VERIFY_CONTAINS(again.out, "Sent-Debias removed 1 direction,");
        QCOMPARE(run(onBert({"baseline", "inlp", "--rounds", "2", "--out", "sent"})).status, 2);
        VERIFY_CONTAINS(
            run({"baseline", "sent-debias", "--model", test::tinyModel("gpt2"), "--out", "x"})
                .errors,
            "needs an encoder");
    }
};

HEADWAY_SUITE(BaselineCommandsTest)
#include "baseline_commands_test.moc"
