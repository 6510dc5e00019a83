#pragma once

#include "core/steer/conversation.h"

#include <QTextEdit>

#include <span>

namespace headway {

/// With a sign for each character that has no shape.
QString visibleText(const FedToken& token);

/// Tokens one by one, with the read and the steered ones marked. Pointing at one shows its id.
class TokenView : public QTextEdit {
    Q_OBJECT
public:
    explicit TokenView(const QString& name);

    /// Rewrites only what changed, so that the reader's place survives.
    void showTokens(const FedTokens& tokens);
    const FedTokens& tokens() const { return m_tokens; }
    /// Tints each token by its weight, from 0 to 1, and underlines the one that they belong to.
    void showWeights(std::span<const float> weights, std::size_t marked);
    /// The token at that point of the viewport, or the nearest. There must be tokens.
    std::size_t tokenAt(QPoint position) const;

private:
    FedTokens m_tokens;
    /// Where each token starts in the document.
    std::vector<int> m_starts;
};

} // namespace headway
