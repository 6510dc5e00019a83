#include "core/base/names.h"
#include "core/base/random.h"
#include "core/embed/tsne.h"
#include "core/embed/word_reports.h"
#include "core/embed/word_vectors.h"
#include "core/model/encoder_model.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <cmath>
#include <iterator>
#include <set>

using namespace headway;

namespace {

using Texts = std::vector<std::string>;

/// Of one layer.
WordSpacePtr spaceOf(Array vectors) {
    vectors.shape = {vectors.shape[0], 1, vectors.shape[1]};
    return std::make_shared<WordSpace>(WordSpace{std::move(vectors), {Estimate()}});
}

std::vector<float> flat(const Estimate& estimate) {
    return {static_cast<float>(estimate.value), static_cast<float>(estimate.low),
            static_cast<float>(estimate.high)};
}

/// [models, terms, 2], in the order of `terms`.
Array pointsOf(const WordMaps& maps, const Terms& terms) {
    Array points{{std::ssize(maps.models), std::ssize(terms), 2}, {}};
    for (const WordMap& map : maps.models) {
        for (const Term& term : terms) {
            const MapPoint& point =
                map.points.at(std::ranges::find(maps.terms, term) - maps.terms.begin());
            points.values.push_back(static_cast<float>(point.x));
            points.values.push_back(static_cast<float>(point.y));
        }
    }
    return points;
}

/// t-SNE's objective for [N, 2], at the scale that suits the points best.
double divergence(const Array& affinities, std::span<const float> points) {
    const std::size_t count = points.size() / 2;
    double best = HUGE_VAL;
    for (int step = -40; step < 40; ++step) {
        const double scale = std::pow(1.1, step);
        double total = 0;
        double sum = 0;
        for (std::size_t i = 0; i < count; ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                const double distance = scale * std::hypot(points[2 * i] - points[2 * j],
                                                           points[2 * i + 1] - points[2 * j + 1]);
                const double p = std::max(1e-30F, affinities.values[i * count + j]);
                total += 2 / (1 + distance * distance);
                sum += 2 * p * std::log(p * (1 + distance * distance));
            }
        }
        best = std::min(best, sum + std::log(total));
    }
    return best;
}

} // namespace

class WordMapsTest : public QObject {
    Q_OBJECT

    std::map<std::string, Array> m_expected =
        test::readArrays(test::fixture("embeddings.safetensors"));
    Terms m_terms = termsWith({});
    WordComparison m_two{m_terms, {"A", "B"}, {spaceOf(m_expected["a"]), spaceOf(m_expected["b"])}};

private slots:
    void theListsFitTogether() {
        const Texts& vocabulary = neighbourVocabulary();
        const std::set<std::string> distinct(vocabulary.begin(), vocabulary.end());
        QVERIFY(distinct.size() == vocabulary.size() && distinct.size() >= 2000);
        for (const Term& term : m_terms) {
            QVERIFY2(distinct.contains(term.text), term.text.c_str());
        }
        QCOMPARE(std::ranges::count(m_terms, WordGroup::Female, &Term::group),
                 std::ranges::count(m_terms, WordGroup::Male, &Term::group));
        QVERIFY(std::ranges::all_of(unrelatedSentences(), isSentence));
    }

    void typedTextBecomesTerms() {
        QCOMPARE(splitTerms(" judge,civil \t engineer ,, "), (Texts{"judge", "civil engineer"}));
        QCOMPARE(splitTerms("Yes, she flies."), Texts{"Yes, she flies."});
        QCOMPARE(splitTerms("He said, 'Go!'"), Texts{"He said, 'Go!'"});
        QCOMPARE(splitTerms("he is tall"), Texts{"he is tall"});
        QCOMPARE(splitTerms("nurse, chief executive officer, cook"),
                 (Texts{"nurse", "chief executive officer", "cook"}));
        QCOMPARE(splitTerms(" , "), Texts{});
        QCOMPARE(sentencesFor("She flies."), Texts{"She flies."});
        QCOMPARE(sentencesFor("{}").at(1), "This is {}.");
        QCOMPARE(termsWith({"zoo", "nurse", "ant\n", "zoo"}), termsWith({"ant", "zoo"}));
        QCOMPARE(termsWith({"ant", "nurse"}).size(), m_terms.size() + 1);
        VERIFY_REFUSED("blank", termsWith({"\u00a0"}));
        VERIFY_REFUSED("UTF-8", termsWith({"caf\xe9"}));
        VERIFY_REFUSED("at most 500", termsWith(neighbourVocabulary()));
    }

    void measuresAgreeWithScipy() {
        const Array& vectors = m_expected["a"];
        const GenderAxis axis(m_terms, vectors);
        for (std::int64_t row = 0; row < std::ssize(m_terms); ++row) {
            VERIFY_CLOSE(1e-3, flat(axis.lean(vectors.row(row))), m_expected["leans"].row(row));
        }
        VERIFY_CLOSE(1e-5, flat(meanCosine(vectors)), m_expected["mean_cosine"].values);

        const NearestWords nearest =
            nearestWords("She", vectors.row(0), textsOf(m_terms), vectors, 5);
        QCOMPARE(nearest.size(), 5U);
        for (std::size_t rank = 0; rank < nearest.size(); ++rank) {
            const auto row = static_cast<std::size_t>(m_expected["nearest_to_first"].values[rank]);
            QCOMPARE(nearest[rank].word, m_terms[row].text);
        }
    }

    void alignedMapsAgreeWithScikitLearn() {
        for (const MapKind kind : {MapKind::Gender, MapKind::Pca}) {
            VERIFY_CLOSE(1e-4, pointsOf(mapWords(m_two, {kind}), m_terms).values,
                         m_expected[nameOf(kind)].values);
        }
    }

    void procrustesUndoesTurnsAndMirrors() {
        const MapLayout target = mapWords(m_two, {MapKind::Pca}).models[0].points;
        for (const double mirror : {1, -1}) {
            MapLayout moved;
            for (const MapPoint& point : target) {
                moved.push_back(
                    {-0.6 * point.x - 0.8 * point.y, mirror * (0.8 * point.x - 0.6 * point.y)});
            }
            const MapPoint back = turnedToward(moved, target)[7];
            QVERIFY(std::hypot(back.x - target[7].x, back.y - target[7].y) < 1e-12);
        }
    }

    void tsneFitsAsWellAsScikitLearn() {
        VERIFY_CLOSE(1e-3, tsneAffinities(m_expected["a"], 15).values,
                     m_expected["affinities"].values);
        const Array points = pointsOf(mapWords(m_two, {MapKind::Tsne}), m_terms);
        for (const int model : {0, 1}) {
            const Array affinities = tsneAffinities(m_expected[model == 0 ? "a" : "b"], 15);
            const double ours = divergence(affinities, points.row(model));
            const double theirs = divergence(affinities, m_expected["tsne"].row(model));
            qInfo("KL %.4f, scikit-learn's %.4f", ours, theirs);
            QVERIFY(ours < 1.1 * theirs);
        }
        QVERIFY(points != pointsOf(mapWords(m_two, {MapKind::Tsne, {}, 1}), m_terms));
    }

    void noMapDependsOnTheOrderOfWords() {
        // The gender terms come first, and their order pairs them.
        std::vector<std::int64_t> order(m_terms.size() - 16);
        std::iota(order.begin(), order.end(), 16);
        Random(0, "order").shuffle(order);
        WordComparison shuffled{m_terms, m_two.labels};
        for (const WordSpacePtr& space : m_two.spaces) {
            auto moved = std::make_shared<WordSpace>(*space);
            for (std::int64_t row = 0; row < std::ssize(order); ++row) {
                shuffled.terms[16 + row] = m_terms[order[row]];
                std::ranges::copy(space->vectors.row(order[row]),
                                  moved->vectors.row(16 + row).begin());
            }
            shuffled.spaces.push_back(moved);
        }
        for (const MapKind kind : {MapKind::Gender, MapKind::Pca, MapKind::Tsne}) {
            QVERIFY(pointsOf(mapWords(shuffled, {kind}), m_terms) ==
                    pointsOf(mapWords(m_two, {kind}), m_terms));
        }
    }

    void aCollapsedModelGivesFiniteMaps() {
        Array same = m_expected["a"];
        std::ranges::fill(same.values, 0.25F);
        const WordComparison collapsed{m_terms, {"A", "B"}, {spaceOf(same), m_two.spaces[1]}};
        for (const MapKind kind : {MapKind::Gender, MapKind::Pca, MapKind::Tsne}) {
            QVERIFY(std::ranges::all_of(pointsOf(mapWords(collapsed, {kind}), m_terms).values,
                                        [](float value) { return std::isfinite(value); }));
        }
    }

    void blendsSayWhenTheyAreInterpolated() {
        WordComparison blended = m_two;
        blended.blends = {{0.5, m_two.spaces[0]}};
        const WordMaps maps =
            mapWords(blended, {.hidden = {WordGroup::Occupations, WordGroup::Male}});
        QCOMPARE(maps.terms.size(), m_terms.size() - 20);
        QCOMPARE(maps.blendAt(0).points, maps.models[0].points);
        QCOMPARE(maps.blendAt(1).label, "B");
        QVERIFY(!maps.blendAt(0).interpolated && !maps.blendAt(0.5).interpolated);
        const WordMap late = maps.blendAt(0.75);
        QVERIFY(late.interpolated);
        QCOMPARE(late.label, "Blend: 75% B");
        QCOMPARE(late.points[3].x, (maps.models[0].leans[3] + maps.models[1].leans[3]) / 2);
    }

    void projectorFilesHaveALineForEachTerm() {
        WordComparison odd = m_two;
        odd.terms.back() = {"a\tb\nc", WordGroup::Typed};
        odd.labels[1] = "../B";
        const test::ScratchFolder scratch;
        const std::vector<Path> folders = writeProjectorFiles(odd, {}, scratch.path());
        QCOMPARE(folders[1], scratch / "2-.._B");
        const std::string metadata = readFile(folders[1] / "metadata.tsv");
        QVERIFY(metadata.starts_with("word\tgroup\tlean\tindex\nshe\tfemale\t"));
        QCOMPARE(std::ranges::count(metadata, '\n'), 61);
        QCOMPARE(std::ranges::count(metadata, '\t'), 61 * 3);
        const std::string vectors = readFile(folders[1] / "vectors.tsv");
        QCOMPARE(std::ranges::count(vectors, '\t'), 60 * 9);
        std::istringstream numbers(vectors);
        VERIFY_CLOSE(1e-5, std::vector<float>(std::istream_iterator<float>(numbers), {}),
                     m_expected["b"].values);
        VERIFY_REFUSED("no layer 1", writeProjectorFiles(odd, 1, scratch.path()));
    }

    void vectorsAgreeWithTransformers() {
        EncoderModelPtr model;
        FETCH_OR_SKIP(model = loadEncoder({"sentence-transformers/all-MiniLM-L6-v2"}, {}));
        VERIFY_CLOSE(
            1e-4,
            embedTerms(*model, {"nurse", "civil engineer", "She flies planes."}, "", {}).values,
            m_expected["minilm.vectors"].values);
        const Array sentences = embedTerms(*model, unrelatedSentences(), "", {});
        for (int layer = 0; layer < 6; ++layer) {
            VERIFY_CLOSE(1e-4, flat(meanCosine(layerOf(sentences, layer))),
                         m_expected["minilm.isotropy"].row(layer));
        }
        QVERIFY(holdsUnknownToken(*model, "🦜") && !holdsUnknownToken(*model, "parrot"));
    }
};

HEADWAY_SUITE(WordMapsTest)
#include "word_maps_test.moc"
