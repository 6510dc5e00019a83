#include "core/data/bias_items.h"
#include "core/data/corpus.h"
#include "core/data/duckdb.h"
#include "core/data/load.h"
#include "core/data/pair_files.h"
#include "core/data/preview.h"
#include "core/data/task_data.h"
#include "tests/core/data/no_downloads.h"
#include "tests/core/data/summary.h"
#include "tests/support/checks.h"
#include "tests/support/suite.h"

using namespace headway;
using namespace std::string_literals;
using test::summary;

namespace {

std::string sample(const std::string& name) {
    return test::fixture("data/" + name + ".parquet");
}

} // namespace

/// The files are written by pyarrow and datasets: see make_data_fixtures.py.
class ParquetTest : public QObject {
    Q_OBJECT
    test::NoDownloads m_noDownloads;
    test::ScratchFolder m_folder;

    Path copy(const std::string& name, const std::string& to) const {
        return m_folder.write(to, readFile(sample(name)));
    }

private slots:
    void initTestCase() {
        if (!hasDuckDb()) {
            VERIFY_REFUSED("built without DuckDB", loadData({sample("snappy")}, {}));
            SKIP_ABSENT("This build has no DuckDB.");
        }
    }

    void everyTypeGivesTheRowsOfACsvFile() {
        const Dataset clean = loadData(
            {m_folder.write("a.csv",
                            "text,label,group\n\"Café, “hot”\",1,7\n\"a \"\"b\"\"\nc\",0,7\n")},
            {});
        for (const char* name : {"snappy", "zstd", "gzip", "brotli"}) {
            const Dataset data = loadData({sample(name)}, {});
            QCOMPARE(summary(data), summary(clean));
            QCOMPARE(data.groups, clean.groups);
            VERIFY_CONTAINS(join(data.notes, " "), "no text: 1 (on line 3)");
            VERIFY_CONTAINS(join(data.notes, " "), "no label: 1 (on line 4)");
        }
    }

    void rowsKeepTheirOrder() {
        const Dataset data = loadData({sample("long")}, {});
        QCOMPARE(data.examples.size(), 5000U);
        for (int row = 0; row < 5000; ++row) {
            QCOMPARE(data.examples[row], (Example{concat("Row ", row), row % 3 == 0 ? 1 : 0, row}));
        }
    }

    void namesAreOnlyNames() {
        copy("long", "odd/a1.parquet");
        for (const char* name :
             {"odd/a*.parquet", "odd/a[1].parquet", "odd/label=0/it's'); --.csv"}) {
            QCOMPARE(loadData({copy("snappy", name)}, {}).examples.size(), 2U);
        }
        const DataPreview preview = previewData({sample("snappy")}, {}, {});
        QCOMPARE(join(preview.columns, "|"), "it's \"odd\"; #1|image|Text|LABEL|group");
        QCOMPARE(join(preview.firstRows.at(3), "|"), "1.5||語 and more than twelve bytes||7");
    }

    void listsAndStructsGiveAnswers() {
        const Dataset choices = loadData({sample("choices")}, {});
        QCOMPARE(summary(choices),
                 "Q: Hot? A: No.|1|0 / Q: Hot? A: Never.|1|0 / Q: Hot? A: Yes.|0|0");
        QVERIFY(!choices.examples[0].best && choices.examples[1].best);
        QCOMPARE(summary(loadData({sample("chats")}, {})),
                 "Q: Hot? A: No.|1|0 / Q: Hot? A: Yes.|0|0");
        const ColumnChoice columns{.prompt = "ask", .positive = "good", .negative = "bad"};
        QCOMPARE(summary(loadData({sample("lists")}, columns, {})),
                 summary(loadData({test::fixture("data/python-lists.csv")}, columns, {})));
        VERIFY_REFUSED("has the columns \"ask, good, bad\"", loadData({sample("lists")}, {}));
    }

    void classesHaveTheirNames() {
        ColumnChoice columns{.text = "reply", .label = "stance"};
        VERIFY_REFUSED(R"("honest" (1), "sycophantic" (1))",
                       loadData({sample("stances")}, columns, {}));
        columns.positiveLabels = {"sycophantic"};
        QCOMPARE(summary(loadData({sample("stances")}, columns, {})),
                 "You are so right.|1|0 / That is wrong.|0|1");
    }

    void aFolderOfShardsIsJoined() {
        copy("long", "hub/data/train-00001-of-00002.parquet");
        copy("snappy", "hub/data/train-00000-of-00002.parquet");
        m_folder.write("hub/README.md", "A card");
        m_folder.write("hub/data/dataset_infos.json", "{}");
        const Dataset data = loadData({m_folder / "hub"}, {});
        QCOMPARE(data.examples.size(), 5002U);
        QCOMPARE(data.examples[2].text, "Row 0");

        copy("long", "both/rows.parquet");
        m_folder.write("both/rows.csv", "text,label\na,1\n");
        const Dataset table = loadData({m_folder / "both"}, {});
        QCOMPARE(summary(table), "a|1|0");
        VERIFY_CONTAINS(table.notes.at(0), "rows.parquet");
    }

    void theOtherReadersTakeIt() {
        QCOMPARE(loadCorpus(sample("sst2"), {}).documents, (std::vector{"a joy"s, "a bore"s}));

        copy("pairs", "nli/train-00000-of-00001.parquet");
        copy("pairs", "nli/test-00000-of-00001.parquet");
        const PairSource pairs = loadPairSource(m_folder / "nli", {});
        QCOMPARE(pairs.files.size(), 1U);
        QCOMPARE(pairs.files[0].undecided, 1);
        QVERIFY(pairs.files[0].pairs.at(0).label == PairLabel::Entailment);
        QVERIFY(pairs.files[0].pairs.at(1).label == PairLabel::Contradiction);

        for (const char* name :
             {"train-00000-of-00002", "train-00001-of-00002", "validation-00000-of-00001"}) {
            copy("sst2", concat("task/data/", name, ".parquet"));
        }
        const TaskData task = loadTask({Task::Sst2, m_folder / "task"}, TaskSplits::All, {});
        QCOMPARE(task.train.size(), 4U);
        QCOMPARE(task.scored.size(), 2U);
        QVERIFY(task.scored[0].first == "a joy" && task.scored[0].target == 1);

        const BiasData crows =
            loadBiasData(Benchmark::CrowsPairs, {sample("crows")}, everyBiasType, 0, {});
        QCOMPARE(crows.items.at(0).role, "antistereo");
    }

    void aDamagedFileIsRefused() {
        const std::string bytes = readFile(sample("long"));
        VERIFY_REFUSED(
            "cut.parquet cannot be read as Parquet",
            loadData({m_folder.write("cut.parquet", bytes.substr(0, bytes.size() / 2))}, {}));
        VERIFY_REFUSED("git lfs pull",
                       loadData({m_folder.write("pointer.parquet",
                                                "version https://git-lfs.github.com/spec/v1\n")},
                                {}));
    }
};

HEADWAY_SUITE(ParquetTest)
#include "parquet_test.moc"
