#pragma once

#include "core/base/progress.h"
#include "core/model/spec.h"
#include "core/model/stored_tensor.h"

namespace headway {

/// The tensors of a model with a shift in its attention output biases: those that `baked` reads and
/// no others. They are streamed from the source's files in their stored type, but for the biases
/// that change, which are float32 so that the shift is not rounded.
class BakedWeights {
public:
    /// `biases` and `added` are [L, D]: the source's biases, and what the shift adds to them.
    BakedWeights(const ModelSpec& source, const std::vector<Path>& files, const ModelSpec& baked,
                 Array biases, const Array& added);

    std::int64_t bytes() const;
    /// That of the matrices, as safetensors spells it.
    const std::string& dtype() const { return m_dtype; }
    const Array& biases() const { return m_biases; }

    /// One safetensors file for each of the source's, and their index if there are several.
    void write(const Path& folder, const Progress& progress) const;

private:
    enum class Content { Stored, Zeros, Bias };
    struct Tensor {
        std::string name;
        /// Where the content is not stored, its file only says which shard it joins.
        StoredTensor stored;
        Content content = Content::Stored;
        int layer = 0;
    };
    class Source;

    void addNorm(const Source& source, const std::string& name);
    /// The matrices `from` under the names `to`. A lone one is split into parts of so many `rows`.
    void addLinear(const Source& source, const std::string& stem,
                   const std::vector<std::string>& from, const std::vector<std::string>& to,
                   const Shape& rows, bool hadBias, bool hasBias);
    void addBlock(const Source& source, const ModelSpec& baked, int layer);
    void addTables(const Source& source);

    std::vector<Tensor> m_tensors;
    Array m_biases;
    std::string m_dtype;
};

} // namespace headway
