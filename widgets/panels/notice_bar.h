#pragma once

#include "widgets/worker_link.h"

#include <QFrame>

#include <set>

class QLabel;

namespace headway {

/// Shows the errors and warnings of some channels in place, until they start anew or it is closed.
class NoticeBar : public QFrame {
    Q_OBJECT
public:
    /// A new request on one of `channels` clears it.
    NoticeBar(const QString& name, WorkerLink& link, const std::set<Channel>& channels);

    void showFailure(const Failure& failure);
    void addWarning(const QString& message);
    void clear();
    QString text() const { return m_lines.join('\n'); }

private:
    void present(const QColor& accent);

    QLabel* m_label;
    QStringList m_lines;
};

} // namespace headway
