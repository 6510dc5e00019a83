#include "widgets/controls/number_slider.h"

#include "widgets/plots/colours.h"
#include "widgets/qt_text.h"

#include <QDoubleSpinBox>
#include <QEvent>
#include <QHBoxLayout>
#include <QPainter>
#include <QSlider>
#include <QStyleOptionSlider>

#include <algorithm>

namespace headway {

class MarkedSlider : public QSlider {
public:
    MarkedSlider() : QSlider(Qt::Horizontal) {}

    std::optional<double> mark; ///< In steps.

protected:
    void paintEvent(QPaintEvent* event) override {
        QSlider::paintEvent(event);
        if (!mark) {
            return;
        }
        QStyleOptionSlider option;
        initStyleOption(&option);
        const auto handleAt = [&](int position) {
            option.sliderPosition = position;
            return QRectF(style()->subControlRect(QStyle::CC_Slider, &option,
                                                  QStyle::SC_SliderHandle, this))
                .center()
                .x();
        };
        const double share = std::clamp((*mark - minimum()) / (maximum() - minimum()), 0.0, 1.0);
        const double end = handleAt(maximum());
        const double from = std::lerp(handleAt(minimum()), end, share);
        const double bottom = height();
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(colours::steered);
        painter.drawRect(QRectF(from, bottom - 3, end - from, 3));
        painter.drawPolygon(
            QPolygonF({{from - 5, bottom}, {from + 5, bottom}, {from, bottom - 9}}));
    }
};

NumberSlider::NumberSlider(const QString& name, double step, int decimals)
    : m_step(step), m_slider(new MarkedSlider), m_box(new QDoubleSpinBox) {
    setObjectName(name);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_slider, 1);
    layout->addWidget(m_box);
    m_slider->setPageStep(4);
    m_box->setDecimals(decimals);
    m_box->setSingleStep(step);
    m_box->setKeyboardTracking(false);
    m_box->setAlignment(Qt::AlignRight);
    for (QWidget* part : std::initializer_list<QWidget*>{m_slider, m_box}) {
        part->setAccessibleName(name);
        part->setFocusPolicy(Qt::StrongFocus);
        part->installEventFilter(this);
    }
    setFocusProxy(m_slider);

    const auto take = [this](double number) {
        setValue(number);
        emit edited(value());
    };
    connect(m_slider, &QSlider::valueChanged, this, [this, take](int at) { take(at * m_step); });
    connect(m_box, &QDoubleSpinBox::valueChanged, this, take);
}

void NumberSlider::setRange(double sliderLow, double sliderHigh, double low, double high) {
    const QSignalBlocker quietSlider(m_slider);
    const QSignalBlocker quietBox(m_box);
    m_slider->setRange(qRound(sliderLow / m_step), qRound(sliderHigh / m_step));
    m_box->setRange(low, high);
    // Ticks at the ends, and at zero where it lies in the middle.
    m_slider->setTickPosition(QSlider::TicksBelow);
    m_slider->setTickInterval(m_slider->maximum());
}

void NumberSlider::setPrefix(const QString& prefix) {
    m_box->setPrefix(prefix);
}

void NumberSlider::setValue(double value) {
    const QSignalBlocker quietSlider(m_slider);
    const QSignalBlocker quietBox(m_box);
    // Setting the same number again would wipe one that is being typed.
    if (value != m_box->value()) {
        m_box->setValue(value);
    }
    m_slider->setValue(qRound(m_box->value() / m_step));
}

double NumberSlider::value() const {
    return m_box->value();
}

void NumberSlider::setMark(std::optional<double> from, const QString& meaning) {
    m_slider->mark = from ? std::optional(*from / m_step) : std::nullopt;
    m_slider->setToolTip(from ? plainTooltip(meaning) : QString());
    m_slider->update();
}

std::optional<double> NumberSlider::mark() const {
    return m_slider->mark ? std::optional(*m_slider->mark * m_step) : std::nullopt;
}

bool NumberSlider::eventFilter(QObject* watched, QEvent* event) {
    // Scrolling a list of sliders must not move the ones that pass under the pointer.
    if (event->type() == QEvent::Wheel && !static_cast<QWidget*>(watched)->hasFocus()) {
        event->ignore();
        return true;
    }
    return QWidget::eventFilter(watched, event);
}

} // namespace headway
