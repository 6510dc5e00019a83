#include "widgets/panels/notice_bar.h"

#include "widgets/controls/rows.h"

#include <QToolButton>

namespace headway {

NoticeBar::NoticeBar(const QString& name, WorkerLink& link, const std::set<Channel>& channels)
    : m_label(plainLabel()) {
    setObjectName(name);
    m_label->setWordWrap(true);
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    // A long path must not widen the window.
    m_label->setMinimumWidth(1);
    auto* close = named(new QToolButton, tr("Dismiss"), tr("Dismiss this message"));
    close->setText("✕");
    close->setAutoRaise(true);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 4, 4, 4);
    layout->addWidget(m_label, 1);
    layout->addWidget(close, 0, Qt::AlignTop);
    hide();

    connect(close, &QToolButton::clicked, this, &NoticeBar::clear);
    connect(&link, &WorkerLink::started, this, [this, channels](Channel channel) {
        if (channels.contains(channel) || channel == Channel::Session) {
            clear();
        }
    });
    connect(&link, &WorkerLink::warned, this,
            [this, channels](Channel channel, const QString& text) {
                if (channels.contains(channel)) {
                    addWarning(text);
                }
            });
    connect(&link, &WorkerLink::failed, this,
            [this, channels](Channel channel, const Failure& failure) {
                if (channels.contains(channel)) {
                    showFailure(failure);
                }
            });
}

void NoticeBar::showFailure(const Failure& failure) {
    m_lines = {qt(failure.cause), qt(failure.remedy)};
    present(QColor(0xD5, 0x3E, 0x00));
}

void NoticeBar::addWarning(const QString& message) {
    if (!m_lines.contains(message)) {
        m_lines.append(message);
    }
    present(QColor(0xE6, 0x9F, 0x00));
}

void NoticeBar::present(const QColor& accent) {
    // A tint over the window's own colour suits light and dark palettes alike.
    setStyleSheet(QStringLiteral("headway--NoticeBar { background: rgba(%1, %2, %3, 40); "
                                 "border-left: 4px solid rgb(%1, %2, %3); }")
                      .arg(accent.red())
                      .arg(accent.green())
                      .arg(accent.blue()));
    m_label->setText(text());
    show();
}

void NoticeBar::clear() {
    m_lines.clear();
    hide();
}

} // namespace headway
