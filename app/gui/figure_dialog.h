#pragma once

#include "sessions/figures/content.h"
#include "sessions/figures/page.h"

#include <QDialog>

#include <functional>
#include <optional>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace headway {

/// Previews a figure at a width, and saves or copies it, its data and its caption.
class FigureDialog : public QDialog {
    Q_OBJECT
public:
    /// What carries over from one figure to the next.
    struct Choices {
        int preset = 0;
        QString otherWidth = "85 mm";
        bool titled = true;
        bool latex = false;
    };
    /// Gives a file that may be written, or nothing if the user cancels. It may throw.
    using AskForFile = std::function<QString(const QString& name, const QStringList& filters)>;

    FigureDialog(FigureContent figure, Choices& choices, AskForFile askForFile, QWidget* window);

signals:
    void exported(const QString& what);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QLayout* makePageRow();
    QLayout* makeButtons();
    void showFigure();
    void fitPreview();
    void showCaption();
    void copyFigure();
    void save(const QStringList& filters);

    FigureContent m_figure;
    Choices& m_choices;
    AskForFile m_askForFile;
    std::optional<FigurePage> m_page; ///< Empty while the typed width is not one.
    QImage m_image;

    QLineEdit* m_otherWidth;
    QCheckBox* m_titled;
    QLabel* m_size;
    QLabel* m_preview;
    QPlainTextEdit* m_caption;
    QLabel* m_status;
    QList<QWidget*> m_needPage;
};

} // namespace headway
