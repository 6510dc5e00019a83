#pragma once

#include <QWidget>

class QLabel;
class QPushButton;

namespace headway {

/// Stands in for the plots until something is probed, and says what to do.
class WelcomePanel : public QWidget {
    Q_OBJECT
public:
    WelcomePanel();

    void setPlan(const QString& plan);
    void setProbing(bool probing);
    /// Offers to reopen this session; an empty name offers none.
    void setLastSession(const QString& file);

signals:
    void probeRequested();
    void dataRequested();
    void exampleRequested();
    void sessionRequested(const QString& file);

private:
    QString m_lastSession;
    QLabel* m_plan;
    QPushButton* m_probe;
    QPushButton* m_data;
    QPushButton* m_example;
    QPushButton* m_reopen;
};

} // namespace headway
