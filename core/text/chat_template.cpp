#include "core/text/chat_template.h"

#include "core/base/error.h"
#include "core/text/jinja/evaluator.h"
#include "core/text/jinja/parser.h"
#include "core/text/jinja/turned_down.h"
#include "core/text/setting.h"
#include "core/text/tokenizer/options.h"
#include "core/text/unicode.h"

#include <span>

namespace headway {
namespace {

bool isPresent(const Path& file) {
    std::error_code unreachable;
    return std::filesystem::exists(file, unreachable);
}

/// Of several named templates, the one for plain conversations. Empty if there is none.
std::string defaultTemplate(const Setting& setting) {
    if (setting.isText()) {
        return setting.text();
    }
    if (setting.isObject()) {
        return setting["default"].isNull() ? "" : setting["default"].text();
    }
    for (const Setting& entry : setting.items()) {
        if (entry["name"].text() == "default") {
            return entry["template"].text();
        }
    }
    return "";
}

/// Empty if the folder has none. transformers' processors save chat_template.json.
std::string readSource(const Path& folder) {
    std::string source;
    if (const Path file = folder / "chat_template.jinja"; isPresent(file)) {
        constexpr std::string_view byteOrderMark = "\uFEFF";
        source = readFile(file);
        if (source.starts_with(byteOrderMark)) {
            source.erase(0, byteOrderMark.size());
        }
    }
    for (const char* name : {"tokenizer_config.json", "chat_template.json"}) {
        if (source.empty() && isPresent(folder / name)) {
            source = defaultTemplate(Setting::load(folder / name)["chat_template"]);
        }
    }
    return source;
}

std::map<std::string, std::string> readSpecialTokens(const Path& modelFolder) {
    const tokenizer::Options options(modelFolder);
    tokenizer::SpecialTexts texts = options.specialTexts();
    // The oldest conversions of Llama leave these to the class.
    if (const std::string named = options.namedClass(); named == "Llama" || named == "LLaMA") {
        texts.insert({{"bos_token", "<s>"}, {"eos_token", "</s>"}, {"unk_token", "<unk>"}});
    }
    return texts;
}

jinja::Dict variablesFor(const ChatTemplate& chat, std::span<const ChatMessage> messages) {
    using jinja::Value;
    jinja::List turns;
    for (const ChatMessage& message : messages) {
        if (!isUtf8(message.content)) {
            throw InputError("A message is not valid UTF-8.", "Convert it to UTF-8 and try again.");
        }
        turns.emplace_back(jinja::Dict{{"role", message.role}, {"content", message.content}});
    }
    jinja::Dict variables{{"messages", std::move(turns)},
                          {"add_generation_prompt", true},
                          {"tools", Value::none()},
                          {"documents", Value::none()}};
    variables.insert(variables.end(), chat.specialTokens.begin(), chat.specialTokens.end());
    return variables;
}

bool renders(const jinja::Block& program, const jinja::Dict& variables) {
    try {
        jinja::evaluate(program, variables);
        return true;
    } catch (const InputError&) {
        return false;
    }
}

} // namespace

std::optional<ChatTemplate> ChatTemplate::load(const Path& modelFolder) {
    std::string source = readSource(modelFolder);
    if (source.empty()) {
        return std::nullopt;
    }
    return ChatTemplate{std::move(source), readSpecialTokens(modelFolder)};
}

std::string ChatTemplate::render(const std::vector<ChatMessage>& messages) const {
    const jinja::Block program = jinja::parse(source);
    try {
        return jinja::evaluate(program, variablesFor(*this, messages));
    } catch (const jinja::TurnedDown& error) {
        // A template's own words often blame something else, such as the order of the turns.
        if (messages.size() > 1 && messages.front().role == "system" &&
            renders(program, variablesFor(*this, std::span(messages).subspan(1)))) {
            throw InputError(error.cause(), "It takes no system prompt: leave that empty, or put "
                                            "its text at the start of the first message.");
        }
        throw;
    }
}

} // namespace headway
