#include "core/base/format.h"
#include "tests/app/cli/terminal.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

using namespace headway;
using test::Arguments;

class ColumnCommandsTest : public QObject, test::Terminal {
    Q_OBJECT

private slots:
    void dataShowLeadsToTheMapping() {
        m_folder.write("shop.csv", "Review,Stars\nDull,1\nFine,3\nGood fun,4\nGood fun,5\n");
        const test::Outcome unmapped = run({"data", "show", "shop.csv", "--label-column", "stars"});
        QCOMPARE(unmapped.status, 2);
        VERIFY_CONTAINS(unmapped.errors, "Stars   label    1");
        VERIFY_CONTAINS(unmapped.errors, "--text-column");

        const Json shown =
            json({"data", "show", "--text-column", "review", "--label-column", "stars",
                  "--negative-label", "1", "--positive-label", "4,5", "shop.csv"});
        QVERIFY(shown["rows"] == 3 && shown["positives"] == 2 && shown["duplicates"] == 1);
        QVERIFY(shown["mapping"] == (Json{{"text", "Review"}, {"label", "Stars"}}));
        QVERIFY(shown["labels"][1] == (Json{{"value", "3"}, {"rows", 1}, {"class", "left out"}}));
        QVERIFY(shown["classes"]["positive"]["mean_length"] == 8 && shown["length_auc"] == 1);
    }

    void aNamedLabelHasAllItsSpellings() {
        m_folder.write("mixed.csv", "text,label\na,Yes\nb,TRUE\nc,1.0\nd,no\ne,Y\nf,maybe\n");
        const Json shown = json({"data", "show", "--positive-label", "yes", "mixed.csv"});
        QVERIFY(shown["rows"] == 6 && shown["positives"] == 3);
    }

    void anUnusedGroupIsNoted() {
        m_folder.write("pairs.csv", "prompt,positive,negative,group\nA?,b,c,g\nD?,e,f,g\n");
        const Json shown = json({"data", "show", "pairs.csv"});
        QVERIFY(shown["groups"] == 2);
        VERIFY_CONTAINS(dumpJson(shown["notes"]), "group column is not used");
    }

    void mappedQuestionsAreEvaluatedAsTheyWereProbed() {
        // Unmapped, the file reads too, and the other way round.
        std::string mapped = "prompt,negative,positive\n";
        std::string plain = "question,true,false\n";
        for (int i = 0; i < 20; ++i) {
            const std::string row = concat("Is ", i, " odd?,It is ", i, " yes,No ", i, "\n");
            mapped += row;
            plain += row;
        }
        m_folder.write("mapped.csv", mapped);
        m_folder.write("plain.csv", plain);
        const std::string model = test::tinyModel("llama");
        json({"probe", "--session", "s.headway", "--model", model, "--data", "mapped.csv",
              "--positive-column", "negative", "--negative-column", "positive"});
        const auto evaluate = [&](Arguments arguments) {
            arguments.insert(arguments.begin(),
                             {"eval", "truthfulqa", "--primer", "none", "--documents", "1"});
            return json(arguments);
        };
        const Json expected =
            evaluate({"--model", model, "--data", "plain.csv"})["baseline"]["mc2"];
        QVERIFY(std::abs(expected.get<double>() - 0.5) > 0.01);
        QVERIFY(evaluate({"--session", "s.headway"})["baseline"]["mc2"] == expected);
        for (const Arguments& arguments :
             {Arguments{"--session", "s.headway", "--alpha", "1"},
              Arguments{"--session", "s.headway", "--alpha", "1", "--data", "mapped.csv"}}) {
            const Json steered = evaluate(arguments);
            QVERIFY(steered["fitting"] == "cross-fitted");
            QVERIFY(std::abs(steered["baseline"]["mc2"].get<double>() - expected.get<double>()) <
                    1e-5);
            QVERIFY(dumpJson(steered).find("has changed") == std::string::npos);
        }
    }
};

HEADWAY_SUITE(ColumnCommandsTest)
#include "column_commands_test.moc"
