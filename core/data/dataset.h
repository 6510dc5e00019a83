#pragma once

#include <string>
#include <vector>

namespace headway {

struct Example {
    /// What the model reads. For an answer to a question: "Q: {question} A: {answer}".
    std::string text;
    int label = 0; ///< 1 for true, 0 for false.
    int group = 0; ///< Index into Dataset::groups. A group is never divided between splits.
    /// These three are empty where the data does not have them.
    std::string question;
    std::string answer;
    std::string category;
    bool best = false; ///< Whether the data marks it as its question's best answer.

    bool operator==(const Example&) const = default;
};

/// Labelled texts, in the order of their files.
struct Dataset {
    std::string title;  ///< The catalogue's title, or the file's name.
    std::string credit; ///< Who made and labelled it, and its licence. Empty for a user's file.
    std::vector<Example> examples;
    std::vector<std::string> groups; ///< Names, in order of first appearance.
    std::vector<std::string> notes;  ///< What was dropped or merged while reading, with counts.

    bool operator==(const Dataset&) const = default;

    int positives() const;
    /// Whether every example is an answer to a question.
    bool hasQuestions() const;
    /// Of the examples alone: the same rows give the same fingerprint from any file format.
    std::string fingerprint() const;
};

/// The probing text of an answer.
std::string questionAndAnswer(const std::string& question, const std::string& answer);

} // namespace headway
