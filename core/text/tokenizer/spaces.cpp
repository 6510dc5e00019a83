#include "core/text/tokenizer/spaces.h"

#include "core/text/tokenizer/decoder_steps.h"
#include "core/text/tokenizer/limits.h"
#include "core/text/tokenizer/split.h"

namespace headway::tokenizer {
namespace {

/// Which stretches between added tokens get a mark before them.
enum class Prefixed { None, First, All };

Prefixed readScheme(const Setting& section) {
    const Setting scheme = section["prepend_scheme"];
    const std::string name = scheme.isNull() ? "always" : scheme.text();
    if (name == "never" || !section["add_prefix_space"].flag(true)) {
        return Prefixed::None;
    }
    if (name != "first" && name != "always") {
        scheme.refuse("the prepend_scheme \"" + name + "\"");
    }
    return name == "first" ? Prefixed::First : Prefixed::All;
}

} // namespace

Normalizer readPrepend(const Setting& section) {
    return [prefix = section["prepend"].text()](const std::string& text) {
        checkGrowth(text.size(), prefix.size() + text.size());
        return text.empty() ? text : prefix + text;
    };
}

Normalizer readReplace(const Setting& section) {
    return [pattern = Pattern::read(section["pattern"]),
            content = section["content"].text()](const std::string& text) {
        std::string result;
        std::size_t done = 0;
        for (const Match& match : pattern.findAll(text)) {
            result.append(text, done, match.begin - done).append(content);
            checkGrowth(text.size(), result.size());
            done = match.end;
        }
        result.append(text, done);
        return result;
    };
}

PreTokenizer readMetaspace(const Setting& section) {
    const std::string mark = readCharacter(section["replacement"]);
    const PreTokenizer cut = section["split"].flag(true)
                                 ? splitter(Pattern::literal(mark, section), Keep::MergedWithNext)
                                 : std::identity();
    return [mark, cut, prefixed = readScheme(section)](Words words) {
        for (std::string& word : words.list) {
            word = replacedAll(word, " ", mark);
            const bool first = words.startsText && &word == &words.list.front();
            if ((prefixed == Prefixed::All || (prefixed == Prefixed::First && first)) &&
                !word.starts_with(mark)) {
                word.insert(0, mark);
            }
        }
        return cut(std::move(words));
    };
}

Decoder readMetaspaceDecoder(const Setting& section) {
    return [mark = readCharacter(section["replacement"]),
            prefixed = readScheme(section) != Prefixed::None](const Spelling& token, Place place) {
        return replacedAll(token.text, mark, prefixed && place == Place::First ? "" : " ");
    };
}

} // namespace headway::tokenizer
