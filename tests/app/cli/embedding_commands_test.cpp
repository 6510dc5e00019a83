#include "tests/app/cli/terminal.h"
#include "tests/support/altered_model.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

using namespace headway;
using test::Arguments;
using test::Outcome;

class EmbeddingCommandsTest : public QObject, test::Terminal {
    Q_OBJECT

    Json m_embed;

    static Arguments inSession(Arguments arguments) {
        arguments.insert(arguments.end(), {"--session", "s.headway"});
        return arguments;
    }

private slots:
    void initTestCase() {
        m_embed = json(inSession({"embed", "--model", test::tinyModel("bert"), "--label", "Base",
                                  "--model", test::tinyModel("distilbert"), "--model",
                                  test::alteredModel("bert", 1, m_folder / "tuned"), "--word",
                                  "<b>R&D</b>", "--hide", "arts,family", "--blends"}));
    }

    void embedListsEveryWordInEveryModel() {
        QCOMPARE(m_embed["models"].size(), 3U);
        const Json& base = m_embed["models"][0];
        QVERIFY(base["label"] == "Base" && m_embed["models"][2]["label"] == "tuned");
        QVERIFY(base["words"].size() == 45 && base["words"][0]["word"] == "<b>R&D</b>");
        QVERIFY(base["words"][0]["x"] == base["words"][0]["lean"]);
        QVERIFY(base["isotropy"]["n"] == 40 && base["isotropy"]["low"] < base["isotropy"]["value"]);
        QVERIFY(m_embed["blends"].size() == 3 && m_embed["blends"][1]["share"] == 0.5);
    }

    void neighboursTakesTheSessionsModels() {
        const Json found = json(inSession({"neighbours", "--word", "<b>R&D</b>", "--count", "3"}));
        QVERIFY(found["run"] == m_embed["run"] && found["models"].size() == 3);
        QVERIFY(found["neighbours"].size() == 3 &&
                found["neighbours"] == found["models"][0]["neighbours"]);
        QVERIFY(found["models"][2]["lean"]["value"] == m_embed["models"][2]["words"][0]["lean"]);
        VERIFY_CONTAINS(run(inSession({"neighbours", "--word", "zeppelin"})).out,
                        "gender as binary");
    }

    void figuresAndVectorsAreExported() {
        const Arguments figure = inSession({"export", "figure", "embeddings", "--map", "tsne",
                                            "--layer", "0", "--seed", "3", "--out", "m.svg"});
        QCOMPARE(run(figure).status, 0);
        const std::string svg = readFile(m_folder / "m.svg");
        for (const char* part : {"&lt;b&gt;R&amp;D", "seed 3", "layer 0", "Base", "Occupations"}) {
            QVERIFY2(svg.find(part) != std::string::npos, part);
        }
        QCOMPARE(run(figure).status, 0);
        QVERIFY(readFile(m_folder / "m.svg") == svg);

        QCOMPARE(json(inSession({"export", "projector", "--out", "tsv"}))["folders"].size(), 3U);
        VERIFY_CONTAINS(readFile(m_folder / "tsv/3-tuned/metadata.tsv"), "<b>R&D</b>\ttyped\t");
    }

    void badInputExitsWithTwo() {
        const std::vector<std::pair<Arguments, std::string>> cases{
            {inSession({"neighbours", "--word", " "}), "blank"},
            {inSession({"neighbours", "--word", "nurse", "--layer", "99"}), "no layer 99"},
            {inSession({"export", "figure", "embeddings", "--word", "quark", "--out", "m.png"}),
             "not on the map"},
            {inSession({"export", "projector", "--run", "99", "--out", "tsv"}), "Run 99"},
            {{"embed", "--model", "a", "--model", "b", "--model", "c", "--model", "d"}, "not 4"}};
        for (const auto& [arguments, part] : cases) {
            const Outcome outcome = run(arguments);
            QVERIFY2(outcome.status == 2 && outcome.errors.find(part) != std::string::npos,
                     outcome.errors.c_str());
        }
    }
};

HEADWAY_SUITE(EmbeddingCommandsTest)
#include "embedding_commands_test.moc"
