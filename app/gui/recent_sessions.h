#pragma once

#include <QStringList>

namespace headway {

/// The session files opened lately that still exist, the latest first.
QStringList recentSessions();
void noteRecentSession(const QString& file);

} // namespace headway
