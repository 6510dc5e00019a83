#pragma once

#include "core/base/files.h"
#include "core/model/head.h"

#include <optional>
#include <string>
#include <vector>

namespace headway {

enum class NormKind { Layer, RootMeanSquare };
enum class Activation { GeluTanh, Gelu, Relu, Silu };

/// Where a family keeps its weights, less ".weight" and ".bias". A list is joined by rows.
struct WeightNames {
    /// What some checkpoints put before every name but the output head's.
    std::string prefix;
    std::string tokens;
    std::string positions; ///< Empty where positions are rotary.
    std::string blocks;    ///< Followed by the layer's number, a dot, and one of the next six.
    std::string attentionNorm;
    std::vector<std::string> queryKeyValue;
    std::string attentionOutput;
    std::string mlpNorm;
    std::vector<std::string> mlpInput; ///< One matrix, or the gate and then what it gates.
    std::string mlpOutput;
    std::string finalNorm;
    std::string outputHead;
    /// Whether the blocks' matrices are stored as [in, out].
    bool transposed = false;

    /// Whether a lone queryKeyValue holds each head's three parts together, head after head.
    bool interleaved = false;
    /// Whether a lone mlpInput holds the gate and then what it gates.
    bool joinedGate = false;
    /// In a block. Each is empty where the family has no such norm.
    std::string queryNorm{}; ///< Over each head, before the rotation; likewise keyNorm.
    std::string keyNorm{};
    std::string attentionOutputNorm{};
    std::string mlpOutputNorm{};
};

/// How a family's sequence classifier reads the first token: a dense layer, then the classes.
struct ClassifierSpec {
    std::string architecture; ///< What transformers calls the family: "Bert".
    std::string dense;
    /// Whether the dense layer is the encoder's pooler, which may have been pretrained.
    bool denseIsPooler = false;
    std::string output;
    bool tanh = true; ///< Else ReLU.
    double dropout = 0;
    bool dropsInput = false; ///< Before the dense layer as well as after it.
};

/// What an encoder has beyond a decoder. Its norms follow their sublayers, and it has no final one.
struct EncoderSpec {
    int segments = 0;      ///< Rows of the table of token types; 0 if there is none.
    int firstPosition = 0; ///< The row of the table of positions that a text starts at.
    double hiddenDropout = 0;
    double attentionDropout = 0;
    bool dropsAttentionOutput = true;
    Activation headActivation = Activation::Gelu;

    std::string segmentsName;
    std::string embeddingNorm;
    /// The masked-LM head, before WeightNames::outputHead. `headBias` is a whole name.
    std::string headDense;
    std::string headNorm;
    std::string headBias;

    int pairSeparators = 1;  ///< Between the two texts of a pair.
    bool marksSecond = true; ///< Whether the second text has token type 1.
    ClassifierSpec classifier{};
};

/// All that the decoder or the encoder needs to know about an architecture.
struct ModelSpec {
    std::string family; ///< config.json's `model_type`.
    HeadGrid grid;
    int keyValueHeads = 0;
    int hidden = 0;
    int mlpWidth = 0;
    int vocabulary = 0;
    int context = 0;

    NormKind norm = NormKind::Layer;
    double normEpsilon = 0;
    Activation activation = Activation::Gelu;
    bool attentionBias = false;
    bool mlpBias = false;
    bool tiedEmbeddings = false;
    /// [L]: what each layer multiplies q·k by.
    std::vector<float> attentionScale;
    /// Radians per position, for up to d/2 pairs of a head's coordinates; the others do not turn.
    /// Empty where positions are learned.
    std::vector<float> rotaryFrequencies;

    WeightNames names;
    std::optional<EncoderSpec> encoder{}; ///< Empty for a decoder.

    /// Whether attentionBias leaves out the output projection.
    bool plainAttentionOutput = false;
    /// [L] or empty: how many of the latest tokens, with itself, a token attends to; 0 for all.
    std::vector<int> windows{};
    /// Multiplies the rotations' sines and cosines.
    float rotaryGain = 1;
    float embeddingScale = 1;
    /// Added to each norm's stored weight.
    float normWeightOffset = 0;
    /// c in c·tanh(x / c), over the attention scores and the logits; 0 for none.
    float attentionCap = 0;
    float logitCap = 0;
    /// Whether the attention and the MLP both read the block's input.
    bool parallelBlocks = false;
};

/// Throws InputError, naming it, for an architecture or an option that is not implemented.
ModelSpec readSpec(const Path& configJson, const std::string& modelName);

/// The values of `model_type` that readSpec takes.
std::vector<std::string> supportedFamilies();
/// Those of them that are encoders.
std::vector<std::string> encoderFamilies();

} // namespace headway
