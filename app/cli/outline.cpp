#include "app/cli/outline.h"

#include "app/cli/slurm_job.h"
#include "core/base/format.h"
#include "core/base/version.h"

#include <map>
#include <span>

namespace headway::embedded {
std::string_view manualTemplate();
std::string_view bashCompletion();
std::string_view zshCompletion();
std::string_view fishCompletion();
} // namespace headway::embedded

namespace headway::cli {
namespace {

using Value = FlagOutline::Value;

std::string filled(std::string_view text, std::string_view mark, std::string_view content) {
    std::string result(text);
    return result.replace(result.find(mark), mark.size(), content);
}

std::string roff(std::string_view text) {
    static const std::map<char, std::string_view> escapes{
        {'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'`', "\\(ga"}, {'"', "\\(dq"}, {'\n', " "}};
    // A line that starts with a dot would be a request.
    std::string result = text.starts_with('.') ? "\\&" : "";
    for (const char& character : text) {
        const auto escape = escapes.find(character);
        result += escape == escapes.end() ? std::string_view(&character, 1) : escape->second;
    }
    return result;
}

std::string bold(std::string_view text) {
    return concat("\\fB", roff(text), "\\fR");
}

std::string entryOf(const FlagOutline& flag) {
    std::vector<std::string> forms;
    if (!flag.operand.empty()) {
        forms.push_back(concat("\\fI", roff(flag.operand), "\\fR"));
    }
    for (const std::string& name : flag.names) {
        forms.push_back(bold(name));
    }
    std::string entry = ".TP\n" + join(forms, ", ");
    if (!flag.names.empty() && flag.value != Value::None) {
        entry += flag.value == Value::Number ? " \\fInumber\\fR" : " \\fIvalue\\fR";
    }
    entry += concat(flag.takesSeveral ? "..." : "", flag.required ? " (required)" : "", "\n");
    if (!flag.choices.empty()) {
        entry += concat("One of ", roff(join(flag.choices, ", ")), ".\n");
    }
    return flag.help.empty() ? entry : entry + roff(flag.help) + "\n";
}

/// For each flag that many commands declare alike, its entry. The page prints those once.
std::map<std::string, std::string> sharedEntries(const Outline& outline) {
    constexpr int many = 6;
    std::map<std::string, int> counts;
    std::map<std::string, std::string> shared;
    for (const CommandOutline& command : outline) {
        for (const FlagOutline& flag : command.flags) {
            const std::string entry = entryOf(flag);
            if (flag.required || flag.names.empty() || ++counts[entry] < many) {
                continue;
            }
            std::string& commonest = shared[flag.names.back()];
            if (counts[entry] > counts[commonest]) {
                commonest = entry;
            }
        }
    }
    return shared;
}

std::string sectionOf(const CommandOutline& command,
                      const std::map<std::string, std::string>& shared) {
    std::string section = concat(".SS ", roff(command.name), "\n", roff(command.help), ".\n");
    if (command.isGroup) {
        return section;
    }
    std::vector<std::string> sharedNames;
    for (const FlagOutline& flag : command.flags) {
        const std::string entry = entryOf(flag);
        const auto found = flag.names.empty() ? shared.end() : shared.find(flag.names.back());
        if (found != shared.end() && found->second == entry) {
            sharedNames.push_back(bold(found->first));
        } else {
            section += entry;
        }
    }
    section += concat(".PP\nShared flags: ", join(sharedNames, ", "), ".\n");
    return command.footer.empty() ? section : concat(section, ".PP\n", roff(command.footer), "\n");
}

std::string_view kindOf(Value value) {
    switch (value) {
    case Value::None:
        return "switch";
    case Value::Text:
        return "files";
    case Value::Number:
    case Value::Choice:
        break;
    }
    return "choice";
}

/// The scripts share one table. Each line is "command|word|kind|choices|help", for a word that may
/// follow the command. Its kind is `command`, `operand`, `switch`, or for a flag with a value,
/// `choice` or `files`. A line of `files` with no word is for operands that may be paths.
std::string completionTable(const Outline& outline) {
    std::string table = "\n";
    const auto add = [&table](std::vector<std::string> fields) {
        std::erase(fields.back(), '\n');
        table += join(fields, "|") + "\n";
    };
    for (const CommandOutline& command : outline) {
        if (const std::size_t space = command.name.rfind(' '); space != std::string::npos) {
            add({command.name.substr(0, space), command.name.substr(space + 1), "command", "",
                 command.help});
        }
        for (const FlagOutline& flag : command.flags) {
            for (const std::string& name : flag.names) {
                add({command.name, name, std::string(kindOf(flag.value)), join(flag.choices, " "),
                     flag.help});
            }
            if (flag.operand.empty()) {
                continue;
            }
            for (const std::string& choice : flag.choices) {
                add({command.name, choice, "operand", "", ""});
            }
            if (flag.value == Value::Text) {
                add({command.name, "", "files", "", ""});
            }
        }
    }
    return table;
}

} // namespace

std::string manualPage(const Outline& outline) {
    const auto shared = sharedEntries(outline);
    std::string options;
    for (const FlagOutline& flag : outline.front().flags) {
        options += entryOf(flag);
    }
    std::string sharedFlags;
    for (const auto& [name, entry] : shared) {
        sharedFlags += entry;
    }
    std::string commands;
    for (const CommandOutline& command : std::span(outline).subspan(1)) {
        commands += sectionOf(command, shared);
    }
    std::string page = filled(embedded::manualTemplate(), "@VERSION@", productVersion());
    page = filled(page, "@OPTIONS@\n", options);
    page = filled(page, "@SHARED@\n", sharedFlags);
    return filled(page, "@COMMANDS@\n", commands);
}

std::vector<std::string> completionShells() {
    return {"bash", "zsh", "fish"};
}

std::string completionScript(const Outline& outline, const std::string& shell) {
    const std::map<std::string, std::string_view> scripts{{"bash", embedded::bashCompletion()},
                                                          {"zsh", embedded::zshCompletion()},
                                                          {"fish", embedded::fishCompletion()}};
    return filled(scripts.at(shell), "@TABLE@", shellLine({completionTable(outline)}));
}

} // namespace headway::cli
