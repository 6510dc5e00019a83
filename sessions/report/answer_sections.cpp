#include "sessions/report/answer_sections.h"

#include "core/base/names.h"
#include "core/data/messages.h"
#include "core/export/html.h"
#include "sessions/concepts.h"
#include "sessions/store/generations.h"
#include "sessions/store/runs.h"

#include <algorithm>
#include <utility>

namespace headway {
namespace {

constexpr std::size_t longestText = 2000;
constexpr std::size_t longestEarlierText = 500;
constexpr std::size_t mostEarlierTurns = 6;

std::size_t keyOf(const ChatSettings& chat, const std::vector<Turn>& turns) {
    std::string all = chat.system;
    for (const Turn& turn : turns) {
        all += concat('\0', trimmed(turn.prompt), '\0', trimmed(turn.baseline), '\0',
                      trimmed(turn.steered));
    }
    return std::hash<std::string>()(all);
}

std::string shown(const std::string& text, std::size_t characters = longestText) {
    return htmlText(clipped(trimmed(text), characters));
}

/// With the token marked at which the two sides part.
std::string answerHtml(const Answer& answer, std::optional<std::size_t> parting) {
    std::string html;
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < answer.tokens.size(); ++i) {
        std::string_view text = answer.tokens[i].text;
        if (bytes == 0) {
            text.remove_prefix(std::min(text.find_first_not_of(" \n"), text.size()));
        }
        bytes += text.size();
        if (bytes > longestText) {
            return html + "…";
        }
        html += i == parting ? "<mark>" + htmlText(text) + "</mark>" : htmlText(text);
    }
    return html;
}

/// One cell for each side, or one across both.
std::string rowOf(const char* tag, const std::vector<std::string>& cells,
                  const std::string& attributes = {}) {
    std::string html = "<tr>";
    for (const std::string& cell : cells) {
        html += concat("<", tag, attributes, ">", cell, "</", tag, ">");
    }
    return html + "</tr>\n";
}

} // namespace

std::string AnswerSections::htmlOf(const RunRecord& record) {
    const GenerationRun run = loadGeneration(m_workbench.database(), record.id);
    const GenerateRequest& request = run.request;
    const Answers& answers = run.answers;
    const std::string steering = steeringOf(run);
    const std::size_t sides = steering.empty() ? 1 : 2;
    const auto sideBySide = [&](const char* tag, std::vector<std::string> cells) {
        cells.resize(sides);
        return rowOf(tag, cells);
    };
    const auto across = [&](const std::string& html, const char* look) {
        return rowOf("td", {html}, concat(" colspan=\"", sides, "\" class=\"", look, "\""));
    };

    std::string html = sideBySide("th", {"Baseline", "Steered: " + htmlText(steering)});
    std::vector<Turn> turns = request.history;
    const auto earlier = m_conversations.find(keyOf(request.chat, turns));
    if (earlier != m_conversations.end()) {
        html += across(concat("Turn ", turns.size() + 1, ", which goes on from <a href=\"#run-",
                              earlier->second, "\">run ", earlier->second, "</a>."),
                       "notes");
    } else {
        if (!request.chat.system.empty()) {
            html += across("System: " + shown(request.chat.system), "notes");
        }
        const std::size_t first = turns.size() - std::min(turns.size(), mostEarlierTurns);
        if (first > 0) {
            html +=
                across("After " + counted(static_cast<std::int64_t>(first), "earlier turn") + ":",
                       "notes");
        }
        for (std::size_t i = first; i < turns.size(); ++i) {
            html += across(shown(turns[i].prompt, longestEarlierText), "prompt");
            html += sideBySide("td", {shown(turns[i].baseline, longestEarlierText),
                                      shown(turns[i].steered, longestEarlierText)});
        }
    }
    html += across(shown(request.prompt), "prompt");
    html += sideBySide("td", {answerHtml(answers.baseline, {}),
                              answerHtml(answers.steered, answers.firstDifference())});

    turns.push_back({request.prompt, answers.baseline.text(), answers.steered.text()});
    m_conversations[keyOf(request.chat, turns)] = run.id;
    std::string ending = "Ended by " + nameOf(answers.baseline.stop);
    if (sides == 2) {
        ending += concat(" and ", nameOf(answers.steered.stop), ". Mean KL ",
                         fixed(answers.meanKl(), 3), " nats. ",
                         answers.firstDifference() ? "Marked: the first token that differs"
                                                   : "The answers are the same");
    }
    return concat("<table class=\"answers\">\n", html, "</table>\n<p class=\"settings\">", ending,
                  ".</p>\n");
}

const ProbeRun& AnswerSections::probesOf(RunId id) {
    ProbeRunPtr& kept = m_probes[id];
    if (!kept) {
        kept = m_workbench.probeRun(id);
    }
    return *kept;
}

std::string AnswerSections::nameOfConcept(RunId id) {
    if (!findRun(m_workbench.database(), id)) {
        return concat("run ", id);
    }
    return concat(clipped(probesOf(id).conceptName(), 60), " (run ", id, ")");
}

/// Empty if nothing was steered.
std::string AnswerSections::steeringOf(const GenerationRun& run) {
    Steering steering = run.lastSteering();
    const std::vector<AddedConcept> added = std::exchange(steering.added, {});
    std::vector<std::string> concepts;
    if (const std::optional<RunId> id = run.request.probeRun) {
        const bool exists = findRun(m_workbench.database(), *id).has_value();
        concepts.push_back(concat(nameOfConcept(*id), ", ",
                                  exists ? describe(steering, probesOf(*id).result)
                                         : concat("α ", steering.strength())));
    }
    for (const AddedConcept& other : added) {
        if (steering.enabled && other.enabled) {
            Steering alone;
            alone.added = {other};
            concepts.push_back(findRun(m_workbench.database(), other.run)
                                   ? concat(describeWhole(m_workbench.database(), nullptr, alone),
                                            " (run ", other.run, ")")
                                   : concat("run ", other.run, ", α ", other.alpha));
        }
    }
    return concat(join(concepts, "; "),
                  run.changes.empty() || concepts.empty() ? "" : "; changed during the answer");
}

} // namespace headway
