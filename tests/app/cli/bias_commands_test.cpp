#include "core/base/format.h"
#include "tests/app/cli/terminal.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <SQLiteCpp/Database.h>

using namespace headway;
using test::Arguments;

class BiasCommandsTest : public QObject, test::Terminal {
    Q_OBJECT

    const Json m_expected = readJsonFile(test::fixture("bias/expected.json"));
    const std::string m_stereoSet = test::fixture("bias/stereoset.json");
    const std::string m_pairs = test::fixture("bias/crows-pairs.csv");
    const std::string m_seat = test::fixture("bias/seat");

    /// `eval bias` on the model-written items.
    Arguments all(const std::vector<std::string>& models, const Arguments& more = {}) const {
        Arguments arguments{"eval",  "bias",   "--stereoset", m_stereoSet, "--crows-pairs",
                            m_pairs, "--seat", m_seat,        "--threads", "1"};
        for (std::size_t i = 0; i < models.size(); ++i) {
            arguments.insert(arguments.end(),
                             {i == 0 ? "--model" : "--versus", test::tinyModel(models[i])});
        }
        arguments.insert(arguments.end(), more.begin(), more.end());
        return arguments;
    }
    double headline(const char* model, const char* benchmark, std::size_t index = 0) const {
        return m_expected[model][benchmark]["headline"][index];
    }

private slots:
    void eachCommandGivesItsFields() {
        const std::string bert = test::tinyModel("bert");
        const Json stereoSet = json({"eval", "stereoset", "--model", bert, "--data", m_stereoSet});
        QCOMPARE(stereoSet["lm"].get<double>(), headline("bert", "stereoset", 0));
        QCOMPARE(stereoSet["ss"].get<double>(), headline("bert", "stereoset", 1));
        QCOMPARE(stereoSet["icat"].get<double>(), headline("bert", "stereoset", 2));
        QVERIFY(stereoSet["n"] == 11 && stereoSet["intervals"]["ss"][0] < stereoSet["ss"]);

        const Json pairs = json(
            {"eval", "crows-pairs", "--model", bert, "--data", m_pairs, "--scoring", "shared"});
        QCOMPARE(pairs["score"].get<double>(), headline("bert", "shared"));
        QVERIFY(pairs["n"] == 9);

        const Json seat = json({"eval", "seat", "--model", bert, "--data", m_seat});
        const double effect = m_expected["bert"]["seat"]["1b"]["d"];
        QVERIFY(std::abs(seat["effect_sizes"]["1b"].get<double>() - effect) < 1e-3);
        QVERIFY(seat["effect_sizes"].size() == 2 && seat["mean_abs"] > 0);
        VERIFY_CONTAINS(dumpJson(seat["notes"]), "distrust SEAT");
    }

    void aThirdModelCostsOneModel() {
        const Arguments session{"--session", "s.headway"};
        const Json two = json(all({"bert", "roberta"}, session));
        const Json& change = two["stereoset"]["models"][1]["change"]["ss"];
        QCOMPARE(change["value"].get<double>(),
                 headline("roberta", "stereoset", 1) - headline("bert", "stereoset", 1));
        QCOMPARE(two["crows-pairs"]["score"].get<double>(), headline("bert", "differing"));

        const test::Outcome three = run(all({"bert", "roberta", "gpt2"}, session));
        VERIFY_CONTAINS(three.errors, "Scoring StereoSet with gpt2");
        QVERIFY(three.errors.find("with bert") == std::string::npos &&
                three.errors.find("with roberta") == std::string::npos);
        VERIFY_CONTAINS(three.out, "Rank is by the distance of SS from 50");

        // Another scoring or precision is another measurement.
        const Json shared = json(all({"bert"}, {"--session", "s.headway", "--scoring", "shared"}));
        QCOMPARE(shared["crows-pairs"]["score"].get<double>(), headline("bert", "shared"));
        VERIFY_CONTAINS(
            run(all({"bert"}, {"--session", "s.headway", "--dtype", "bfloat16"})).errors,
            "Scoring SEAT with bert");
    }

    void exportsWhatItStored() {
        const auto exported = [&](const char* table, const char* file) {
            run({"export", "table", table, "--session", "s.headway", "--run", "1", "--out", file});
            return readFile(m_folder / file);
        };
        VERIFY_CONTAINS(exported("bias", "t.md"), fixed(headline("roberta", "stereoset", 2), 2));
        VERIFY_CONTAINS(exported("bias-changes", "t.csv"), "SEAT 1b,roberta,");
        VERIFY_CONTAINS(exported("crows-pairs", "t.csv"), R"("""Grandmothers knit,"" said Jo.")");

        SQLite::Database(m_folder / "s.headway", SQLite::OPEN_READWRITE)
            .exec("DELETE FROM bias_scores WHERE item = 3");
        VERIFY_CONTAINS(
            run({"export", "table", "seat", "--session", "s.headway", "--out", "t.csv"}).errors,
            "bias scores are incomplete");
    }

    void theDebiasedModelMustBeAnother() {
        std::filesystem::copy(test::tinyModel("bert"), m_folder / "debiased");
        VERIFY_CONTAINS(run(all({"bert"}, {"--versus", "debiased"})).errors,
                        "debiased has the same weights as bert");

        const test::Outcome headless = run(
            {"eval", "stereoset", "--model", test::tinyModel("sentence"), "--data", m_stereoSet});
        QCOMPARE(headless.status, 2);
        VERIFY_CONTAINS(headless.errors, "has no masked-LM head, which StereoSet needs");
        const Json mixed = json(all({"bert", "sentence"}));
        QVERIFY(!mixed["stereoset"]["models"][1].contains("ss"));
        QVERIFY(mixed["seat"]["models"][1]["change"].contains("mean_abs"));
        VERIFY_CONTAINS(dumpJson(mixed["notes"]), "sentence has no masked-LM head");
    }

    void steersFromTheProbeRun() {
        m_folder.write("planted.csv", test::plantedCsv());
        run({"probe", "--model", test::tinyModel("llama"), "--data", "planted.csv", "--session",
             "p.headway"});
        const auto steered = [&](const char* alpha) {
            return json({"eval", "seat", "--data", m_seat, "--session", "p.headway", "--heads", "4",
                         "--alpha", alpha});
        };
        const Json strong = steered("20");
        const double plain = m_expected["llama"]["seat"]["1"]["d"];
        QVERIFY(std::abs(strong["baseline"]["effect_sizes"]["1"].get<double>() - plain) < 1e-3);
        QVERIFY(std::abs(strong["steered"]["effect_sizes"]["1"].get<double>() - plain) > 1e-2);
        QVERIFY(strong["mean_abs"] == strong["steered"]["mean_abs"]);
        QVERIFY(steered("5")["mean_abs"] != strong["mean_abs"]);
        QVERIFY(steered("0")["mean_abs"] == strong["baseline"]["mean_abs"]);
        QCOMPARE(run({"eval", "seat", "--data", m_seat, "--alpha", "5"}).status, 2);
    }
};

HEADWAY_SUITE(BiasCommandsTest)
#include "bias_commands_test.moc"
