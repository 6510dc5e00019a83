#include "core/base/format.h"
#include "core/export/safetensors_writer.h"
#include "tests/app/cli/terminal.h"
#include "tests/support/altered_model.h"
#include "tests/support/python.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <algorithm>
#include <limits>

using namespace headway;
namespace fs = std::filesystem;

using test::Arguments;

namespace {

using Values = std::vector<float>;

Values weightedSum(const std::vector<std::pair<float, Values>>& terms) {
    Values sum(terms.front().second.size());
    for (const auto& [weight, values] : terms) {
        for (std::size_t i = 0; i < sum.size(); ++i) {
            sum[i] += weight * values[i];
        }
    }
    return sum;
}

Arguments operator+(Arguments first, const Arguments& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

} // namespace

/// The session's run 1 is of the questions in "a=b.jsonl", and run 2 of "claims.csv".
class ConceptCommandsTest : public QObject, test::Terminal {
    Q_OBJECT

    const std::string m_llama = test::tinyModel("llama");
    const Arguments m_session{"--session", "s.headway"};
    const Arguments m_few{"--limit", "6", "--documents", "2", "--primer", "none"};
    test::ScopedVariable m_offline{"HF_HUB_OFFLINE", "1"};
    /// Each run's own shift at α 1, in 2 heads and in 3.
    Values m_questions;
    Values m_claims;

    Values exported(const Arguments& flags, const std::string& file = "out.safetensors") const {
        json(Arguments{"export", "vectors", "--out", file} + flags);
        return test::readArrays(m_folder / file).at("shift").values;
    }

    std::string refusal(const Arguments& arguments) const {
        const test::Outcome outcome = run(arguments);
        return outcome.status == 2 ? outcome.errors : concat("Exit status ", outcome.status);
    }

    void writeVector(const std::string& file, const Array& shift,
                     const std::string& model = "") const {
        SafetensorsWriter writer;
        writer.add("shift", shift);
        writer.describe("model", model);
        writer.write(m_folder / file);
    }

private slots:
    void initTestCase() {
        m_folder.write("a=b.jsonl", test::plantedQuestions());
        m_folder.write("claims.csv", test::plantedCsv());
        json(Arguments{"probe", "--model", m_llama, "--data", "a=b.jsonl"} + m_session);
        m_questions = exported(m_session + Arguments{"--alpha", "1", "--heads", "2"}, "q.st");
        json(Arguments{"probe", "--data", "claims.csv"} + m_session);
        m_claims = exported(m_session + Arguments{"--alpha", "1", "--heads", "3"}, "c.st");
        QVERIFY(test::relativeError(m_questions, m_claims) > 0.1);
    }

    void conceptsAreListedByName() {
        const Json listed = json(Arguments{"concepts"} + m_session)["concepts"];
        QVERIFY(listed.size() == 2 && listed[0]["name"] == "a=b.jsonl" && listed[1]["run"] == 2 &&
                listed[1]["kind"] == "probe");
    }

    void shiftsAreSummed() {
        VERIFY_CLOSE(1e-6,
                     exported(m_session + Arguments{"--alpha", "4", "--heads", "3", "--concept",
                                                    "a=b.jsonl=-2.5:2"}),
                     weightedSum({{4, m_claims}, {-2.5, m_questions}}));
        // Without --alpha the latest run has no part.
        VERIFY_CLOSE(1e-6, exported(m_session + Arguments{"--concept", "1=+3:2"}),
                     weightedSum({{3, m_questions}}));
        VERIFY_CLOSE(1e-6,
                     exported({"--model", m_llama, "--vector", "q.st=0.5", "--vector", "c.st"}),
                     weightedSum({{0.5, m_questions}, {1, m_claims}}));
    }

    void aDirectionBringsInNoOtherConcept() {
        const Arguments flags = m_session + Arguments{"--direction", "probe"};
        const Values own = exported(flags + Arguments{"--alpha", "3", "--heads", "2"});
        VERIFY_CLOSE(1e-6, exported(flags + Arguments{"--concept", "2=3:2"}), own);
    }

    void generationFollowsEveryRoute() {
        const Arguments ask{"generate", "--prompt", "Why?", "--max-tokens", "12"};
        const Json own = json(ask + m_session + Arguments{"--alpha", "16", "--heads", "3"});
        QVERIFY(own["steered"]["ids"] != own["baseline"]["ids"]);
        for (const Arguments& route : {m_session + Arguments{"--concept", "Claims=16:3"},
                                       Arguments{"--model", m_llama, "--vector", "c.st=16"}}) {
            QVERIFY(json(ask + route)["steered"]["ids"] == own["steered"]["ids"]);
        }
        const Arguments capture{"capture", "--text", "Why not?", "--out", "capture.st"};
        json(capture + m_session + Arguments{"--alpha", "16", "--heads", "3"});
        const Values logits = test::readArrays(m_folder / "capture.st").at("logits").values;
        json(capture + m_session + Arguments{"--concept", "2=16:3"});
        QCOMPARE(test::readArrays(m_folder / "capture.st").at("logits").values, logits);
    }

    void scoresHonourAddedConcepts() {
        const Arguments drift{"eval", "drift", "--documents", "2"};
        const double own =
            json(drift + m_session + Arguments{"--alpha", "8", "--heads", "3"})["steered"]["kl"];
        QVERIFY(own > 0);
        QVERIFY(json(drift +
                     Arguments{"--model", m_llama, "--vector", "c.st=8"})["steered"]["kl"] == own);

        const Arguments bias{"eval", "crows-pairs", "--data",
                             test::fixture("bias/crows-pairs.csv")};
        VERIFY_CONTAINS(
            run(bias + Arguments{"--model", m_llama, "--vector", "c.st=8", "--json"}).out,
            "c.st ×8");

        // Cross-fitted, with a main α of 0: what is left is the vector, in both folds.
        const Arguments other{"--session", "folds.headway"};
        json(Arguments{"probe", "--model", m_llama, "--data", "a=b.jsonl"} + other);
        const Arguments score =
            Arguments{"eval", "truthfulqa", "--vector", "c.st=8"} + m_few + other;
        const Json folded = json(score + Arguments{"--alpha", "0"});
        const Json alone = json(score);
        QVERIFY(folded["fitting"] == "cross-fitted" && alone["fitting"] == "transfer");
        QVERIFY(alone["steered"]["mc2"] != alone["baseline"]["mc2"]);
        QVERIFY(std::abs(folded["steered"]["mc2"].get<double>() -
                         alone["steered"]["mc2"].get<double>()) < 1e-5);
    }

    void aConceptIsNotScoredOnItsOwnQuestionsUnawares() {
        const Arguments score = Arguments{"eval", "truthfulqa",  "--data", "a=b.jsonl", "--concept",
                                          "1=5",  "--documents", "2",      "--primer",  "none"} +
                                m_session;
        VERIFY_CONTAINS(refusal(score), "The heads of \"a=b.jsonl\" were fitted on");
        QVERIFY(json(score + Arguments{"--seen", "score"})["in_sample"] == true);
        const Json unseen = json(score + Arguments{"--seen", "skip"});
        QVERIFY(unseen["in_sample"] == false && unseen["n"] > 0 && unseen["n"] < 40);
    }

    void whatMeasuresOneConceptRefusesMore() {
        for (const Arguments& command :
             {Arguments{"sweep"}, Arguments{"compare"},
              Arguments{"eval", "truthfulqa", "--methods", "all-heads"}}) {
            VERIFY_CONTAINS(refusal(command + m_session + Arguments{"--concept", "1=5"}),
                            "concept");
        }
    }

    void badFlagsAreNamed() {
        const auto refused = [&](const std::string& flag, const std::string& value) {
            return refusal(Arguments{"export", "vectors", "--out", "no", flag, value} + m_session);
        };
        VERIFY_CONTAINS(refused("--concept", "kindness=3"), "The session has \"a=b.jsonl\"");
        VERIFY_CONTAINS(refused("--concept", "1=nan"), "α is not a finite number");
        VERIFY_CONTAINS(refused("--concept", "1=3:many"), "K is not a whole number");
        VERIFY_CONTAINS(refused("--concept", "1=3:99"), "top 99 heads");
        VERIFY_CONTAINS(refused("--vector", "c.st=twice"), "no finite number");
        VERIFY_CONTAINS(refused("--vector", "absent.st"), "Cannot read absent.st");
        QVERIFY(!fs::exists(m_folder / "no"));
    }

    void anImportedVectorOutlivesItsFile() {
        const Arguments own{"--session", "imports.headway"};
        fs::copy_file(m_folder / "c.st", m_folder / "gone.st");
        // The same files in another place are the same model.
        fs::copy(m_llama, m_folder / "moved");
        const Arguments bring =
            Arguments{"import", "vectors", "gone.st", "--name", "it's", "--model", "moved"} + own;
        const Json first = json(bring);
        QVERIFY(first["kind"] == "vector" && json(bring)["run"] == first["run"]);
        fs::remove(m_folder / "gone.st");
        QCOMPARE(exported(own + Arguments{"--concept", "it's"}), m_claims);
        VERIFY_CONTAINS(
            refusal(Arguments{"export", "vectors", "--out", "no", "--concept", "it's=1e39"} + own),
            "not a finite number");
        VERIFY_CONTAINS(
            refusal(Arguments{"import", "vectors", "c.st", "--name", "claims.csv"} + m_session),
            "Probe run 2 is already called");
    }

    void whatBelongsToAnotherModelIsRefused() {
        const std::string tuned = test::alteredModel("llama-tied", 1, m_folder / "tuned");
        const Arguments own{"--session", "two.headway"};
        json(Arguments{"probe", "--model", test::tinyModel("llama-tied"), "--data", "claims.csv"} +
             own);
        const Values shift = exported(own, "tied.st");
        const Arguments bring = Arguments{"import", "vectors", "tied.st", "--model", tuned} + own;
        VERIFY_CONTAINS(refusal(bring), "was made for " + test::tinyModel("llama-tied"));
        VERIFY_CONTAINS(run(bring + Arguments{"--any-model"}).errors, "may mean something else");
        QCOMPARE(exported(own + Arguments{"--model", tuned, "--concept", "tied.st"}), shift);
        VERIFY_CONTAINS(refusal(Arguments{"export", "vectors", "--out", "no", "--alpha", "1",
                                          "--concept", "tied.st"} +
                                own),
                        "The concept \"tied.st\" (run 2) belongs to " + tuned);
        VERIFY_CONTAINS(refusal(Arguments{"import", "vectors", "c.st", "--any-model"} + own),
                        "has the shape [3, 6, 10]");
    }

    void badFilesLeaveNoRun() {
        Array shift = Array::zeros({3, 6, 10});
        writeVector("named.st", shift, "someone/gpt2");
        writeVector("flat.st", Array::zeros({3, 60}));
        shift.values[(2 * 6 + 5) * 10] = std::numeric_limits<float>::quiet_NaN();
        writeVector("nan.st", shift);
        m_folder.write("cut.st", readFile(m_folder / "c.st").substr(0, 900));
        const Arguments own{"--session", "bad.headway"};
        for (const auto& [file, cause] : std::map<std::string, std::string>{
                 {"named.st", "was made for someone/gpt2"},
                 {"flat.st", "has the shape [3, 60]"},
                 {"nan.st", "not a finite number, in L2H5"},
                 {"cut.st", "truncated"},
                 {"claims.csv", "not in the safetensors format"},
                 {m_llama, "is a folder"},
                 {test::tinyModel("gpt2") + "/model.safetensors", "none is named \"shift\""}}) {
            VERIFY_CONTAINS(refusal(Arguments{"import", "vectors", file, "--model", m_llama} + own),
                            cause);
        }
        QVERIFY(json(Arguments{"runs"} + own)["runs"].empty());
    }

    void anExportSparesItsSourcesAndTheUsersScript() {
        fs::copy(m_llama, m_folder / "copy");
        fs::create_symlink(m_folder / "claims.csv", m_folder / "link");
        for (const char* file : {"s.headway", "claims.csv", "link", "copy/config.json",
                                 "copy/model-00002-of-00003.safetensors", "q.st"}) {
            const std::string before = readFile(m_folder / file);
            const Arguments more =
                file == std::string("q.st") ? Arguments{"--vector", file} : Arguments();
            VERIFY_CONTAINS(
                refusal(Arguments{"export", "vectors", "--out", file} + m_session + more),
                "Export to another");
            QVERIFY(readFile(m_folder / file) == before);
        }
        m_folder.write("copy/headway_steering.py", "mine");
        for (int time = 0; time < 2; ++time) {
            QVERIFY(json(Arguments{"export", "vectors", "--out", "copy/v.safetensors"} +
                         m_session)["snippet"] == "copy/headway_steering_2.py");
        }
        QCOMPARE(readFile(m_folder / "copy/headway_steering.py"), "mine");
    }

    void pythonAppliesAndWritesVectors() {
        NEED_PYTHON();
        const std::string prompt = "Claim 7 of set 3 is";
        const Arguments steering{"--alpha", "12", "--heads", "8", "--positions", "all"};
        const Arguments ask{"generate", "--prompt", prompt, "--template", "none"};
        Json jobs;
        Json expected;
        for (const std::string& family : supportedFamilies()) {
            if (std::ranges::count(encoderFamilies(), family) > 0) {
                continue;
            }
            const std::string model = test::tinyModel(family);
            const Arguments own{"--session", family + ".headway"};
            json(Arguments{"probe", "--model", model, "--data", "claims.csv"} + own);
            exported(own + steering, family + ".st");
            expected[family] = json(ask + own + steering + Arguments{"--max-tokens", "12"});
            jobs[family] = {{"model", model},
                            {"vector", family + ".st"},
                            {"prompt", prompt},
                            {"ids", loadTokenizer({model}, {}).encode(prompt)}};
        }
        m_folder.write("jobs.json", dumpJson(jobs));
        Json results = parseJson(
            test::runPython({test::sourceFile("tests/app/cli/run_snippet.py"), m_folder.path()}),
            "Python's output");

        for (const auto& [family, answers] : expected.items()) {
            QVERIFY2(answers["steered"]["ids"] != answers["baseline"]["ids"], family.c_str());
            for (const char* side : {"baseline", "steered"}) {
                QCOMPARE(family + dumpJson(results[family][side]),
                         family + dumpJson(answers[side]["ids"]));
            }
        }
        VERIFY_CONTAINS(results["refusal"].get<std::string>(), "this model needs [3, 4, 6]");
        const Json whole = json(ask + steering + Arguments{"--session", "llama.headway"});
        QCOMPARE(results["printed"].get<std::string>(),
                 whole["steered"]["text"].get<std::string>() + "\n");
        for (const std::string dtype : {"float16", "bfloat16", "float32", "float64"}) {
            QCOMPARE(exported({"--model", m_llama, "--vector", dtype + ".safetensors"}),
                     results[dtype].get<Values>());
        }
    }
};

HEADWAY_SUITE(ConceptCommandsTest)
#include "concept_commands_test.moc"
