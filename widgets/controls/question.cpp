#include "widgets/controls/question.h"

namespace headway {

QMessageBox* askYesOrNo(QWidget* parent, QMessageBox::Icon icon, const QString& title,
                        const QString& text, QObject* receiver,
                        const std::function<void()>& onYes) {
    auto* box = new QMessageBox(icon, title, text, QMessageBox::Yes | QMessageBox::No, parent);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(box, &QMessageBox::finished, receiver, [onYes](int answer) {
        if (answer == QMessageBox::Yes) {
            onYes();
        }
    });
    box->open();
    return box;
}

} // namespace headway
