#include "app/cli/commands/embeddings.h"

#include "app/cli/command.h"
#include "app/cli/common_flags.h"
#include "app/cli/run_reports.h"
#include "core/hub/model_list.h"
#include "sessions/embedding.h"
#include "sessions/exporting.h"
#include "sessions/store/embeddings.h"

namespace headway::cli {
namespace {

struct EmbeddingOptions {
    std::vector<std::string> labels;
    std::vector<std::string> words;
    /// `word` serves --word where that takes one.
    EmbeddingView view;
    bool blends = false;
    bool neighbours = false;
    std::uint64_t count = usualNeighbours;
};

/// The models of --model. Else the session's latest comparison, if it has one, with its words.
EmbedRequest requestOf(Context& context, const EmbeddingOptions& own, const EmbedRunPtr& latest) {
    const Options& options = context.options;
    EmbedRequest request = options.models.empty() && latest ? latest->request : EmbedRequest();
    for (ComparedModel& model : request.models) {
        model.choice.compute.device = options.compute.device;
        model.choice.compute.threads = options.compute.threads;
    }
    for (const std::string& name : options.models) {
        request.models.push_back({{name, options.revision, options.compute}});
    }
    if (request.models.empty()) {
        request.models = {{context.encoder()}};
        context.warnOfTrainedModel(request.models.front().choice, "--model");
    }
    if (!options.revision.empty() && request.models.size() > 1) {
        throw InputError("--revision cannot say which of several models it means.",
                         "Leave it out, or give the folder of that revision's files.");
    }
    if (own.labels.size() > request.models.size()) {
        throw InputError("There are more labels than models.",
                         "Give one --label for each --model.");
    }
    for (std::size_t model = 0; model < own.labels.size(); ++model) {
        request.models[model].label = own.labels[model];
    }
    request.words.insert(request.words.end(), own.words.begin(), own.words.end());
    request.seed = options.seed;
    return request;
}

EmbedRunPtr latestRun(Context& context) {
    context.openSession(IfMissing::Create);
    const std::optional<RunId> id = latestEmbedRun(context.workbench.database());
    return id ? loadEmbedRun(context.workbench.database(), *id) : nullptr;
}

Json jsonOf(const Estimate& estimate) {
    return {{"value", estimate.value},
            {"low", estimate.low},
            {"high", estimate.high},
            {"n", estimate.count}};
}

Json jsonOf(const WordMap& map, const Terms& terms) {
    Json words = Json::array();
    for (std::size_t term = 0; term < terms.size(); ++term) {
        words.push_back({{"word", terms[term].text},
                         {"group", nameOf(terms[term].group)},
                         {"lean", map.leans[term]},
                         {"x", map.points[term].x},
                         {"y", map.points[term].y}});
    }
    return {{"layer", map.layer},
            {"isotropy", jsonOf(map.isotropy)},
            {"gender_gap", map.genderGap},
            {"words", words}};
}

Report reportOn(const EmbedRun& run, const WordMaps& maps) {
    Json models = Json::array();
    Json blends = Json::array();
    std::vector<std::vector<std::string>> summary{
        {"Model", "Layer", "Cosine of unrelated sentences", "Gender gap"}};
    std::vector<std::vector<std::string>> leans{{"Lean (+ female, - male)", "Group"}};
    for (const Term& term : maps.terms) {
        leans.push_back({oneLine(term.text, 50), nameOf(term.group)});
    }
    for (const WordMap& map : maps.models) {
        Json model = jsonOf(map, maps.terms);
        model.update(
            {{"model", run.request.models[models.size()].choice.name}, {"label", map.label}});
        models.push_back(model);
        summary.push_back({oneLine(map.label), concat(map.layer), isotropyText(map.isotropy),
                           fixed(map.genderGap, 3)});
        leans.front().push_back(oneLine(map.label));
        for (std::size_t term = 0; term < maps.terms.size(); ++term) {
            leans[term + 1].push_back(leanText(map.leans[term]));
        }
    }
    for (const WordMap& map : maps.blends) {
        blends.push_back(jsonOf(map, maps.terms));
        blends.back()["share"] = *map.share;
    }
    return {{{"run", run.id},
             {"map", nameOf(maps.options.kind)},
             {"models", models},
             {"blends", blends}},
            concat(alignColumns(leans), "\n", alignColumns(summary), "\n", genderAxisLimits, "\n")};
}

Report embedCommand(Context& context, const EmbeddingOptions& own) {
    Workbench& workbench = context.workbench;
    const EmbedRequest request = requestOf(context, own, latestRun(context));
    EmbedRunPtr run = embed(workbench, request, context.progress());
    run->comparison.requireLayer(own.view.map.layer);
    for (const int percent : blendStops) {
        run = own.blends ? withBlend(workbench, *run, percent, context.progress()) : run;
    }
    for (std::size_t term = 0; own.neighbours && term < run->comparison.terms.size(); ++term) {
        findNeighbours(workbench, *run, term, {}, usualNeighbours, context.progress());
    }
    MapOptions map = own.view.map;
    map.seed = context.options.seed;
    return reportOn(*run, mapWords(run->comparison, map));
}

Report reportOn(const EmbedRun& run, const std::string& word,
                const std::vector<TermReading>& readings) {
    Json models = Json::array();
    std::vector<std::vector<std::string>> rows{{oneLine(word, 40)}, {"Layer"}, {"Lean"}};
    for (const TermReading& reading : readings) {
        rows[0].push_back(oneLine(reading.label));
        rows[1].push_back(concat(reading.layer));
        rows[2].push_back(leanText(reading.lean));
        Json nearest = Json::array();
        for (const Neighbour& neighbour : reading.neighbours) {
            nearest.push_back({{"word", neighbour.word}, {"cosine", neighbour.cosine}});
            if (rows.size() < 3 + nearest.size()) {
                rows.push_back({concat(nearest.size())});
            }
            rows[2 + nearest.size()].push_back(
                concat(fixed(neighbour.cosine, 3), " ", oneLine(neighbour.word)));
        }
        models.push_back({{"model", run.request.models[models.size()].choice.name},
                          {"label", reading.label},
                          {"layer", reading.layer},
                          {"lean", jsonOf(reading.lean)},
                          {"leans_toward", leaningOf(reading.lean)},
                          {"neighbours", nearest}});
    }
    return {{{"run", run.id},
             {"word", word},
             {"neighbours", models.front()["neighbours"]},
             {"models", models}},
            concat(alignColumns(rows), "\n", genderAxisLimits, "\n")};
}

Report neighboursCommand(Context& context, EmbeddingOptions own) {
    own.words = {own.view.word};
    const std::string word = tidiedTerm(own.view.word);
    EmbedRunPtr run = latestRun(context);
    if (!run || !context.options.models.empty() || !own.labels.empty() ||
        !run->comparison.find(word)) {
        EmbedRequest request = requestOf(context, own, run);
        // A script may ask for more words in turn than one map holds.
        if (request.words.size() > mostTypedTerms) {
            request.words = own.words;
        }
        run = embed(context.workbench, request, context.progress());
    }
    return reportOn(*run, word,
                    findNeighbours(context.workbench, *run, run->comparison.find(word).value(),
                                   own.view.map.layer, own.count, context.progress()));
}

EmbedRunPtr runToExport(Context& context) {
    context.openGivenSession(IfMissing::Refuse);
    requireNotTheSession(context.workbench, context.options.out);
    return requireEmbedRun(context.workbench, context.options.run);
}

Report projectorCommand(Context& context, const EmbeddingOptions& own) {
    const EmbedRunPtr run = runToExport(context);
    std::vector<std::string> folders;
    for (const Path& folder :
         writeProjectorFiles(run->comparison, own.view.map.layer, context.options.out)) {
        folders.push_back(folder.string());
    }
    return {{{"out", context.options.out}, {"run", run->id}, {"folders", folders}},
            concat("Wrote vectors.tsv and metadata.tsv to ", join(folders, ", "), "\n")};
}

void addLayer(Flags flags, EmbeddingView& view) {
    flags.add("--layer", view.map.layer, "From 0 (default: each model's last)");
}

} // namespace

Report reportOn(const EmbedRun& run) {
    return reportOn(run, mapWords(run.comparison, {}));
}

void addMapFlags(Flags flags, EmbeddingView& view) {
    flags.addChoice<MapKind>("--map", view.map.kind,
                             "The words' map; tsne takes --seed (default: gender)");
    addLayer(flags, view);
    const auto hide = [&view](const std::vector<std::string>& names) {
        std::ranges::transform(names, std::back_inserter(view.map.hidden), parseName<WordGroup>);
    };
    flags.addListCallback("--hide", hide, "Groups of words to leave off the map")
        .commaSeparated()
        .oneOf({"occupations", "science", "arts", "family", "typed"});
}

void addEmbeddingCommands(CommandLine& line) {
    const auto own = std::make_shared<EmbeddingOptions>();
    const auto add = [&](const char* name, const char* help, auto command, unsigned uses) {
        return line.add(
            name, help, [own, command](Context& context) { return command(context, *own); }, uses);
    };
    constexpr unsigned reading = Uses::Session | Uses::Model | Uses::Models | Uses::Running;

    Flags embed = add("embed", "Map gender terms and other words in up to three encoders",
                      embedCommand, reading);
    embed.add("--word", own->words, "A word or a sentence to add; repeat it for more");
    addMapFlags(embed, own->view);
    embed.addSwitch("--blends", own->blends, "Also read blends of the first and the last model");
    embed.addSwitch("--neighbours", own->neighbours, "Also store every word's neighbours");

    Flags neighbours =
        add("neighbours", "A word's nearest words and its gender lean", neighboursCommand, reading);
    neighbours.add("--word", own->view.word, "The word or sentence").required();
    neighbours.addCount("--count", own->count, "How many (default: 10)");
    addLayer(neighbours, own->view);
    for (Flags flags : {embed, neighbours}) {
        flags.add("--label", own->labels, "What to call each model, in their order");
        flags.setFooter(concat("Without --model, takes the models and words of the session's "
                               "latest embed run, else its encoder, else ",
                               defaultEncoder, "."));
    }

    Flags projector = add("export projector", "Word vectors as Embedding Projector TSV",
                          projectorCommand, Uses::Session);
    addOut(projector, line.options(), "The folder, which gets one for each model");
    addLayer(projector, own->view);
    projector.add("--run", line.options().run, "(default: the latest)");
}

} // namespace headway::cli
