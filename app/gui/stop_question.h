#pragma once

class QWidget;

namespace headway {

class WorkerLink;

/// True if no long work is under way, or the user agrees to stop it.
bool agreesToStopWork(QWidget* window, const WorkerLink& link);

} // namespace headway
