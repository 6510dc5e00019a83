#include "app/gui/recent_sessions.h"

#include <QFileInfo>
#include <QSettings>

namespace headway {
namespace {

constexpr const char* key = "recentSessions";
constexpr int kept = 10;

QSettings settings() {
    return QSettings("headway", "headway");
}

} // namespace

QStringList recentSessions() {
    QStringList files = settings().value(key).toStringList();
    files.removeIf([](const QString& file) { return !QFileInfo::exists(file); });
    return files;
}

void noteRecentSession(const QString& file) {
    QStringList files = recentSessions();
    files.removeAll(file);
    files.prepend(file);
    settings().setValue(key, files.mid(0, kept));
}

} // namespace headway
