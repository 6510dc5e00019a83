#include "app/gui/figure_dialog.h"

#include "core/base/names.h"
#include "sessions/failure.h"
#include "widgets/controls/rows.h"
#include "widgets/plots/figure_drawing.h"

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QLineEdit>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QPushButton>

namespace headway {
namespace {

/// In the order of the list, whose last entry is a typed width.
constexpr std::array presets{"screen", "one-column", "two-columns", "slide"};

QString currentFailureText() {
    const Failure failure = currentFailure();
    return qt(failure.cause + " " + failure.remedy);
}

} // namespace

FigureDialog::FigureDialog(FigureContent figure, Choices& choices, AskForFile askForFile,
                           QWidget* window)
    : QDialog(window), m_figure(std::move(figure)), m_choices(choices),
      m_askForFile(std::move(askForFile)),
      m_otherWidth(named(new QLineEdit(choices.otherWidth), tr("Other width"),
                         tr("With its unit: 85 mm, 3.3 in, or LaTeX's \\columnwidth in pt"))),
      m_titled(named(new QCheckBox(tr("With &title and caption")), tr("Titled"),
                     tr("Draw them in the figure. A paper sets them itself"))),
      m_size(named(plainLabel(), tr("Figure size"), tr("The size of the page in print"))),
      m_preview(named(plainLabel(), tr("Figure preview"), tr("The figure, scaled to fit here"))),
      m_caption(named(new QPlainTextEdit, tr("Caption"), tr("With n, the split and the seed"))),
      m_status(plainLabel()) {
    setObjectName("Figure dialog");
    setWindowTitle(tr("Export the %1").arg(qt(nameOf(m_figure.kind()))));
    m_preview->setAlignment(Qt::AlignCenter);
    m_preview->setWordWrap(true);
    m_preview->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_preview->setMinimumHeight(160);
    m_caption->setReadOnly(true);
    m_caption->setTabChangesFocus(true);
    m_caption->setFixedHeight(4 * fontMetrics().lineSpacing() + 12);
    m_status->setObjectName("Figure status");
    m_status->setWordWrap(true);
    m_status->setMinimumWidth(1);

    auto* layout = new QVBoxLayout(this);
    layout->addLayout(makePageRow());
    layout->addWidget(m_preview, 1);
    layout->addWidget(m_caption);
    layout->addLayout(makeButtons());
    layout->addWidget(m_status);
    resize(860, 660);
    showFigure();
    showCaption();
}

QLayout* FigureDialog::makePageRow() {
    auto* width = named(new QComboBox, tr("Figure width"),
                        tr("At a paper's width the text is 7 to 9 pt. Include it unscaled"));
    width->addItems({tr("Screen"), tr("One column (3.25 in)"), tr("Two columns (6.75 in)"),
                     tr("Slide (16:9)"), tr("Other")});
    width->setCurrentIndex(m_choices.preset);
    m_titled->setChecked(m_choices.titled);
    m_otherWidth->setMaximumWidth(7 * fontMetrics().height());
    auto* row = new QHBoxLayout;
    addLabelled(*row, tr("&Width"), width);
    row->addWidget(m_otherWidth);
    row->addWidget(m_titled);
    row->addStretch();
    row->addWidget(m_size);

    connect(width, &QComboBox::activated, this, [this](int preset) {
        m_choices.preset = preset;
        m_choices.titled = preset < std::ssize(presets) && pageOfWidth(presets.at(preset)).titled;
        m_titled->setChecked(m_choices.titled);
        showFigure();
    });
    connect(m_otherWidth, &QLineEdit::textEdited, this, [this](const QString& text) {
        m_choices.otherWidth = text;
        showFigure();
    });
    connect(m_titled, &QCheckBox::clicked, this, [this](bool titled) {
        m_choices.titled = titled;
        showFigure();
    });
    return row;
}

QLayout* FigureDialog::makeButtons() {
    auto* row = new QHBoxLayout;
    const auto add = [&](const QString& text, const QString& name, const QString& tooltip,
                         const std::function<void()>& act) {
        auto* button = named(new QPushButton(text), name, tooltip);
        button->setAutoDefault(false);
        connect(button, &QPushButton::clicked, this, act);
        row->addWidget(button);
        return button;
    };
    add(tr("Copy C&aption"), tr("Copy caption"), tr("As it stands above"), [this] {
        QGuiApplication::clipboard()->setText(m_caption->toPlainText());
        m_status->setText(tr("The caption is on the clipboard."));
    });
    auto* latex = named(new QCheckBox(tr("&LaTeX")), tr("LaTeX caption"),
                        tr("Write the caption as a \\caption command"));
    latex->setChecked(m_choices.latex);
    connect(latex, &QCheckBox::clicked, this, [this](bool checked) {
        m_choices.latex = checked;
        showCaption();
    });
    row->addWidget(latex);
    row->addStretch();
    add(tr("Save CS&V…"), tr("Save CSV"), tr("The numbers that the figure shows"),
        [this] { save({tr("CSV (*.csv)")}); });
    QPushButton* copy = add(tr("&Copy Figure"), tr("Copy figure"),
                            tr("As an image, and as SVG and PDF for programs that take those"),
                            [this] { copyFigure(); });
    QPushButton* saver =
        add(tr("&Save Figure…"), tr("Save figure"), tr("As PNG, SVG or PDF"), [this] {
            QStringList filters{tr("PNG image (*.png)"), tr("SVG drawing (*.svg)"),
                                tr("PDF document (*.pdf)")};
            if (m_page->use == FigurePage::Use::Paper) {
                filters.swapItemsAt(0, 2);
            }
            save(filters);
        });
    saver->setDefault(true);
    add(tr("Close"), tr("Close"), tr("Go back to the window"), [this] { reject(); });
    m_needPage = {copy, saver};
    return row;
}

void FigureDialog::showFigure() {
    const bool typed = m_choices.preset >= std::ssize(presets);
    m_otherWidth->setEnabled(typed);
    m_status->clear();
    try {
        m_page =
            pageOfWidth(typed ? m_choices.otherWidth.toStdString() : presets.at(m_choices.preset));
        m_page->titled = m_choices.titled;
        m_image = figureImage(m_figure, *m_page);
        const QSizeF inches = sizeOfFigure(m_figure, *m_page);
        m_size->setText(qt(
            concat(fixed(25.4 * inches.width(), 0), " × ", fixed(25.4 * inches.height(), 0),
                   " mm (", fixed(inches.width(), 2), " × ", fixed(inches.height(), 2), " in)")));
        fitPreview();
    } catch (const InputError&) {
        m_page.reset();
        m_size->clear();
        m_preview->setText(currentFailureText());
    }
    for (QWidget* control : m_needPage) {
        control->setEnabled(m_page.has_value());
    }
}

void FigureDialog::fitPreview() {
    if (m_page) {
        QPixmap fitted =
            QPixmap::fromImage(m_image.scaled(m_preview->size() * devicePixelRatioF(),
                                              Qt::KeepAspectRatio, Qt::SmoothTransformation));
        fitted.setDevicePixelRatio(devicePixelRatioF());
        m_preview->setPixmap(fitted);
    }
}

void FigureDialog::resizeEvent(QResizeEvent* event) {
    QDialog::resizeEvent(event);
    fitPreview();
}

void FigureDialog::showCaption() {
    m_caption->setPlainText(qt(m_choices.latex ? m_figure.latexCaption() : m_figure.caption()));
}

void FigureDialog::copyFigure() {
    auto* formats = new QMimeData;
    formats->setImageData(m_image);
    formats->setData("image/svg+xml", figureBytes(m_figure, *m_page, FigureFormat::Svg));
    formats->setData("application/pdf", figureBytes(m_figure, *m_page, FigureFormat::Pdf));
    QGuiApplication::clipboard()->setMimeData(formats);
    m_status->setText(tr("The figure is on the clipboard."));
}

void FigureDialog::save(const QStringList& filters) {
    try {
        const QString file = m_askForFile(qt(nameOf(m_figure.kind())), filters);
        if (!file.isEmpty()) {
            saveFigure(m_figure, m_page.value_or(FigurePage()), file.toStdString());
            m_status->setText(tr("Exported %1").arg(file));
            emit exported(m_status->text());
        }
    } catch (const std::exception&) {
        m_status->setText(currentFailureText());
    }
}

} // namespace headway
