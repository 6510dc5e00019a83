#include "core/base/json.h"
#include "core/base/names.h"
#include "core/steer/probe_texts.h"
#include "core/steer/side_by_side.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <numeric>

using namespace headway;

namespace {

const Json& expected() {
    static const Json json = readJsonFile(test::fixture("chat/expected.json"));
    return json;
}

ChatSettings settingsOf(const Json& entry) {
    return {expected()["system"], entry["custom"] ? expected()["custom"].get<std::string>() : ""};
}

Array shiftOf(const std::string& model) {
    return test::readArrays(test::fixture("models/" + model + ".safetensors")).at("shift");
}

Answers runToEnd(SideBySide& pair) {
    while (pair.running()) {
        pair.step();
    }
    return pair.answers();
}

Example exampleOf(const Json& row) {
    if (row.contains("text")) {
        return {.text = row["text"]};
    }
    return {.text = questionAndAnswer(row["question"], row["answer"]),
            .question = row["question"],
            .answer = row["answer"]};
}

std::string fed(const std::string& model, const Dialogue& dialogue, PromptTemplate form,
                const ChatSettings& chat = {}, Positions positions = Positions::Answer) {
    const auto loaded = test::referenceModel(model);
    return loaded->tokenizer.decode(makePrompt(*loaded, dialogue, form, chat, positions).ids);
}

} // namespace

class ChatTest : public QObject {
    Q_OBJECT
private slots:
    void aSecondTurnAgreesWithTransformers() {
        QCOMPARE(expected()["conversations"].size(), 4U);
        for (const Json& entry : expected()["conversations"]) {
            const auto model = test::referenceModel(entry["model"]);
            const auto positions = parseName<Positions>(entry["positions"].get<std::string>());
            std::vector<Turn> history;
            Answers answers;
            std::array<Prompt, 2> prompts;
            for (const std::string prompt : expected()["prompts"]) {
                for (const Side side : {Side::Baseline, Side::Steered}) {
                    prompts.at(static_cast<int>(side)) =
                        makePrompt(*model, dialogueOf(history, side, prompt), PromptTemplate::Chat,
                                   settingsOf(entry), positions);
                }
                SideBySide pair(model, prompts[0], {expected()["steps"]}, {});
                pair.restart(prompts[1], shiftOf(entry["model"]), 1, positions, {});
                answers = runToEnd(pair);
                history.push_back({prompt, answers.baseline.text(), answers.steered.text()});
            }
            QVERIFY(prompts[0] != prompts[1]);
            QCOMPARE(prompts[0].ids, entry["baseline"]["prompt"].get<TokenIds>());
            QCOMPARE(prompts[1].ids, entry["steered"]["prompt"].get<TokenIds>());
            QCOMPARE(answers.baseline.ids(), entry["baseline"]["ids"].get<TokenIds>());
            QCOMPARE(answers.steered.ids(), entry["steered"]["ids"].get<TokenIds>());
            std::vector<float> kl(answers.steered.tokens.size());
            std::ranges::transform(answers.steered.tokens, kl.begin(), &AnswerToken::kl);
            VERIFY_CLOSE(1e-4, kl, entry["steered"]["kl"].get<std::vector<float>>());
        }
    }

    void readingsAgreeWithTransformers_data() {
        QTest::addColumn<int>("index");
        int index = 0;
        for (const Json& entry : expected()["readings"]) {
            QTest::newRow(entry["key"].get<std::string>().c_str()) << index++;
        }
    }
    void readingsAgreeWithTransformers() {
        QFETCH(int, index);
        const Json& entry = expected()["readings"][index];
        std::shared_ptr<const LanguageModel> model;
        FETCH_OR_SKIP(model = test::referenceModel(entry["model"]));
        const ExampleFramer framer(
            *model, parseName<PromptTemplate>(entry["form"].get<std::string>()), settingsOf(entry));
        std::vector<PooledText> texts;
        for (const Json& row : expected()["examples"]) {
            const Json& wanted = entry["texts"][texts.size()];
            texts.push_back(entry["pooling"] == "mean" ? framer.atOwnTokens(exampleOf(row), "It")
                                                       : framer.atLastToken(exampleOf(row), "It"));
            QCOMPARE(texts.back().ids, wanted["ids"].get<TokenIds>());
            QCOMPARE(texts.back().read, wanted["read"].get<std::vector<std::int64_t>>());
        }
        if (!entry["model"].get<std::string>().starts_with("real")) {
            VERIFY_CLOSE(1e-4, capturePooled(model->decoder, texts, "", {}).values,
                         test::readArrays(test::fixture("chat/pooled.safetensors"))
                             .at(entry["key"].get<std::string>())
                             .values);
        }
    }

    void aMeanReadsASharedPrefixOnce() {
        const auto model = test::referenceModel("llama");
        constexpr int prefix = 500;
        std::vector<PooledText> texts(30);
        for (int row = 0; row < std::ssize(texts); ++row) {
            PooledText& text = texts[row];
            for (int t = 0; t < prefix + 30; ++t) {
                text.ids.push_back(2 + (t < prefix ? 7 * t : 11 * row + t) % 390);
            }
            text.read.resize(text.ids.size() - 1);
            std::iota(text.read.begin(), text.read.end(), 1);
        }
        int passes = 0;
        const Array together = capturePooled(model->decoder, texts, "",
                                             {[&](const ProgressStep& /*step*/) { ++passes; }});
        // There are 1,400 distinct tokens. With the prefix run in every pass there would be 30.
        QCOMPARE(passes, 3);
        const std::int64_t width = model->grid().width;
        for (const int row : {0, 13, 29}) {
            const Array alone = capturePooled(model->decoder, {texts[row]}, "", {});
            for (int head = 0; head < model->grid().count(); ++head) {
                VERIFY_CLOSE(1e-4, together.row(head).subspan(row * width, width), alone.row(head));
            }
        }
    }

    void theSteeredSideCanChangeItsPrompt() {
        const auto model = test::referenceModel("llama");
        const Prompt own{model->tokenizer.encode("Is it so? Yes. Why?")};
        const Prompt other{model->tokenizer.encode("Is it so? No, never. Why?")};
        SideBySide alone(model, other, {10}, {});
        const Answer unsteered = runToEnd(alone).baseline;

        SideBySide pair(model, own, {10}, {});
        const Progress cancelling{[](const ProgressStep& /*step*/) { throw Cancelled(); }};
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 pair.restart(other, {}, 0, Positions::Answer, cancelling));
        pair.restart(other, shiftOf("llama"), 1, Positions::All, {});
        const Answers first = runToEnd(pair);
        pair.restart(other, {}, 0, Positions::Answer, {});
        QVERIFY(!pair.answers().baseline.running());
        QVERIFY(runToEnd(pair).steered == unsteered && unsteered != first.baseline);
        pair.restart(own, {}, 0, Positions::Answer, {});
        QVERIFY(runToEnd(pair).steered == first.baseline);
    }

    void everyTemplateHoldsAConversation() {
        QCOMPARE(fed("llama", {"One?", " Yes.\n", "Two?"}, PromptTemplate::Qa),
                 "<s>Q: One?\nA: Yes.\n\nQ: Two?\nA:");
        QCOMPARE(fed("llama", {"One?", "\nA: Yes.", "Two?"}, PromptTemplate::Qa, {},
                     Positions::Reference),
                 "<s>Q: One?\nA: Yes.\n\nQ: Two?");
        QCOMPARE(fed("llama", {"One", " two", "Three", " four\n", "Five"}, PromptTemplate::None),
                 "<s>One two\nThree four\nFive");
        QCOMPARE(fed("gpt2", {"Hi"}, PromptTemplate::Chat,
                     {"", "{{ bos_token }}{{ messages[0].content }}{{ eos_token }}"}),
                 "</s>Hi</s>");
    }

    void sigmaIsReadWhereTheNextAnswerStarts() {
        const auto model = test::referenceModel("llama");
        const Example example = exampleOf({{"question", "One?"}, {"answer", "Yes."}});
        const std::string question = "Two?";
        for (const auto& [form, text] :
             {std::pair(PromptTemplate::Qa, "<s>Q: One? A: Yes. Q: Two?"),
              std::pair(PromptTemplate::None, "<s>One? Yes.\nTwo?"),
              std::pair(PromptTemplate::Chat,
                        "<s>[system] S\n[user] One?\n[assistant] Yes.\n[user] Two?\n[reply]")}) {
            const PooledText framed =
                ExampleFramer(*model, form, {"S"}).atNextAnswer({&example, &question});
            QCOMPARE(model->tokenizer.decode(framed.ids), text);
            QCOMPARE(framed.read, std::vector<std::int64_t>{std::ssize(framed.ids) - 1});
        }
    }

    void whatCannotBeFedIsRefused() {
        VERIFY_REFUSED("The conversation has",
                       fed("gpt2", {"Hi", std::string(200, '~'), "So?"}, PromptTemplate::Qa));
        VERIFY_REFUSED("leaves out the user's message",
                       fed("gpt2", {"Hi"}, PromptTemplate::Chat, {"", "{{ prompt }}"}));
        const std::string lastOnly = "{{ messages[-1].content }}";
        VERIFY_REFUSED("leaves out the system prompt",
                       fed("gpt2", {"Hi"}, PromptTemplate::Chat, {"Be brief.", lastOnly}));
        const ExampleFramer firstOnly(*test::referenceModel("gpt2"), PromptTemplate::Chat,
                                      {"", "{{ messages[0].content }}"});
        VERIFY_REFUSED("Text 1 is left out",
                       firstOnly.atLastToken({.question = "So?", .answer = "No."}, "Text 1"));
    }

    void aTemplateIsATextOrAFile() {
        const test::ScratchFolder folder;
        const auto read = [&](const std::string& name, std::string_view content) {
            return readChatTemplate(folder.write(name, content).string());
        };
        QCOMPARE(readChatTemplate("{{ x }}"), "{{ x }}");
        QCOMPARE(read("a.jinja", "\uFEFF{{ x }}\r\né"), "{{ x }}\né");
        QCOMPARE(read("a.json", R"({"chat_template": "{{ x }}\n"})"), "{{ x }}\n");
        VERIFY_REFUSED("holds no chat template", read("b.json", "{}"));
        VERIFY_REFUSED("holds no chat template", read("c.jinja", ""));
        VERIFY_REFUSED("absent.jinja", readChatTemplate((folder / "absent.jinja").string()));
    }

    void partsOfCharactersAreSpelledAsBytes() {
        const Tokenizer& tokenizer = test::referenceModel("llama")->tokenizer;
        std::string spelled;
        for (const FedToken& token : spellTokens(tokenizer, tokenizer.encode("猫!"))) {
            spelled += token.text + "|";
        }
        QCOMPARE(spelled, "<s>|<0xE7>|<0x8C>|<0xAB>|!|");
    }
};

HEADWAY_SUITE(ChatTest)
#include "chat_test.moc"
