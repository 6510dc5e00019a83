#include "app/cli/command_line.h"

#include "app/cli/common_flags.h"
#include "app/cli/outline.h"
#include "app/cli/repeated_text.h"
#include "app/cli/steering_source.h"
#include "core/base/version.h"

#include <CLI/CLI.hpp>

#include <cmath>

namespace headway::cli {
namespace {

/// CLI11 takes an empty value for none given where the target is optional, and elsewhere for 0.
CLI::Validator finiteNumber(bool mayBeEmpty) {
    return {[mayBeEmpty](const std::string& text) -> std::string {
                if (text.empty()) {
                    return mayBeEmpty ? "" : "the value is empty; give a number, such as -2.5";
                }
                char* end = nullptr;
                const bool valid = std::isfinite(std::strtod(text.c_str(), &end)) && *end == '\0';
                return valid ? std::string() : text + " is not a finite number, such as -2.5";
            },
            ""};
}

template <typename T>
constexpr bool holdsFractions =
    std::is_same_v<T, double> || std::is_same_v<T, std::optional<double>> ||
    std::is_same_v<T, std::vector<double>>;

std::string usageError(const CLI::App* root, const CLI::Error& error) {
    const CLI::App* app = root;
    while (!app->get_subcommands().empty()) {
        app = app->get_subcommands().front();
    }
    std::vector<std::string> commands;
    for (const CLI::App* command : app->get_subcommands(nullptr)) {
        commands.push_back(command->get_name());
    }
    std::string hint;
    for (const CLI::Option* operand : app->get_options()) {
        if (operand->get_positional() && operand->get_required() && operand->empty()) {
            hint += concat("  ", operand->get_name(true), ": ", operand->get_description(), "\n");
        }
    }
    if (app == root && std::string_view(error.what()).find(".headway") != std::string::npos) {
        hint += "To see a session in the window, use `headway open FILE`.\n";
    }
    return concat("Error: ", error.what(), "\n", hint,
                  commands.empty() ? "" : "The commands are: " + join(commands, ", ") + ". ",
                  "Add --help for more.\n");
}

FlagOutline outlineOf(const CLI::Option& option) {
    FlagOutline flag{.operand = option.get_name(true),
                     .required = option.get_required(),
                     .takesSeveral = option.get_expected_max() > 1,
                     .help = option.get_description()};
    for (const std::string& name : option.get_snames()) {
        flag.names.push_back("-" + name);
    }
    for (const std::string& name : option.get_lnames()) {
        flag.names.push_back("--" + name);
    }
    // CLI11 tells a flag's choices only in the name of its type, as in TEXT:{qa,chat}.
    const std::string type = option.get_type_name();
    if (const std::size_t brace = type.find('{'); brace != std::string::npos) {
        flag.value = FlagOutline::Value::Choice;
        flag.choices = CLI::detail::split(type.substr(brace + 1, type.find('}') - brace - 1), ',');
    } else if (option.get_items_expected_max() > 0) {
        flag.value =
            type.starts_with("TEXT") ? FlagOutline::Value::Text : FlagOutline::Value::Number;
    }
    return flag;
}

Outline outlineOf(const CLI::App& app, const std::string& name) {
    const std::vector<const CLI::App*> commands = app.get_subcommands(nullptr);
    Outline outline{{name, app.get_description(), app.get_footer(), !commands.empty()}};
    for (const CLI::Option* option : app.get_options()) {
        if (!option->get_group().empty()) {
            outline.front().flags.push_back(outlineOf(*option));
        }
    }
    for (const CLI::App* command : commands) {
        const Outline below = outlineOf(*command, name + " " + command->get_name());
        outline.insert(outline.end(), below.begin(), below.end());
    }
    return outline;
}

/// Like --version, these print their text and end the parsing.
void addReferenceFlags(CLI::App& root) {
    const auto printManual = [&root] {
        throw CLI::CallForVersion(manualPage(outlineOf(root, root.get_name())), 0);
    };
    root.add_flag_callback("--manual", printManual, "Print the man page, for `man -l -`");
    const auto printScript = [&root](const std::string& shell) {
        throw CLI::CallForVersion(completionScript(outlineOf(root, root.get_name()), shell), 0);
    };
    Flags(root)
        .addCallback("--completion", printScript, "Print a shell's completion script")
        .oneOf(completionShells());
}

} // namespace

Flag& Flag::required() {
    m_option->required();
    return *this;
}

Flag& Flag::within(std::int64_t lowest, std::int64_t highest) {
    m_option->check(CLI::Range(lowest, highest).description(""));
    return *this;
}

Flag& Flag::oneOf(const std::vector<std::string>& names) {
    m_option->check(CLI::IsMember(names));
    return *this;
}

Flag& Flag::commaSeparated() {
    m_option->delimiter(',');
    return *this;
}

Flag& Flag::lastWins() {
    m_option->take_last();
    return *this;
}

Flag& Flag::excludes(const std::string& other) {
    m_option->excludes(other);
    return *this;
}

Flag& Flag::hidden() {
    m_option->group("");
    return *this;
}

Flag Flags::addTarget(const std::string& names, Target target, const std::string& help) {
    const auto declare = [&]<typename T>(T* value) {
        CLI::Option* option = m_app->add_option(names, *value, help);
        constexpr bool isOptional = std::is_same_v<T, std::optional<double>>;
        return holdsFractions<T> ? option->check(finiteNumber(isOptional)) : option;
    };
    return Flag(std::visit(declare, target));
}

template <>
Flag Flags::add(const std::string& names, RepeatedText& target, const std::string& help) {
    const auto take = [&target](const std::string& value) { target.values.push_back(value); };
    return Flag(
        m_app->add_option(names)->description(help)->type_name("TEXT")->take_all()->each(take));
}

Flag Flags::addSwitch(const std::string& names, bool& target, const std::string& help) {
    return Flag(m_app->add_flag(names, target, help));
}

Flag Flags::addCallback(const std::string& names,
                        const std::function<void(const std::string&)>& take,
                        const std::string& help) {
    return Flag(m_app->add_option_function<std::string>(names, take, help));
}

Flag Flags::addListCallback(const std::string& names,
                            const std::function<void(const std::vector<std::string>&)>& take,
                            const std::string& help) {
    return Flag(m_app->add_option_function<std::vector<std::string>>(names, take, help));
}

void Flags::setFooter(const std::string& text) {
    m_app->footer(text);
}

CommandLine::CommandLine(Command fallback)
    : m_app(std::make_unique<CLI::App>("Probe a transformer's attention heads, and steer them.",
                                       "headway")),
      m_invocation{std::move(fallback)} {
    m_app->set_version_flag("--version", concat("headway ", productVersion()));
    addReferenceFlags(*m_app);
    m_app->footer("With no command, opens the window. `headway COMMAND --help` lists its flags.");
    m_app->require_subcommand(0, 1);
    m_app->failure_message(usageError);
    addCommonFlags(Flags(*m_app), options(), Uses::Nothing);
}

CommandLine::~CommandLine() = default;

void CommandLine::addGroup(const std::string& name, const std::string& help) {
    m_app->add_subcommand(name, help)->require_subcommand(1);
}

Flags CommandLine::add(const std::string& name, const std::string& help, Command command,
                       unsigned uses) {
    const std::size_t space = name.find(' ');
    CLI::App* app = space == std::string::npos ? m_app->add_subcommand(name, help)
                                               : m_app->get_subcommand(name.substr(0, space))
                                                     ->add_subcommand(name.substr(space + 1), help);
    app->footer("");
    Flags flags(*app);
    addCommonFlags(flags, options(), uses);
    addIgnoredFlags(flags, options(), uses);
    if ((uses & (Uses::Steers | Uses::Grid)) != 0) {
        addProbeRunFlag(flags, options());
    }
    if ((uses & Uses::Steers) != 0) {
        command = withPresetFlag(flags, std::move(command));
    }
    app->callback([this, command = std::move(command)] { m_invocation.command = command; });
    return flags;
}

Invocation CommandLine::parse(int argc, char** argv) {
    try {
        m_app->parse(argc, argv);
        const CLI::App* command = m_app.get();
        while (!command->get_subcommands().empty()) {
            command = command->get_subcommands().front();
        }
        for (const CLI::Option* flag : command->parse_order()) {
            // CLI11 gives no name for a flag that the help hides.
            const std::vector<std::string>& names = flag->get_lnames();
            m_invocation.options.given.insert(names.empty() ? flag->get_name()
                                                            : "--" + names.front());
        }
        return m_invocation;
    } catch (const CLI::ParseError& error) {
        return {.exitStatus = m_app->exit(error) == 0 ? 0 : 2};
    }
}

} // namespace headway::cli
