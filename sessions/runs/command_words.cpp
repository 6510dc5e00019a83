#include "sessions/runs/command_words.h"

#include <array>
#include <charconv>

namespace headway {

std::string exactText(double number) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

CommandWords::CommandWords(const std::string& command) {
    std::istringstream names(command);
    for (std::string name; names >> name;) {
        m_words.push_back(name);
    }
}

void CommandWords::addWord(const std::string& word) {
    // A terminal would obey a pasted control character, or a tab, and not pass it on.
    requireThat(std::ranges::none_of(
        word, [](unsigned char c) { return (c < ' ' && c != '\n') || c == 0x7F; }));
    m_words.push_back(word);
}

void CommandWords::addSwitch(const std::string& flag, bool on) {
    if (on) {
        addWord(flag);
    }
}

void CommandWords::addEach(const std::string& flag, const std::vector<std::string>& values) {
    for (const std::string& value : values) {
        // CLI11 would read "[MASK]" as a list.
        requireThat(!value.starts_with('[') || !value.ends_with(']'));
        addAlways(flag, value);
    }
}

void CommandWords::addJoined(const std::string& flag, const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
        requireThat(!text.empty() && trimmed(text) == text && text.find(',') == std::string::npos);
    }
    if (!texts.empty()) {
        addEach(flag, {join(texts, ",")});
    }
}

void CommandWords::addModel(const ModelChoice& model, std::uint64_t seed) {
    add("--model", model.name);
    add("--revision", model.revision);
    addCompute(model.compute, seed);
}

void CommandWords::addCompute(const Compute& compute, std::uint64_t seed) {
    const Compute usual;
    add("--dtype", compute.precision, usual.precision);
    add("--device", compute.device, usual.device);
    add("--threads", compute.threads, usual.threads);
    add("--seed", seed);
}

void CommandWords::addVersus(const std::vector<ModelChoice>& models, const ModelChoice& first) {
    for (const ModelChoice& model : models) {
        requireThat(model.compute.precision == first.compute.precision);
        addEach("--versus", {model.name});
    }
}

} // namespace headway
