#pragma once

#include "core/base/files.h"
#include "sessions/failure.h"

#include <QObject>

class QWidget;

namespace headway {

/// Takes the files and folders that are dropped anywhere on a window, and tells what they are.
class FileDrop : public QObject {
    Q_OBJECT
public:
    explicit FileDrop(QWidget* window);

signals:
    void sessionDropped(const headway::Path& file);
    void modelDropped(const headway::Path& folder);
    /// Whatever is neither of those, for the import dialog to judge.
    void dataDropped(const std::vector<std::string>& sources);
    void refused(const headway::Failure& failure);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void sort(const std::vector<Path>& paths);
};

} // namespace headway
