#include "sessions/report/report.h"

#include "core/base/names.h"
#include "core/base/version.h"
#include "core/data/messages.h"
#include "core/export/html.h"
#include "sessions/progress_meter.h"
#include "sessions/report/answer_sections.h"
#include "sessions/report/run_sections.h"
#include "sessions/run_settings.h"
#include "sessions/store/runs.h"

#include <algorithm>
#include <map>

namespace headway {
namespace {

// What bounds the page's size. The newest are kept.
constexpr std::size_t mostAnswers = 200;
constexpr std::size_t mostOfAnotherKind = 25;
constexpr std::size_t mostFigures = 20;
constexpr std::size_t mostFigureBytes = 1'000'000;
constexpr std::size_t mostSettings = 100;

constexpr const char* style = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1a1a1a; background: #fff; max-width: 58em;
  margin: 2em auto; padding: 0 1em; overflow-wrap: break-word; }
h2 { font-size: 1.2em; border-top: 1px solid #bbb; margin: 1.8em 0 .3em; padding-top: .7em;
  break-after: avoid; }
a { color: #005a8c; }
.table { overflow-x: auto; }
table { border-collapse: collapse; margin: .7em 0; font-size: .87em; }
caption { text-align: left; font-weight: bold; padding-bottom: .3em; break-after: avoid; }
th, td { text-align: left; vertical-align: top; padding: .2em .5em; border-bottom: 1px solid #ddd; }
th { border-bottom-color: #777; }
.n { text-align: right; }
td.n, .runs td.brief { white-space: nowrap; }
tr, figure, .settings { break-inside: avoid; }
.answers { width: 100%; table-layout: fixed; font-size: 1em; }
.answers td { white-space: pre-wrap; }
.answers .prompt { background: #f0f3f6; font-weight: bold; }
.answers th { font-size: .87em; }
mark { background: #fbe3ad; }
figure { margin: 1.2em 0; }
figure svg { max-width: 100%; height: auto; }
figcaption, .notes { font-size: .87em; }
.notes { padding-left: 1.2em; margin: .4em 0; }
.settings { font-size: .76em; color: #555; margin: .4em 0; }
.settings i { font-style: normal; color: #1a1a1a; }
@page { margin: 16mm; }
@media print {
  body { font-size: 9.5pt; max-width: none; margin: 0; padding: 0; }
  .table { overflow: visible; }
  td.n { white-space: normal; }
}
)";

const char* headingOf(RunKind kind) {
    constexpr std::array headings{"Probes",
                                  "Answers",
                                  "Evaluation",
                                  "Drift",
                                  "Comparison of methods",
                                  "Sweep",
                                  "Training",
                                  "Bias benchmarks",
                                  "Embeddings",
                                  "Downstream scores",
                                  "Debiasing baseline",
                                  "Audit",
                                  "Steering vector",
                                  "Shard",
                                  "Map of the heads"};
    static_assert(headings.size() == enumNames(RunKind{}).size());
    return headings.at(static_cast<std::size_t>(kind));
}

/// Oldest first, like `runs`.
std::vector<RunRecord> newestOfEachKind(const std::vector<RunRecord>& runs) {
    std::map<RunKind, std::size_t> later;
    for (const RunRecord& run : runs) {
        ++later[run.kind];
    }
    std::vector<RunRecord> kept;
    for (const RunRecord& run : runs) {
        if (--later[run.kind] < (run.kind == RunKind::Generate ? mostAnswers : mostOfAnotherKind)) {
            kept.push_back(run);
        }
    }
    return kept;
}

std::string openingOf(const std::string& name, std::size_t runs, std::size_t shown) {
    const std::string title = htmlText(name.empty() ? "Headway session" : name);
    return concat("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
                  "<meta http-equiv=\"Content-Security-Policy\" "
                  "content=\"default-src 'none'; style-src 'unsafe-inline'\"/>\n<title>",
                  title, "</title>\n<style>", style, "</style>\n</head>\n<body>\n<h1>", title,
                  "</h1>\n<p>A session of ", counted(static_cast<std::int64_t>(runs), "run"),
                  ", reported by Headway ", productVersion(), ". Brackets hold 95% intervals.",
                  shown == runs ? ""
                                : concat(" This page shows the newest ", mostAnswers,
                                         " runs of answers and the newest ", mostOfAnotherKind,
                                         " of each other kind. That leaves out ", runs - shown,
                                         ", which the session file holds."),
                  "</p>\n");
}

std::string contentsOf(const std::vector<RunRecord>& runs) {
    std::string html = "<table class=\"runs\">\n<thead><tr><th>Run</th><th>Kind</th><th>Status</th>"
                       "<th>Result</th></tr></thead>\n<tbody>\n";
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const RunRecord& run = runs[i];
        // Answers that follow each other share a row.
        std::size_t count = 1;
        while (run.kind == RunKind::Generate && i + 1 < runs.size() &&
               runs[i + 1].kind == run.kind && runs[i + 1].status == run.status) {
            ++count;
            ++i;
        }
        html += concat("<tr><td class=\"brief\"><a href=\"#run-", run.id, "\">", run.id,
                       count > 1 ? concat("–", runs[i].id) : "", "</a></td><td class=\"brief\">",
                       headingOf(run.kind), "</td><td class=\"brief\">", nameOf(run.status),
                       "</td><td>",
                       count > 1 ? concat(count, " runs") : htmlText(clipped(run.summary, 200)),
                       "</td></tr>\n");
    }
    return runs.empty() ? "" : html + "</tbody></table>\n";
}

std::string settingsLine(const char* heading, const std::vector<RunSetting>& settings) {
    std::vector<std::string> parts;
    for (const auto& [name, value] : settings) {
        if (!value.empty() && parts.size() < mostSettings) {
            parts.push_back(concat(htmlText(name), " <i>", htmlText(clipped(value, 200)), "</i>"));
        }
    }
    return parts.empty()
               ? ""
               : concat("<p class=\"settings\"><b>", heading, ":</b> ", join(parts, " · "),
                        settings.size() > mostSettings ? " …" : "", "</p>\n");
}

std::string provenanceOf(const RunRecord& run) {
    std::vector<RunSetting> settings = shownSettingsOf(run);
    // The conversation stands above them.
    std::erase_if(settings, [&](const RunSetting& setting) {
        return run.kind == RunKind::Generate &&
               (setting.name == "prompt" || setting.name.starts_with("history."));
    });
    return settingsLine("Settings", settings) +
           settingsLine("Provenance", {{"started", run.started},
                                       {"took", duration(run.seconds)},
                                       {"seed", concat(run.seed)},
                                       {"model fingerprint", run.modelFingerprint},
                                       {"data fingerprint", run.dataFingerprint},
                                       {"Headway", run.productVersion}});
}

std::string figureHtml(const std::string& picture, const FigureContent& figure) {
    return concat("<figure>\n", picture, "\n<figcaption>", htmlText(figure.caption()),
                  "</figcaption>\n</figure>\n");
}

std::string notDrawn(const FigureContent& figure) {
    return concat(
        "<p class=\"notes\">Left out to keep this page small. <code>headway export figure ",
        nameOf(figure.kind()), " --run ", figure.run, "</code> draws it.</p>");
}

} // namespace

SessionReport gatherReport(Workbench& workbench, const Progress& progress) {
    const std::vector<RunRecord> runs = listRuns(workbench.database());
    const std::vector<RunRecord> shown = newestOfEachKind(runs);
    SessionReport report{.runs = runs.size(), .runsInFull = shown.size()};
    report.parts.emplace_back(
        openingOf(workbench.session().path().stem().string(), runs.size(), shown.size()) +
        contentsOf(shown));

    RunSections results(workbench, report);
    AnswerSections answers(workbench);
    for (std::int64_t done = 0; done < std::ssize(shown); ++done) {
        progress.step({"Reading the runs", done, std::ssize(shown)});
        const RunRecord& run = shown[done];
        const bool finished = run.status == RunStatus::Finished;
        report.parts.emplace_back(
            concat("<h2 id=\"run-", run.id, "\">Run ", run.id, ": ", headingOf(run.kind),
                   finished ? "" : " (" + nameOf(run.status) + ")", "</h2>\n"));
        const bool hasAnswers = run.kind == RunKind::Generate && run.hasResults();
        if (!hasAnswers) {
            report.parts.emplace_back("<p>" + htmlText(clipped(run.summary, 1500)) + "</p>\n");
        }
        try {
            if (hasAnswers) {
                report.parts.emplace_back(answers.htmlOf(run));
            } else {
                results.add(run);
            }
        } catch (const InputError& error) {
            // One run whose rows were deleted must not cost the others their report. One that
            // stopped early may never have had any.
            if (run.hasResults()) {
                report.parts.emplace_back(
                    htmlNotes({"Its results cannot be read. " + error.cause()}, 1));
            }
        }
        report.parts.emplace_back(provenanceOf(run));
    }
    report.parts.emplace_back(results.closing() + "</body>\n</html>\n");
    return report;
}

int writeReport(const SessionReport& report, const SvgDrawer& draw, const Path& file) {
    std::size_t later = std::ranges::count_if(
        report.parts, [](const auto& part) { return std::holds_alternative<FigureContent>(part); });
    std::string page;
    int drawn = 0;
    for (const auto& part : report.parts) {
        const auto* figure = std::get_if<FigureContent>(&part);
        if (figure == nullptr) {
            page += std::get<std::string>(part);
        } else if (!draw) {
            page += figureHtml("<p class=\"notes\">Not drawn, because this build of Headway has no "
                               "GUI, which draws the figures.</p>",
                               *figure);
        } else {
            const std::string svg = --later < mostFigures ? draw(*figure) : "";
            const bool fits = !svg.empty() && svg.size() <= mostFigureBytes;
            page += figureHtml(fits ? svg.substr(svg.find("<svg")) : notDrawn(*figure), *figure);
            drawn += fits ? 1 : 0;
        }
    }
    writeFile(file, page);
    return drawn;
}

} // namespace headway
