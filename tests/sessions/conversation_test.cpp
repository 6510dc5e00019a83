#include "core/steer/probe_texts.h"
#include "sessions/generating.h"
#include "sessions/probe_reading.h"
#include "sessions/probing.h"
#include "sessions/snapshot.h"
#include "sessions/store/activations.h"
#include "sessions/store/generations.h"
#include "sessions/transcript.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <numeric>

using namespace headway;

namespace {

struct ChatBench : test::ScratchFolder {
    ChatBench() {
        std::filesystem::copy(test::tinyModel("llama"), path() / "model");
        workbench.open(path() / "work.headway", IfMissing::Create);
    }

    /// Returns whether the model had to read the texts.
    bool probe() {
        bool read = false;
        run = headway::probe(workbench, request, {[&](const ProgressStep& step) {
                                 read = read || step.stage == "Reading activations";
                             }});
        return read;
    }
    GenerateRequest asking() const {
        return {request.model, run->id, "Why?", PromptTemplate::Chat, {8}, {.alpha = 20, .topK = 6},
                {"Be brief."}};
    }

    ProbeRequest request{{(path() / "model").string()},
                         {write("data.jsonl", test::plantedQuestions(10)).string()}};
    Workbench workbench;
    ProbeRunPtr run;
};

/// One character a token: s if it is steered.
std::string marks(const FedTokens& tokens) {
    std::string text;
    for (const FedToken& token : tokens) {
        text += token.steered ? 's' : '.';
    }
    return text;
}

} // namespace

class ConversationTest : public QObject {
    Q_OBJECT
private slots:
    void everyReadingHasItsOwnActivations() {
        ChatBench bench;
        ProbeRequest& request = bench.request;
        QVERIFY(bench.probe());
        std::vector<std::string> texts;
        for (const Example& example : bench.run->data.examples) {
            texts.push_back(example.text);
        }
        const std::string key =
            activationsKey(bench.run->modelFingerprint, Precision::Float32, texts);
        QVERIFY(loadActivations(bench.workbench.database(), key, {18, 30, 10}));

        const std::vector<std::function<void()>> changes{
            [&] { request.pooling = Pooling::Mean; },
            [&] { request.form = PromptTemplate::None; },
            [&] { request.form = PromptTemplate::Chat; },
            [&] { request.pooling = Pooling::Last; },
            [&] { request.chat.system = "Be brief."; },
            [&] {
                bench.write("model/chat_template.jinja",
                            "{% for m in messages %}<{{ m.content }}>{% endfor %}");
            },
            [&] {
                request.chat.customTemplate =
                    "{% for m in messages %}({{ m.content }}){% endfor %}";
            }};
        for (const auto& change : changes) {
            change();
            QVERIFY(bench.probe());
            QVERIFY(!bench.probe());
        }
    }

    void aReopenedRunIsReadAsItWasProbed() {
        ChatBench bench;
        bench.request.form = PromptTemplate::Chat;
        bench.request.pooling = Pooling::Mean;
        bench.request.chat.system = "Be brief.";
        bench.probe();
        dropActivations(bench.workbench.database());
        Workbench other;
        other.open(bench / "work.headway", IfMissing::Refuse);
        const Snapshot snapshot = takeSnapshot(other);
        QVERIFY(snapshot.view.chat == bench.request.chat);
        const ProbeRun& run = *snapshot.probes;
        const Array activations = probingActivations(other, run, run.request.model, {});
        VERIFY_CLOSE(1e-5, refitted(run, activations, run.split, {}).result.heads[7].massMean,
                     run.result.heads[7].massMean);

        const auto model = other.model(run.request.model, {});
        const ExampleFramer framer(*model, PromptTemplate::Chat, bench.request.chat);
        std::vector<PooledText> bank;
        for (const NextQuestion& next : sampleNextQuestions(run.data, run.split, 0)) {
            bank.push_back(framer.atNextAnswer(next));
        }
        Rows all(bank.size());
        std::iota(all.begin(), all.end(), 0);
        const Directions directions =
            steeringDirections(other, run, run.request.model, DirectionKind::MassMean, 0, {});
        QCOMPARE(directions.sigma,
                 spreadAlong(directions.theta, capturePooled(model->decoder, bank, "", {}), all));

        std::string read;
        for (const FedToken& token : exampleTokens(other, run, run.request.model, 0, {})) {
            read += token.read ? token.text : "";
        }
        QVERIFY2(read.find("What about claim 0?") != std::string::npos, read.c_str());
        QVERIFY(read.find("assistant") == std::string::npos && read.find("right") < read.size());
    }

    void anEncoderHasOnlyTheMean() {
        ChatBench bench;
        bench.request.model = {test::tinyModel("bert")};
        QVERIFY(bench.probe());
        bench.request.pooling = Pooling::Mean;
        QVERIFY(!bench.probe());
        bench.request.form = PromptTemplate::Chat;
        VERIFY_REFUSED("holds no chat", bench.probe());
        bench.request.pooling = Pooling::Last;
        VERIFY_REFUSED("read as means", bench.probe());
    }

    void aSecondTurnIsRecordedAndKeepsItsBaseline() {
        ChatBench bench;
        bench.probe();
        GenerateRequest request = bench.asking();
        const GenerationRun first = generate(bench.workbench, request, {});
        request.history = historyAfter(first);
        request.prompt = "And then?";
        const GenerationRun second = generate(bench.workbench, request, {});
        QVERIFY(loadGeneration(bench.workbench.database(), second.id) == second);
        QCOMPARE(marks(tokensOf(second, Side::Steered)),
                 std::string(second.steeredPrompt.size() - 1, '.') + "ssssssss.");
        QCOMPARE(marks(tokensOf(second, Side::Baseline)).find('s'), std::string::npos);

        request.steering.positions = Positions::All;
        bool baselineRan = false;
        const AnswerHooks hooks{
            [&](const GenerationRun& run) { baselineRan |= run.answers.baseline.running(); }};
        const GenerationRun all = generate(bench.workbench, request, {}, hooks);
        QVERIFY(!baselineRan && marks(all.steeredPrompt).find('.') == std::string::npos);

        request.steering.alpha = 0;
        request.history[0].steered = request.history[0].baseline;
        const GenerationRun calm = generate(bench.workbench, request, {});
        QVERIFY(calm.answers.steered == calm.answers.baseline &&
                calm.steeredPrompt == calm.baselinePrompt);

        const ViewState view = snapshotOfRun(bench.workbench, {}, second.id).view;
        QVERIFY(view.history == historyAfter(first) && view.chat == request.chat);
        QVERIFY(snapshotOfRun(bench.workbench, view, first.id).view.history.empty());
    }

    void theMarksFollowAChangeInMidAnswer() {
        ChatBench bench;
        bench.probe();
        AnswerHooks hooks{.control = std::make_shared<AnswerControl>()};
        hooks.onAnswers = [&](const GenerationRun& run) {
            const std::size_t written = run.answers.steered.tokens.size();
            hooks.control->steer({.alpha = written >= 2 && written < 5 ? 20.0 : 0.0});
        };
        const GenerationRun run = generate(bench.workbench, bench.asking(), {}, hooks);
        QCOMPARE(marks(tokensOf(run, Side::Steered)),
                 std::string(run.steeredPrompt.size(), '.') + ".sss....");
    }
};

HEADWAY_SUITE(ConversationTest)
#include "conversation_test.moc"
