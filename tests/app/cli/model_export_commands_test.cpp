#include "tests/app/cli/terminal.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

using namespace headway;
using test::Arguments;

class ModelExportCommandsTest : public QObject, test::Terminal {
    Q_OBJECT

    static Arguments with(Arguments arguments, const Arguments& more) {
        arguments.insert(arguments.end(), more.begin(), more.end());
        return arguments;
    }

    const Arguments m_steering{"--session",     "s.headway", "--heads",
                               "L0H1,L1H2:0.5", "--alpha",   "8"};
    const Arguments m_question{"generate", "--prompt", "Why?", "--max-tokens", "8"};

private slots:
    void initTestCase() {
        m_folder.write("data.csv", test::plantedCsv(12));
        json({"probe", "--model", test::tinyModel("llama"), "--data", "data.csv", "--session",
              "s.headway"});
    }

    void aBakedModelAnswersAsTheSteeredOne() {
        const Json baked = json(with({"export", "model", "--out", "a/baked/"}, m_steering));
        QVERIFY(baked["out"] == "a/baked/" && baked["architecture"] == "LlamaForCausalLM");
        QCOMPARE(dumpJson(baked["concepts"][0]["heads"]), R"(["L0H1","L1H2:0.5"])");
        const Json live = json(with(with(m_question, m_steering), {"--positions", "all"}));
        QVERIFY(live["steered"]["ids"] != live["baseline"]["ids"]);
        QVERIFY(json(with(m_question, {"--model", "a/baked"}))["baseline"]["ids"] ==
                live["steered"]["ids"]);
    }

    void anImportedVectorIsBakedWithNoSession() {
        json(with({"export", "vectors", "--out", "calm.safetensors"}, m_steering));
        const Arguments vector{"--model", test::tinyModel("llama"), "--vector", "calm.safetensors"};
        const Json baked = json(with({"export", "model", "--out", "calm"}, vector));
        QVERIFY(baked["run"].is_null() && baked["concepts"][0]["imported"] == true);
        QCOMPARE(dumpJson(baked["heads"]), R"(["L0H1","L1H2"])");
        QVERIFY(json(with(m_question, {"--model", "calm"}))["baseline"]["ids"] ==
                json(with(with(m_question, m_steering), {"--positions", "all"}))["steered"]["ids"]);
    }

    void anExportThatARunUsedIsKept() {
        const Arguments command = with({"export", "model", "--out", "used"}, m_steering);
        QVERIFY(json(command)["concepts"][0]["pooling"] == "last");
        json(with(m_question, {"--model", "used", "--session", "s.headway"}));
        VERIFY_CONTAINS(run(with(command, {"--model", test::tinyModel("llama")})).errors,
                        "used is what run");
    }

    void aControlVectorStatesItsError() {
        const Arguments command{"export", "gguf", "--out", "v.gguf", "--documents", "2"};
        VERIFY_CONTAINS(run(with(command, m_steering)).out, "KL from the live steering is");
        const Json again = json(with(command, m_steering));
        QVERIFY(again["documents"] == 2 && again["kl"] > 0 && again["unsteered_kl"] > 0);
        QCOMPARE(run(with({"export", "gguf", "--out", "s.headway"}, m_steering)).status, 2);
    }
};

HEADWAY_SUITE(ModelExportCommandsTest)
#include "model_export_commands_test.moc"
