#pragma once

#include <QTextBrowser>

namespace headway {

/// Shows the Markdown pages of the manual that lies beside the program, installed or in a checkout.
class ManualView : public QTextBrowser {
    Q_OBJECT
public:
    explicit ManualView(QWidget* window);

    /// `page` is a link as the README would write it: "docs/window.md#keys".
    void showPage(const QString& page);

protected:
    QVariant loadResource(int type, const QUrl& name) override;

private:
    void follow(const QUrl& link);
    void scrollToHeading(const QString& anchor);
};

} // namespace headway
