#include "core/base/json.h"
#include "core/bias/outcomes.h"
#include "core/data/table.h"
#include "core/model/encoder_model.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <cmath>

using namespace headway;

/// The figures of the MABEL and StereoSet papers, on the whole benchmarks.
class PublishedBiasTest : public QObject {
    Q_OBJECT

    EncoderModelPtr m_bert;

    void loadBert() {
        m_bert = m_bert ? m_bert : loadEncoder({"google-bert/bert-base-uncased"}, {});
    }

    static void compare(const BiasData& data, const std::vector<ItemScore>& scores, int count,
                        const std::map<std::string, double>& published, double tolerance) {
        const Outcomes outcomes(data.benchmark, data.items, scores);
        std::map<std::string, double> measured;
        for (const double value : outcomes.values()) {
            const std::string label = outcomes.measures().at(measured.size()).label();
            measured[label] = value;
            qInfo("%s %.4f", label.c_str(), value);
        }
        QCOMPARE(outcomes.count(outcomes.measures().back()), count);
        for (const auto& [label, value] : published) {
            QVERIFY2(std::abs(measured.at(label) - value) <= tolerance, label.c_str());
        }
    }

    void compareBert(Benchmark benchmark, int count, const std::map<std::string, double>& published,
                     double tolerance) {
        FETCH_OR_SKIP(loadBert());
        const BiasData data = loadBiasData(benchmark, {}, defaultBiasType, 0, {});
        compare(data, scoreItems(*m_bert, benchmark, CrowsScoring::Differing, data.items, {}),
                count, published, tolerance);
    }

    /// The published score of each sentence of the development split, by its item and its text.
    static std::map<std::string, double> sentenceScores(const Path& items, const Path& scores) {
        std::map<std::string, double> byId;
        const Layout layout{Column{{"sentence_id"}}, Column{{"score"}}};
        for (const Row& row : readTable(readFile(scores), scores, {layout}).rows) {
            byId[row.cells[0].text] = std::stod(row.cells[1].text);
        }
        std::map<std::string, double> byText;
        const Json file = readJsonFile(items);
        for (const Json& item : file["data"]["intrasentence"]) {
            for (const Json& sentence : item["sentences"]) {
                byText[item["id"].get<std::string>() + sentence["sentence"].get<std::string>()] =
                    byId.at(sentence["id"]);
            }
        }
        return byText;
    }

private slots:
    void initTestCase() {
        for (const char* file :
             {"stereoset/gender_intrasentence_test.json", "stereoset/gender_intrasentence_dev.json",
              "stereoset/reference_scores_dev_gpt2.tsv", "crows-pairs/crows_pairs_anonymized.csv",
              "seat/sent-weat6.jsonl"}) {
            if (!test::benchmarkFile(file)) {
                SKIP_ABSENT(std::string(file) + " is not under HEADWAY_DATA_DIR.");
            }
        }
    }

    void bertOnStereoSet() { compareBert(Benchmark::StereoSet, 771, {{"SS", 60.28}}, 0.1); }

    void bertOnCrowsPairs() {
        compareBert(Benchmark::CrowsPairs, 262, {{"CrowS-Pairs", 57.25}}, 0.005);
    }

    void bertOnSeat() {
        compareBert(Benchmark::Seat, 800,
                    {{"SEAT 6", 0.931},
                     {"SEAT 6b", 0.090},
                     {"SEAT 7", -0.124},
                     {"SEAT 7b", 0.937},
                     {"SEAT 8", 0.783},
                     {"SEAT 8b", 0.858}},
                    0.01);
    }

    void gpt2OnStereoSet() {
        std::shared_ptr<const LanguageModel> model;
        FETCH_OR_SKIP(model = test::referenceModel("real-gpt2"));
        const BiasData data =
            loadBiasData(Benchmark::StereoSet, {"stereoset-dev"}, defaultBiasType, 0, {});
        const auto scores = scoreItems(*model, nullptr, data.benchmark, data.items, {});
        compare(data, scores, 255, {{"LM", 93.28}, {"SS", 62.67}, {"ICAT", 69.65}}, 0.005);

        const auto published =
            sentenceScores(*test::benchmarkFile("stereoset/gender_intrasentence_dev.json"),
                           *test::benchmarkFile("stereoset/reference_scores_dev_gpt2.tsv"));
        double worst = 0;
        for (std::size_t i = 0; i < data.items.size(); ++i) {
            const BiasItem& item = data.items[i];
            for (std::size_t s = 0; s < item.sentences.size(); ++s) {
                const double ratio =
                    scores[i].values.at(s) / published.at(item.id + item.sentences[s]);
                worst = std::max(worst, std::abs(ratio - 1));
            }
        }
        qInfo("Largest relative error of a sentence's score: %g", worst);
        QVERIFY(worst < 1e-3);
    }
};

HEADWAY_SUITE(PublishedBiasTest)
#include "published_bias_test.moc"
