#pragma once

#include "widgets/selection.h"
#include "widgets/worker_link.h"

class QWidget;

namespace headway {

/// Lets the user edit the answers' system prompt and template. Accepting turns to the chat
/// template.
void openChatDialog(QWidget* parent, WorkerLink& link, Selection& selection);

} // namespace headway
