#include "core/tune/label_matching.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/data/messages.h"

#include <algorithm>
#include <set>

namespace headway {
namespace {

/// "Not entailment" is "not_entailment".
std::string plain(const std::string& label) {
    std::string text = asciiLower(trimmed(label));
    std::ranges::replace_if(
        text, [](char c) { return c == ' ' || c == '-'; }, '_');
    return text;
}

/// An exact name first, since labels may differ in case alone. `names.size()` if there is none.
std::int64_t placeOf(const std::string& label, const std::vector<std::string>& names) {
    auto found = std::ranges::find(names, label);
    if (found == names.end()) {
        found = std::ranges::find(names, plain(label), plain);
    }
    return found - names.begin();
}

bool areNumbered(const std::vector<std::string>& labels, const std::string& stem) {
    bool numbered = true;
    for (std::size_t i = 0; i < labels.size(); ++i) {
        numbered = numbered && placeOf(concat(stem, i), labels) < std::ssize(labels);
    }
    return numbered;
}

std::string describe(const std::vector<std::string>& labels) {
    return labels.empty() ? "a number" : concat("one of ", join(labels, ", "));
}

} // namespace

std::vector<std::string> withOtherClasses(const TaskData& data,
                                          const std::vector<std::string>& models) {
    std::vector<std::string> labels = data.labels;
    std::vector<std::int64_t> places(labels.size());
    std::ranges::transform(labels, places.begin(),
                           [&](const auto& label) { return placeOf(label, models); });
    const std::int64_t unknown = std::ssize(models);
    if (std::ranges::count(places, unknown) == std::ssize(places)) {
        return labels;
    }
    for (const TaskRow& row : data.scored) {
        if (const auto target = static_cast<std::size_t>(row.target); places[target] == unknown) {
            throw errorAt(data.title, row.line,
                          concat("the classifier has no class ", excerpt(labels[target]), "."),
                          concat("Correct it to ", describe(models), ", or remove the row."));
        }
    }
    for (std::int64_t i = 0; i < std::ssize(models); ++i) {
        if (std::ranges::count(places, i) == 0) {
            labels.push_back(models[i]);
        }
    }
    return labels;
}

std::vector<std::int64_t> matchLabels(const std::string& model,
                                      const std::vector<std::string>& configured,
                                      const std::vector<std::string>& own,
                                      const std::vector<std::string>& wanted,
                                      const Progress& progress) {
    const std::string remedy =
        "Name its outputs in their order with --labels, or choose a model made for this task.";
    if (!own.empty() && own.size() != configured.size()) {
        throw InputError(concat(model, " gives ", describe(configured), ", but ", own.size(),
                                " labels were named."),
                         remedy);
    }
    const std::vector<std::string>& names = own.empty() ? configured : own;
    if (wanted.empty() && names.empty()) {
        return {0};
    }
    std::vector<std::int64_t> columns(wanted.size());
    std::ranges::transform(wanted, columns.begin(),
                           [&](const auto& label) { return placeOf(label, names); });
    const std::set distinct(columns.begin(), columns.end());
    if (!wanted.empty() && distinct.size() == wanted.size() &&
        *distinct.rbegin() < std::ssize(names) && wanted.size() == names.size()) {
        return columns;
    }
    if (names.size() == wanted.size() && areNumbered(wanted, "")) {
        if (!areNumbered(names, "LABEL_")) {
            progress.warn(concat("The labels are numbers, and are taken as the outputs of ", model,
                                 " from 0: ", join(names, ", "),
                                 ". --labels gives them other numbers."));
        }
        std::ranges::transform(wanted, columns.begin(),
                               [](const auto& label) { return std::stoi(label); });
        return columns;
    }
    if (names.size() == 2 && wanted.size() == 2 && areNumbered(names, "LABEL_")) {
        progress.warn(concat(model, " does not name its outputs, so they are taken as ",
                             join(wanted, ", "), ". --labels gives another order."));
        return {0, 1};
    }
    throw InputError(
        concat(model, " gives ", describe(names), ", and this task needs ", describe(wanted), "."),
        names.empty() ? "For a file of numbers, choose regression (--regression)." : remedy);
}

} // namespace headway
