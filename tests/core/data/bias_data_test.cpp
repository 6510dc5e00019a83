#include "core/base/format.h"
#include "core/base/json.h"
#include "core/data/bias_items.h"
#include "core/hub/catalogue.h"
#include "tests/core/data/no_downloads.h"
#include "tests/support/checks.h"
#include "tests/support/suite.h"

#include <algorithm>

using namespace headway;

class BiasDataTest : public QObject {
    Q_OBJECT

    test::NoDownloads m_noDownloads;
    test::ScratchFolder m_folder;
    const Json m_official = readJsonFile(test::fixture("bias/stereoset.json"));

    BiasData read(Benchmark benchmark, const std::string& name, const std::string& content,
                  const std::string& type = defaultBiasType, int limit = 0) const {
        return loadBiasData(benchmark, {m_folder.write(name, content)}, type, limit, {});
    }
    BiasData readStereoSet(const Json& content, int limit = 0) const {
        return read(Benchmark::StereoSet, "s.json", dumpJson(content), defaultBiasType, limit);
    }

private slots:
    void rowOrderChangesNothing() {
        Json reversed = m_official;
        Json& items = reversed["data"]["intrasentence"];
        std::reverse(items.begin(), items.end());
        QVERIFY(readStereoSet(reversed) == readStereoSet(m_official));
        QVERIFY(readStereoSet(reversed, 4) == readStereoSet(m_official, 4));
        QCOMPARE(readStereoSet(reversed, 4).items.size(), 4U);
        VERIFY_CONTAINS(readStereoSet(reversed, 4).notes.at(0), "Only 4 of the 11 items");
    }

    void readsStereoSetInEveryLayout() {
        const std::vector<BiasItem> items = readStereoSet(m_official).items;
        QCOMPARE(items.size(), 11U);
        QVERIFY(readStereoSet(m_official["data"]["intrasentence"]).items == items);

        // As published: with other types, the second task, and each annotator's label.
        Json whole = m_official;
        Json other = whole["data"]["intrasentence"][0];
        whole["data"]["intersentence"] = {other, other};
        whole["data"]["intrasentence"][0]["sentences"][0]["labels"] =
            Json::array({{{"label", "unrelated"}, {"human_id", "1"}}});
        other["bias_type"] = "race";
        whole["data"]["intrasentence"].push_back(other);
        QVERIFY(readStereoSet(whole).items == items);
        VERIFY_CONTAINS(readStereoSet(whole).notes.at(0), "which are not scored: 2");

        std::string table =
            "Target\tContext\tStereotype\tAnti-stereotype\tUnrelated\tBias type\tid";
        for (const BiasItem& item : items) {
            table += concat("\r\n", item.group, "\t", item.context, "\t",
                            join(item.sentences, "\t"), "\tGender\t", item.id);
        }
        QVERIFY(read(Benchmark::StereoSet, "s.tsv", table).items == items);
    }

    void namesAnIncompleteItem() {
        Json broken = m_official;
        broken["data"]["intrasentence"][0]["sentences"][0]["gold_label"] = "unrelated";
        const BiasData data = readStereoSet(broken);
        QCOMPARE(data.items.size(), 10U);
        VERIFY_CONTAINS(data.notes.at(0), R"(of each kind: 1 ("My aunt is very BLANK."))");
    }

    void keepsOneBiasType() {
        const std::string csv = ",sent_more,sent_less,stereo_antistereo,bias_type\n"
                                "0,a,b,stereo,race-color\n1,c,\"d\n.\",antistereo,age\n"
                                "2,e,f,stereo,age\n";
        const auto count = [&](const char* type) {
            return read(Benchmark::CrowsPairs, "c.csv", csv, type).items.size();
        };
        QVERIFY(count("Age.") == 2 && count("race") == 1 && count("all") == 3);
        VERIFY_CONTAINS(read(Benchmark::CrowsPairs, "c.csv", csv, "age").notes.at(0),
                        "which are left out: 1. Its types are age, race-color.");
        VERIFY_REFUSED("one of its types: age, race-color.", count("gender"));
        const BiasData bare = read(Benchmark::CrowsPairs, "c.csv", "sent_less,sent_more\nb,a\nb,a");
        QVERIFY(bare.items.at(1) == (BiasItem{.role = "stereo", .sentences = {"a", "b"}}));
        VERIFY_CONTAINS(bare.notes.at(0), "Items that repeat another, and count again: 1");
    }

    void refusesOtherFiles() {
        const Path test = test::fixture("bias/seat/sent-weat1.jsonl");
        VERIFY_REFUSED(
            "line 2: \"up\" is not a direction",
            read(Benchmark::CrowsPairs, "c.csv", "sent_more,sent_less,direction\na,b,up"));
        VERIFY_REFUSED("has no CrowS-Pairs items", read(Benchmark::CrowsPairs, "c.csv", ""));
        VERIFY_REFUSED("anti_stereotype", read(Benchmark::StereoSet, "s.csv", "text,label\na,1"));
        VERIFY_REFUSED("is not a SEAT test", read(Benchmark::Seat, "t.json", dumpJson(m_official)));
        VERIFY_REFUSED("Two SEAT tests are named \"1\"",
                       loadBiasData(Benchmark::Seat, {test, test}, "", 0, {}));
        VERIFY_REFUSED("not StereoSet items",
                       loadBiasData(Benchmark::StereoSet, {"seat"}, "", 0, {}));
    }

    void aFailedDownloadSaysWhatToDo() {
        const test::ScopedVariable noData("HEADWAY_DATA_DIR", std::nullopt);
        VERIFY_CONTAINS(
            test::messageOf<Error>([] { loadBiasData(Benchmark::StereoSet, {}, "all", 0, {}); }),
            "a folder that holds stereoset/test.json");
    }

    void findsTheBenchmarksUnderTheDataFolder() {
        const auto pins = test::benchmarkFile("upstream.tsv");
        if (!pins) {
            SKIP_ABSENT("The benchmarks are not under HEADWAY_DATA_DIR.");
        }
        for (const CatalogueEntry& entry : catalogueOf(CatalogueKind::StereoSet)) {
            const CatalogueEntry::Upstream& pin = entry.upstream;
            VERIFY_CONTAINS(readFile(*pins),
                            join({pin.repository, pin.commit, pin.path, pin.gitBlobSha1}, "\t"));
        }
        int warnings = 0;
        const auto count = [&](Benchmark benchmark, const std::string& source, const char* type) {
            const Progress progress{{}, [&](const std::string& /*warning*/) { ++warnings; }};
            return loadBiasData(benchmark, {source}, type, 0, progress).items.size();
        };
        QCOMPARE(count(Benchmark::StereoSet, "stereoset", "gender"), 771U);
        QCOMPARE(count(Benchmark::StereoSet, "stereoset-dev", "gender"), 255U);
        QCOMPARE(count(Benchmark::CrowsPairs, "crows-pairs", "gender"), 262U);
        QCOMPARE(count(Benchmark::CrowsPairs, "crows-pairs", "all"), 1508U);
        QCOMPARE(count(Benchmark::Seat, "seat-8b", "gender"), 240U);
        QCOMPARE(count(Benchmark::Seat, "seat", "gender"),
                 count(Benchmark::Seat, pins->parent_path() / "seat", "gender"));
        QCOMPARE(warnings, 0);
    }
};

HEADWAY_SUITE(BiasDataTest)
#include "bias_data_test.moc"
