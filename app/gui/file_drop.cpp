#include "app/gui/file_drop.h"

#include "core/base/format.h"

#include <QCoreApplication>
#include <QDropEvent>
#include <QMimeData>
#include <QUrl>
#include <QWidget>

#include <set>

namespace headway {
namespace {

std::vector<Path> localPaths(const QMimeData& data) {
    std::vector<Path> paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) {
            paths.emplace_back(url.adjusted(QUrl::StripTrailingSlash).toLocalFile().toStdString());
        }
    }
    return paths;
}

/// The model's folder that it is, or whose config or weights it is; else empty.
Path modelFolderOf(const Path& path) {
    const bool inside = path.filename() == "config.json" || path.extension() == ".safetensors";
    Path folder = inside ? path.parent_path() : path;
    std::error_code unreadable;
    return std::filesystem::exists(folder / "config.json", unreadable) ? folder : Path();
}

} // namespace

FileDrop::FileDrop(QWidget* window) : QObject(window) {
    window->setAcceptDrops(true);
    // A text field under the pointer would otherwise take the file's address for text.
    QCoreApplication::instance()->installEventFilter(this);
}

bool FileDrop::eventFilter(QObject* watched, QEvent* event) {
    const QEvent::Type type = event->type();
    if ((type != QEvent::DragEnter && type != QEvent::DragMove && type != QEvent::Drop) ||
        !watched->isWidgetType() || static_cast<QWidget*>(watched)->window() != parent()) {
        return false;
    }
    auto& drop = *static_cast<QDropEvent*>(event);
    const std::vector<Path> paths = localPaths(*drop.mimeData());
    if (paths.empty()) {
        return false;
    }
    // Never a move, after which the file manager would delete them.
    drop.setDropAction(Qt::CopyAction);
    drop.accept();
    if (type == QEvent::Drop) {
        // The file manager waits until this returns, and a question may follow.
        QMetaObject::invokeMethod(
            this, [this, paths] { sort(paths); }, Qt::QueuedConnection);
    }
    return true;
}

void FileDrop::sort(const std::vector<Path>& paths) {
    std::vector<Path> sessions;
    std::set<Path> models;
    std::vector<std::string> data;
    for (const Path& path : paths) {
        if (asciiLower(path.extension().string()) == ".headway") {
            sessions.push_back(path);
        } else if (const Path folder = modelFolderOf(path); !folder.empty()) {
            models.insert(folder);
        } else if (path.extension() == ".safetensors") {
            emit refused({Failure::Kind::BadInput,
                          concat(path.string(), " has no config.json beside it."),
                          "Drop a model's whole folder. A steering vector is imported under "
                          "Concepts, in the Heads tab."});
            return;
        } else {
            data.push_back(path.string());
        }
    }
    if (models.size() > 1 || (!sessions.empty() && paths.size() > 1)) {
        emit refused({Failure::Kind::BadInput, "Those cannot be opened together.",
                      "Drop one session; or data files, with at most one model's folder."});
        return;
    }
    if (!sessions.empty()) {
        emit sessionDropped(sessions.front());
    }
    if (!models.empty()) {
        emit modelDropped(*models.begin());
    }
    if (!data.empty()) {
        emit dataDropped(data);
    }
}

} // namespace headway
