#include "core/base/format.h"
#include "core/export/control_vector.h"
#include "core/export/safetensors_writer.h"
#include "sessions/run_identity.h"
#include "sessions/store/generations.h"
#include "sessions/store/runs.h"
#include "tests/app/cli/terminal.h"
#include "tests/support/python.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <SQLiteCpp/Database.h>

using namespace headway;

using test::Arguments;

namespace {

using Values = std::vector<float>;

Arguments operator+(Arguments first, const Arguments& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// One field of each of the likeliest tokens at each place.
Values likeliest(const Json& readings, const char* side, const char* field) {
    Values values;
    for (const Json& token : readings) {
        for (const Json& next : token[side]) {
            values.push_back(next[field]);
        }
    }
    return values;
}

Values flattened(const Json& rows) {
    Values values;
    for (const Json& row : rows) {
        values.insert(values.end(), row.begin(), row.end());
    }
    return values;
}

} // namespace

/// Probing and steering in the residual stream, and what lies behind an answer's tokens. The
/// session's run 1 is of the heads and run 2 of the residual stream, on the same questions.
class SiteCommandsTest : public QObject, test::Terminal {
    Q_OBJECT

    const std::string m_llama = test::tinyModel("llama");
    const Arguments m_session{"--session", "s.headway"};
    const Arguments m_few{"--limit", "6", "--documents", "2", "--primer", "none"};
    const Arguments m_probe{"probe", "--model", m_llama, "--data", "questions.jsonl"};
    const Arguments m_ask{"generate", "--prompt", "Why?", "--max-tokens", "10"};
    test::ScopedVariable m_offline{"HF_HUB_OFFLINE", "1"};
    Json m_probed;

    Array exported(const Arguments& flags, const std::string& file = "out.st") const {
        json(Arguments{"export", "vectors", "--out", file} + flags);
        return test::readArrays(m_folder / file).at("shift");
    }

    std::string refusal(const Arguments& arguments) const {
        const test::Outcome outcome = run(arguments);
        return outcome.status == 2 ? outcome.errors : concat("Exit status ", outcome.status);
    }

    /// What repeat_in_python.py needs, with Headway's own results under "own".
    Json jobOf(const std::string& model, const std::string& site, const std::string& name) const {
        const Arguments session{"--session", name + ".headway"};
        Json job{{"model", model}, {"site", site}, {"probes", name + "-probes.st"}, {"alpha", 6}};
        job["own"]["probe"] = json(
            Arguments{"probe", "--model", model, "--data", "claims.csv", "--site", site} + session);
        json(Arguments{"export", "probes", "--out", name + "-probes.st"} + session);
        if (name == "bert") {
            return job;
        }
        const Arguments steering = session + Arguments{"--alpha", "6", "--positions", "all"};
        job["vector"] = name + "-shift.st";
        job["own"]["shift"] = exported(steering, name + "-shift.st").values;
        const Json answers = json(m_ask + steering + Arguments{"--template", "none"});
        job["own"]["answers"] = answers;
        job["prompt"] = answers["baseline"]["prompt_ids"];
        job["baseline"] = answers["baseline"]["ids"].size();
        job["steered"] = answers["steered"]["ids"].size();
        return job;
    }

    static void compareAnswer(const Json& answers, const char* side, const Json& expected) {
        QVERIFY(answers[side]["ids"] == expected["ids"]);
        const Json& readings = answers["token_readings"][side];
        QVERIFY(readings.size() > 2 && readings.back()["probe_score"].is_null());
        for (std::size_t i = 0; i + 1 < readings.size(); ++i) {
            QVERIFY(std::abs(readings[i]["probe_score"].get<double>() -
                             expected["scores"][i].get<double>()) < 1e-3);
        }
        for (const char* list : {"unsteered_next", "steered_next"}) {
            if (!expected.contains(list)) {
                QVERIFY(likeliest(readings, list, "id").empty());
                continue;
            }
            QCOMPARE(likeliest(readings, list, "id"), expected[list]["ids"].get<Values>());
            VERIFY_CLOSE(1e-4, likeliest(readings, list, "probability"),
                         expected[list]["probabilities"].get<Values>());
        }
    }

private slots:
    void initTestCase() {
        m_folder.write("questions.jsonl", test::plantedQuestions());
        m_folder.write("claims.csv", test::plantedCsv());
        QVERIFY(json(m_probe + m_session)["site"] == "heads");
        // So that the session holds all that the heads' run caches.
        exported(m_session, "heads.st");
        m_probed = json(Arguments{"probe", "--site", "residual"} + m_session);
        exported(m_session + Arguments{"--heads", "L1", "--alpha", "1"}, "residual.st");
    }

    void transformersAndScikitLearnAgree() {
        NEED_PYTHON();
        Json jobs{jobOf(m_llama, "heads", "llama"),
                  jobOf(test::fixture("encoders/bert").string(), "residual", "bert")};
        for (const char* family : {"gpt2", "gemma2", "gpt_neox"}) {
            jobs.push_back(jobOf(test::tinyModel(family), "residual", family));
        }
        m_folder.write("jobs.json", dumpJson(jobs));
        const Json results = parseJson(
            test::runPython({test::sourceFile("tests/app/cli/repeat_in_python.py").string(),
                             m_folder.path().string()}),
            "Python's results");

        for (std::size_t i = 0; i < jobs.size(); ++i) {
            const Json& own = jobs[i]["own"];
            const Json& expected = results.at(i);
            const Path probes = m_folder / jobs[i]["probes"].get<std::string>();
            VERIFY_CLOSE(1e-4, test::readArrays(probes).at("activations").values,
                         expected["activations"].get<Values>());
            VERIFY_CLOSE(1e-6, flattened(own["probe"]["accuracy"]),
                         expected["accuracy"].get<Values>());
            if (own.contains("answers")) {
                VERIFY_CLOSE(1e-3, own["shift"].get<Values>(), expected["shift"].get<Values>());
                QVERIFY(own["answers"]["kl"] > 1e-3);
                compareAnswer(own["answers"], "baseline", expected["baseline"]);
                compareAnswer(own["answers"], "steered", expected["steered"]);
            }
        }
    }

    void theSitesShareNoCachedActivations() {
        const Arguments fresh{"--session", "fresh.headway"};
        const Json alone = json(m_probe + fresh + Arguments{"--site", "residual"});
        QVERIFY(m_probed["site"] == "residual" && m_probed["accuracy"] == alone["accuracy"]);
        QVERIFY(alone["accuracy"].size() == 3 && alone["accuracy"][0].size() == 1);
        const Array shift = exported(fresh + Arguments{"--heads", "l1", "--alpha", "1"});
        QCOMPARE(shift.shape, (Shape{3, 24}));
        VERIFY_CLOSE(1e-5, shift.values,
                     test::readArrays(m_folder / "residual.st").at("shift").values);
        // Two banks of each site: the examples, and the texts for σ.
        const SessionFile session(m_folder / "s.headway", IfMissing::Refuse);
        QCOMPARE(
            session.database().execAndGet("SELECT count(DISTINCT key) FROM activations").getInt(),
            4);
    }

    void layersAreNamedAsLayers() {
        const Json best = json(m_ask + m_session + Arguments{"--alpha", "3"});
        QVERIFY(best["heads"] == Json{concat("L", m_probed["best"]["layer"].get<int>())});
        const Arguments picked = m_ask + m_session + Arguments{"--heads", "L2,L0:0.5"};
        VERIFY_CONTAINS(run(picked).out, "α 10, 2 layers, mass-mean");
        const Json answers = json(picked);
        QVERIFY(answers["heads"] == Json({"L2", "L0"}));
        QVERIFY(json(picked + Arguments{"--ladder", "0,10"})["ladder"][1]["ids"] ==
                answers["steered"]["ids"]);
        VERIFY_CONTAINS(
            json(Arguments{"export", "figure", "scatter", "--head", "L2", "--caption", "c.txt"} +
                 m_session)["caption"],
            "L2, residual stream");

        VERIFY_CONTAINS(refusal(m_ask + m_session + Arguments{"--heads", "L1H2"}),
                        "does not name a layer");
        VERIFY_CONTAINS(refusal(m_ask + m_session + Arguments{"--heads", "L3"}), "from L0 to L2");
        VERIFY_CONTAINS(refusal(m_ask + m_session + Arguments{"--heads", "4"}),
                        "0 to 3, the model's layers");
        json(m_probe + Arguments{"--session", "heads.headway"});
        VERIFY_CONTAINS(refusal(m_ask + Arguments{"--heads", "L1", "--session", "heads.headway"}),
                        "--site residual");
    }

    void theSessionKeepsWhatLiesBehindTheTokens() {
        const Json answers = json(m_ask + m_session + Arguments{"--alpha", "9"});
        const SessionFile session(m_folder / "s.headway", IfMissing::Refuse);
        const Answer stored = loadGeneration(session.database(), answers["run"]).answers.steered;
        const Json& readings = answers["token_readings"]["steered"];
        QVERIFY(stored.tokens.size() == readings.size() && !stored.tokens.back().probeScore);
        QVERIFY(readings[1]["probe_score"] == stored.tokens[1].probeScore.value_or(-1));
        QVERIFY(readings[1]["unsteered_next"][4]["text"] ==
                stored.tokens[1].unsteeredNext.at(4).text);
        QVERIFY(readings[1]["steered_next"][2]["probability"] ==
                stored.tokens[1].steeredNext.at(2).probability);
    }

    void vectorsKeepTheirSite() {
        const Array own = exported(m_session + Arguments{"--heads", "L1", "--alpha", "4"});
        const Array again = exported({"--model", m_llama, "--vector", "residual.st=4"});
        QCOMPARE(again.shape, own.shape);
        VERIFY_CLOSE(1e-6, again.values, own.values);

        SafetensorsWriter writer;
        writer.add("shift", own);
        writer.write(m_folder / "unmarked.st");
        VERIFY_CONTAINS(refusal(m_ask + Arguments{"--model", m_llama, "--vector", "unmarked.st"}),
                        R"({"site": "residual"})");
    }

    void theSitesAreNotSummed() {
        for (const Arguments& command :
             {m_ask + Arguments{"--alpha", "2", "--concept", "1"},
              m_ask + Arguments{"--concept", "1", "--concept", "2"},
              Arguments{"eval", "truthfulqa", "--alpha", "2", "--vector", "heads.st"} + m_few}) {
            VERIFY_CONTAINS(refusal(command + m_session), "(run 2) steers the residual stream");
        }
        // The latest run has no part here, so its site is no obstacle.
        QCOMPARE(run(Arguments{"capture", "--text", "Why?", "--out", "c.st", "--concept", "1"} +
                     m_session)
                     .status,
                 0);
    }

    void aControlVectorIsExactAndAModelIsRefused() {
        const Arguments flags = m_session + Arguments{"--heads", "L1", "--alpha", "1"};
        const Json record =
            json(Arguments{"export", "gguf", "--out", "v.gguf", "--documents", "2"} + flags);
        QVERIFY(record["site"] == "residual" && record["heads"] == Json{"L1"});
        QVERIFY(record["kl"] < 1e-9 && record["unsteered_kl"] > 1e-4);
        QVERIFY(decodeGguf(readFile(m_folder / "v.gguf")).directions ==
                test::readArrays(m_folder / "residual.st").at("shift"));
        VERIFY_CONTAINS(refusal(Arguments{"export", "model", "--out", "baked"} + flags),
                        "`export gguf`");
        QVERIFY(!std::filesystem::exists(m_folder / "baked"));
    }

    void foldsAreRefittedInTheResidualStream() {
        const Json table = json(Arguments{"compare", "--no-generate", "--grid-alpha", "1,2",
                                          "--kl-budget", "9", "--epochs", "1"} +
                                m_few + m_session);
        VERIFY_CONTAINS(dumpJson(table["notes"]), "random heads, all heads and point-wise");
        QVERIFY(table["methods"].size() == 11 && !table.contains("all-heads"));
        VERIFY_CONTAINS(table["steered"]["setting"], "1 layer, mass-mean");
        QVERIFY(table["steered"]["kl"] > 0 && table["control"]["kl"] > 0);
        VERIFY_CONTAINS(
            refusal(Arguments{"eval", "truthfulqa", "--methods", "all-heads"} + m_few + m_session),
            "probe with --site heads");
        VERIFY_CONTAINS(refusal(Arguments{"sweep", "--heads", "4"} + m_few + m_session),
                        "1 to 3, the model's layers");
    }

    void shardsMergeWithTheirOwnSiteAlone() {
        const auto shard = [&](const char* part, const char* site, const char* file) {
            json(m_probe + Arguments{"--shard", part, "--site", site, "--session", file});
        };
        shard("0/2", "residual", "r0.headway");
        shard("1/2", "residual", "r1.headway");
        shard("1/2", "heads", "h1.headway");
        VERIFY_CONTAINS(
            refusal({"merge", "r0.headway", "h1.headway", "--session", "mixed.headway"}),
            "site is");
        const Json merged = json({"merge", "r0.headway", "r1.headway", "--session", "m.headway"});
        QVERIFY(merged["site"] == "residual" && merged["accuracy"] == m_probed["accuracy"]);
    }

    void aRequestWithNoSiteIsOfTheHeads() {
        const SessionFile session(m_folder / "s.headway", IfMissing::Refuse);
        Database& database = session.database();
        RunRecord older = requireRun(database, 1);
        Json request = parseJson(older.request, "The request");
        QCOMPARE(request.erase("site"), 1U);
        older.request = dumpJson(request);
        QVERIFY(identityOf(database, older) == identityOf(database, requireRun(database, 1)));
        QVERIFY(identityOf(database, older) != identityOf(database, requireRun(database, 2)));
    }
};

HEADWAY_SUITE(SiteCommandsTest)
#include "site_commands_test.moc"
