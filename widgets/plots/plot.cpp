#include "widgets/plots/plot.h"

#include "widgets/plots/colours.h"
#include "widgets/plots/wrapped_text.h"
#include "widgets/qt_text.h"

#include <qcustomplot.h>

namespace headway {
namespace {

class PaintedLayerable : public QCPLayerable {
public:
    PaintedLayerable(QCustomPlot* canvas, std::function<void(QPainter&)> paint)
        : QCPLayerable(canvas, "main"), m_paint(std::move(paint)) {}

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override {
        painter->setAntialiasing(false);
    }
    void draw(QCPPainter* painter) override { m_paint(*painter); }

private:
    std::function<void(QPainter&)> m_paint;
};

QCPTextElement* textElement(QCustomPlot* canvas, const QString& text, QFont font, int pixels) {
    font.setPixelSize(pixels);
    auto* element = new QCPTextElement(canvas, text, font);
    element->setTextFlags(Qt::AlignLeft | Qt::AlignVCenter);
    element->setMargins({14, 6, 6, 6});
    return element;
}

void layOut(QCustomPlot& canvas) {
    for (const auto phase : {QCPLayoutElement::upPreparation, QCPLayoutElement::upMargins,
                             QCPLayoutElement::upLayout}) {
        canvas.plotLayout()->update(phase);
    }
}

/// Gives a short axis fewer numbers, and breaks a label that is longer than its axis.
void fitText(QCPAxis& axis) {
    const bool across = axis.orientation() == Qt::Horizontal;
    const int length = across ? axis.axisRect()->width() : axis.axisRect()->height();
    if (across && length < 400) {
        axis.ticker()->setTickCount(length < 200 ? 2 : 3);
    }
    axis.setLabel(wrappedText(axis.label(), axis.labelFont(), std::max(length + 10, 100)));
}

} // namespace

Plot::Plot() : m_canvas(new QCustomPlot(this)), m_body(new QCPLayoutGrid) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_canvas);
    setMinimumSize(320, 200);

    // Its cached labels are bitmaps at the scale of the first screen.
    m_canvas->setPlottingHint(QCP::phCacheLabels, false);
    m_canvas->setAutoAddPlottableToLegend(false);
    m_canvas->setFocusPolicy(Qt::NoFocus);
    m_canvas->plotLayout()->clear();
    m_canvas->plotLayout()->addElement(0, 0, m_body);
    m_canvas->installEventFilter(this);
    // First of all, so that a subclass that makes room there sees its parts' present sizes.
    connect(m_canvas, &QCustomPlot::beforeReplot, this, [this] { layOut(*m_canvas); });
    connect(m_canvas, &QCustomPlot::mouseMove, this, [this](QMouseEvent* move) {
        const QString text = move->buttons() == Qt::NoButton ? hoverText(move->pos()) : QString();
        QToolTip::showText(move->globalPosition().toPoint(),
                           text.isEmpty() ? text : plainTooltip(text), m_canvas);
    });
}

QWidget* Plot::surface() const {
    return m_canvas;
}

void Plot::dressAsFigure(const QString& title, const QString& caption) {
    QPalette paper;
    paper.setColor(QPalette::Base, Qt::white);
    paper.setColor(QPalette::Text, Qt::black);
    setPalette(paper);
    // Unhinted, so that text is as wide in every format as it was measured here.
    QFont print("DejaVu Sans");
    print.setHintingPreference(QFont::PreferNoHinting);
    print.setPixelSize(13);
    setFont(print);

    QCPLayoutGrid& page = *m_canvas->plotLayout();
    if (!caption.isEmpty()) {
        page.addElement(1, 0, textElement(m_canvas, caption, print, captionPixels));
    }
    if (!title.isEmpty()) {
        page.insertRow(0);
        print.setBold(true);
        page.addElement(0, 0, textElement(m_canvas, title, print, 14));
    }
    restyle();
}

void Plot::draw(QPaintDevice& device, QSize size, double scale) {
    // A plot picks its arrangement by the canvas's shape, and then its margins by its parts' sizes.
    const QRect viewport = m_canvas->viewport();
    m_canvas->setViewport({{}, size});
    for (int round = 0; round < 3; ++round) {
        emit m_canvas->beforeReplot();
    }
    layOut(*m_canvas);
    for (const QCPAxisRect* rect : m_canvas->axisRects()) {
        for (QCPAxis* axis : rect->axes()) {
            fitText(*axis);
        }
    }
    QCPPainter painter(&device);
    painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNonCosmetic);
    painter.scale(scale, scale);
    m_canvas->toPainter(&painter, size.width(), size.height());
    m_canvas->setViewport(viewport);
}

void Plot::addPainter(std::function<void(QPainter&)> paint) {
    // The canvas owns it.
    new PaintedLayerable(m_canvas, std::move(paint));
}

void Plot::redraw() {
    restyle();
    m_canvas->replot(QCustomPlot::rpQueuedReplot);
}

void Plot::restyle() {
    m_canvas->setBackground(palette().color(QPalette::Base));
    const QPen line(colours::withAlpha(ink(), 110));
    for (QCPAxisRect* rect : m_canvas->axisRects()) {
        for (QCPAxis* axis : rect->axes()) {
            axis->setBasePen(line);
            axis->setTickPen(line);
            axis->setSubTicks(false);
            axis->setTickLength(0, 3);
            axis->setTickLabelColor(ink());
            axis->setLabelColor(ink());
            axis->setTickLabelFont(font());
            axis->setLabelFont(font());
            axis->grid()->setVisible(false);
        }
    }
}

bool Plot::event(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) {
        redraw();
    }
    return QWidget::event(event);
}

bool Plot::eventFilter(QObject* watched, QEvent* event) {
    // QCustomPlot 2.1.0 does not notice a move to a screen of another scale.
    if (event->type() == QEvent::Paint &&
        m_canvas->bufferDevicePixelRatio() != devicePixelRatioF()) {
        m_canvas->setBufferDevicePixelRatio(devicePixelRatioF());
        redraw();
    }
    return QWidget::eventFilter(watched, event);
}

} // namespace headway
