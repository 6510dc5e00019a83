#include "core/text/tokenizer/sentence_piece.h"

#include "core/base/format.h"
#include "core/text/tokenizer/configured_stages.h"
#include "core/text/tokenizer/sentence_piece_file.h"
#include "core/text/unicode.h"

#include <algorithm>
#include <unordered_set>

namespace headway::tokenizer {
namespace {

using Kind = SentencePieceFile::Kind;
using Piece = SentencePieceFile::Piece;

void requireBpe(const SentencePieceFile& model, const Setting& origin) {
    using enum SentencePieceFile::Algorithm;
    if (model.algorithm != Bpe) {
        origin.refuse(model.algorithm == Unigram ? "SentencePiece's model type \"Unigram\""
                                                 : "a SentencePiece model of words or characters");
    }
    if (model.spaceEndsWords || !model.marksSpaces) {
        origin.refuse(model.marksSpaces ? "the option \"treat_whitespace_as_suffix\""
                                        : "the option \"escape_whitespaces\" set to false");
    }
}

/// Finding a piece's merges takes time and memory by the square of its length.
void requireShortPieces(const SentencePieceFile& model, const Setting& origin) {
    std::size_t squares = 0;
    for (const Piece& piece : model.pieces) {
        squares += piece.text.size() * piece.text.size();
        if (squares > 1'000'000'000) {
            origin.reject("has pieces far longer than any that SentencePiece makes");
        }
    }
}

std::vector<std::string> piecesOf(const SentencePieceFile& model, Kind kind) {
    std::vector<std::string> texts;
    for (const Piece& piece : model.pieces) {
        if (piece.kind == kind) {
            texts.push_back(piece.text);
        }
    }
    return texts;
}

/// The options may give a reserved piece a new name.
void renamePieces(SentencePieceFile& model, const Json& added) {
    for (const Json& token : added) {
        const std::string text = token.at("content");
        const auto id = token.value("id", std::int64_t{-1});
        if (id >= 0 && id < std::ssize(model.pieces) && !text.empty() &&
            std::ranges::find(model.pieces, text, &Piece::text) == model.pieces.end()) {
            model.pieces[id].text = text;
        }
    }
}

/// SentencePiece joins the two neighbours that make the piece with the best score. So every way to
/// cut a piece into two others is a merge, and equal scores share a rank.
Json describeMerges(const SentencePieceFile& model) {
    std::vector<const Piece*> ranked;
    std::unordered_set<std::string_view> known;
    for (const Piece& piece : model.pieces) {
        if (piece.kind == Kind::Normal) {
            ranked.push_back(&piece);
            known.insert(piece.text);
        }
    }
    std::ranges::sort(ranked, std::greater(), &Piece::score);
    Json merges = Json::array();
    Json ranks = Json::array();
    std::size_t rank = 0;
    for (std::size_t i = 0; i < ranked.size(); ++i) {
        rank = ranked[i]->score == ranked[rank]->score ? rank : i;
        const std::string_view text = ranked[i]->text;
        for (std::size_t cut = firstUnit(text).length; cut < text.size();
             cut += firstUnit(text.substr(cut)).length) {
            if (known.contains(text.substr(0, cut)) && known.contains(text.substr(cut))) {
                merges.push_back(Json::array({text.substr(0, cut), text.substr(cut)}));
                ranks.push_back(rank);
            }
        }
    }
    Json bpe;
    bpe["merges"] = std::move(merges);
    bpe["ranks"] = std::move(ranks);
    return bpe;
}

Json describeModel(const SentencePieceFile& model) {
    Json bpe = describeMerges(model);
    bpe.update({{"type", "BPE"}, {"byte_fallback", model.byteFallback}, {"fuse_unk", true}});
    Json& vocabulary = bpe["vocab"];
    for (std::size_t id = 0; id < model.pieces.size(); ++id) {
        vocabulary[model.pieces[id].text] = id;
        if (model.pieces[id].kind == Kind::Unknown) {
            bpe["unk_token"] = model.pieces[id].text;
        }
    }
    return bpe;
}

/// A pattern for the longest of the texts that fits; null if there are none.
Json anyOf(std::vector<std::string> texts) {
    std::ranges::stable_sort(texts, std::greater(),
                             [](const std::string& text) { return text.size(); });
    for (std::string& text : texts) {
        std::string escaped;
        for (const char c : text) {
            escaped += c > 0 && isPunctuation(c) ? std::string{'\\', c} : std::string{c};
        }
        text = escaped;
    }
    return texts.empty() ? Json() : Json{{"Regex", join(texts, "|")}};
}

Json replacing(const char* regex, const char* content) {
    return {{"type", "Replace"}, {"pattern", {{"Regex", regex}}}, {"content", content}};
}

/// All but the marking of spaces.
Json cleaningSteps(const SentencePieceFile& model, const Json& userPieces) {
    Json steps = Json::array();
    if (!model.normalizationRules.empty()) {
        steps.push_back(
            {{"type", "CharacterMap"}, {"rules", model.normalizationRules}, {"kept", userPieces}});
    }
    if (model.removesExtraSpaces) {
        steps.push_back(replacing(" {2,}", " "));
        steps.push_back(replacing(R"(\A |(?<![ ▁])[ ▁]+\z)", ""));
    }
    return steps;
}

Json asAddedTokens(const std::vector<std::string>& texts) {
    Json tokens = Json::array();
    for (const std::string& text : texts) {
        tokens.push_back({{"content", text}, {"normalized", false}});
    }
    return tokens;
}

/// Adds the normalizer and the pre-tokenizer, and with them decides how a user-defined piece is
/// kept whole: Llama's class makes it an added token, and the general one a word of its own.
void describeCuts(Json& description, const SentencePieceFile& model, const Options& options,
                  bool addsSpace) {
    const std::vector<std::string> userTexts = piecesOf(model, Kind::UserDefined);
    const Json userPieces = anyOf(userTexts);
    Json steps = cleaningSteps(model, userPieces);
    Json cuts = Json::array();
    if (usesLlamaClass(options)) {
        cuts.push_back(metaspace(addsSpace, options["legacy"].flag(false)));
        appendMissing(description["added_tokens"], asAddedTokens(userTexts));
    } else {
        const bool legacy = options["legacy"].flag(true);
        if (addsSpace && legacy) {
            steps.push_back({{"type", "Prepend"}, {"prepend", "▁"}});
        }
        cuts.push_back(metaspace(addsSpace && !legacy, false));
        if (!userTexts.empty()) {
            cuts.push_back({{"type", "Split"}, {"pattern", userPieces}, {"behavior", "Isolated"}});
            description["model"]["ignore_merges"] = true;
        }
        for (Json& token : description["added_tokens"]) {
            token["normalized"] = false;
        }
    }
    description["normalizer"] = {{"type", "Sequence"}, {"normalizers", steps}};
    description["pre_tokenizer"] = {{"type", "Sequence"}, {"pretokenizers", cuts}};
}

} // namespace

Setting describeSentencePiece(const Path& model) {
    SentencePieceFile content = SentencePieceFile::read(model);
    requireBpe(content, Setting::of(Json(), model));
    const Options options(model.parent_path());
    options.requireClass({"Llama", "LLaMA", "Gemma", "PreTrained", "TokenizersBackend"});

    SpecialTexts texts;
    for (const auto& [role, text] :
         {std::pair{"bos_token", content.bos}, std::pair{"eos_token", content.eos}}) {
        if (std::ranges::count(content.pieces, text, &Piece::text) > 0) {
            texts[role] = text;
        }
    }
    Json description;
    Json& added = description["added_tokens"] = addedTokens(options, texts);
    renamePieces(content, added);
    requireShortPieces(content, Setting::of(Json(), model));
    appendMissing(added, asAddedTokens(piecesOf(content, Kind::Unknown)));
    appendMissing(added, asAddedTokens(piecesOf(content, Kind::Control)));

    const bool addsSpace = options["add_prefix_space"].flag(content.addsSpace);
    description["model"] = describeModel(content);
    describeCuts(description, content, options, addsSpace);
    // These models were trained with a BOS, and the oldest do not say so.
    description["post_processor"] = bosAndEos(options, true, texts, description, model);
    description["decoder"] = sentencePieceDecoder(addsSpace);
    return Setting::of(std::move(description), model);
}

} // namespace headway::tokenizer
