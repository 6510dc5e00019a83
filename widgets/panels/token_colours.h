#pragma once

#include "core/steer/answer.h"
#include "widgets/selection.h"

#include <QColor>
#include <QWidget>

namespace headway {

/// What lies behind a token's text; nothing if it has no such value. It is translucent, so the
/// text's own colour reads on it in a light palette and in a dark one.
std::optional<QColor> shadeOf(const AnswerToken& token, TokenColour colour);

/// Chooses what colours the answers, and shows the legend.
class TokenColourBar : public QWidget {
    Q_OBJECT
public:
    explicit TokenColourBar(Selection& selection);
};

/// The chosen one, unless it is the probe score and the answer was scored by another probe run.
TokenColour shownTokenColour(const Selection& selection);

} // namespace headway
