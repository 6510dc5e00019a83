#include "widgets/plots/plot.h"

#include "widgets/plots/colours.h"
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
    QFont print = font();
    print.setPixelSize(13);
    setFont(print);

    QCPLayoutGrid& page = *m_canvas->plotLayout();
    page.addElement(1, 0, textElement(m_canvas, caption, print, captionPixels));
    page.insertRow(0);
    print.setBold(true);
    page.addElement(0, 0, textElement(m_canvas, title, print, 15));
    restyle();
}

void Plot::draw(QPaintDevice& device, QSize size, double scale) {
    QCPPainter painter(&device);
    painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNonCosmetic);
    painter.scale(scale, scale);
    m_canvas->toPainter(&painter, size.width(), size.height());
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
