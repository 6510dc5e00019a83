#pragma once

#include "widgets/worker_link.h"

#include <QWidget>

#include <set>

namespace headway {

/// The progress and time left of some channels' work. Empty while they are idle.
class ActivityBar : public QWidget {
    Q_OBJECT
public:
    ActivityBar(const QString& name, WorkerLink& link, const std::set<Channel>& channels);
};

} // namespace headway
