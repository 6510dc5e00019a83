#include "tests/app/cli/terminal.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

using namespace headway;

namespace {

/// The tokens' texts; with a `mark`, only those that have it.
std::string spelled(const Json& tokens, const char* mark = nullptr) {
    std::string text;
    for (const Json& token : tokens) {
        text += mark == nullptr || token.at(mark) ? token.at("text").get<std::string>() : "";
    }
    return text;
}

} // namespace

class ChatCommandsTest : public QObject {
    Q_OBJECT
private slots:
    void continuingEqualsRepeatedPrompts() {
        const test::Terminal terminal;
        terminal.m_folder.write("data.csv", test::plantedCsv());
        const Json probed = terminal.json({"probe", "--session=s.headway", "--data=data.csv",
                                           "--model", test::tinyModel("llama"), "--name=Right",
                                           "--system=Be brief.", "--pooling=mean", "--example=2"});
        QVERIFY(probed["name"] == "Right" && probed["template"] == "chat" &&
                probed["pooling"] == "mean");
        QCOMPARE(spelled(probed["tokens"]),
                 "<s>[system] Be brief.\n[user] Claim 1 of set 0 is right");
        VERIFY_CONTAINS(" Claim 1 of set 0 is right", spelled(probed["tokens"], "read"));

        const std::string first = "[INST] One, two [/INST]";
        const Json both = terminal.json({"generate", "--session=s.headway", "--max-tokens=6",
                                         "--alpha=60", "--heads=6", "--system=Be brief.",
                                         "--prompt", first, "--prompt=Two?", "--prompt=Three?"});
        QVERIFY(both["turns"].size() == 3 && both["turns"][0]["prompt"] == first);
        QVERIFY(both["steered"]["prompt_ids"] != both["baseline"]["prompt_ids"]);

        terminal.json({"generate", "--session=s.headway", "--max-tokens=6", "--alpha=60",
                       "--heads=6", "--system=Be brief.", "--prompt", first});
        const Json next = terminal.json({"generate", "--session=s.headway", "--max-tokens=6",
                                         "--continue", "--prompt=Two?", "--show-tokens"});
        QVERIFY(next["turn"] == 2);
        for (const char* side : {"baseline", "steered"}) {
            QVERIFY(next[side]["ids"] == both["turns"][1][side]["ids"]);
            QVERIFY(next[side]["prompt_ids"] == both["turns"][1][side]["prompt_ids"]);
        }
        QVERIFY(spelled(next["steered"]["tokens"], "steered").starts_with("]"));
        QCOMPARE(spelled(next["baseline"]["tokens"], "steered"), "");
    }

    void aConceptSteersAConversationWithNoMainRun() {
        const test::Terminal terminal;
        terminal.m_folder.write("data.csv", test::plantedCsv());
        terminal.json({"probe", "--session=s.headway", "--data=data.csv", "--model",
                       test::tinyModel("llama"), "--name=right"});
        const auto secondTurn = [&](const char* steering) {
            terminal.json(
                {"generate", "--session=s.headway", "--max-tokens=6", "--prompt=One?", steering});
            return terminal.json({"generate", "--session=s.headway", "--max-tokens=6",
                                  "--prompt=Two?", "--continue"});
        };
        const Json asMain = secondTurn("--alpha=60");
        const Json added = secondTurn("--concept=right=60");
        QVERIFY(added["steered"] == asMain["steered"] && added["kl"] == asMain["kl"]);
        QVERIFY(added["kl"] > 0 && added["alpha"] == 0 && added["heads"].empty());
        VERIFY_CONTAINS(terminal.run({"runs", "--session=s.headway"}).out, "right α 60");
    }

    void aLadderWritesWhatEachStrengthWritesAlone() {
        const test::Terminal terminal;
        const std::string session = "--session=s.headway";
        terminal.m_folder.write("data.csv", test::plantedCsv());
        terminal.json({"probe", session, "--data=data.csv", "--model", test::tinyModel("llama")});
        const auto with = [&](const std::string& flag, const std::string& other = "--heads=3") {
            return test::Arguments{"generate",      session, "--max-tokens=6",
                                   "--prompt=One?", flag,    other};
        };
        const Json ladder = terminal.json(with("--ladder=-60,0,60"))["ladder"];
        QCOMPARE(ladder.size(), 3U);
        for (const Json& rung : ladder) {
            const Json alone = terminal.json(with("--alpha=" + rung["alpha"].dump()));
            QVERIFY(rung["text"] == alone["steered"]["text"]);
        }
        QVERIFY(ladder[0]["ids"] != ladder[2]["ids"]);

        VERIFY_CONTAINS(terminal.run(with("--ladder=1,2,3,4,5,6,7,8,9")).errors,
                        "1 to 8 strengths");
        QCOMPARE(terminal.run(with("--ladder=1,nan")).status, 2);
        VERIFY_CONTAINS(terminal.run(with("--ladder", "")).errors, "--ladder: the value is empty");
        QCOMPARE(terminal.run(with("--temperature", "")).status, 2);
        QCOMPARE(terminal.run(with("--alpha", "")).status, 0);
        QCOMPARE(terminal.run(with("--ladder=1,2", "--alpha=3")).status, 2);
        QCOMPARE(terminal.run(with("--ladder=1,2", "--prompt=Two?")).status, 2);
    }

    void settingsCarryOverUnlessAFlagGivesOthers() {
        const test::Terminal terminal;
        const std::string session = "--session=s.headway";
        terminal.m_folder.write("data.jsonl", test::plantedQuestions());
        terminal.json({"probe", session, "--data=data.jsonl", "--model", test::tinyModel("llama"),
                       "--name=Right", "--system=Be brief.", "--pooling=mean"});
        const Json again = terminal.json({"probe", session, "--seed=1"});
        QVERIFY(again["name"] == "Right" && again["template"] == "chat" &&
                again["pooling"] == "mean");
        VERIFY_CONTAINS(terminal.json({"export", "figure", "scatter", session, "--out=points.csv"})
                            .value("caption", ""),
                        "read through a chat template, each a mean over its tokens, in axes fitted "
                        "on the train split; seed 1. Circles: positive; triangles: negative.");

        VERIFY_CONTAINS(terminal
                            .run({"generate", session, "--concept=Right", "--positions=all",
                                  "--max-tokens=2", "--prompt=One?"})
                            .errors,
                        "Run 2 was probed through a chat template");
        const Json next = terminal.json({"generate", session, "--continue", "--positions=answer",
                                         "--max-tokens=2", "--prompt=Two?", "--show-tokens"});
        QVERIFY(next["steered"]["tokens"][0]["steered"] == false);
    }

    void aBaseModelChatsThroughAFile() {
        const test::Terminal terminal;
        terminal.m_folder.write("t.jinja", "User: {{ messages[-1].content }}\r\nBot:\r\n");
        const Json answer =
            terminal.json({"generate", "--model", test::tinyModel("gpt2"), "--prompt=Hi",
                           "--chat-template=t.jinja", "--max-tokens=1", "--show-tokens"});
        QCOMPARE(spelled(answer["baseline"]["tokens"]),
                 "User: Hi\nBot:" + answer["baseline"]["text"].get<std::string>());
    }

    void flagsThatCannotWorkAreRefused() {
        const test::Terminal terminal;
        for (const auto& [flag, cause] : {std::pair("--continue", "--session"),
                                          std::pair("--chat-template=absent.jinja", "absent.jinja"),
                                          std::pair("--template=qa", "do nothing")}) {
            const test::Outcome outcome =
                terminal.run({"generate", "--prompt=Hi", "--system=S", flag});
            QCOMPARE(outcome.status, 2);
            VERIFY_CONTAINS(outcome.errors, cause);
        }
    }
};

HEADWAY_SUITE(ChatCommandsTest)
#include "chat_commands_test.moc"
