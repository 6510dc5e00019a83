#include "app/cli/console.h"

#include "core/base/error.h"
#include "core/base/format.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <iostream>

#include <unistd.h>

namespace headway::cli {
namespace {

std::atomic<bool> interrupted = false;

/// The first signal stops the job at its next step; a second one ends the process at once.
void catchInterrupts() {
    struct sigaction action {};
    action.sa_handler = [](int /*signal*/) { interrupted = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    ::sigaction(SIGINT, &action, nullptr);
    ::sigaction(SIGTERM, &action, nullptr);
}

std::size_t characters(const std::string& text) {
    return std::count_if(text.begin(), text.end(), startsCharacter);
}

} // namespace

Console::Console()
    : m_progress{[this](const ProgressStep& update) { step(update); },
                 [this](const std::string& message) { say("Warning: " + message); }},
      m_isTerminal(::isatty(STDERR_FILENO) == 1) {
    catchInterrupts();
}

Console::~Console() {
    clearLine();
}

void Console::say(const std::string& line) {
    clearLine();
    std::cerr << printable(line) << '\n';
}

void Console::step(const ProgressStep& update) {
    using namespace std::chrono_literals;
    if (interrupted) {
        throw Cancelled();
    }
    const auto now = ProgressMeter::Clock::now();
    const std::string line = m_meter.describe(update, now);
    // A log gets a line now and then; a terminal gets one line that changes.
    if (update.stage == m_stage && now - m_lastShown < (m_isTerminal ? 100ms : 10s)) {
        return;
    }
    m_stage = update.stage;
    m_lastShown = now;
    clearLine();
    std::cerr << oneLine(line) << (m_isTerminal ? "" : "\n") << std::flush;
    m_lineOpen = m_isTerminal;
}

void Console::clearLine() {
    if (m_lineOpen) {
        std::cerr << "\r\033[K" << std::flush;
        m_lineOpen = false;
    }
}

std::string printable(const std::string& text) {
    std::string result = text;
    std::replace_if(
        result.begin(), result.end(),
        [](unsigned char c) { return (c < ' ' && c != '\n' && c != '\t') || c == 0x7F; }, ' ');
    return result;
}

std::string oneLine(const std::string& text, std::size_t limit) {
    std::string result;
    std::size_t count = 0;
    for (const char c : printable(text)) {
        if (startsCharacter(c) && ++count > limit) {
            return result + "…";
        }
        result += c == '\n' || c == '\t' ? ' ' : c;
    }
    return result;
}

std::string alignColumns(const std::vector<std::vector<std::string>>& rows) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], characters(row[i]));
        }
    }
    std::string table;
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            table += row[i];
            table.append(i + 1 < row.size() ? widths[i] - characters(row[i]) + 2 : 0, ' ');
        }
        table += '\n';
    }
    return table;
}

std::string textOf(const ResultTable& table, std::size_t mostRows) {
    std::vector<std::vector<std::string>> rows{table.columns};
    for (std::size_t index = 0; index < std::min(mostRows, table.rows.size()); ++index) {
        std::vector<std::string>& row = rows.emplace_back();
        for (const TableCell& cell : table.rows[index]) {
            row.push_back(oneLine(cell.text));
        }
    }
    return alignColumns(rows);
}

} // namespace headway::cli
