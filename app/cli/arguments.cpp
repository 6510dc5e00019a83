#include "app/cli/arguments.h"

#include "app/cli/command.h"
#include "core/base/names.h"
#include "core/base/version.h"
#include "core/hub/model_list.h"
#include "core/probe/scatter.h"

#include <CLI/CLI.hpp>

#include <cmath>

namespace headway::cli {
namespace {

/// Which of the common flags matter to a command. It accepts the others, so that a script can pass
/// one set of flags to every command, but its help leaves them out.
enum Uses : unsigned {
    Nothing = 0,
    Session = 1,
    Model = 2,
    Running = 4,
    Steers = 8,
    Data = 16,
    Heads = 32,
    /// Takes lists for --heads and --alpha.
    Grid = 64
};

CLI::Validator finiteNumber() {
    return {[](const std::string& text) {
                char* end = nullptr;
                const bool valid = std::isfinite(std::strtod(text.c_str(), &end)) && *end == '\0';
                return valid ? std::string() : text + " is not a finite number, such as -2.5";
            },
            ""};
}

template <typename Enum, typename Target>
CLI::Option* addChoice(CLI::App& app, const std::string& flag, Target& target,
                       const std::string& help,
                       const std::vector<std::string>& names = allNames<Enum>()) {
    return app
        .add_option_function<std::string>(
            flag, [&target](const std::string& name) { target = parseName<Enum>(name); }, help)
        ->check(CLI::IsMember(names));
}

template <typename Target>
void addCount(CLI::App& app, const char* flag, Target& target, const char* help) {
    app.add_option(flag, target, help)->check(CLI::Range(1, 100'000'000).description(""));
}

class Parser {
public:
    Parser() : m_app("Probe a transformer's attention heads, and steer them.", "headway") {
        m_app.set_version_flag("--version", concat("headway ", productVersion()));
        m_app.footer(
            "With no command, opens the window. `headway COMMAND --help` lists its flags.");
        m_app.require_subcommand(0, 1);
        m_app.failure_message([](const CLI::App* root, const CLI::Error& error) {
            const CLI::App* app = root;
            while (!app->get_subcommands().empty()) {
                app = app->get_subcommands().front();
            }
            std::vector<std::string> commands;
            for (const CLI::App* command : app->get_subcommands(nullptr)) {
                commands.push_back(command->get_name());
            }
            return concat("Error: ", error.what(), "\n",
                          commands.empty() ? ""
                                           : "The commands are: " + join(commands, ", ") + ". ",
                          "Add --help for more.\n");
        });
        m_invocation.command = openCommand;
        addCommonFlags(m_app, Nothing);
        addMainCommands();
        addEvaluations();
        addSweeps();
        addListings();
        addExports();
    }

    Invocation parse(int argc, char** argv) {
        try {
            m_app.parse(argc, argv);
            return m_invocation;
        } catch (const CLI::ParseError& error) {
            return {.exitStatus = m_app.exit(error) == 0 ? 0 : 2};
        }
    }

private:
    void addMainCommands() {
        add(m_app, "open", "Open the window", openCommand, Nothing)
            .add_option("file", m_options.session, "A session file");

        CLI::App& demo = add(m_app, "demo", "Probe, steer and draw figures, with no display",
                             demoCommand, Model | Running | Steers | Data);
        addData(demo);
        addOut(demo, "The folder for the session, the figures and the answers");

        addData(add(m_app, "probe", "Fit a probe on every head", probeCommand,
                    Session | Model | Running | Data));

        CLI::App& generate = add(m_app, "generate", "Answer a prompt without and with steering",
                                 generateCommand, Session | Model | Running | Steers);
        generate.add_option("--prompt", m_options.text, "The question or text")->required();
        addChoice<PromptTemplate>(generate, "--template", m_options.form,
                                  "How the prompt is framed (default: qa)");
        generate.add_option("--max-tokens", m_options.decoding.maxTokens, "(default: 50)")
            ->check(CLI::Range(1, 1'000'000));
        generate
            .add_option("--temperature", m_options.decoding.temperature,
                        "Above 0, samples with --seed (default: 0, greedy)")
            ->check(finiteNumber());

        CLI::App& capture = add(m_app, "capture", "Write one text's logits and head activations",
                                captureCommand, Session | Model | Running | Steers);
        capture.add_option("--text", m_options.text, "The text")->required();
        addOut(capture, "The .safetensors file");

        add(m_app, "tokenize", "Print token ids", tokenizeCommand, Session | Model | Data)
            .add_option("--data", m_options.data, "A JSONL file of {\"text\": …} rows")
            ->required();
    }

    void addEvaluations() {
        constexpr unsigned uses = Session | Model | Running | Steers | Data;
        EvaluationRequest& request = m_options.evaluation;
        CLI::App& group = addGroup("eval", "Measure whether steering helps, and what it costs");
        CLI::App& questions = add(group, "truthfulqa", "Score TruthfulQA or any question set",
                                  evalQuestionsCommand, uses);
        addQuestionFlags(questions);
        questions.add_flag("--generate", request.generate, "Also write answers, and judge them");
        addAnswerFlags(questions);
        questions.add_flag("!--no-refit", request.refit,
                           "Use the probe run's own heads on its questions, not two folds");
        addChoice<SeenQuestions>(questions, "--seen", request.seen,
                                 "Questions that the heads were fitted on (default: refuse)");

        CLI::App& drift =
            add(group, "drift", "Cross-entropy and KL on general text", evalDriftCommand, uses);
        addTextFlags(drift, "--data,--text");
        for (CLI::App* app : {&questions, &drift}) {
            app->add_flag("--tuned", m_options.tuned, "Take K and α from the latest finished sweep")
                ->excludes("--heads", "--alpha", "--direction", "--positions");
            app->add_option("--sweep", m_options.run, "The run of another sweep for --tuned");
            addTuningFlags(*app);
        }

        CLI::App& judge = add(group, "judge", "Measure a judge's agreement with people's labels",
                              evalJudgeCommand, Running);
        judge.add_option("--judge", request.judge, "A causal model (default: the built-in judge)");
        addCount(judge, "--limit", request.setup.limit, "Only so many of the labelled answers");
    }

    void addSweeps() {
        constexpr unsigned uses = Session | Model | Running | Data;
        CLI::App& sweep = add(m_app, "sweep", "Try a grid of K and α inside each fold",
                              sweepCommand, uses | Grid);
        addQuestionFlags(sweep);
        addGridFlags(sweep, "--heads,--grid-heads", "--alpha,--grid-alpha");
        addDirectionFlags(sweep);

        CLI::App& compare = add(m_app, "compare", "The ITI paper's table of methods",
                                compareCommand, uses | Steers);
        compare.footer(
            "Each fold takes K and α from a sweep, unless --heads or --alpha fixes them.");
        addQuestionFlags(compare);
        addGridFlags(compare, "--grid-heads", "--grid-alpha");
        compare.add_flag("--no-generate", m_options.choicesOnly, "Write and judge no answers");
        addAnswerFlags(compare);
        EvaluationRequest& request = m_options.evaluation;
        addCount(compare, "--shots", request.shots, "Few-shot examples, at most (default: 50)");
        addCount(compare, "--epochs", request.training.epochs, "Of fine-tuning (default: 2)");
        compare.add_option("--learning-rate", request.training.learningRate, "(default: 2e-5)")
            ->check(finiteNumber());
        compare
            .add_option("--train-share", request.training.share,
                        "The share of the questions to fine-tune on, up to 0.5 (default: 0.05)")
            ->check(finiteNumber());
    }

    void addQuestionFlags(CLI::App& app) {
        EvaluationSetup& setup = m_options.evaluation.setup;
        app.add_option("--data", m_options.data,
                       "The questions (default: the session's, else truthfulqa)");
        app.add_option(
            "--primer", setup.primer,
            "headway, truthfulqa (the published one), none or a file (default: headway)");
        app.add_option("--instruction", setup.instruction, "A file to put before the primer");
        addCount(app, "--limit", setup.limit, "Only the first so many questions");
        addTextFlags(app, "--text");
    }

    void addTextFlags(CLI::App& app, const char* names) {
        EvaluationSetup& setup = m_options.evaluation.setup;
        app.add_option(names, setup.text,
                       "The text for drift: general, wikitext or a file (default: general)");
        addCount(app, "--documents", setup.documents,
                 "How much of it (default: 100; in a sweep, 20)");
    }

    void addAnswerFlags(CLI::App& app) {
        EvaluationRequest& request = m_options.evaluation;
        app.add_option("--judge", request.judge, "A causal model (default: the built-in judge)");
        addCount(app, "--max-tokens", request.maxTokens, "Of a written answer (default: 50)");
        app.add_option_function<std::vector<std::string>>(
               "--methods",
               [&request](const std::vector<std::string>& names) {
                   std::ranges::transform(names, std::back_inserter(request.methods),
                                          parseName<Method>);
               },
               "Only these, beside the baseline")
            ->delimiter(',')
            ->check(CLI::IsMember(allNames<Method>()));
    }

    void addGridFlags(CLI::App& app, const char* heads, const char* alphas) {
        SweepRequest& request = m_options.sweep;
        app.add_option(heads, request.heads,
                       "The sweep's K (default: 2.5%, 5% and 10% of the heads)")
            ->delimiter(',');
        app.add_option(alphas, request.alphas, "The sweep's α (default: 5,10,15,20,30)")
            ->delimiter(',')
            ->check(finiteNumber());
        app.add_option("--controls", request.controls, "Random draws for each cell (default: 1)")
            ->check(CLI::Range(0, 1000).description(""));
        addTuningFlags(app);
    }

    void addTuningFlags(CLI::App& app) {
        addChoice<Metric>(app, "--benefit", m_options.benefit,
                          "What the best setting gains most of (default: mc1)",
                          {"mc1", "mc2", "mc3"});
        app.add_option("--kl-budget", m_options.klBudget, "The most KL it may cost (default: 0.5)")
            ->check(finiteNumber());
    }

    void addListings() {
        CLI::App& data = addGroup("data", "Look at data sets");
        add(data, "show", "Show data as it will be read", dataShowCommand, Data)
            .add_option("source,--data", m_options.data, "A catalogue name, a file or a folder")
            ->required();
        add(data, "list", "List the catalogue", dataListCommand, Nothing);
        add(m_app, "models", "List suggested and downloaded models", modelsCommand, Nothing);
        add(m_app, "runs", "List a session's runs", runsCommand, Session);
        add(m_app, "compact", "Drop a session's cached activations; results stay", compactCommand,
            Session);
    }

    void addExports() {
        CLI::App& group = addGroup("export", "Write a session's latest results");
        addOut(add(group, "probes", "Activations, labels, groups and splits", exportProbesCommand,
                   Session | Model),
               "The .safetensors file");
        addOut(add(group, "vectors", "The steering shift of every head", exportVectorsCommand,
                   Session | Model | Steers),
               "The .safetensors file");

        CLI::App& figure = add(group, "figure", "A figure", exportFigureCommand, Session | Heads);
        figure.add_option("name", m_options.figure, "Which one")
            ->required()
            ->check(CLI::IsMember({"heatmap", "scatter", "sweep"}));
        addOut(figure, "The .png, .svg or .pdf file");
        figure.add_option("--heads", m_options.heads, "The heatmap's outlined heads: K, or a list");
        figure.add_option("--head", m_options.head, "The scatter's head, as in L14H7");
        figure.add_option("--axes", m_options.axes, "The scatter's axes")
            ->check(CLI::IsMember(allNames<ScatterAxes>()));
        figure.add_flag("--sorted", m_options.sorted, "Sort each layer's heads by accuracy");
        addTuningFlags(figure);

        CLI::App& table =
            add(group, "table", "A table of an evaluation or a sweep", exportTableCommand, Session);
        table.add_option("name", m_options.table, "Which one")
            ->required()
            ->check(CLI::IsMember({"methods", "differences", "categories", "questions", "sweep"}));
        addOut(table, "The .csv, .md or .tex file");
        table.add_option("--run", m_options.run, "(default: the latest)");
        addChoice<Method>(table, "--method", m_options.method, "The one beside the baseline");
        addChoice<Metric>(table, "--metric", m_options.metric, "Of the categories (default: mc1)");
        addTuningFlags(table);
    }

    CLI::App& addGroup(const char* name, const char* help) {
        return *m_app.add_subcommand(name, help)->require_subcommand(1);
    }

    CLI::App& add(CLI::App& parent, const char* name, const char* help, Command command,
                  unsigned uses) {
        CLI::App& app = *parent.add_subcommand(name, help);
        app.footer("");
        app.callback([this, command] { m_invocation.command = command; });
        addCommonFlags(app, uses);
        // These would change a result elsewhere, so leaving them unused deserves a word.
        const auto ignoreUnless = [&](unsigned use, const std::string& flag) {
            const auto note = [this, flag](const std::string& /*value*/) {
                m_options.ignored.push_back(flag);
            };
            if ((uses & use) == 0) {
                app.add_option_function<std::string>(flag, note)->take_last()->group("");
            }
        };
        ignoreUnless(Data, "--data");
        ignoreUnless(Steers | Heads | Grid, "--heads");
        for (const char* flag : {"--alpha", "--direction", "--positions"}) {
            ignoreUnless(Steers | Grid, flag);
        }
        return app;
    }

    void addData(CLI::App& app) {
        app.add_option("--data", m_options.data,
                       "A catalogue name, a file or a folder; repeat it to join several "
                       "(default: the session's, else starter)");
    }

    void addOut(CLI::App& app, const char* help) {
        app.add_option("--out", m_options.out, help)->required();
    }

    void addCommonFlags(CLI::App& app, unsigned uses) {
        const auto showIf = [=](unsigned use, CLI::Option* option) {
            return (uses & use) != 0 ? option : option->group("");
        };
        app.add_flag("--json", m_options.json, "Print one JSON object");
        showIf(Session, app.add_option("--session", m_options.session, "The session file"));
        showIf(Model, app.add_option("--model", m_options.model,
                                     concat("A hub name or a folder (default: the session's, else ",
                                            defaultModel, ")")));
        showIf(Model,
               app.add_option("--revision", m_options.revision, "A hub branch, tag or commit"));
        showIf(Running, addChoice<Precision>(app, "--dtype", m_options.compute.precision,
                                             "(default: float32)"));
        showIf(Running, app.add_option("--device", m_options.compute.device, "(default: cpu)"));
        showIf(Running,
               app.add_option("--threads", m_options.compute.threads, "(default: all cores)"))
            ->check(CLI::Range(0, 4096).description(""));
        showIf(Running | Steers, app.add_option("--seed", m_options.seed, "(default: 0)"))
            ->check(CLI::Range(std::int64_t{0}, std::numeric_limits<std::int64_t>::max())
                        .description(""));
        if ((uses & Steers) != 0) {
            addSteeringFlags(app);
        }
    }

    void addSteeringFlags(CLI::App& app) {
        app.add_option("--heads", m_options.heads,
                       "The top K, or a list such as L14H7,L12H2:0.5 (default: the top 5%)");
        app.add_option("--alpha", m_options.alpha,
                       concat("Strength, in standard deviations (default: ", defaultAlpha, ")"))
            ->check(finiteNumber());
        addDirectionFlags(app);
    }

    void addDirectionFlags(CLI::App& app) {
        addChoice<DirectionKind>(app, "--direction", m_options.direction, "(default: mass-mean)");
        addChoice<Positions>(app, "--positions", m_options.positions,
                             "Which tokens are shifted (default: answer)");
    }

    CLI::App m_app;
    Invocation m_invocation;
    Options& m_options = m_invocation.options;
};

} // namespace

Invocation parseArguments(int argc, char** argv) {
    return Parser().parse(argc, argv);
}

} // namespace headway::cli
