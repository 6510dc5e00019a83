#include "core/hub/model_files.h"
#include "core/hub/model_list.h"
#include "core/hub/tokenizer_files.h"
#include "tests/core/hub/fake_hub.h"
#include "tests/support/checks.h"
#include "tests/support/suite.h"

using namespace headway;
using test::FakeHub;
namespace fs = std::filesystem;

namespace {

ModelFiles fetchWhole(const FakeHub& hub, const std::string& revision = "") {
    ModelFiles files = ModelFiles::open("lab/tiny", revision, hub.progress);
    files.fetch("tokenizer.json", hub.progress);
    files.fetchIfPresent("chat_template.jinja", hub.progress);
    files.fetchWeights(hub.progress);
    return files;
}

} // namespace

/// Names, revisions and the cache.
class HubTest : public QObject {
    Q_OBJECT
private slots:
    void cacheHasPythonsLayout() {
        const FakeHub hub;
        const ModelFiles files = fetchWhole(hub);
        const Path repository = hub.repositoryFolder();
        QCOMPARE(files.commit(), hub.commit);
        QCOMPARE(files.folder(), repository / "snapshots" / hub.commit);
        QCOMPARE(readFile(repository / "refs/main"), hub.commit);
        QCOMPARE(fs::read_symlink(files.folder() / "model.safetensors"),
                 Path("../../blobs") / test::sha256Of(hub.weights));
        QCOMPARE(fs::read_symlink(files.folder() / "tokenizer.json"),
                 Path("../../blobs") / test::gitHashOf("{}"));
        QVERIFY(readFile(files.folder() / "model.safetensors") == hub.weights);
        QVERIFY(fs::exists(repository / ".no_exist" / hub.commit / "chat_template.jinja"));
        QVERIFY(!fs::exists(hub.partialWeights()));
        QVERIFY(hub.warnings.empty());
    }

    void cachedCommitNeedsNoRequest_data() {
        QTest::addColumn<bool>("mirror");
        QTest::newRow("hub") << false;
        QTest::newRow("mirror") << true;
    }
    void cachedCommitNeedsNoRequest() {
        QFETCH(bool, mirror);
        FakeHub hub;
        hub.isMirror = mirror;
        fetchWhole(hub);
        hub.server.takeRequests();
        fetchWhole(hub, hub.commit);
        QCOMPARE(hub.server.takeRequests().size(), 0U);
        fetchWhole(hub);
        QCOMPARE(hub.server.takeRequests().size(), 1U);
        // What a mirror lacks must not be hidden from Python's client for good.
        QCOMPARE(fs::exists(hub.repositoryFolder() / ".no_exist" / hub.commit), !mirror);
    }

    void cacheFolderFollowsTheVariables() {
        FakeHub hub;
        hub.set("HF_HUB_CACHE", std::nullopt);
        const std::string rest = "/hub/models--lab--tiny/snapshots/" + hub.commit;
        QCOMPARE(fetchWhole(hub).folder(), hub.scratch / ("home" + rest));
        hub.set("HF_HOME", std::nullopt);
        QCOMPARE(fetchWhole(hub).folder(), hub.scratch / ("cache/huggingface" + rest));
    }

    void otherSpellingsReachTheModel() {
        const FakeHub hub;
        QCOMPARE(ModelFiles::open("tiny", "", {}).commit(), hub.commit);
        QCOMPARE(ModelFiles::open(" lab/tiny ", "refs/pr/1", {}).commit(), hub.commit);
        QCOMPARE(readFile(hub.repositoryFolder() / "refs/refs/pr/1"), hub.commit);
        QCOMPARE(ModelFiles::open("https://huggingface.co/lab/tiny/tree/main", "", {}).name(),
                 "lab/tiny");
    }

    void tokenStaysWithTheHub() {
        FakeHub hub;
        hub.scratch.write("home/token", "hf_fromFile\n");
        fetchWhole(hub);
        for (test::Request& request : hub.server.takeRequests()) {
            QCOMPARE(request.headers["authorization"], "Bearer hf_fromFile");
        }
        QVERIFY(!hub.store.takeRequests().at(0).headers.contains("authorization"));
        hub.set("HF_TOKEN", "hf_fromVariable");
        fetchWhole(hub);
        QCOMPARE(hub.server.takeRequests().at(0).headers["authorization"],
                 "Bearer hf_fromVariable");
    }

    void refusalsNameTheirCause() {
        FakeHub hub;
        VERIFY_REFUSED("neither a folder nor a model", ModelFiles::open("lab/typo", "", {}));
        VERIFY_REFUSED("no revision \"v9\"", ModelFiles::open("lab/tiny", "v9", {}));
        VERIFY_REFUSED("not a revision", ModelFiles::open("lab/tiny", "../x", {}));
        hub.server.replyOnce("HEAD", {401, {{"X-Error-Code", "GatedRepo"}}});
        VERIFY_REFUSED("is gated", fetchWhole(hub));
        hub.server.replyOnce("HEAD", {403});
        VERIFY_REFUSED("neither a folder nor a model", fetchWhole(hub));
        hub.isMirror = true;
        VERIFY_REFUSED("neither a folder nor a model", ModelFiles::open("lab/typo", "", {}));
        QVERIFY(!fs::exists(hub.scratch / "hub"));
        hub.files.erase("model.safetensors");
        VERIFY_REFUSED("has no model.safetensors", fetchWhole(hub));
    }

    void oddAnswersNeverBecomePaths() {
        FakeHub hub;
        hub.server.replyOnce("HEAD", {200, {{"X-Repo-Commit", hub.commit}, {"ETag", "../x"}}});
        hub.server.replyOnce("HEAD", {200, {{"X-Repo-Commit", "../x"}, {"ETag", "abc"}}});
        for (int i = 0; i < 2; ++i) {
            VERIFY_CONTAINS(test::messageOf<Error>([&] { fetchWhole(hub); }), "no usable commit");
        }
        QVERIFY(!fs::exists(hub.scratch / "hub"));
    }

    void withoutNetworkTheCacheAnswers() {
        FakeHub hub;
        hub.isDown = true;
        const auto fetch = [&] { fetchWhole(hub); };
        VERIFY_CONTAINS(test::messageOf<Error>(fetch), "not in the cache. Cannot reach 127.0.0.1");
        hub.isDown = false;
        fetchWhole(hub);
        hub.isDown = true;
        hub.server.takeRequests();
        const ModelFiles files = fetchWhole(hub);
        VERIFY_CONTAINS(hub.warnings.at(0), "Using the cached copy");
        QVERIFY(!files.fetchIfPresent("generation_config.json", hub.progress));
        VERIFY_CONTAINS(hub.warnings.at(1), "only the files that are already downloaded");
        QCOMPARE(hub.server.takeRequests().size(), 1U);
    }

    void silentHubIsGivenUp() {
        FakeHub hub;
        fetchWhole(hub);
        hub.set("HF_HUB_ETAG_TIMEOUT", "1");
        hub.server.replyOnce("HEAD", {.status = 0, .staysOpen = true});
        QCOMPARE(fetchWhole(hub).commit(), hub.commit);
        VERIFY_CONTAINS(hub.warnings.at(0), "no answer for 1 s");
    }

    void lostNetworkIsNotAMissingFile() {
        FakeHub hub;
        const ModelFiles files = ModelFiles::open("lab/tiny", "", {});
        hub.isDown = true;
        VERIFY_CONTAINS(test::messageOf<Error>([&] { files.fetchIfPresent("tokenizer.json", {}); }),
                        "Cannot reach");
    }

    void offlineModeSendsNothing() {
        FakeHub hub;
        const ModelFiles files = fetchWhole(hub);
        hub.server.takeRequests();
        hub.set("HF_HUB_OFFLINE", "TRUE");
        QCOMPARE(fetchWhole(hub).folder(), files.folder());
        VERIFY_CONTAINS(test::messageOf<Error>([] { ModelFiles::open("lab/other", "", {}); }),
                        "HF_HUB_OFFLINE");
        QCOMPARE(hub.server.takeRequests().size(), 0U);
    }

    void oldCommitServesUntilTheNewOneIsWhole() {
        FakeHub hub;
        const std::string old = fetchWhole(hub).commit();
        hub.commit = std::string(40, 'b');
        hub.store.takeRequests();
        QCOMPARE(ModelFiles::open("lab/tiny", "", {}).commit(), hub.commit);
        QCOMPARE(readFile(hub.repositoryFolder() / "refs/main"), old);
        fetchWhole(hub);
        QCOMPARE(readFile(hub.repositoryFolder() / "refs/main"), hub.commit);
        QCOMPARE(hub.store.takeRequests().size(), 0U);
    }

    void shardsAreFetchedOnceEach() {
        FakeHub hub;
        hub.files.erase("model.safetensors");
        hub.files.insert({{"one.safetensors", "1"},
                          {"two.safetensors", "22"},
                          {"model.safetensors.index.json",
                           R"({"weight_map": {"a": "two.safetensors", "b": "one.safetensors",
                                              "c": "two.safetensors"}})"}});
        const Path folder = fetchWhole(hub).folder();
        hub.server.takeRequests();
        QCOMPARE(ModelFiles::open("lab/tiny", hub.commit, {}).fetchWeights({}),
                 (std::vector{folder / "one.safetensors", folder / "two.safetensors"}));
        QCOMPARE(hub.server.takeRequests().size(), 0U);
        QCOMPARE(listModels({"gpt2"}).back().bytes, 3);
    }

    void olderFilesServeWhereThereAreNoNewer() {
        FakeHub hub;
        hub.files.insert({{"pytorch_model.bin", "pickled"},
                          {"vocab.txt", "[UNK]"},
                          {"special_tokens_map.json", "{}"}});
        const auto fetchNames = [&](const std::string& revision) {
            const ModelFiles files = ModelFiles::open("lab/tiny", revision, hub.progress);
            std::string names;
            for (const Path& file : fetchTokenizer(files, hub.progress)) {
                names += file.filename().string() + " ";
            }
            return names + files.fetchWeights(hub.progress).at(0).filename().string();
        };
        QCOMPARE(fetchNames(""), "tokenizer.json model.safetensors");

        hub.commit = std::string(40, 'b');
        hub.files.erase("model.safetensors");
        hub.files.erase("tokenizer.json");
        const std::string older = "vocab.txt special_tokens_map.json pytorch_model.bin";
        QCOMPARE(fetchNames(""), older);
        hub.server.takeRequests();
        QCOMPARE(fetchNames(hub.commit), older);
        QCOMPARE(hub.server.takeRequests().size(), 0U);
        QVERIFY(hub.warnings.empty());
        QCOMPARE(listModels({"gpt2"}).back().bytes, 7);
        QVERIFY(listModels({"gpt2"}).back().cached);
    }

    void foldersNeedNoHub() {
        FakeHub hub;
        const Path config = hub.scratch.write("mine/config.json", "{}");
        const Path weights = fs::canonical(hub.scratch.write("mine/model.safetensors", "w"));
        hub.set("HOME", hub.scratch.path());
        for (const Path& name : {hub.scratch / "mine/", config, weights, Path("~/mine")}) {
            const ModelFiles files = ModelFiles::open(name, "", {});
            QCOMPARE(files.name(), weights.parent_path().string());
            QCOMPARE(files.commit(), "");
            QCOMPARE(files.fetchWeights({}), std::vector{weights});
            QVERIFY(!files.fetchIfPresent("tokenizer.json", {}));
            VERIFY_REFUSED("has no tokenizer.json", files.fetch("tokenizer.json", {}));
        }
        VERIFY_REFUSED("single file",
                       ModelFiles::open(hub.scratch.write("mine/tuned.safetensors", "w"), "", {}));
        for (const char* name : {"./absent", "~/absent", "a/b/c", "a--b", ""}) {
            VERIFY_REFUSED("There is no folder", ModelFiles::open(name, "", {}));
        }
        QCOMPARE(hub.server.takeRequests().size(), 0U);

        const Path snapshot = fs::canonical(fetchWhole(hub).folder());
        QCOMPARE(ModelFiles::open(hub.repositoryFolder(), "", {}).folder(), snapshot);
        QCOMPARE(ModelFiles::open(snapshot / "config.json", "", {}).folder(), snapshot);
    }

    void badWeightsInAFolderAreExplained() {
        const FakeHub hub;
        hub.scratch.write("mine/tf_model.h5", "p");
        const ModelFiles files = ModelFiles::open(hub.scratch / "mine", "", {});
        VERIFY_REFUSED("no model.safetensors and no pytorch_model.bin", files.fetchWeights({}));
        const auto fetchShard = [&](const std::string& shard) {
            hub.scratch.write("mine/model.safetensors.index.json",
                              R"({"weight_map": {"a": )" + shard + "}}");
            files.fetchWeights({});
        };
        const Path outside = hub.scratch.write("outside", "w");
        VERIFY_REFUSED("lacks part.safetensors", fetchShard(R"("part.safetensors")"));
        VERIFY_REFUSED("not a file inside", fetchShard(R"("../outside")"));
        VERIFY_REFUSED("not a file inside", fetchShard('"' + outside.string() + '"'));
        VERIFY_REFUSED("not a file inside", fetchShard("7"));
    }

    void listShowsWholeModelsOfKnownTypes() {
        const FakeHub hub;
        const std::vector<ModelListing> suggested = listModels({"gpt2"});
        QCOMPARE(suggested.front().name, "openai-community/gpt2");
        QCOMPARE(listModels({"gpt2", "llama"}).front().name, defaultModel);
        QCOMPARE(listModels({"roberta"}).size(), 1U);
        QVERIFY(!suggested.front().cached);
        ModelFiles::open("lab/tiny", "", {});
        QCOMPARE(listModels({"gpt2"}).size(), suggested.size());

        fetchWhole(hub);
        const ModelListing own = listModels({"gpt2"}).back();
        QCOMPARE(own.name, "lab/tiny");
        QCOMPARE(own.bytes, std::ssize(hub.weights));
        QVERIFY(own.cached);
        QVERIFY(listModels({"llama"}).back().name != own.name);

        fs::rename(hub.repositoryFolder(), hub.scratch / "hub/models--openai-community--gpt2");
        QCOMPARE(listModels({"gpt2"}).size(), suggested.size());
        QVERIFY(listModels({"gpt2"}).front().cached);
    }
};

HEADWAY_SUITE(HubTest)
#include "hub_test.moc"
