#include "core/embed/word_vectors.h"
#include "sessions/embedding.h"
#include "sessions/embedding_snapshot.h"
#include "sessions/store/activations.h"
#include "sessions/store/runs.h"
#include "sessions/store/sql.h"
#include "tests/support/altered_model.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

using namespace headway;

namespace {

/// A base model and an altered one, in a session of their own.
struct Bench {
    Bench() { workbench.open(folder / "s.headway", IfMissing::Create); }

    int count(const std::string& table) const {
        return workbench.database().execAndGet("SELECT count(*) FROM " + table).getInt();
    }

    test::ScratchFolder folder;
    EmbedRequest request{{{{test::alteredModel("bert", 0, folder / "base")}},
                          {{test::alteredModel("bert", 1, folder / "tuned")}}},
                         {"O'Neil; --"}};
    Workbench workbench;
};

} // namespace

class EmbeddingTest : public QObject {
    Q_OBJECT

private slots:
    void storedVectorsKeepTheLeansOfTransformers() {
        Workbench workbench;
        EmbedRunPtr run;
        FETCH_OR_SKIP(run = embed(workbench, {{{{"sentence-transformers/all-MiniLM-L6-v2"}}}}, {}));
        const Array expected =
            test::readArrays(test::fixture("embeddings.safetensors"))["minilm.leans"];
        double worst = 0;
        for (std::size_t term = 0; term < expected.values.size(); ++term) {
            const double lean = readTerm(run->comparison, term, {})[0].lean.value;
            worst = std::max(worst, std::abs(lean - expected.values[term]));
        }
        qInfo("The largest error of a lean is %.5f", worst);
        QVERIFY(worst < 0.002);
    }

    void aReopenedSessionNeedsNoModel() {
        Bench bench;
        const EmbedRunPtr run =
            withBlend(bench.workbench, *embed(bench.workbench, bench.request, {}), 50, {});
        const auto before = findNeighbours(bench.workbench, *run, 60, 0, 10, {});
        QVERIFY(before[0].neighbours != before[1].neighbours);
        QVERIFY(dropActivations(bench.workbench.database()) > 0);
        QCOMPARE(bench.count("word_vectors"), 3 * 61);
        std::filesystem::remove_all(bench.folder / "base");
        std::filesystem::remove_all(bench.folder / "tuned");

        Workbench later;
        later.open(bench.folder / "s.headway", IfMissing::Refuse);
        const EmbedRunPtr stored = takeEmbeddingSnapshot(later).run;
        QVERIFY(stored->request == run->request &&
                stored->comparison.terms == run->comparison.terms);
        QCOMPARE(stored->comparison.labels, (std::vector<std::string>{"base", "tuned"}));
        const WordMaps maps = mapWords(stored->comparison, {MapKind::Tsne});
        QCOMPARE(maps.blends.at(0).points,
                 mapWords(run->comparison, {MapKind::Tsne}).blends.at(0).points);
        QCOMPARE(lookUpTerm(later, *stored, 60, 0)[1].neighbours, before[1].neighbours);
        QCOMPARE(lookUpTerm(later, *stored, 3, {})[0].neighbours.size(), 10U);

        EmbedRequest request = stored->request;
        request.words.clear();
        QCOMPARE(embed(later, request, {})->comparison.terms.size(), 60U);
        request.words = {"zeppelin"};
        VERIFY_REFUSED("A new word needs the model base", embed(later, request, {}));
        VERIFY_REFUSED("A blend needs the model tuned", withBlend(later, *stored, 25, {}));
    }

    void aTypedWordCostsOnlyThatWord() {
        Bench bench;
        EmbedRequest request = embed(bench.workbench, bench.request, {})->request;
        request.words.emplace_back("zeppelin");
        std::int64_t most = 0;
        const auto watch = [&](const ProgressStep& step) { most = std::max(most, step.total); };
        embed(bench.workbench, request, {watch});
        QCOMPARE(most, 1);
        QCOMPARE(bench.count("word_vectors"), 2 * 62);
    }

    void unknownTokensGetOneWarningAboutNewWords() {
        Bench bench;
        std::vector<std::string> warnings;
        const auto hear = [&](const std::string& warning) { warnings.push_back(warning); };
        bench.request.words = {"\u2603", "\u2604"};
        EmbedRequest request = embed(bench.workbench, bench.request, {{}, hear})->request;
        QCOMPARE(warnings.size(), 1U);
        VERIFY_CONTAINS(std::string(warnings.at(0)),
                        "base or tuned has no tokens for a part of them: 2 (");
        request.words.emplace_back("cook");
        embed(bench.workbench, request, {{}, hear});
        QCOMPARE(warnings.size(), 1U);
        request.words.emplace_back("\u2605");
        embed(bench.workbench, request, {{}, hear});
        VERIFY_CONTAINS(std::string(warnings.at(1)), ": 1 (\"\u2605\")");
    }

    void modelsOfOneNameAreNumbered() {
        Bench bench;
        bench.request.models[1].label = "base";
        QCOMPARE(embed(bench.workbench, bench.request, {})->comparison.labels,
                 (std::vector<std::string>{"base", "base (2)"}));
    }

    void neighboursAreThoseOfTheModelsOwnSpace() {
        Bench bench;
        bench.request.models.pop_back();
        const EmbedRunPtr run = embed(bench.workbench, bench.request, {});
        const std::size_t nurse = run->comparison.find("nurse").value();
        QVERIFY(lookUpTerm(bench.workbench, *run, nurse, 0)[0].neighbours.empty());
        const auto stopLate = [](const ProgressStep& step) {
            if (step.done > 300) {
                throw Cancelled();
            }
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, readVocabulary(bench.workbench, *run, 0, {stopLate}));
        QVERIFY(bench.count("word_vectors") > 300 && bench.count("word_vectors") < 600);

        const NearestWords found =
            findNeighbours(bench.workbench, *run, nurse, 0, 25, {})[0].neighbours;
        QCOMPARE(found.size(), 25U);
        const auto model = bench.workbench.encoder(bench.request.models[0].choice, {});
        for (const Neighbour& neighbour : found) {
            const Array exact = layerOf(embedTerms(*model, {"nurse", neighbour.word}, "", {}), 0);
            QVERIFY(neighbour.word != "nurse" && neighbour.cosine <= found[0].cosine);
            QVERIFY(std::abs(neighbour.cosine - cosine(exact.row(0), exact.row(1))) < 1e-3);
        }
    }

    void aBlendIsTheModelWithBlendedWeights() {
        Bench bench;
        const EmbedRunPtr run =
            withBlend(bench.workbench, *embed(bench.workbench, bench.request, {}), 25, {});
        bench.request.models = {{{test::alteredModel("bert", 0.25F, bench.folder / "quarter")}}};
        const WordSpacePtr expected =
            embed(bench.workbench, bench.request, {})->comparison.spaces[0];
        const WordSpacePtr& blend = run->comparison.blends.at(0).space;
        VERIFY_CLOSE(0.01, blend->vectors.values, expected->vectors.values);
        QVERIFY(std::abs(blend->isotropy[0].value - expected->isotropy[0].value) < 1e-5);
        QVERIFY(test::relativeError(run->comparison.spaces[0]->vectors.values,
                                    expected->vectors.values) > 0.03);
    }

    void aRetrainedFolderIsNotTakenForTheOldOne() {
        Bench bench;
        const EmbedRunPtr run = embed(bench.workbench, bench.request, {});
        test::alteredModel("bert", 0, bench.folder / "tuned");
        std::string warnings;
        const auto hear = [&](const std::string& warning) { warnings += warning; };
        const EmbedRunPtr again = embed(bench.workbench, bench.request, {{}, hear});
        QVERIFY(again->spaces[1] != run->spaces[1] && !again->mayBlend());
        QVERIFY(warnings.find("tuned has the same weights") != std::string::npos);
        VERIFY_REFUSED("have changed", readVocabulary(bench.workbench, *run, 1, {}));
    }

    void theViewReturnsUnlessThereIsANewerRun() {
        Bench bench;
        const EmbedRunPtr first = embed(bench.workbench, bench.request, {});
        embed(bench.workbench, bench.request, {});
        const EmbeddingView view{
            first->id, first->id + 1, {MapKind::Pca, 0, 7, {WordGroup::Arts}}, "nurse", 40};
        rememberEmbeddingView(bench.workbench, view);
        QVERIFY(takeEmbeddingSnapshot(bench.workbench).view == view);
        const RunId newest = embed(bench.workbench, bench.request, {})->id;
        QCOMPARE(takeEmbeddingSnapshot(bench.workbench).run->id, newest);
    }

    // If this fails, run scripts/make-embeddings-example.
    void theExampleHasTodaysTables() {
        const auto tablesOf = [](const Workbench& workbench) {
            return workbench.database()
                .execAndGet(
                    "SELECT group_concat(name) FROM (SELECT t.name || '.' || c.name AS name "
                    "FROM sqlite_schema t, pragma_table_info(t.name) c ORDER BY 1)")
                .getString();
        };
        const test::ScratchFolder folder;
        const Path example = test::sourceFile("sessions/examples/embeddings.headway");
        Workbench workbench;
        workbench.open(folder.write("copy.headway", readFile(example)), IfMissing::Refuse);
        QCOMPARE(tablesOf(workbench), tablesOf(Workbench()));
    }

    void badInputIsRefusedAndRecorded() {
        Bench bench;
        VERIFY_REFUSED("one to three models", embed(bench.workbench, {}, {}));
        VERIFY_REFUSED("no word vectors", requireEmbedRun(bench.workbench, {}));
        VERIFY_REFUSED("encoder", embed(bench.workbench, {{{{test::tinyModel("gpt2")}}}}, {}));
        QCOMPARE(listRuns(bench.workbench.database()).back().status, RunStatus::Failed);
        EmbedRequest request = bench.request;
        request.words = {join(std::vector<std::string>(600, "word"), " ")};
        VERIFY_REFUSED("The text \"word word", embed(bench.workbench, request, {}));

        const RunId id = embed(bench.workbench, bench.request, {})->id;
        bench.workbench.database().exec("UPDATE word_vectors SET steps = x'00' WHERE text = 'she'");
        VERIFY_REFUSED("word vectors are incomplete", requireEmbedRun(bench.workbench, id));
    }
};

HEADWAY_SUITE(EmbeddingTest)
#include "embedding_test.moc"
