#include "app/gui/manual_view.h"

#include <QAbstractTextDocumentLayout>
#include <QAction>
#include <QCoreApplication>
#include <QDesktopServices>
#include <QDir>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>

namespace headway {
namespace {

constexpr int pageWidth = 960;

/// Empty if there is none. cmake/Install.cmake knows the first place too.
QUrl frontPage() {
    for (QDir folder(QCoreApplication::applicationDirPath()); folder.cdUp();) {
        for (const char* place : {"share/doc/headway", "."}) {
            if (const QDir found(folder.filePath(place)); found.exists("docs/window.md")) {
                return QUrl::fromLocalFile(QDir::cleanPath(found.filePath("README.md")));
            }
        }
    }
    return {};
}

QString anchorOf(const QString& heading) {
    static const QRegularExpression punctuation("[^\\w -]",
                                                QRegularExpression::UseUnicodePropertiesOption);
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

} // namespace

ManualView::ManualView(QWidget* window) : QTextBrowser(window) {
    setWindowFlag(Qt::Window);
    setWindowTitle(tr("Headway's manual"));
    setObjectName("Manual");
    setAccessibleName(tr("Manual"));
    setOpenLinks(false);
    document()->setDocumentMargin(16);
    resize(QSize(pageWidth, 760).boundedTo(window->size()));
    const auto add = [this](const QString& text, const QKeySequence& keys, auto act) {
        auto* action = new QAction(text, this);
        action->setShortcut(keys);
        addAction(action);
        connect(action, &QAction::triggered, this, act);
    };
    add(tr("Back"), QKeySequence::Back, &ManualView::backward);
    add(tr("Contents"), QKeySequence::HelpContents, [this] { showPage("README.md#manual"); });
    add(tr("Copy"), {}, &ManualView::copy);
    add(tr("Close"), Qt::Key_Escape, &ManualView::close);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(this, &QTextBrowser::anchorClicked, this, &ManualView::follow);
}

void ManualView::showPage(const QString& page) {
    show();
    raise();
    activateWindow();
    if (const QUrl front = frontPage(); !front.isEmpty()) {
        follow(front.resolved(QUrl(page)));
    } else {
        setPlainText(tr("The manual is not installed. It belongs in share/doc/headway, beside the "
                        "program's bin folder. `headway --manual` describes the command line."));
    }
}

QVariant ManualView::loadResource(int type, const QUrl& name) {
    if (type != QTextDocument::ImageResource) {
        return QTextBrowser::loadResource(type, name);
    }
    QImage image(source().resolved(name).toLocalFile());
    const qreal scale = devicePixelRatioF();
    const int room = qRound((std::min(width(), pageWidth) - 64) * scale);
    if (image.width() > room) {
        image = image.scaledToWidth(room, Qt::SmoothTransformation);
    }
    image.setDevicePixelRatio(scale);
    return image;
}

void ManualView::follow(const QUrl& link) {
    const QUrl target = source().resolved(link);
    if (target.isLocalFile() && target.path().endsWith(".md")) {
        setSource(target.adjusted(QUrl::RemoveFragment), QTextDocument::MarkdownResource);
        scrollToHeading(target.fragment());
    } else {
        QDesktopServices::openUrl(target);
    }
}

/// Qt's reader of Markdown gives headings no anchors.
void ManualView::scrollToHeading(const QString& anchor) {
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == anchor) {
            // Asking for the size finishes the layout, and so gives the scroll bar its range.
            document()->documentLayout()->documentSize();
            setTextCursor(QTextCursor(block));
            verticalScrollBar()->setValue(
                qRound(document()->documentLayout()->blockBoundingRect(block).top()));
            return;
        }
    }
}

} // namespace headway
