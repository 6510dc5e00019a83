#include "app/gui/recent_sessions.h"

#include "widgets/machine_settings.h"

#include <QFileInfo>
#include <QSettings>

namespace headway {
namespace {

constexpr const char* key = "recentSessions";
constexpr int kept = 10;

} // namespace

QStringList recentSessions() {
    QStringList files = userSettings().value(key).toStringList();
    files.removeIf([](const QString& file) { return !QFileInfo::exists(file); });
    return files;
}

void noteRecentSession(const QString& file) {
    QStringList files = recentSessions();
    files.removeAll(file);
    files.prepend(file);
    userSettings().setValue(key, files.mid(0, kept));
}

} // namespace headway
