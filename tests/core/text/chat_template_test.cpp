#include "core/base/json.h"
#include "core/hub/model_files.h"
#include "core/text/chat_template.h"
#include "core/text/tokenizer.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

#include <QDate>
#include <QLocale>

using namespace headway;

namespace {

ChatTemplate chat(const std::string& source) {
    return {source, {{"bos_token", "<s>"}, {"eos_token", "</s>"}}};
}

ChatTemplate chatFile(const std::string& name) {
    return chat(readFile(test::fixture("text/templates/" + name)));
}

std::string render(const std::string& source) {
    return chat(source).render({{"user", "Hi"}});
}

std::string renderFolder(const Path& folder) {
    return ChatTemplate::load(folder).value_or(chat("(no template)")).render({{"user", "Hi"}});
}

std::string repeated(const std::string& text, int count) {
    std::string result;
    for (int i = 0; i < count; ++i) {
        result += text;
    }
    return result;
}

} // namespace

class ChatTemplateTest : public QObject {
    Q_OBJECT
private slots:
    void initTestCase() {
        m_expected = readJsonFile(test::fixture("text/chat_expected.json"));
        for (const Json& turns : m_expected.at("conversations")) {
            auto& messages = m_conversations.emplace_back();
            for (const Json& turn : turns) {
                messages.push_back({turn[0].get<std::string>(), turn[1].get<std::string>()});
            }
        }
        QVERIFY(!m_conversations.empty());
    }

    void templatesMatchTransformers() {
        QVERIFY(!m_expected.at("files").empty());
        for (const auto& file : m_expected.at("files").items()) {
            compareAll(chatFile(file.key()), file.value());
        }
    }

    void hubTemplateMatchesTransformers() {
        Path config;
        FETCH_OR_SKIP(config = ModelFiles::open("HuggingFaceTB/SmolLM2-135M-Instruct", "", {})
                                   .fetch("tokenizer_config.json", {}))
        compareAll(ChatTemplate::load(config.parent_path()).value_or(ChatTemplate()),
                   m_expected.at("smollm2"));
    }

    void snippetsMatchTransformers() {
        QVERIFY(!m_expected.at("snippets").empty());
        for (const Json& snippet : m_expected.at("snippets")) {
            const std::string text =
                chat(snippet[0].get<std::string>()).render(m_conversations.at(2));
            QVERIFY2(text == snippet[1].get<std::string>(),
                     (snippet.dump() + " gave " + dumpJson(text)).c_str());
        }
    }

    void printedBosIsTheOnlyOne() {
        const Tokenizer tokenizer = Tokenizer::load(test::fixture("text/bos_tokenizer.json"));
        const TokenId bos = tokenizer.find("<s>").value_or(-1);
        const std::string prompt = chatFile("headers.jinja").render({{"user", "Hi"}});
        const TokenIds ids = tokenizer.encode(prompt, SpecialTokens::Omit);
        QCOMPARE(ids.front(), bos);
        QCOMPARE(std::ranges::count(ids, bos), 1);
        QCOMPARE(std::ranges::count(tokenizer.encode(prompt, SpecialTokens::Add), bos), 2);
    }

    void dateIsTodayInEnglish() {
        const auto today = [] {
            return QLocale::c().toString(QDate::currentDate(), "d MMM yyyy").toStdString();
        };
        const std::string before = today();
        const std::string text = render("{{ strftime_now('%-d %b %Y') }}");
        QVERIFY2(text == before || text == today(), text.c_str());
    }

    void everyLayoutOfTheFilesLoads() {
        const test::ScratchFolder folder;
        QCOMPARE(renderFolder(folder.path()), "(no template)");
        folder.write("tokenizer_config.json", R"({"chat_template": null, "bos_token": "B"})");
        QCOMPARE(renderFolder(folder.path()), "(no template)");
        folder.write("tokenizer_config.json",
                     R"({"bos_token": {"content": "B"}, "eos_token": "E", "pad_token": null,
                         "add_bos_token": true, "chat_template": [
                         {"name": "tool_use", "template": "tools"},
                         {"name": "default", "template": "{{ bos_token ~ pad_token }}!"}]})");
        QCOMPARE(renderFolder(folder.path()), "B!");
        folder.write("chat_template.jinja", "\uFEFFfile\r\n{{ eos_token }}\r\n");
        QCOMPARE(renderFolder(folder.path()), "file\nE");
    }

    void processorsFileAndOlderTokensAreRead() {
        const test::ScratchFolder folder;
        folder.write("chat_template.json", R"({"chat_template": "{{ bos_token + eos_token }}"})");
        folder.write("tokenizer_config.json",
                     R"({"tokenizer_class": "LlamaTokenizer", "bos_token": "", "eos_token": ""})");
        QCOMPARE(renderFolder(folder.path()), "<s></s>");
        folder.write("special_tokens_map.json", R"({"bos_token": {"content": "B"}})");
        QCOMPARE(renderFolder(folder.path()), "B</s>");
        folder.write("tokenizer_config.json", R"({"chat_template": {"rag": "R", "default": "D"}})");
        QCOMPARE(renderFolder(folder.path()), "D");
    }

    void aSystemPromptIsBlamedOnlyWhenItIsTheCause() {
        const ChatTemplate strict = chatFile("no_system.jinja");
        const auto remedy = [&](const std::vector<ChatMessage>& messages) {
            return test::messageOf<InputError>([&] { strict.render(messages); });
        };
        VERIFY_CONTAINS(remedy({{"system", "Be brief."}, {"user", "Hi"}}),
                        "\"Turns go in pairs\". It takes no system prompt");
        VERIFY_CONTAINS(remedy({{"system", "Be brief."}, {"user", "Hi"}, {"user", "Hello?"}}),
                        "\"Turns go in pairs\". Change the conversation");
    }

    void faultyConfigIsNamed() {
        const test::ScratchFolder folder;
        folder.write("tokenizer_config.json", R"({"chat_template": 3})");
        VERIFY_REFUSED("\"chat_template\"", ChatTemplate::load(folder.path()));
    }

    void unimplementedConstructsAreRefusedByName() {
        VERIFY_REFUSED("tag \"include\"", render("{% include 'other' %}"));
        VERIFY_REFUSED("filter \"wordwrap\"", render("{{ 'a' | wordwrap }}"));
        VERIFY_REFUSED("test \"escaped\"", render("{{ 'a' is escaped }}"));
        VERIFY_REFUSED("\"sameas\" with a string", render("{{ 'a' is sameas 'a' }}"));
        VERIFY_REFUSED("method \"zfill\"", render("{{ 'a'.zfill(3) }}"));
        VERIFY_REFUSED("function \"lipsum\"", render("{{ lipsum() }}"));
        VERIFY_REFUSED("argument \"sort_keys\"", render("{{ {} | tojson(sort_keys=true) }}"));
        VERIFY_REFUSED("unnamed argument of \"dict\"", render("{{ dict({}) }}"));
        VERIFY_REFUSED("unpacked", render("{{ dict(a=1, **{}) }}"));
        VERIFY_REFUSED("call of a computed value", render("{{ messages[0]['get']('role') }}"));
        VERIFY_REFUSED("tuple without parentheses", render("{% set a, b = 1, 2 %}"));
        VERIFY_REFUSED("filter on the block", render("{% set a | trim %}{% endset %}"));
        QCOMPARE(render("{{ dict(**a) ~ a[0](1) if false else 'unreached' }}"), "unreached");
        VERIFY_REFUSED("number 1.5", render("{{ 1.5 }}"));
        VERIFY_REFUSED("operator \"/\"", render("{{ 1 / 2 }}"));
        VERIFY_REFUSED("chain of comparisons", render("{{ 1 < 2 < 3 }}"));
    }

    void faultyTemplatesAreExplained() {
        VERIFY_REFUSED("line 2", render("a\n{{ 1 + }}"));
        VERIFY_REFUSED("\"endif\" should come", render("{% if 1 %}a"));
        VERIFY_REFUSED("\"endfor\" is out of place", render("{% if 1 %}{% endfor %}"));
        VERIFY_REFUSED("string is not closed", render("{{ 'a }}"));
        VERIFY_REFUSED("undefined value for \"b\"", render("{{ a.b }}"));
        VERIFY_REFUSED("where it needs a string", render("{{ 'a' + pad_token }}"));
        VERIFY_REFUSED("divides by zero", render("{{ 1 % 0 }}"));
        VERIFY_REFUSED("UTF-8", render("caf\xE9"));
    }

    void everyCutOfATemplateRendersOrIsRefused() {
        const std::string source = chatFile("headers.jinja").source;
        int refused = 0;
        for (std::size_t length = 0; length < source.size(); ++length) {
            try {
                render(source.substr(0, length));
            } catch (const InputError&) {
                ++refused;
            }
        }
        QVERIFY(refused > 0);
    }

    void runawayTemplatesAreStopped() {
        const auto growing = [](const std::string& next) {
            return render("{% set n = namespace(x='ab') %}{% for i in range(999) %}{% set n.x = " +
                          next + " %}{% endfor %}");
        };
        VERIFY_REFUSED("16 MB", growing("n.x + n.x"));
        VERIFY_REFUSED("16 MB", growing("[n.x, n.x]"));
        VERIFY_REFUSED("too deeply", growing("[n.x]"));
        VERIFY_REFUSED("namespace inside", growing("n"));
        VERIFY_REFUSED("16 MB", render("{% for i in range(999) %}{{ 'a' * 99999 }}{% endfor %}"));
        VERIFY_REFUSED("16 MB", render("{{ range(999999999) }}"));
        VERIFY_REFUSED("too deeply", render("{{ " + repeated("(", 9999) + " }}"));
        VERIFY_REFUSED("too deeply", render("{{ 1" + repeated(" + 1", 9999) + " }}"));
        VERIFY_REFUSED("too deeply", render(repeated("{% if 1 %}", 9999)));
        VERIFY_REFUSED("too deeply", render("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}"));
        VERIFY_REFUSED("too many steps",
                       render("{% set r = range(9999) %}" + repeated("{% for i in r %}", 3) +
                              repeated("{% endfor %}", 3)));
    }

private:
    void compareAll(const ChatTemplate& chatTemplate, const Json& results) const {
        for (std::size_t i = 0; i < m_conversations.size(); ++i) {
            const Json& result = results.at(i);
            if (result.contains("error")) {
                VERIFY_REFUSED(result["error"].get<std::string>(),
                               chatTemplate.render(m_conversations[i]));
            } else {
                QCOMPARE(chatTemplate.render(m_conversations[i]),
                         result["text"].get<std::string>());
            }
        }
    }

    Json m_expected;
    std::vector<std::vector<ChatMessage>> m_conversations;
};

HEADWAY_SUITE(ChatTemplateTest)
#include "chat_template_test.moc"
