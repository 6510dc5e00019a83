#include "widgets/qt_text.h"

#include <QLabel>

namespace headway {

QLabel* plainLabel(const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel* paragraph(const QString& name) {
    QLabel* label = plainLabel();
    label->setObjectName(name);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

QString plainTooltip(const QString& text) {
    constexpr int shortLine = 60;
    const bool wraps =
        text.section('\n', 0, 0).size() > shortLine || text.section('\n', -1).size() > shortLine;
    return QStringLiteral("<p style='white-space:%1'>%2</p>")
        .arg(wraps ? "pre-wrap" : "pre", text.toHtmlEscaped());
}

QString plainMenuText(QString text) {
    // A menu takes what follows a tab for the shortcut.
    return text.replace('&', "&&").replace('\t', ' ');
}

} // namespace headway
