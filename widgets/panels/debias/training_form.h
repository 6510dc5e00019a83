#pragma once

#include "widgets/training_flow.h"

#include <QWidget>

class QGridLayout;

namespace headway {

/// All the settings of a training.
class TrainingForm : public QWidget {
    Q_OBJECT
public:
    explicit TrainingForm(TrainingFlow& flow);

private:
    /// Finds one setting in a request.
    template <typename T>
    using Setting = std::function<T&(TrainRequest&)>;

    void addModel();
    void addPairs();
    void addLosses();
    void addSchedule();
    void addRunning();
    void addOutput();

    QWidget* makeSwitch(const QString& name, const QString& tooltip, const Setting<bool>& setting);
    /// `zero` is what 0 reads as; if it is empty, the count starts at 1.
    QWidget* makeCount(const QString& name, const QString& tooltip, const QString& zero,
                       const Setting<int>& setting);
    QWidget* makeNumber(const QString& name, const QString& tooltip,
                        const Setting<double>& setting);
    /// Under its name, in the next half of a row.
    void place(QWidget* control);
    void placeWide(const QString& label, const std::vector<QWidget*>& controls);
    /// Has `show` called now and whenever the controls change.
    void follow(const std::function<void(TrainRequest&)>& show);

    TrainingFlow& m_flow;
    QGridLayout* m_grid;
    int m_halves = 0;
};

} // namespace headway
