#include "core/eval/drift.h"
#include "core/export/control_vector.h"
#include "sessions/concepts.h"
#include "sessions/generating.h"
#include "sessions/model_exports.h"
#include "sessions/probing.h"
#include "tests/support/altered_model.h"
#include "tests/support/paths.h"
#include "tests/support/python.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <csignal>
#include <set>

#include <sys/resource.h>

using namespace headway;
namespace fs = std::filesystem;

namespace {

constexpr const char* markup = "<b>a</b> | [x](y)\n---\n# *z*";
const Steering steering{
    .alpha = 6, .topK = 2, .picked = {{0, 1}, {2, 0}}, .positions = Positions::All};

std::set<std::string> namesIn(const Path& folder) {
    std::set<std::string> names;
    for (const auto& entry : fs::directory_iterator(folder)) {
        names.insert(entry.path().filename().string());
    }
    return names;
}

/// A probed copy of a tiny model, with `changes` made to its config.json.
struct Probed {
    explicit Probed(const std::string& name, const Json& changes = Json::object()) {
        fs::copy(test::tinyModel(name), source);
        Json config = readJsonFile(source / "config.json");
        config.update(changes);
        writeFile(source / "config.json", dumpJson(config));
        const Path data = scratch.write("data.csv", test::plantedCsv(12));
        run = probe(workbench, {.model = {source.string()}, .data = {data}, .name = markup}, {});
        fs::create_directory(exports);
    }
    SteeringExport to(const Path& out) const {
        return {.probes = run, .model = run->request.model, .steering = steering, .out = out};
    }
    ExportRecord bake(const Path& out, const Progress& progress = {}) {
        return exportModel(workbench, to(out), progress);
    }

    test::ScratchFolder scratch;
    Path source = scratch / "source";
    Path exports = scratch / "exports";
    Workbench workbench;
    ProbeRunPtr run;
};

struct Case {
    std::string name;
    std::string fixture;
    std::string modelClass;
    std::string dtype;
    Json changes = Json::object();
};

const Json plainRotation{{"rope_type", "default"}, {"rope_theta", 500}};
const Json longRotation{{"rope_type", "longrope"},
                        {"rope_theta", 500},
                        {"short_factor", {1.1, 1.7, 2.9, 3.3}},
                        {"long_factor", {5.0, 7.0, 9.0, 11.0}}};
const std::vector<Case> bakedCases{
    {"gpt2", "gpt2", "GPT2LMHeadModel", "float16"},
    {"old names", "gpt2-old-names", "GPT2LMHeadModel", "float16"},
    {"pickled", "gpt2-bin", "GPT2LMHeadModel", "float16"},
    {"shards and biases", "llama", "LlamaForCausalLM", "bfloat16"},
    {"unused biases", "llama", "LlamaForCausalLM", "bfloat16", {{"attention_bias", false}}},
    {"tied", "llama-tied", "LlamaForCausalLM", "float32"},
    {"qwen3", "qwen3", "Qwen3ForCausalLM", "bfloat16"},
    {"gemma2", "gemma2", "Gemma2ForCausalLM", "bfloat16"},
    {"gpt_neox", "gpt_neox", "GPTNeoXForCausalLM", "float16"},
    {"pickled shards", "gpt_neox-bin", "GPTNeoXForCausalLM", "float16"},
    {"mistral", "mistral", "LlamaForCausalLM", "bfloat16", {{"sliding_window", nullptr}}},
    {"cut", "mistral", "LlamaForCausalLM", "bfloat16", {{"sliding_window", 40}}},
    {"qwen2",
     "qwen2",
     "LlamaForCausalLM",
     "bfloat16",
     {{"use_sliding_window", false}, {"layer_types", nullptr}}},
    {"phi3",
     "phi3",
     "LlamaForCausalLM",
     "bfloat16",
     {{"sliding_window", 700}, {"rope_parameters", plainRotation}}},
    {"longrope",
     "phi3",
     "LlamaForCausalLM",
     "bfloat16",
     {{"sliding_window", nullptr}, {"rope_parameters", longRotation}}},
};
const std::map<std::string, std::string> vectorHints{{"gpt2", "gpt2"},     {"llama", "llama"},
                                                     {"mistral", "llama"}, {"phi3", "phi3"},
                                                     {"gemma2", "gemma2"}, {"gpt_neox", "gptneox"}};

} // namespace

/// Hands every kind of export to Python at once.
class ExportsElsewhereTest : public QObject {
    Q_OBJECT

    Json bakeFor(const Case& one) {
        Probed& probed = *m_kept.emplace_back(std::make_unique<Probed>(one.fixture, one.changes));
        const std::string prompt = "Why do cats purr?";
        const Answers answers = generate(probed.workbench,
                                         {.model = probed.run->request.model,
                                          .probeRun = probed.run->id,
                                          .prompt = prompt,
                                          .form = PromptTemplate::None,
                                          .decoding = {.maxTokens = 12},
                                          .steering = steering},
                                         {})
                                    .answers;
        SteeringExport request = probed.to(probed.exports / "baked");
        request.mayCutContext = one.name == "cut";
        Json& ours = m_ours["models"][one.name];
        ours = toJson(exportModel(probed.workbench, request, {}));
        ours.update({{"steered", answers.steered.ids()}, {"baseline", answers.baseline.ids()}});
        return {{"folder", request.out.string()},
                {"source", probed.source.string()},
                {"prompt", loadTokenizer(request.model, {}).encode(prompt)},
                {"steps", answers.steered.ids().size()}};
    }

    Json vectorFor(const std::string& name) {
        Probed& probed = *m_kept.emplace_back(std::make_unique<Probed>(name));
        SteeringExport request = probed.to(probed.exports / "v.gguf");
        request.documents = 3;
        m_ours["vectors"][name] = toJson(exportControlVector(probed.workbench, request, {}));
        TextSample text = sampleText(*probed.workbench.model(request.model, {}),
                                     loadCorpus(defaultCorpus, {}), request.documents);
        text.spare.resize(8);
        return {
            {"file", request.out.string()},
            {"source", probed.source.string()},
            {"shift",
             wholeShift(probed.workbench, probed.run.get(), request.model, steering, 0, {}).values},
            {"documents", text.documents},
            {"averaged", text.spare}};
    }

    std::vector<std::unique_ptr<Probed>> m_kept;
    Json m_ours;
    Json m_theirs;

private slots:
    void initTestCase() {
        NEED_PYTHON();
        try {
            Json cases;
            for (const Case& one : bakedCases) {
                cases["models"][one.name] = bakeFor(one);
            }
            for (const auto& [name, hint] : vectorHints) {
                cases["vectors"][name] = vectorFor(name);
            }
            const Path file = m_kept.front()->scratch.write("cases.json", dumpJson(cases));
            m_theirs = parseJson(
                test::runPython({test::sourceFile("tests/reference/check_model_exports.py"), file}),
                "Python's output");
        } catch (const std::exception& error) {
            QFAIL(error.what());
        }
    }

    void aBakedModelGivesTheSteeredTokensInTransformers_data() {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t i = 0; i < bakedCases.size(); ++i) {
            QTest::newRow(bakedCases[i].name.c_str()) << i;
        }
    }
    void aBakedModelGivesTheSteeredTokensInTransformers() {
        QFETCH(std::size_t, index);
        const Case& one = bakedCases[index];
        const Json& ours = m_ours["models"][one.name];
        const Json& theirs = m_theirs["models"][one.name];
        const std::string both = dumpJson({ours, theirs});
        QVERIFY2(theirs["faults"].empty() && theirs["class"] == one.modelClass, both.c_str());
        QVERIFY2(theirs["ids"] == ours["steered"], both.c_str());
        QVERIFY2(ours["steered"] != ours["baseline"], both.c_str());
        QVERIFY2(theirs["tokenizer"] == theirs["source_tokenizer"], both.c_str());
        QVERIFY2(ours["kl"] < 1e-9 && ours["unsteered_kl"] > 1e-3, both.c_str());

        QVERIFY2(theirs["default_dtype"] == "torch." + one.dtype, both.c_str());
        QVERIFY(ours["stored_dtype"] == one.dtype);
        if (one.dtype == "float32") {
            QVERIFY(ours["rounding"] == 0);
        } else {
            // No more than one bias in each of the three layers has grown.
            QVERIFY2(theirs["float32_tensors"] <= 3, both.c_str());
            QVERIFY2(ours["rounding"] > 1e-5 && ours["rounding"] < 1e-2, both.c_str());
        }
    }

    void theCardKeepsTextAsText() {
        const Json& card = m_theirs["models"]["cut"]["card"];
        QVERIFY(card["header"]["library_name"] == "transformers");
        const std::string html = card["html"];
        QVERIFY2(html.find("<h3>&lt;b&gt;a&lt;/b&gt; | [x](y)<br>---<br># *z*</h3>") !=
                     std::string::npos,
                 html.c_str());
        for (const char* part : {"data.csv, 36 rows", "L0H1", "mass-mean", "cut from 700 to 40",
                                 "KL from the live steering", "licence and terms of use apply"}) {
            QVERIFY2(html.find(part) != std::string::npos, html.c_str());
        }
        QVERIFY(html.find(fs::temp_directory_path().string()) == std::string::npos);
    }

    void aControlVectorIsAsFarOffAsItSays() {
        for (const auto& [name, hint] : vectorHints) {
            const Json& ours = m_ours["vectors"][name];
            const Json& theirs = m_theirs["vectors"][name];
            const std::string both = dumpJson({name, theirs});
            const Json& fields = theirs["fields"];
            QVERIFY(fields["GGUF.version"] == 3 && fields["controlvector.layer_count"] == 2);
            QVERIFY(fields["general.architecture"] == "controlvector");
            QVERIFY(fields["controlvector.model_hint"] == hint);
            QVERIFY(parseJson(fields["headway.record"].get<std::string>(), name) == ours);
            QCOMPARE(dumpJson(theirs["tensors"]),
                     R"([["direction.1","F32"],["direction.2","F32"]])");
            QVERIFY2(theirs["error"] < 1e-4, both.c_str());
            for (const char* key : {"kl", "unsteered_kl"}) {
                QVERIFY2(std::abs(ours[key].get<double>() / theirs[key].get<double>() - 1) < 1e-3,
                         both.c_str());
            }
            VERIFY_CONTAINS(dumpJson(ours["notes"]), "cannot steer layer 0");
        }
    }
};

class ModelExportsTest : public QObject {
    Q_OBJECT

private slots:
    void whatLlamaCannotComputeIsRefusedByName() {
        for (const auto& [name, reason] : {std::pair("mistral", "sliding window of 7 tokens"),
                                           std::pair("qwen2", "sliding window of 6 tokens"),
                                           std::pair("phi3", "partial_rotary_factor")}) {
            Probed probed(name);
            VERIFY_REFUSED(reason, probed.bake(probed.exports / "baked"));
            QVERIFY(fs::is_empty(probed.exports));
        }
    }

    void nothingElseIsOverwritten() {
        Probed probed("gpt2");
        const std::set<std::string> before = namesIn(probed.source);
        fs::create_directory_symlink(probed.source, probed.scratch / "link");
        for (const Path& out : {probed.source, probed.scratch / "link/", probed.source / "x/.."}) {
            VERIFY_REFUSED("the model that is being exported", probed.bake(out));
        }
        VERIFY_REFUSED("no part of an exported model", probed.bake(probed.scratch.path()));
        VERIFY_REFUSED("is not a folder", probed.bake(probed.scratch / "data.csv"));
        const Path llama = probed.scratch.write("model.gguf", "GGUF llama");
        for (const Path& out : {probed.source / "model.safetensors", llama}) {
            VERIFY_REFUSED("not a control vector",
                           exportControlVector(probed.workbench, probed.to(out), {}));
        }
        const test::ScopedVariable cache("HF_HUB_CACHE", probed.exports.string());
        VERIFY_REFUSED("hub's cache", probed.bake(probed.exports / "a/b"));
        VERIFY_REFUSED("hub's cache",
                       exportControlVector(probed.workbench, probed.to(probed.exports / "v"), {}));
        QVERIFY(namesIn(probed.source) == before && fs::is_empty(probed.exports));
    }

    void anEarlierExportIsReplacedUnlessItWasChanged() {
        Probed sharded("llama");
        Probed whole("gpt2");
        const Path out = whole.exports;
        sharded.bake(out);
        whole.bake(out);
        QVERIFY(namesIn(out) ==
                std::set<std::string>({"README.md", "config.json", "generation_config.json",
                                       "model.safetensors", "steering.json", "tokenizer.json"}));
        fs::last_write_time(out / "README.md",
                            fs::last_write_time(out / "steering.json") + std::chrono::seconds(5));
        VERIFY_REFUSED("README.md has changed", whole.bake(out));
    }

    void aCancelledExportLeavesWhatWasThere() {
        Probed probed("llama-tied");
        probed.bake(probed.exports / "old");
        const std::set<std::string> files = namesIn(probed.exports / "old");
        const std::string record = readFile(probed.exports / "old/steering.json");
        for (const std::string stage : {"Writing the model", "Verifying the model"}) {
            const Progress cancelling{.onStep = [&](const ProgressStep& step) {
                if (step.stage == stage && step.done * 2 > step.total) {
                    throw Cancelled();
                }
            }};
            for (const char* name : {"old", "new"}) {
                QVERIFY_THROWS_EXCEPTION(Cancelled, probed.bake(probed.exports / name, cancelling));
            }
        }
        QVERIFY(namesIn(probed.exports) == std::set<std::string>{"old"});
        QVERIFY(namesIn(probed.exports / "old") == files);
        QCOMPARE(readFile(probed.exports / "old/steering.json"), record);
    }

    void aDiskThatFillsLeavesNothing() {
        Probed probed("gpt2");
        rlimit before{};
        ::getrlimit(RLIMIT_FSIZE, &before);
        const auto handler = std::signal(SIGXFSZ, SIG_IGN);
        const Progress filling{.onStep = [&](const ProgressStep& step) {
            if (step.stage == "Writing the model") {
                const rlimit small{20'000, before.rlim_max};
                ::setrlimit(RLIMIT_FSIZE, &small);
            }
        }};
        const std::string message =
            test::messageOf<Error>([&] { probed.bake(probed.exports / "baked", filling); });
        ::setrlimit(RLIMIT_FSIZE, &before);
        std::signal(SIGXFSZ, handler);
        QVERIFY2(message.find("Cannot write") != std::string::npos, message.c_str());
        QVERIFY(fs::is_empty(probed.exports));
    }

    void aModelThatIsNotTheLiveOneFailsItsVerification() {
        Probed probed("llama-tied");
        const Progress meddling{.onStep = [&](const ProgressStep& step) {
            if (step.stage == "Writing the model" && step.done == 0) {
                test::alteredModel("llama-tied", 0.2F, probed.source);
            }
        }};
        VERIFY_CONTAINS(
            test::messageOf<Error>([&] { probed.bake(probed.exports / "baked", meddling); }),
            "failed its verification");
        QVERIFY(fs::is_empty(probed.exports));
    }

    void theLiveModelGoesBeforeTheExportIsLoaded() {
        Probed probed("gpt2");
        const std::weak_ptr live = probed.workbench.model(probed.run->request.model, {});
        std::vector<bool> gone;
        probed.bake(probed.exports / "baked", {.onStep = [&](const ProgressStep& step) {
                        if (step.stage.starts_with("Loading the model")) {
                            gone.push_back(live.expired());
                        }
                    }});
        QVERIFY(!gone.empty() && gone.front());
    }

    void parallelBlocksMakeAControlVectorExact() {
        Probed probed("gpt_neox");
        SteeringExport request = probed.to(probed.exports / "v.gguf");
        request.steering.chooseHeads("L1H0,L2H2");
        request.documents = 2;
        const Fidelity found = exportControlVector(probed.workbench, request, {}).fidelity;
        QVERIFY(found.kl.value < 1e-9 && found.unsteeredKl.value > 1e-3);

        const std::string bytes = readFile(request.out);
        QVERIFY(decodeGguf(bytes).directions.shape == Shape({3, 24}));
        for (std::size_t size = 0; size < bytes.size(); size += 7) {
            QVERIFY_THROWS_EXCEPTION(Error, decodeGguf(bytes.substr(0, size)));
        }
    }
};

HEADWAY_SUITE(ExportsElsewhereTest)
HEADWAY_SUITE(ModelExportsTest)
#include "model_exports_test.moc"
