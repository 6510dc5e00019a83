#pragma once

#include <QWidget>

#include <optional>

class QDoubleSpinBox;

namespace headway {

class MarkedSlider;

/// A slider with a box that shows its number, and takes numbers beyond the slider's ends.
class NumberSlider : public QWidget {
    Q_OBJECT
public:
    /// `name` is the object name and the accessible name's stem; the number moves by `step`.
    NumberSlider(const QString& name, double step, int decimals);

    void setRange(double sliderLow, double sliderHigh, double low, double high);
    void setPrefix(const QString& prefix);
    /// Emits nothing.
    void setValue(double value);
    double value() const;
    /// Marks the slider from a number on, with a tooltip that says why.
    void setMark(std::optional<double> from, const QString& meaning);
    std::optional<double> mark() const;

signals:
    /// On every move of the slider, and when a typed number is entered.
    void edited(double value);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    double m_step;
    MarkedSlider* m_slider;
    QDoubleSpinBox* m_box;
};

} // namespace headway
