#include "core/text/chat_template.h"

#include "core/base/error.h"
#include "core/text/jinja/evaluator.h"
#include "core/text/jinja/parser.h"
#include "core/text/setting.h"
#include "core/text/unicode.h"

namespace headway {
namespace {

bool isPresent(const Path& file) {
    std::error_code unreachable;
    return std::filesystem::exists(file, unreachable);
}

/// Of a list of named templates, the one for plain conversations.
std::optional<std::string> defaultTemplate(const Setting& setting) {
    if (setting.isText()) {
        return setting.text();
    }
    for (const Setting& entry : setting.items()) {
        if (entry["name"].text() == "default") {
            return entry["template"].text();
        }
    }
    return std::nullopt;
}

std::map<std::string, std::string> readSpecialTokens(const Setting& config) {
    std::map<std::string, std::string> tokens;
    for (const Setting& entry : config.members()) {
        const Setting spelling = entry.isObject() ? entry["content"] : entry;
        if (entry.key().ends_with("_token") && spelling.isText()) {
            tokens[entry.key()] = spelling.text();
        }
    }
    return tokens;
}

} // namespace

std::optional<ChatTemplate> ChatTemplate::load(const Path& modelFolder) {
    ChatTemplate result;
    if (const Path file = modelFolder / "chat_template.jinja"; isPresent(file)) {
        constexpr std::string_view byteOrderMark = "\uFEFF";
        result.source = readFile(file);
        if (result.source.starts_with(byteOrderMark)) {
            result.source.erase(0, byteOrderMark.size());
        }
    }
    if (const Path file = modelFolder / "tokenizer_config.json"; isPresent(file)) {
        const Setting config = Setting::load(file);
        result.specialTokens = readSpecialTokens(config);
        if (result.source.empty()) {
            result.source = defaultTemplate(config["chat_template"]).value_or("");
        }
    }
    if (result.source.empty()) {
        return std::nullopt;
    }
    return result;
}

std::string ChatTemplate::render(const std::vector<ChatMessage>& messages) const {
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
    variables.insert(variables.end(), specialTokens.begin(), specialTokens.end());
    return jinja::evaluate(jinja::parse(source), variables);
}

} // namespace headway
