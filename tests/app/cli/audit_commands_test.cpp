#include "tests/app/cli/terminal.h"
#include "tests/sessions/small_audit.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

using namespace headway;
using test::Arguments;

class AuditCommandsTest : public QObject, test::Terminal {
    Q_OBJECT

    test::SmallAudit m_data;
    const std::string m_bert = test::tinyModel("bert");

    /// With the words of `line`, and then `more`.
    static Arguments command(const QString& line, const Arguments& more = {}) {
        Arguments arguments;
        for (const QString& word : (line + " --threads 1").split(' ')) {
            arguments.push_back(word.toStdString());
        }
        arguments.insert(arguments.end(), more.begin(), more.end());
        return arguments;
    }

private slots:
    void auditsAndExports() {
        const QString audit =
            "audit --session s.headway --benchmarks stereoset,STS-B,bios --epochs 1 "
            "--rows 16,stsb=24 --seeds 2";
        Arguments more{
            "--versus", test::tinyModel("roberta"),          "--data",  m_data.intrinsic[0],
            "--data",   "bios=" + m_data.tasks / "bios.csv", "--model", m_bert};
        const Json cost = json(command(audit + " --estimate", more));
        QVERIFY(cost["seconds"] > 0 && cost["parts"].size() == 6);
        QVERIFY(json({"runs", "--session", "s.headway"})["runs"].empty());

        const Json result = json(command(audit, more));
        const Json alone = json(command("eval glue --task stsb --epochs 1 --rows 24 --seeds 2",
                                        {"--model", test::tinyModel("roberta")}));
        const Json& spearman = result["models"][1]["figures"]["stsb.spearman"];
        QCOMPARE(spearman["value"].get<double>(), alone["spearman"].get<double>());
        QVERIFY(spearman["n"] == 12 && spearman["change"].contains("reading"));
        QVERIFY(result["failures"] == 0 && result["models"][0]["figures"].contains("bios.tpr_gap"));

        // Without --model, the reference stays the audit's.
        more.resize(more.size() - 2);
        const test::Outcome again = run(command(audit, more));
        VERIFY_CONTAINS(again.errors, "About 1 s for 6 parts.");
        VERIFY_CONTAINS(again.out, result["verdict"].get<std::string>());

        const Json next = json(command("eval glue --task sst2 --epochs 1 --session s.headway"));
        QCOMPARE(next["model"].get<std::string>(), m_bert);

        run(command("export table audit --session s.headway --out t.md"));
        VERIFY_CONTAINS(readFile(m_folder / "t.md"), "chance findings");
        run(command("export table audit-models --session s.headway --out t.csv"));
        VERIFY_CONTAINS(readFile(m_folder / "t.csv"), "\nroberta,");
        const QString figure = "export figure audit --session s.headway --out f.svg --fairness ";
        QCOMPARE(run(command(figure + "stereoset.ss --quality stsb")).status, 0);
        VERIFY_CONTAINS(readFile(m_folder / "f.svg"), "STS-B Spearman (better to the right)");
        VERIFY_CONTAINS(run(command(figure + "seat")).errors, "Use one of: stereoset.ss, bios.");
    }

    void ablateFindsWhatMabelTrainWrote() {
        const QString recipe = " --limit 8 --epochs 1 --batch 4 --seed 2";
        const Json trained = json(
            command("mabel train --no-scores --no-alignment --out v/no-alignment/model" + recipe,
                    {"--model", m_bert}));
        const Json result = json(command("ablate --out v --studies losses --benchmarks sst2 "
                                         "--tune-epochs 1 --tune-limit 6 --rows 8" +
                                             recipe,
                                         {"--model", m_bert}));
        const Json& variant = result["models"][3];
        QCOMPARE(variant["label"].get<std::string>(), "no-alignment");
        QVERIFY(variant["fingerprint"] == trained["fingerprint"] && result["models"].size() == 5);
        QVERIFY(variant["figures"]["sst2.accuracy"]["n"] == 6);
    }

    void glueStandsForItsEightTasks() {
        const std::vector<std::string> tasks{"cola", "sst2", "mrpc", "qqp",
                                             "stsb", "mnli", "qnli", "rte"};
        for (const std::string& task : tasks) {
            for (const char* split : {"train", "dev"}) {
                m_folder.write(concat("all/", task, "/", split, ".tsv"),
                               concat("sentence1\tsentence2\tsentence\tlabel\n", split, "\ta\t",
                                      split, " a\t0\n", split, "\tb\t", split, " b\t",
                                      task == "mnli" ? 2 : 1, "\n"));
            }
        }
        const Json cost = json(command(
            "audit --benchmarks GLUE,rte --data all --epochs 1 --estimate", {"--model", m_bert}));
        std::vector<std::string> planned;
        for (const Json& part : cost.at("parts")) {
            planned.push_back(part.at("benchmark"));
        }
        QCOMPARE(planned, tasks);
    }

    void badUsageIsNamed() {
        m_folder.write("mine/rte/dev.tsv", "sentence1\tsentence2\tlabel\na\tb\tentailment\n");
        VERIFY_CONTAINS(
            run(command("audit --benchmarks rte --data mine", {"--model", m_bert})).errors,
            "has no train split");
        const test::Outcome unknown = run(command("audit --benchmarks glue2", {"--model", m_bert}));
        QCOMPARE(unknown.status, 2);
        VERIFY_CONTAINS(unknown.errors, "Use one of: stereoset, crows-pairs");
        QCOMPARE(run(command("ablate --out w --studies size")).status, 2);
        run(command("audit --session e.headway --benchmarks rte", {"--model", m_bert}));
        VERIFY_CONTAINS(run(command("export table audit --session e.headway --out t.md")).errors,
                        "The session has no audit");
    }
};

HEADWAY_SUITE(AuditCommandsTest)
#include "audit_commands_test.moc"
