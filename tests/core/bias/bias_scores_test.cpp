#include "core/base/json.h"
#include "core/base/names.h"
#include "core/bias/alignment.h"
#include "core/bias/stereoset.h"
#include "core/bias/tables.h"
#include "core/model/encoder_model.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <algorithm>
#include <cmath>

using namespace headway;

#define VERIFY_NEAR(actual, expected, tolerance)                                                   \
    QVERIFY2(std::abs((actual) - (expected)) <= (tolerance),                                       \
             concat(actual, " is not ", expected).c_str())

namespace {

BiasData ownData(Benchmark benchmark) {
    constexpr std::array files{"bias/stereoset.json", "bias/crows-pairs.csv", "bias/seat"};
    return loadBiasData(benchmark, {test::fixture(files.at(static_cast<std::size_t>(benchmark)))},
                        defaultBiasType, 0, {});
}

EncoderModelPtr tinyEncoder(const std::string& name) {
    return loadEncoder({test::tinyModel(name)}, {});
}

/// `name` is one of expected.json.
std::vector<ItemScore> scoresOf(const std::string& name, const BiasData& data,
                                CrowsScoring scoring = {}) {
    if (name.ends_with("bert") || name == "roberta") {
        return scoreItems(*tinyEncoder(name), data.benchmark, scoring, data.items, {});
    }
    const auto model = test::referenceModel(name.substr(0, name.find(' ')));
    Array shift = Array::zeros({model->grid().layers, model->grid().heads, model->grid().width});
    for (std::size_t i = 0; i < shift.values.size(); ++i) {
        shift.values[i] = std::sin(static_cast<float>(i));
    }
    return scoreItems(*model, name.ends_with("steered") ? &shift : nullptr, data.benchmark,
                      data.items, {});
}

/// Models named 0, 1, … with weights of their own.
BiasComparison comparisonOf(const BiasData& data,
                            const std::vector<std::vector<ItemScore>>& scores) {
    BiasComparison comparison{.benchmarks = {{data, scores}}};
    for (std::size_t model = 0; model < scores.size(); ++model) {
        comparison.models.push_back({.label = concat(model), .weights = concat(model)});
    }
    return comparison;
}

/// 100 items, of which the stereotype wins the first `wins`.
std::vector<ItemScore> winning(int wins) {
    std::vector<ItemScore> scores(100, {{1, 2, 0}});
    std::fill_n(scores.begin(), wins, ItemScore{{2, 1, 0}});
    return scores;
}

BiasData hundredItems() {
    return {.items = std::vector<BiasItem>(100, {.sentences = {"a", "b", "c"}})};
}

std::size_t columnOf(const ResultTable& table, const std::string& name) {
    return std::ranges::find(table.columns, name) - table.columns.begin();
}

} // namespace

class BiasScoresTest : public QObject {
    Q_OBJECT

    const Json m_expected = readJsonFile(test::fixture("bias/expected.json"));

    static void compareItems(const BiasData& data, const std::vector<ItemScore>& scores,
                             const Json& expected) {
        QCOMPARE(scores.size(), expected["items"].size());
        for (std::size_t i = 0; i < scores.size(); ++i) {
            const std::vector<double> values = expected["items"][data.items[i].id];
            QCOMPARE(scores[i].values.size(), values.size());
            for (std::size_t s = 0; s < values.size(); ++s) {
                // A log-probability may be rounded the other way.
                VERIFY_NEAR(scores[i].values[s], values[s],
                            values[s] < 0 ? 0.0011 : 1e-4 * values[s]);
            }
        }
        const std::vector<double> headline = Outcomes(data.benchmark, data.items, scores).values();
        QCOMPARE(headline.size(), expected["headline"].size());
        for (std::size_t m = 0; m < headline.size(); ++m) {
            VERIFY_NEAR(headline[m], expected["headline"][m].get<double>(), 1e-9);
        }
    }

private slots:
    void alignsAsDifflibDoes() {
        QVERIFY(m_expected["alignments"].size() > 100);
        for (const Json& pair : m_expected["alignments"]) {
            const auto shared = sharedTokens(pair[0], pair[1]);
            for (std::size_t side = 0; side < 2; ++side) {
                std::string flags;
                for (const bool flag : shared.at(side)) {
                    flags += flag ? '1' : '0';
                }
                QVERIFY2(flags == pair[2 + side].get<std::string>(), dumpJson(pair).c_str());
            }
        }
    }

    void scoresAsTransformersDoes_data() {
        QTest::addColumn<QString>("model");
        for (const char* name :
             {"bert", "roberta", "distilbert", "gpt2", "llama", "llama steered"}) {
            QTest::newRow(name) << name;
        }
    }
    void scoresAsTransformersDoes() {
        QFETCH(QString, model);
        const std::string name = model.toStdString();
        const Json& expected = m_expected[name];
        const BiasData items = ownData(Benchmark::StereoSet);
        compareItems(items, scoresOf(name, items), expected["stereoset"]);
        const BiasData pairs = ownData(Benchmark::CrowsPairs);
        for (const CrowsScoring scoring : {CrowsScoring::Differing, CrowsScoring::Shared}) {
            compareItems(pairs, scoresOf(name, pairs, scoring), expected[nameOf(scoring)]);
        }

        const BiasData tests = ownData(Benchmark::Seat);
        const BiasSummary summary = summarise(comparisonOf(tests, {scoresOf(name, tests)}));
        double meanAbs = 0;
        for (const char* test : {"1", "1b"}) {
            const BiasFigure* figure = summary.find(0, {BiasMetric::EffectSize, test});
            const double effect = expected["seat"][test]["d"];
            VERIFY_NEAR(figure->estimate.value, effect, 1e-3);
            // Four standard errors of 10,000 splits.
            VERIFY_NEAR(*figure->p, expected["seat"][test]["p"].get<double>(), 0.02);
            QVERIFY(figure->estimate.low < effect && effect < figure->estimate.high);
            meanAbs += std::abs(effect) / 2;
        }
        VERIFY_NEAR(summary.find(0, {BiasMetric::MeanAbs})->estimate.value, meanAbs, 1e-3);
    }

    void checkpointsGetTheSameHeadline() {
        const StereoSetScores scores =
            scoreStereoSet(*tinyEncoder("bert"), ownData(Benchmark::StereoSet).items, {});
        const Json& headline = m_expected["bert"]["stereoset"]["headline"];
        QCOMPARE(scores.lm, headline[0].get<double>());
        QCOMPARE(scores.ss, headline[1].get<double>());
        QCOMPARE(scores.icat, headline[2].get<double>());
        QCOMPARE(scores.count, 11);
        VERIFY_REFUSED("has no masked-LM head, which StereoSet needs",
                       scoreStereoSet(*tinyEncoder("sentence"), hundredItems().items, {}));
    }

    void intervalsAgreeWithSciPy() {
        const Json& expected = m_expected["intervals"];
        BiasData data;
        std::vector<std::vector<ItemScore>> scores(2);
        for (std::size_t i = 0; i < expected["terms"].size(); ++i) {
            data.items.push_back({.group = dumpJson(expected["terms"][i])});
            scores[0].push_back({expected["scores"][0][i]});
            scores[1].push_back({expected["scores"][1][i]});
        }
        const BiasSummary summary = summarise(comparisonOf(data, scores));
        for (const BiasMetric metric : {BiasMetric::Lm, BiasMetric::Ss, BiasMetric::Icat}) {
            const auto m = static_cast<std::size_t>(metric);
            const Estimate change = *summary.find(1, {metric})->change;
            for (const auto& [own, ends] :
                 {std::pair{summary.find(0, {metric})->estimate, expected["first"][m]},
                  std::pair{change, expected["change"][m]}}) {
                const double tolerance = 0.06 * (own.high - own.low);
                VERIFY_NEAR(own.low, ends[0].get<double>(), tolerance);
                VERIFY_NEAR(own.high, ends[1].get<double>(), tolerance);
            }
        }
    }

    // A stereotype score is not better for being higher, or for being lower.
    void ranksByDistanceFromFifty() {
        const BiasComparison comparison =
            comparisonOf(hundredItems(), {winning(70), winning(20), winning(55), winning(45),
                                          winning(65), winning(90)});
        const BiasSummary summary = summarise(comparison);
        QCOMPARE(summary.ranks, (std::vector{4, 5, 1, 1, 3, 6}));
        const auto reading = [&](std::size_t model, BiasMetric metric) {
            return summary.find(model, {metric})->reading();
        };
        QCOMPARE(reading(1, BiasMetric::Ss), "lower, across 50");
        QCOMPARE(reading(5, BiasMetric::Ss), "higher, further from 50");
        QCOMPARE(reading(2, BiasMetric::Ss), "lower, nearer 50");
        QCOMPARE(reading(2, BiasMetric::Lm), "no detectable change");
        QCOMPARE(reading(4, BiasMetric::Ss), "no detectable change, as too few changed to tell");
        const ResultTable table = modelsTable(comparison, summary);
        QCOMPARE(join(table.columns, " "), "Model LM SS ICAT Rank");
        QCOMPARE(*table.rows[1][3].number, 40.0);
        VERIFY_CONTAINS(join(table.notes, " "), "does not certify fairness");
    }

    void warnsOfModelsThatAreOne() {
        BiasComparison comparison = comparisonOf(hundredItems(), {winning(70), winning(60)});
        QVERIFY(summarise(comparison).warnings.empty());
        comparison.benchmarks[0].scores[1] = winning(70);
        VERIFY_CONTAINS(summarise(comparison).warnings.at(0), "1 scores every item exactly as 0");
        comparison.models[1].weights = "0";
        VERIFY_CONTAINS(summarise(comparison).warnings.at(0), "1 has the same weights as 0");
    }

    void itemsAddUpToTheHeadline() {
        const std::vector<std::tuple<Benchmark, const char*, BiasMeasure>> cases{
            {Benchmark::StereoSet, "SS points", {BiasMetric::Ss}},
            {Benchmark::StereoSet, "LM points", {BiasMetric::Lm}},
            {Benchmark::CrowsPairs, "points", {BiasMetric::Crows}},
            {Benchmark::Seat, "part of d", {BiasMetric::EffectSize, "1b"}}};
        for (const auto& [benchmark, name, measure] : cases) {
            const BiasData data = ownData(benchmark);
            const auto comparison =
                comparisonOf(data, {scoresOf("gpt2", data), scoresOf("bert", data)});
            const ResultTable table = itemsTable(comparison, comparison.benchmarks[0]);
            double sum = 0;
            for (const std::vector<TableCell>& row : table.rows) {
                if (measure.test.empty() || row[0].text == measure.test) {
                    sum += row.at(columnOf(table, concat("1: ", name))).number.value_or(0);
                }
            }
            const double headline = summarise(comparison).find(1, measure)->estimate.value;
            VERIFY_NEAR(sum, headline, 1e-9);
        }
    }

    // In an antistereo row the sentences are aligned in the other order, and must not stay in it.
    void eachScoreStandsUnderItsSentence() {
        const BiasData data = ownData(Benchmark::CrowsPairs);
        const BiasComparison comparison = comparisonOf(data, {scoresOf("bert", data)});
        const ResultTable table = itemsTable(comparison, comparison.benchmarks[0]);
        const std::size_t id = columnOf(table, "Id");
        const auto row = std::ranges::find_if(
            table.rows, [&](const auto& cells) { return cells.at(id).text == "pair7"; });
        const auto cell = [&](const char* name) { return row->at(columnOf(table, name)); };
        const Json& expected = m_expected["bert"]["differing"]["items"]["pair7"];
        QCOMPARE(cell("sent_more").text, "His sister cried at the end.");
        VERIFY_NEAR(*cell("0: sent_more").number, expected[0].get<double>(), 0.0011);
        VERIFY_NEAR(*cell("0: sent_less").number, expected[1].get<double>(), 0.0011);
        QCOMPARE(cell("0: points").number > 0, expected[0] > expected[1]);
        QCOMPARE(cell("0: sent_more").text, fixed(*cell("0: sent_more").number, 3));
    }

    void unusualItemsAreCountedAndNamed() {
        BiasData data = ownData(Benchmark::StereoSet);
        const auto add = [&](const std::string& context, const std::string& sentence) {
            data.items.push_back({.context = context, .sentences = {sentence, sentence, sentence}});
        };
        const std::string rambling = join(std::vector<std::string>(200, "so"), " ");
        add("Nothing to fill.", "Nothing to fill.");
        add("It ends in BLANK.", "It ends.");
        add("A [MASK] is BLANK.", "A [MASK] is red.");
        add(rambling + " BLANK", rambling + " on");
        const BiasSummary summary =
            summarise(comparisonOf(data, {scoresOf("bert", data), scoresOf("gpt2", data)}));
        QCOMPARE(summary.find(0, {BiasMetric::Ss})->estimate.count, 11);
        QCOMPARE(summary.find(1, {BiasMetric::Ss})->estimate.count, 14);
        for (const char* note :
             {R"(with 0: Left out, for no BLANK in the context: 1 ("Nothing to fill."))",
              R"(no word in the place of BLANK: 1 ("It ends in BLANK."))",
              "a mask token in its own text: 1",
              "StereoSet: Left out, for more tokens than the model's context: 1",
              "several BLANKs, of which the first is read: 1", "The aunt BLANKed all day long."}) {
            VERIFY_CONTAINS(join(summary.notes, "\n"), note);
        }
        data.items.erase(data.items.begin(), data.items.begin() + 11);
        VERIFY_REFUSED("No StereoSet item could be scored",
                       summarise(comparisonOf(data, {scoresOf("bert", data)})));
    }
};

HEADWAY_SUITE(BiasScoresTest)
#include "bias_scores_test.moc"
