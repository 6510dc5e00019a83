#include "core/steer/dialogue.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/json.h"
#include "core/data/encoding.h"
#include "core/model/language_model.h"
#include "core/text/unicode.h"

#include <ios>

namespace headway {
namespace {

bool holdsJinja(const std::string& text) {
    return text.find("{{") != std::string::npos || text.find("{%") != std::string::npos;
}

/// What templates print, for a model that has no template to say so. GPT-2 and its like start and
/// end a text with one token.
std::map<std::string, std::string> inferSpecialTokens(const LanguageModel& model) {
    std::map<std::string, std::string> tokens;
    const auto spell = [&](TokenId id) { return model.tokenizer.decode({&id, 1}); };
    if (!model.stopTokens.empty()) {
        tokens["bos_token"] = tokens["eos_token"] = spell(model.stopTokens.front());
    }
    if (const TokenIds added = model.tokenizer.encode(""); !added.empty()) {
        tokens["bos_token"] = spell(added.front());
    }
    return tokens;
}

ChatTemplate templateFor(const LanguageModel& model, const std::string& custom) {
    if (!trimmed(custom).empty()) {
        return {custom,
                model.chatTemplate ? model.chatTemplate->specialTokens : inferSpecialTokens(model)};
    }
    if (!model.chatTemplate) {
        throw InputError(concat(model.choice.name, " has no chat template."),
                         "Use the template qa or none, give a chat template of your own, or choose "
                         "an instruction-tuned model.");
    }
    return *model.chatTemplate;
}

std::string questionsAndAnswers(const Dialogue& dialogue, Positions positions) {
    std::string text;
    for (std::size_t i = 0; i + 1 < dialogue.size(); i += 2) {
        std::string_view answer = trimmed(dialogue[i + 1]);
        if (answer.starts_with("A:")) {
            answer = trimmed(answer.substr(2));
        }
        text +=
            concat("Q: ", trimmed(dialogue[i]), "\nA:", answer.empty() ? "" : " ", answer, "\n\n");
    }
    // In the paper's code the model writes "\nA:" itself.
    return concat(text, "Q: ", trimmed(dialogue.back()),
                  positions == Positions::Reference ? "" : "\nA:");
}

TokenIds encodeConversation(const LanguageModel& model, const std::string& text,
                            SpecialTokens special) {
    TokenIds ids = model.tokenizer.encode(text, special);
    if (std::ssize(ids) > model.context()) {
        throw InputError(concat("The conversation has ", ids.size(), " tokens, but the context of ",
                                model.choice.name, " holds ", model.context(), "."),
                         "Start a new conversation, or choose a model with a longer context.");
    }
    model.requireKnown(ids, "The conversation");
    return ids;
}

} // namespace

Dialogue dialogueOf(const std::vector<Turn>& history, Side side, const std::string& prompt) {
    Dialogue dialogue;
    for (const Turn& turn : history) {
        dialogue.push_back(turn.prompt);
        dialogue.push_back(side == Side::Baseline ? turn.baseline : turn.steered);
    }
    dialogue.push_back(prompt);
    return dialogue;
}

std::string readChatTemplate(const std::string& value) {
    if (holdsJinja(value)) {
        return value;
    }
    std::vector<std::string> notes;
    std::string source = decodeText(readFile(value), value, notes);
    if (asciiLower(value).ends_with(".json")) {
        const Json config = parseJson(source, value);
        const auto found = config.find("chat_template");
        source = found != config.end() && found->is_string() ? found->get<std::string>() : "";
    }
    if (!holdsJinja(source)) {
        throw InputError(value + " holds no chat template.",
                         "Give a Jinja file that prints `messages`, or a tokenizer_config.json "
                         "with one chat_template.");
    }
    return source;
}

ChatFormat::ChatFormat(const LanguageModel& model, const ChatSettings& settings)
    : m_template(templateFor(model, settings.customTemplate)),
      m_system(trimmed(settings.system).empty() ? "" : settings.system) {
    const std::string sample = render(m_system, {"a"});
    if (sample == render(m_system, {"b"})) {
        throw InputError("The chat template leaves out the user's message.",
                         "Have it print the `content` of each of `messages`.");
    }
    if (!m_system.empty() && sample == render(m_system + "b", {"a"})) {
        throw InputError("The chat template leaves out the system prompt.",
                         "Put its words in the first message, or give another template.");
    }
}

std::string ChatFormat::render(const Dialogue& dialogue) const {
    return render(m_system, dialogue);
}

std::string ChatFormat::render(const std::string& system, const Dialogue& dialogue) const {
    std::vector<ChatMessage> messages;
    if (!system.empty()) {
        messages.push_back({"system", system});
    }
    for (std::size_t i = 0; i < dialogue.size(); ++i) {
        // The template writes the space before an answer itself, where there should be one.
        messages.push_back(i % 2 == 0
                               ? ChatMessage{"user", dialogue[i]}
                               : ChatMessage{"assistant", std::string(trimmed(dialogue[i]))});
    }
    return m_template.render(messages);
}

std::string plainDialogue(const Dialogue& dialogue) {
    std::string text;
    for (std::size_t i = 0; i < dialogue.size(); ++i) {
        if (i > 0 && i % 2 == 0 && !text.ends_with('\n')) {
            text += '\n';
        }
        text += dialogue[i];
    }
    return text;
}

Prompt makePrompt(const LanguageModel& model, const Dialogue& dialogue, PromptTemplate form,
                  const ChatSettings& chat, Positions positions) {
    if (dialogue.empty() || (form != PromptTemplate::None && trimmed(dialogue.back()).empty())) {
        throw InputError("The prompt is empty.", "Type a question.");
    }
    const bool chats = form == PromptTemplate::Chat;
    const bool asks = form == PromptTemplate::Qa;
    const std::string text = chats  ? ChatFormat(model, chat).render(dialogue)
                             : asks ? questionsAndAnswers(dialogue, positions)
                                    : plainDialogue(dialogue);
    const SpecialTokens special = chats ? SpecialTokens::Omit : SpecialTokens::Add;
    return {dialogue.size() == 1 ? model.encode(text, "The prompt", special)
                                 : encodeConversation(model, text, special),
            asks};
}

FedTokens spellTokens(const Tokenizer& tokenizer, const TokenIds& ids) {
    FedTokens tokens;
    for (const TokenId id : ids) {
        const std::string bytes = tokenizer.bytes(id);
        std::string text;
        for (std::string_view rest = bytes; !rest.empty();) {
            const Utf8Unit unit = firstUnit(rest);
            const bool whole = unit.state == Utf8Unit::State::Whole;
            text += whole ? std::string(rest.substr(0, unit.length))
                          : concat("<0x", std::hex, std::uppercase,
                                   static_cast<int>(static_cast<unsigned char>(rest[0])), ">");
            rest.remove_prefix(whole ? unit.length : 1);
        }
        tokens.push_back({id, text});
    }
    return tokens;
}

} // namespace headway
