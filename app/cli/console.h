#pragma once

#include "core/base/progress.h"
#include "core/export/result_table.h"
#include "sessions/progress_meter.h"

#include <string>
#include <vector>

namespace headway::cli {

/// Shows progress and warnings on standard error, and turns Ctrl-C into Cancelled.
class Console {
public:
    Console();
    ~Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;

    const Progress& progress() const { return m_progress; }
    void say(const std::string& line);

private:
    void step(const ProgressStep& update);
    void clearLine();

    Progress m_progress;
    ProgressMeter m_meter;
    bool m_isTerminal;
    bool m_lineOpen = false;
    std::string m_stage;
    ProgressMeter::Clock::time_point m_lastShown;
};

/// On one line, at most `limit` characters, and with no control character for a terminal to obey.
std::string oneLine(const std::string& text, std::size_t limit = 100);
/// Keeps line breaks and tabs, and replaces the other control characters.
std::string printable(const std::string& text);
/// Rows of cells, in aligned columns.
std::string alignColumns(const std::vector<std::vector<std::string>>& rows);
/// The same, without the title and the notes.
std::string textOf(const ResultTable& table, std::size_t mostRows = SIZE_MAX);

} // namespace headway::cli
