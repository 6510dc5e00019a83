#include "core/text/tokenizer/decoder_steps.h"

#include "core/text/tokenizer/limits.h"
#include "core/text/unicode.h"

#include <charconv>

namespace headway::tokenizer {
namespace {

/// Once the tokens are fused into one, only the first has a start.
Decoder readStrip(const Setting& section, bool fused) {
    const auto count = [&](const char* key) {
        return section[key].isNull() ? 0 : section[key].id();
    };
    const int leading = count("start");
    const int trailing = count("stop");
    if (fused && (leading > 1 || trailing > 0)) {
        section.refuse(R"(a decoder "Strip" that takes more than a text's first character)");
    }
    return [unwanted = readCharacter(section["content"]), leading, trailing,
            fused](const Spelling& token, Place place) {
        std::string_view text = token.text;
        const bool hasStart = !fused || place == Place::First;
        for (int i = 0; hasStart && i < leading && text.starts_with(unwanted); ++i) {
            text.remove_prefix(unwanted.size());
        }
        for (int i = 0; i < trailing && text.ends_with(unwanted); ++i) {
            text.remove_suffix(unwanted.size());
        }
        return std::string(text);
    };
}

} // namespace

Decoder readDecoderSequence(const Setting& section) {
    std::vector<Decoder> steps;
    bool fused = false;
    for (const Setting& step : stagesOf(section, "decoders")) {
        const std::string type = step["type"].text();
        if (type == "Fuse") {
            fused = true;
        } else if (type == "Strip") {
            steps.push_back(readStrip(step, fused));
        } else if (fused) {
            step.refuse("the decoder \"" + type + "\" after the tokens are fused");
        } else {
            steps.push_back(readDecoder(step));
            fused = type == "ByteLevel";
        }
    }
    return [steps = std::move(steps)](const Spelling& token, Place place) {
        std::string text(token.text);
        for (const Decoder& step : steps) {
            text = step({text, token.isAdded}, place);
            checkGrowth(token.text.size(), text.size());
        }
        return text;
    };
}

Decoder readReplaceDecoder(const Setting& section) {
    const Setting pattern = section["pattern"]["String"];
    if (!pattern.isSet()) {
        section.refuse(R"(a decoder "Replace" whose pattern is no plain text)");
    }
    return [from = pattern.text(), to = section["content"].text()](const Spelling& token, Place) {
        return replacedAll(token.text, from, to);
    };
}

std::string byteToken(unsigned char byte) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    return {'<', '0', 'x', digits[byte / 16], digits[byte % 16], '>'};
}

std::string fallbackByte(const Spelling& token, Place /*place*/) {
    std::string text(token.text);
    unsigned char byte = 0;
    if (text.size() == 6 && text.starts_with("<0x") && text.ends_with('>') &&
        std::from_chars(&text[3], &text[5], byte, 16).ptr == &text[5]) {
        return {static_cast<char>(byte)};
    }
    return text;
}

std::string readCharacter(const Setting& setting) {
    if (characters(setting.text()).size() != 1) {
        setting.reject("is not one character");
    }
    return setting.text();
}

std::string replacedAll(std::string_view text, std::string_view from, std::string_view to) {
    const std::size_t before = text.size();
    std::string result;
    for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        checkGrowth(before, result.size());
        text.remove_prefix(at + from.size());
    }
    result.append(text);
    return result;
}

} // namespace headway::tokenizer
