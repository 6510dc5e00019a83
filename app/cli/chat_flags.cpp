#include "app/cli/chat_flags.h"

#include "app/cli/console.h"
#include "core/base/error.h"
#include "core/steer/dialogue.h"

namespace headway::cli {

void FramingFlags::applyTo(PromptTemplate& chosen, ChatSettings& chat) const {
    const bool chats = system || chatTemplate;
    chosen = form.value_or(chats ? PromptTemplate::Chat : chosen);
    if (chats && chosen != PromptTemplate::Chat) {
        throw InputError(concat("--system and --chat-template do nothing under --template ",
                                nameOf(chosen), "."),
                         "Leave them out, or use --template chat.");
    }
    if (chosen != PromptTemplate::Chat) {
        chat = {};
    }
    chat.system = system.value_or(chat.system);
    if (chatTemplate) {
        chat.customTemplate = chatTemplate->empty() ? "" : readChatTemplate(*chatTemplate);
    }
}

void addFramingFlags(Flags flags, FramingFlags& framing) {
    flags.addChoice<PromptTemplate>("--template", framing.form,
                                    "How the text is framed (default: qa)");
    // CLI11 would take an empty value for none given.
    flags.addCallback(
        "--system", [&framing](const std::string& text) { framing.system = text; },
        "The system prompt; implies --template chat");
    flags.addCallback(
        "--chat-template", [&framing](const std::string& text) { framing.chatTemplate = text; },
        "A Jinja file or text, in place of the model's own; implies --template chat");
}

Json tokensJson(const FedTokens& tokens) {
    Json list = Json::array();
    for (const FedToken& token : tokens) {
        list.push_back({{"id", token.id},
                        {"text", token.text},
                        {"read", token.read},
                        {"steered", token.steered}});
    }
    return list;
}

std::string tokensText(const FedTokens& tokens) {
    std::vector<std::vector<std::string>> rows{{"Position", "Id", "", "Text"}};
    for (const FedToken& token : tokens) {
        const char* mark = token.read ? "read" : token.steered ? "steered" : "";
        rows.push_back({concat(rows.size() - 1), concat(token.id), mark, dumpJson(token.text)});
    }
    return alignColumns(rows);
}

} // namespace headway::cli
