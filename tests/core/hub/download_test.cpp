#include "core/hub/catalogue.h"
#include "core/hub/model_files.h"
#include "tests/core/hub/fake_hub.h"
#include "tests/support/checks.h"
#include "tests/support/hardships.h"
#include "tests/support/suite.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

using namespace headway;
using test::FakeHub;
namespace fs = std::filesystem;

namespace {

constexpr std::int64_t half = 100'000;

std::string fetchWeights(const Progress& progress) {
    return readFile(ModelFiles::open("lab/tiny", "", {}).fetchWeights(progress).at(0));
}

void stallHalfway(FakeHub& hub) {
    hub.store.replyOnce("GET", {200, {}, hub.weights, half, true});
}

Progress cancellingAt(std::int64_t bytes) {
    return {[bytes](const ProgressStep& step) {
        if (step.done >= bytes) {
            throw Cancelled();
        }
    }};
}

CatalogueEntry smallSet(const std::string& content) {
    return {.name = "small",
            .title = "Small",
            .file = "small/set.csv",
            .upstream = {"lab/sets", "c0ffee", "data/set.csv", test::gitHashOf(content),
                         std::ssize(content)}};
}

} // namespace

/// Moving the bytes, for models and for the catalogue.
class DownloadTest : public QObject {
    Q_OBJECT
private slots:
    void progressCountsBytes() {
        const FakeHub hub;
        ProgressStep last;
        fetchWeights({[&](const ProgressStep& step) { last = step; }});
        QCOMPARE(last.stage, "Downloading model.safetensors");
        QVERIFY(last.inBytes);
        QCOMPARE(last.done, std::ssize(hub.weights));
        QCOMPARE(last.total, last.done);
    }

    void cancelledDownloadResumes() {
        FakeHub hub;
        stallHalfway(hub);
        QCOMPARE(test::messageOf<Cancelled>([] { fetchWeights(cancellingAt(half)); }),
                 "Cancelled.");
        QCOMPARE(std::ssize(readFile(hub.partialWeights())), half);
        QVERIFY(!fs::exists(hub.weightsBlob()));
        QVERIFY(fetchWeights({}) == hub.weights);
        QCOMPARE(hub.store.takeRequests().at(1).headers["range"], "bytes=100000-");
    }

    void brokenAndStalledConnectionsResume() {
        FakeHub hub;
        hub.set("HF_HUB_DOWNLOAD_TIMEOUT", "1");
        stallHalfway(hub);
        hub.store.replyOnce("GET", {206, {}, hub.weights.substr(half), 500});
        QVERIFY(fetchWeights({}) == hub.weights);
        QCOMPARE(hub.store.takeRequests().at(2).headers["range"], "bytes=100500-");
    }

    void deadStoreKeepsWhatCame() {
        FakeHub hub;
        hub.store.replyOnce("GET", {200, {}, hub.weights, half});
        for (int i = 0; i < 3; ++i) {
            hub.store.replyOnce("GET", {0});
        }
        VERIFY_CONTAINS(test::messageOf<Error>([] { fetchWeights({}); }), "go on from 100 kB");
        QCOMPARE(std::ssize(readFile(hub.partialWeights())), half);
    }

    void aDiskThatFillsKeepsWhatCame() {
        FakeHub hub;
        std::string message;
        {
            const test::FileSizeLimit full(half);
            message = test::messageOf<Error>([] { fetchWeights({}); });
        }
        QVERIFY2(message.find("Free some space") != std::string::npos, message.c_str());
        QVERIFY(!fs::exists(hub.weightsBlob()));
        QVERIFY(fetchWeights({}) == hub.weights);
        QCOMPARE(hub.store.takeRequests().back().headers["range"], "bytes=100000-");
    }

    void ignoredRangeStartsAgain() {
        FakeHub hub;
        writeFile(hub.partialWeights(), hub.weights.substr(0, half));
        hub.store.replyOnce("GET", {200, {}, hub.weights});
        QVERIFY(fetchWeights({}) == hub.weights);
        QCOMPARE(hub.store.takeRequests().size(), 1U);
    }

    void damagedPartialFileIsReplaced() {
        const FakeHub hub;
        for (const std::string& partial : {std::string("junk"), hub.weights + "more"}) {
            fs::remove(hub.weightsBlob());
            writeFile(hub.partialWeights(), partial);
            QVERIFY(fetchWeights({}) == hub.weights);
        }
    }

    void wrongBytesAreDiscarded() {
        FakeHub hub;
        for (const std::string& wrong : {"x" + hub.weights.substr(1), hub.weights + "x"}) {
            hub.store.replyOnce("GET", {200, {}, wrong});
            VERIFY_CONTAINS(test::messageOf<Error>([] { fetchWeights({}); }), "checksum");
            QVERIFY(!fs::exists(hub.weightsBlob()) && !fs::exists(hub.partialWeights()));
        }
    }

    void busyServerIsAskedAgain() {
        FakeHub hub;
        hub.store.replyOnce("GET", {429, {{"Retry-After", "1"}}, "Slow down"});
        QVERIFY(fetchWeights(hub.progress) == hub.weights);
        VERIFY_CONTAINS(hub.warnings.at(0), "again in 1 s");
        hub.server.replyOnce("HEAD", {429, {{"Retry-After", "3600"}}});
        VERIFY_CONTAINS(test::messageOf<Error>([] { ModelFiles::open("lab/other", "", {}); }),
                        "too many requests");
    }

    void unwritableCacheIsNotTheUsersInput() {
        FakeHub hub;
        hub.set("HF_HUB_CACHE", hub.scratch.write("file", "") / "below");
        VERIFY_CONTAINS(test::messageOf<Error>([] { fetchWeights({}); }), "HF_HUB_CACHE");
        QCOMPARE(test::messageOf<InputError>([] { fetchWeights({}); }), "(not thrown)");
    }

    void anotherProgramsLockIsWaitedFor() {
        FakeHub hub;
        const Path lock = hub.scratch.write(
            "hub/.locks/models--lab--tiny/" + test::sha256Of(hub.weights) + ".lock", "");
        const int descriptor = ::open(lock.c_str(), O_RDWR);
        QCOMPARE(::flock(descriptor, LOCK_EX), 0);
        int waits = 0;
        const Progress progress{[&](const ProgressStep& step) {
            if (step.stage.starts_with("Waiting") && ++waits == 3) {
                writeFile(hub.weightsBlob(), hub.weights);
                ::close(descriptor);
            }
        }};
        QVERIFY(fetchWeights(progress) == hub.weights);
        QVERIFY(waits >= 3);
        QCOMPARE(hub.store.takeRequests().size(), 0U);
    }

    void jobInsideAStepMayFetchTheSameFile_data() {
        QTest::addColumn<bool>("innerFinishes");
        QTest::newRow("finished") << true;
        QTest::newRow("cancelled") << false;
    }
    void jobInsideAStepMayFetchTheSameFile() {
        QFETCH(bool, innerFinishes);
        FakeHub hub;
        stallHalfway(hub);
        if (!innerFinishes) {
            hub.store.replyOnce("GET", {206, {}, hub.weights.substr(half), 500, true});
        }
        std::string inner;
        const Progress progress{[&](const ProgressStep& step) {
            if (step.done == half && inner.empty()) {
                inner = test::messageOf<Cancelled>(
                    [&] { fetchWeights(innerFinishes ? Progress{} : cancellingAt(half + 500)); });
            }
        }};
        QVERIFY(fetchWeights(progress) == hub.weights);
        QCOMPARE(inner, innerFinishes ? "(not thrown)" : "Cancelled.");
        QCOMPARE(hub.store.takeRequests().back().headers["range"],
                 innerFinishes ? "bytes=100000-" : "bytes=100500-");
    }

    void catalogueDownloadsOnceWithoutTheToken() {
        FakeHub hub;
        hub.set("HF_TOKEN", "hf_secret");
        const std::string content = "text,label\na,1\n";
        hub.server.replyOnce("GET", {200, {}, content});
        QCOMPARE(readFromCatalogue(smallSet(content), {}), content);
        QCOMPARE(readFromCatalogue(smallSet(content), {}), content);
        const auto requests = hub.server.takeRequests();
        QCOMPARE(requests.size(), 1U);
        QCOMPARE(requests[0].path, "/lab/sets/c0ffee/data/set.csv");
        QVERIFY(!requests[0].headers.contains("authorization"));
        QCOMPARE(readFile(hub.scratch / "cache/headway/data/small/set.csv"), content);
    }

    void catalogueVerifiesDownloadsAndItsCache() {
        FakeHub hub;
        const auto read = [] { return readFromCatalogue(smallSet("right"), {}); };
        hub.server.replyOnce("GET", {200, {}, "wrong"});
        VERIFY_CONTAINS(test::messageOf<Error>(read), "checksum");
        hub.server.replyOnce("GET", {0});
        VERIFY_CONTAINS(test::messageOf<Error>(read), "HEADWAY_DATA_DIR");
        hub.scratch.write("cache/headway/data/small/set.csv", "stale");
        hub.server.replyOnce("GET", {200, {}, "right"});
        QCOMPARE(read(), "right");
    }

    void dataFolderComesFirst() {
        FakeHub hub;
        hub.scratch.write("own/small/set.csv", "mine");
        hub.set("HEADWAY_DATA_DIR", hub.scratch / "own");
        QCOMPARE(readFromCatalogue(smallSet("mine"), hub.progress), "mine");
        QVERIFY(hub.warnings.empty());
        QCOMPARE(readFromCatalogue(smallSet("published"), hub.progress), "mine");
        VERIFY_CONTAINS(hub.warnings.at(0), "differs from the published");
        QCOMPARE(readFromCatalogue(*findInCatalogue(defaultData), {}),
                 readFile(test::sourceFile("resources/data/starter.jsonl")));
        QCOMPARE(hub.server.takeRequests().size(), 0U);
    }

    void aStringIsCutFromPythonSource() {
        const auto entryFor = [](const std::string& source) {
            CatalogueEntry entry = smallSet(source);
            entry.upstream.path = "code/presets.py";
            entry.upstream.bytes = -1;
            entry.pythonString.variable = "PRIMER";
            return entry;
        };
        FakeHub hub;
        const std::string source =
            "OLD_PRIMER = \"\"\"Old.\"\"\"\r\n\r\nPRIMER = \"\"\"Q: Hot?\r\nA: No.\"\"\"\r\n"
            "NEXT = \"\"\"Next.\"\"\"\r\n";
        hub.server.replyOnce("GET", {200, {}, source});
        QCOMPARE(readFromCatalogue(entryFor(source), {}), "Q: Hot?\nA: No.");
        QCOMPARE(readFromCatalogue(entryFor(source), {}), "Q: Hot?\nA: No.");
        QCOMPARE(hub.server.takeRequests().size(), 1U);
        hub.server.replyOnce("GET", {200, {}, "pass"});
        VERIFY_CONTAINS(test::messageOf<Error>([&] { readFromCatalogue(entryFor("pass"), {}); }),
                        "has no string PRIMER");
    }

    void eachNameHasOneEntry() {
        for (const CatalogueEntry& entry : wholeCatalogue()) {
            QCOMPARE(findInWholeCatalogue(entry.name)->file, entry.file);
            QCOMPARE(std::ranges::count(catalogue(), entry.name, &CatalogueEntry::name) == 1,
                     entry.kind == CatalogueKind::LabelledData);
        }
        QCOMPARE(findInCatalogue("wikitext"), nullptr);
        QCOMPARE(findInCatalogue("truthfulqa", CatalogueKind::Primer)->name, "truthfulqa-primer");
    }

    void pinsMatchThePublishedFiles() {
        QVERIFY(catalogue().size() >= 7);
        for (const CatalogueEntry& entry : wholeCatalogue()) {
            QVERIFY(!entry.licence.empty() && !entry.credit.empty());
            if (entry.upstream.repository.empty() || !entry.pythonString.variable.empty()) {
                continue;
            }
            // The benchmark data holds only extracts of these; BiasDataTest checks their pins.
            if (entry.kind == CatalogueKind::StereoSet) {
                continue;
            }
            // Nor does it hold the whole of SNLI.
            if (entry.name.starts_with("snli")) {
                continue;
            }
            const auto published = test::benchmarkFile(entry.file);
            if (!published) {
                SKIP_ABSENT(entry.file + " is not under HEADWAY_DATA_DIR.");
            }
            FakeHub hub;
            hub.server.replyOnce("GET", {200, {}, readFile(*published)});
            QVERIFY(readFromCatalogue(entry, {}) == readFile(*published));
            QCOMPARE(hub.server.takeRequests().size(), 1U);
        }
    }
};

HEADWAY_SUITE(DownloadTest)
#include "download_test.moc"
