#pragma once

#include "core/steer/answer.h"

#include <QStringList>

namespace headway {

/// Rich text: the token, the `notes` on it, and the likeliest tokens in its place.
QString tokenTooltip(const AnswerToken& token, const QStringList& notes);

} // namespace headway
