#pragma once

#include "core/base/names.h"
#include "core/model/model_choice.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace headway {

/// A number with all the digits that it needs to be read back the same.
std::string exactText(double number);

/// The arguments of a `headway` command, as they are gathered from a request.
class CommandWords {
public:
    /// `command` is "probe", or "eval drift".
    explicit CommandWords(const std::string& command);

    const std::vector<std::string>& words() const { return m_words; }
    /// False once the request has a setting that no flag can give.
    bool exact() const { return m_exact; }
    void requireThat(bool expressible) { m_exact = m_exact && expressible; }

    void addWord(const std::string& word);
    void addSwitch(const std::string& flag, bool on);
    template <typename T>
    void addAlways(const std::string& flag, const T& value) {
        addWord(flag);
        addWord(textOf(value));
    }
    /// Unless the value is the one that the command takes by default.
    template <typename T>
    void add(const std::string& flag, const T& value, const std::type_identity_t<T>& usual = {}) {
        if (value != usual) {
            addAlways(flag, value);
        }
    }
    /// The flag once for each value.
    void addEach(const std::string& flag, const std::vector<std::string>& values);
    /// The flag once, with the values parted by commas; nothing if there are none.
    template <typename T>
    void addList(const std::string& flag, const std::vector<T>& values) {
        std::vector<std::string> texts(values.size());
        std::ranges::transform(values, texts.begin(), textOf<T>);
        addJoined(flag, texts);
    }
    /// --model and --revision, and how the model is run.
    void addModel(const ModelChoice& model, std::uint64_t seed);
    void addCompute(const Compute& compute, std::uint64_t seed);
    /// Each as --versus. They run as `first` does.
    void addVersus(const std::vector<ModelChoice>& models, const ModelChoice& first);

private:
    template <typename T>
    static std::string textOf(const T& value) {
        if constexpr (std::is_enum_v<T>) {
            return nameOf(value);
        } else if constexpr (std::is_floating_point_v<T>) {
            return exactText(value);
        } else {
            return concat(value);
        }
    }
    void addJoined(const std::string& flag, const std::vector<std::string>& texts);

    std::vector<std::string> m_words;
    bool m_exact = true;
};

} // namespace headway
