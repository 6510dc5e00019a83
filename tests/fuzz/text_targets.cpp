#include "core/base/json.h"
#include "core/text/chat_template.h"
#include "core/text/tokenizer.h"
#include "core/text/unicode.h"
#include "tests/fuzz/targets.h"

#include <set>

namespace headway::fuzz {
namespace {

/// With few tokens, so that most damage falls on the stages.
std::string withSmallVocabulary(const Path& file) {
    constexpr std::size_t keptMerges = 6;
    Json tokenizer = readJsonFile(file);
    Json& model = tokenizer["model"];
    std::set<std::string> kept{"a", "t",     "the",   "##s",    "Ġ",
                               "▁", "[UNK]", "<unk>", "<0xC3>", "<0xA9>"};
    if (model.contains("merges")) {
        model["merges"].get_ref<Json::array_t&>().resize(keptMerges);
        for (const Json& merge : model["merges"]) {
            const std::string pair =
                merge.is_string() ? merge.get<std::string>()
                                  : merge[0].get<std::string>() + " " + merge[1].get<std::string>();
            const std::string left = pair.substr(0, pair.find(' '));
            const std::string right = pair.substr(left.size() + 1);
            kept.insert({left, right, left + right});
        }
    }
    std::erase_if(model["vocab"].get_ref<Json::object_t&>(),
                  [&](const auto& token) { return !kept.contains(token.first); });
    return dumpJson(tokenizer);
}

std::vector<Input> tokenizerSeeds(const Places& places) {
    const Path folder = places.fixtures / "text";
    const Part options{"tokenizer_config.json",
                       R"({"tokenizer_class":"LlamaTokenizer","legacy":false,"add_bos_token":true,)"
                       R"("bos_token":{"content":"<s>","lstrip":false},"eos_token":"</s>",)"
                       R"("additional_special_tokens":["<x>"],)"
                       R"("added_tokens_decoder":{"0":{"content":"<unk>","special":true}}})"};
    std::vector<Input> seeds;
    for (const char* name : {"added_tokenizer.json", "bos_tokenizer.json", "cased_tokenizer.json",
                             "digits_tokenizer.json", "merging_tokenizer.json",
                             "patterns_tokenizer.json", "decoders/llama.json"}) {
        seeds.push_back({{"tokenizer.json", withSmallVocabulary(folder / name)}});
    }
    seeds.push_back({seeds.back().front(), options});
    seeds.push_back(filesAt(folder / "decoders/cleaning.model"));
    seeds.push_back({filesAt(folder / "decoders/reserved.model").front(), options});
    seeds.push_back(filesAt(folder / "old_bert"));
    seeds.push_back(filesAt(folder / "old_roberta"));
    return seeds;
}

void encodeAndDecode(const Tokenizer& tokenizer) {
    for (const char* text : {"", " The cat's  hats, 123\n\n\tcafé 中文 😀<s>[MASK] a▁t ﬁ ",
                             "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!"}) {
        TokenIds ids = tokenizer.encode(text);
        ids.insert(ids.end(), {0, 1, tokenizer.size() - 1, tokenizer.size(), -1});
        if (!isUtf8(tokenizer.decode(ids))) {
            throw std::logic_error("A decoded text is not UTF-8.");
        }
    }
}

bool readTokenizer(const Input& input, const Places& places) {
    const Path folder = written(input, places);
    Path file = folder / Path(input.front().name).filename();
    for (const Part& part : input) {
        file = part.name == "vocab.txt" || part.name == "vocab.json" ? folder / part.name : file;
    }
    attempt([&] { ChatTemplate::load(folder); });
    return attempt([&] { encodeAndDecode(Tokenizer::load(file)); });
}

std::vector<Input> templateSeeds(const Places& places) {
    std::vector<Input> seeds;
    for (const Part& part : filesAt(places.fixtures / "text/templates")) {
        seeds.push_back({part});
    }
    // What real templates seldom reach.
    for (
        const char* source :
        {R"({% macro m(a, b=2) %}{{ a * b }}{{ 7 // b % 3 - 1 }}{% endmacro %}{{ m("x", b=3) }})",
         R"({{ range(1, 9, 2)|select("in", [1, 3])|map("string")|join("-")|reverse|title }})",
         R"({{ {"a": [1, none], "é": true}|tojson(indent=2, ensure_ascii=true) }}{{ ["\u00e9\n"] }})",
         R"({{ " a b ".strip().split(" ", 1)[::-1][0].replace("b", "c", 1).upper()[0:2] }})",
         R"({% for k, v in dict(a=1).items() if k != "b" %}{{ loop.index }}{% break %}{% endfor %})",
         R"({{ messages|rejectattr("role", "eq", "user")|map(attribute="content")|list|length }})",
         R"({% set t %}{{ strftime_now("%Y") }}{% endset %}{{ t.endswith(("a", "b")) is odd }})"}) {
        seeds.push_back({{"rare.jinja", source}});
    }
    return seeds;
}

bool readTemplate(const Input& input, const Places& /*places*/) {
    const ChatTemplate chat{input.front().content, {{"bos_token", "<s>"}, {"eos_token", "</s>"}}};
    attempt([&] {
        chat.render({{"system", "Be brief."},
                     {"user", " Why?\n"},
                     {"assistant", "<think>Hm.</think> Café."},
                     {"user", ""}});
    });
    return attempt([&] { chat.render({{"user", "Hello"}}); });
}

} // namespace

const Target tokenizerTarget{"tokenizer", tokenizerSeeds, readTokenizer};
const Target templateTarget{"template", templateSeeds, readTemplate};

} // namespace headway::fuzz
