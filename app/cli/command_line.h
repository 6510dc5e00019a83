#pragma once

#include "app/cli/options.h"
#include "core/base/names.h"

#include <functional>
#include <memory>
#include <variant>

// How a file in commands/ declares its commands and their flags. CLI11 does the parsing, and stays
// in command_line.cpp because it is slow to compile. To add a command, write
//
//     void addFooCommands(CommandLine& line) {
//         const auto own = std::make_shared<FooOptions>();
//         Flags foo = line.add("eval foo", "What it does",
//                              [own](Context& context) { return fooCommand(context, *own); },
//                              Uses::Session | Uses::Model | Uses::Running);
//         foo.add("--word", own->word, "The word").required();
//         foo.addCount("--steps", own->steps, "(default: 100)");
//     }
//
// and list that function in arguments.cpp. The common flags end up in `context.options`.

namespace CLI {
class App;
class Option;
} // namespace CLI

namespace headway::cli {

struct Context;
struct Report;

using Command = std::function<Report(Context&)>;

/// Which of the common flags matter to a command. It accepts the others, so that a script can pass
/// one set of flags to every command, but its help leaves them out.
struct Uses {
    enum : unsigned {
        Nothing = 0,
        Session = 1,
        /// --model and --revision.
        Model = 2,
        /// --dtype, --device, --threads and --seed.
        Running = 4,
        /// --heads, --alpha, --direction and --positions.
        Steers = 8,
        /// From here on, the command declares the flags itself: --data,
        Data = 16,
        /// --heads,
        Heads = 32,
        /// --alpha,
        Alpha = 64,
        /// or the four that steer, with lists for --heads and --alpha.
        Grid = 128,
        /// With Model: --model may be repeated, and fills Options::models instead.
        Models = 256,
        /// --shard, which every other command refuses.
        Shards = 512
    };
};

/// A flag that was declared, to say more about it.
class Flag {
public:
    explicit Flag(CLI::Option* option) : m_option(option) {}

    Flag& required();
    Flag& within(std::int64_t lowest, std::int64_t highest);
    Flag& oneOf(const std::vector<std::string>& names);
    /// Also takes its values as one list, such as 5,10,15.
    Flag& commaSeparated();
    /// May be repeated, and the last one counts.
    Flag& lastWins();
    /// The other flag must have been declared.
    Flag& excludes(const std::string& other);
    /// Leaves it out of the help.
    Flag& hidden();

private:
    CLI::Option* m_option;
};

/// One command's flags. `names` is "--flag", "--flag,--alias", or a word for a positional argument.
/// A target is written only if its flag is given, and must outlive the parsing.
class Flags {
public:
    explicit Flags(CLI::App& app) : m_app(&app) {}

    /// A text or a number, or an optional or a vector of them. Numbers must be finite.
    template <typename T>
    Flag add(const std::string& names, T& target, const std::string& help) {
        return addTarget(names, &target, help);
    }
    /// A whole number from 1.
    template <typename T>
    Flag addCount(const std::string& names, T& target, const std::string& help) {
        return add(names, target, help).within(1, 100'000'000);
    }
    /// An enum, or an optional one, by its name.
    template <typename Enum, typename T>
    Flag addChoice(const std::string& names, T& target, const std::string& help,
                   const std::vector<std::string>& choices = allNames<Enum>()) {
        const auto take = [&target](const std::string& name) { target = parseName<Enum>(name); };
        return addCallback(names, take, help).oneOf(choices);
    }
    /// Takes no value. "!--no-refit" sets the target to false.
    Flag addSwitch(const std::string& names, bool& target, const std::string& help);
    Flag addCallback(const std::string& names, const std::function<void(const std::string&)>& take,
                     const std::string& help);
    Flag addListCallback(const std::string& names,
                         const std::function<void(const std::vector<std::string>&)>& take,
                         const std::string& help);

    /// The help's last paragraph.
    void setFooter(const std::string& text);

private:
    template <typename... Types>
    using TargetsOf = std::variant<Types*..., std::optional<Types>*..., std::vector<Types>*...>;
    using Target = TargetsOf<std::string, int, std::int64_t, std::uint64_t, double>;

    Flag addTarget(const std::string& names, Target target, const std::string& help);

    CLI::App* m_app;
};

struct Invocation {
    /// Null if there is nothing more to do, as after --help or a usage error.
    Command command;
    Options options;
    int exitStatus = 0;
};

class CommandLine {
public:
    /// `fallback` runs if no command is named.
    explicit CommandLine(Command fallback);
    ~CommandLine();
    CommandLine(const CommandLine&) = delete;
    CommandLine& operator=(const CommandLine&) = delete;

    /// A word, such as "eval", that only leads to commands.
    void addGroup(const std::string& name, const std::string& help);
    /// `name` is "probe", or "eval drift" for a command of a group that was added before.
    Flags add(const std::string& name, const std::string& help, Command command, unsigned uses);

    Options& options() { return m_invocation.options; }

    Invocation parse(int argc, char** argv);

private:
    std::unique_ptr<CLI::App> m_app;
    Invocation m_invocation;
};

} // namespace headway::cli
