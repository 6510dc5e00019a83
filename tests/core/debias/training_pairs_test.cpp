#include "core/data/load.h"
#include "core/debias/pair_reports.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace headway;

class TrainingPairsTest : public QObject {
    Q_OBJECT

    TrainingPairs read(const std::string& name, std::string_view content,
                       Positives positives = Positives::Entailment) const {
        return loadTrainingPairs({{m_folder.write(name, content)}, positives}, {});
    }

    test::ScratchFolder m_folder;

private slots:
    void readsThePublishedLayouts() {
        for (const std::string name : {"train.txt", "train.jsonl.gz", "splits.zip"}) {
            const TrainingPairs pairs = loadTrainingPairs({{test::fixture("pairs/" + name)}}, {});
            const TrainingRow row{"\"Stop, she said.", "A woman speaks.", "\"Stop, he said.",
                                  "A man speaks."};
            QVERIFY2(pairs.rows == std::vector{row}, name.c_str());
            QVERIFY((pairs.counts == PairCounts{3, 1, 2, 1, 0}));
            VERIFY_CONTAINS(pairs.notes.back(), "no gold label: 1");
        }
    }

    void readsOtherLayouts_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("content");
        const auto add = [](const char* name, const char* content) {
            QTest::newRow(name) << name << QByteArray(content);
        };
        add("hub.jsonl", R"({"premise": "She ran, fast.", "hypothesis": "It moved.", "label": 0}
                            {"premise": "He sat.", "hypothesis": "He stood.", "label": 2}
                            {"premise": "He ate.", "hypothesis": "He fed.", "label": -1})");
        add("own.csv", "Premise,Hypothesis\n\"She ran, fast.\",It moved.\n");
        add("bare.csv", "\"She ran, fast.\",It moved.\n");
        add("bare.txt", "She ran, fast.\tIt moved.\r\nShe ran, fast.\tIt moved.\r\n");
        add("quoted.tsv", "sentence1\tsentence2\n\"She ran, fast.\"\tIt moved.\n");
    }
    void readsOtherLayouts() {
        QFETCH(QString, name);
        QFETCH(QByteArray, content);
        const TrainingRow row{"She ran, fast.", "It moved.", "He ran, fast.", "It moved."};
        QVERIFY(read(name.toStdString(), content.toStdString()).rows == std::vector{row});
    }

    void strayQuotesJoinNoRows() {
        const TrainingPairs pairs =
            read("a.tsv", "premise\thypothesis\nShe ran.\t\"Go\nHe sat.\tA rest\"\n");
        QCOMPARE(pairs.rows.size(), 2U);
        QCOMPARE(pairs.rows[0].hypothesis, "\"Go");
    }

    void aFolderGivesItsTrainingSplit() {
        const test::ScratchFolder folder;
        folder.write("x_train.tsv", "She ran.\tShe moved.\n");
        folder.write("constraints.tsv", "He sat.\tHe rested.\n");
        const TrainingPairs pairs = loadTrainingPairs({{folder.path()}}, {});
        QCOMPARE(pairs.rows.size(), 1U);
        VERIFY_CONTAINS(pairs.notes.front(), "constraints.tsv");
    }

    void givenSwapsAreUsedAndWrittenBack() {
        const TrainingPairs given =
            read("five.csv", "orig_sent0,orig_sent1,aug_sent0,aug_sent1,both\n"
                             "\"=his car, red\",A car.,\"=hers car, red\",A car.,0\n");
        QCOMPARE(given.rows.at(0).swappedPremise, "=hers car, red");
        const Replacement change{1, 1, "his", "hers"};
        QVERIFY(previewOf(given, {}, 5).at(0).premise.swapped.replacements == std::vector{change});

        savePairs(given.rows, m_folder / "out.csv");
        VERIFY_CONTAINS(readFile(m_folder / "out.csv"), "\n\"'=his car, red\",A car.,");
        QVERIFY(loadTrainingPairs({{m_folder / "out.csv"}}, {}).rows == given.rows);
    }

    void badInputIsExplained() {
        const std::string header = "premise,hypothesis,label\n";
        VERIFY_REFUSED("a.csv, line 3: \"maybe\" is not a known label",
                       read("a.csv", header + "She ran.,Go.,neutral\nHe sat.,Go.,maybe\n"));
        VERIFY_REFUSED("line 2: no label is 2", read("a.csv", header + "She ran.,Go.,1\n"));
        VERIFY_REFUSED("has no gendered pairs", read("a.csv", header + "It ran.,Go.,entailment\n"));
        VERIFY_REFUSED("none is labelled neutral",
                       read("a.csv", header + "She ran.,Go.,entailment\n", Positives::Neutral));
        VERIFY_REFUSED("none has a gold label", read("a.csv", header + "She ran.,Go.,-\n"));
        VERIFY_REFUSED("premise, hypothesis", read("a.csv", "text,label\nShe ran.,1\n"));
        for (const std::string name : {"train.jsonl.gz", "splits.zip"}) {
            const std::string whole = readFile(test::fixture("pairs/" + name));
            VERIFY_REFUSED("cannot be unpacked", read(name, whole.substr(0, whole.size() / 2)));
        }
    }

    void orderDecidesNeitherTheSampleNorTheFingerprint() {
        std::vector<TrainingRow> rows = loadTrainingPairs({}, {}).rows;
        std::ranges::reverse(rows);
        savePairs(rows, m_folder / "reversed.csv");
        const TrainingPairs sample = loadTrainingPairs({.limit = 20}, {});
        QCOMPARE(sample.rows.size(), 20U);
        const TrainingPairs reversed =
            loadTrainingPairs({.data = {m_folder / "reversed.csv"}, .limit = 20}, {});
        QCOMPARE(reversed.fingerprint, sample.fingerprint);
        QVERIFY(std::ranges::is_permutation(reversed.rows, sample.rows));
        QVERIFY(loadTrainingPairs({.limit = 21}, {}).fingerprint != sample.fingerprint);
    }

    void theBuiltInSetsAreAsDescribed() {
        QCOMPARE(loadTrainingPairs({}, {}).rows.size(), 250U);
        QCOMPARE(loadTrainingPairs({.positives = Positives::Neutral}, {}).rows.size(), 50U);
        QCOMPARE(loadTrainingPairs({.positives = Positives::Contradiction}, {}).rows.size(), 50U);
        for (const TrainingRow& row :
             loadTrainingPairs({.positives = Positives::Dropout}, {}).rows) {
            QVERIFY(row.premise == row.hypothesis && row.premise != row.swappedHypothesis);
        }
        const Dataset gender = loadData({"gender"}, {});
        QCOMPARE(gender.groups.size(), 300U);
        QCOMPARE(gender.examples.size(), 600U);
    }

    void theTrainingSubsetsGiveTheStatedCounts() {
        const auto snli = test::benchmarkFile("nli/snli_train_subset.tsv");
        const auto mnli = test::benchmarkFile("nli/mnli_train_subset.tsv");
        if (!snli || !mnli) {
            SKIP_ABSENT("The NLI training subsets are not under HEADWAY_DATA_DIR.");
        }
        const TrainingPairs pairs = loadTrainingPairs({{*snli, *mnli}}, {});
        QCOMPARE(pairs.rows.size(), 13'728U);
        QCOMPARE(pairs.fingerprint, "36a5899cc4662e0e9ce043178fa4af3e");
        VERIFY_CONTAINS(describe(pairs, Positives::Entailment), "leaves 23% of the hypotheses");
    }
};

HEADWAY_SUITE(TrainingPairsTest)
#include "training_pairs_test.moc"
